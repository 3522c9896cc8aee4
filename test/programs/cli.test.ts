import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../support/cleanup.ts';
import { tenureCommand } from '../support/cli.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';

async function cli(options = {}) {
  const tenure = await startTenure(options);
  return { tenure, run: (line, how = {}) => tenureCommand(tenure, line.split(' '), how) };
}

function fileOf(text) {
  const file = path.join(temporaryFolder(), 'shop.yaml');
  writeFileSync(file, text);
  return file;
}

test('apply shows progress on standard error, and with --json only the deployment on standard output', async () => {
  const { run } = await cli({ settings: { taskMs: 4000 } });

  const { code, out, err } = await run('apply examples/vra8.yaml --json');

  expect(code).toBe(0);
  expect(JSON.parse(out)).toMatchObject({ name: 'shop', status: 'ready', machines: [{ cpus: 2 }] });
  expect(err).toMatch(/\d\.\ds {2}Create: waiting for vra8 to finish "Request Linux Server" \[INPROGRESS\]/);
  expect((await run('list')).out).toMatch(
    /^NAME +STATUS +ENDPOINT +MACHINES +TEAM +OWNER +TAGS\nshop +ready +vra8 +1 of 1 on +default +admin +env=dev\n$/,
  );
});

test('an error names the file’s line, whether the file or the platform shows it', async () => {
  const { run } = await cli();
  const start = 'name: shop\nendpoint: vra8\ncatalog:\n  item: Linux Server\n';

  const misspelt = await run(`apply ${fileOf(`${start}  inptus: {}\n`)}`);
  const mistyped = await run(`apply ${fileOf(`${start}  inputs:\n    cpuCount: \${env:CPUS}\n`)}`, {
    env: { CPUS: 'many' },
  });

  expect(misspelt).toMatchObject({
    code: 2,
    err: expect.stringContaining('shop.yaml:5: catalog.inptus: Unknown field. Did you mean "inputs"?'),
  });
  expect(mistyped).toMatchObject({
    code: 1,
    err: expect.stringContaining('shop.yaml:6: catalog.inputs.cpuCount: Must be of type integer'),
  });
});

test('destroy asks on a terminal, and elsewhere needs --yes', async () => {
  const { tenure, run } = await cli();
  await tenure.provision();

  const [unattended, declined] = [await run('destroy shop'), await run('destroy shop', { answer: 'no' })];
  expect([unattended.code, declined.code]).toEqual([2, 1]);
  expect(declined.err).toMatch(/boot-disk +disk +shop-000001 .* loses data[^]*Destroy "shop"\?/);
  expect(await tenure.sim.tasks()).toEqual(['Create']);

  expect(await run('destroy shop', { answer: 'yes' })).toMatchObject({
    code: 0,
    out: expect.stringMatching(/deployment +shop +deleted/),
  });
});

test('retrying a destroy needs the same consent as the destroy', async () => {
  const { tenure, run } = await cli();
  await tenure.provision();
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  const { id } = await tenure.act('shop', { action: 'destroy' });

  expect([(await run(`op retry ${id}`)).code, (await run(`op retry ${id} --yes`)).code]).toEqual([2, 0]);
  expect(await tenure.sim.tasks()).toEqual(['Create', 'Delete', 'Delete']);
});

test('destroying by tag needs the number that is expected', async () => {
  const { tenure, run } = await cli();
  for (const [name, env] of [
    ['a', 'dev'],
    ['b', 'dev'],
    ['c', 'live'],
  ])
    await tenure.provision(linuxServer(name, { tags: { env } }));

  const codes = [];
  for (const flags of ['--yes', '--yes --expect 1', 'c --yes --expect 2', '--yes --expect 2']) {
    codes.push((await run(`destroy --tag env=dev ${flags}`)).code);
  }

  expect(codes).toEqual([2, 1, 2, 0]);
  expect(await tenure.sim.inventory('deployment')).toMatchObject([{ name: 'c' }]);
});

test('the exit code tells done, failed, wrong usage and still running apart', async () => {
  const { tenure, run } = await cli();
  await tenure.provision();
  await tenure.sim.set({ taskFaults: [{ do: 'fail', message: 'No \u001b[2Jhost.' }] });

  const failed = await run('power reset shop');
  const unknown = await run('show shed --json');
  const slow = await run('power off shop --timeout 0.2s --json', { clockRuns: false });
  const cancelled = await run(`op cancel ${JSON.parse(slow.out).id}`);
  const usage = [
    await run('power sideways shop'),
    await run('power off shop --timeout 5'),
    await run('list --url http://vra.example.com'),
  ];

  expect(failed).toMatchObject({ code: 1, out: expect.stringContaining('No  [2Jhost.') });
  expect([unknown.code, JSON.parse(unknown.out).code]).toEqual([1, 'not-found']);
  expect([slow.code, cancelled.code]).toEqual([4, 0]);
  expect(usage.map(({ code }) => code)).toEqual([2, 2, 2]);
});
