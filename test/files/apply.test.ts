import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { parseAllDocuments, stringify } from 'yaml';
import { temporaryFolder } from '../support/cleanup.ts';
import { tenureCommand } from '../support/cli.ts';
import { fromNow, platforms, startQuickly } from '../support/platforms.ts';
import { builtFrom, linuxServer, vApp, webFarm } from '../support/tenure.ts';
import { powerOf } from '../support/timekeeping.ts';

const ALL = 'allowRestart=true&allowDataLoss=true';
const put = async ({ api }, spec, query = '') =>
  (await api.put(`/v1/deployments/${spec.name}?${query}`, spec)).body;
const plan = (tenure, spec) => put(tenure, spec, 'dryRun=true');
const lines = ({ changes }) =>
  changes.map(
    ({ target, field, to, restarts, losesData }) =>
      `${target} ${field} ${to}${restarts ? ' restarts' : ''}${losesData ? ' loses' : ''}`,
  );

async function apply(tenure, spec, query = ALL) {
  const answer = await put(tenure, spec, query);
  expect(answer).not.toHaveProperty('code');
  if (answer.id) expect(await tenure.finish(answer)).toMatchObject({ status: 'succeeded', error: null });
}

describe.each(platforms)('on $name', ({ spec, sizeNames }) => {
  const larger = sizeNames ? { size: sizeNames['4x8192'] } : { size: undefined, cpus: 4 };

  test('an apply makes the planned changes as one operation, and a second changes nothing', async () => {
    const tenure = await startQuickly();
    await tenure.provision(spec(1, [{ disks: [{ name: 'data', sizeGb: 10 }] }]));
    const disks = [
      { name: 'data', sizeGb: 15 },
      { name: 'logs', sizeGb: 5 },
    ];
    const file = spec(1, [{ ...larger, disks }], { tags: { env: 'live' } });

    const shown = await plan(tenure, file);
    await apply(tenure, file, `${ALL}&planId=${shown.planId}`);
    const since = await fromNow(tenure);

    expect(shown.changes.map(({ field }) => field)).toEqual(
      expect.arrayContaining(['disks.data.sizeGb', 'disks.logs.sizeGb', 'tags']),
    );
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 4, power: 'on' }]);
    expect((await tenure.sim.inventory('disk')).map(({ sizeGb }) => sizeGb)).toEqual(
      expect.arrayContaining([15, 5]),
    );
    expect([await put(tenure, file), (await since()).tasks]).toEqual([{ changes: [] }, []]);
    expect((await tenure.api.get('/v1/deployments/lab/operations')).body.items).toHaveLength(2);
    expect(await tenure.deployment('lab')).toMatchObject({ tags: { env: 'live' }, drift: [] });

    const exported = (await tenure.api.get('/v1/deployments/lab/spec')).body;
    expect((await plan(tenure, exported)).changes).toEqual([]);
  });
});

describe.each([
  ['vRA 8', builtFrom],
  ['vCD', vApp],
])('on %s', (_, listing) => {
  const machine = (name, more = {}) => ({ name, size: undefined, cpus: 1, memoryMb: 1024, ...more });

  test('apply followed by plan is empty, whatever the files', async () => {
    const disk = (name) => fc.record({ name: fc.constant(name), keep: fc.constant(name === 'kept') });
    const one = (name) =>
      fc.record({
        name: fc.constant(name),
        cpus: fc.constantFrom(1, 2),
        power: fc.constantFrom('on', 'off', undefined),
        disks: fc.tuple(disk('kept'), disk('plain')).chain((disks) => fc.subarray(disks)),
      });
    const files = fc
      .tuple(one('a'), one('b'), one('c'))
      .chain((machines) => fc.subarray(machines, { minLength: 1 }));
    const tenure = await startQuickly();

    for (const [round, machines] of fc.sample(files, { seed: 3, numRuns: 7 }).entries()) {
      // A disk that was taken out is kept under its name, and no blank one is made while it waits.
      for (const { id } of await tenure.keptDisks())
        await tenure.finish((await tenure.api.delete(`/v1/disks/${id}`)).body);
      const file = listing(
        machines.map((each) =>
          machine(each.name, { ...each, disks: each.disks.map((disk) => ({ ...disk, sizeGb: 10 + round })) }),
        ),
      );

      await apply(tenure, file);

      expect([await plan(tenure, file), await tenure.deployment('lab')]).toMatchObject([
        { changes: [] },
        { drift: [] },
      ]);
      expect((await tenure.sim.inventory('machine')).map(({ cpus }) => cpus).sort()).toEqual(
        machines.map(({ cpus }) => cpus).sort(),
      );
    }
  });

  test('a disk taken out of the file is detached and kept, and what an action added is left alone', async () => {
    const tenure = await startQuickly();
    await tenure.provision(listing([machine('a', { disks: [{ name: 'data', sizeGb: 10, keep: true }] })]));
    await tenure.succeed('lab', { action: 'add-disk', name: 'extra', sizeGb: 7 });
    await tenure.succeed('lab', { action: 'add-machines', machines: listing([machine('b')]).machines });
    const before = await tenure.sim.inventory();

    expect(lines(await plan(tenure, listing([machine('a')])))).toEqual(['a disks.data detached']);
    await apply(tenure, listing([machine('a')]), '');

    expect(await tenure.keptDisks()).toMatchObject([{ name: 'data', sizeGb: 10 }]);
    expect((await tenure.sim.inventory()).map(({ id }) => id).sort()).toEqual(
      before.map(({ id }) => id).sort(),
    );
  });

  test('removing a machine needs consent, leaves its siblings running, and protection refuses it', async () => {
    const tenure = await startQuickly();
    await tenure.provision(listing([machine('a'), machine('b')], { protected: true }));
    const file = listing([machine('a')], { protected: false });

    expect((await put(tenure, file, ALL)).code).toBe('protected');
    await tenure.api.patch('/v1/deployments/lab', { protected: false });
    expect(lines(await plan(tenure, file))).toEqual(['b machine null loses']);
    expect((await put(tenure, file)).code).toBe('needs-consent');
    await apply(tenure, file, 'allowDataLoss=true');

    expect(await powerOf(tenure)).toBe('on');
  });
});

test('where a disk cannot be detached, the plan says so, and deleting it needs consent', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp([{ name: 'a', disks: [{ name: 'data', sizeGb: 10 }] }]));

  expect((await plan(tenure, vApp(['a']))).changes).toMatchObject([
    { losesData: true, note: expect.stringContaining('cannot be detached') },
  ]);
  expect((await put(tenure, vApp(['a']))).code).toBe('needs-consent');
  await apply(tenure, vApp(['a']));

  expect(await tenure.sim.inventory('disk')).toHaveLength(1);
});

test('a restart needs consent, unless the machine is to be off anyway', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp([{ name: 'a', cpus: 4 }]));

  expect(lines(await plan(tenure, vApp([{ name: 'a', cpus: 2 }])))).toEqual(['a cpus 2 restarts']);
  expect((await put(tenure, vApp([{ name: 'a', cpus: 2 }]))).code).toBe('needs-consent');
  await apply(tenure, vApp([{ name: 'a', cpus: 2, power: 'off' }]), '');

  expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 2, power: 'off' }]);
});

test.each([
  ['image', vApp([{ name: 'a', image: 'Linux/other' }]), 'machines[0].image', 'add one under a new name'],
  ['endpoint', builtFrom(['a']), 'endpoint', 'destroy lab first'],
  ['source', { ...linuxServer('lab'), endpoint: 'vcd' }, 'catalog', 'destroy lab first'],
])('a changed %s is refused, with what to do instead', async (_, file, field, advice) => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a']));

  expect(await put(tenure, file, ALL)).toMatchObject({
    code: 'unsupported',
    errors: [{ path: field, message: expect.stringContaining(advice) }],
  });
});

describe('nothing beyond the plan that was shown is done', () => {
  const file = vApp([
    { name: 'a', cpus: 2 },
    { name: 'b', cpus: 1 },
  ]);

  async function withPlan() {
    const tenure = await startQuickly();
    const { machines } = await tenure.provision(
      vApp([
        { name: 'a', cpus: 1 },
        { name: 'b', cpus: 1 },
      ]),
    );
    return {
      tenure,
      other: machines[1].platformId,
      query: `${ALL}&planId=${(await plan(tenure, file)).planId}`,
    };
  }

  test('when things change before it is applied', async () => {
    const { tenure, other, query } = await withPlan();
    await tenure.sim.outside(other, 'resize', { cpus: 8 });

    expect((await put(tenure, file, query)).code).toBe('plan-changed');
    expect((await tenure.sim.inventory('machine')).map(({ cpus }) => cpus)).toEqual([1, 8]);
  });

  test('or while it waits its turn', async () => {
    const { tenure, other, query } = await withPlan();
    await tenure.ask('lab', { action: 'reboot', machines: ['a'] });
    const queued = await put(tenure, file, query);
    await tenure.sim.outside(other, 'resize', { cpus: 8 });

    expect((await tenure.finish(queued)).error).toMatchObject({
      code: 'plan-changed',
      detail: expect.stringContaining('CPUs of b'),
    });
    expect((await tenure.sim.inventory('machine')).map(({ cpus }) => cpus)).toEqual([1, 8]);
  });
});

test('a changed input is an update, one that failed is planned again, and a secure one is never shown', async () => {
  const tenure = await startQuickly();
  const farm = (count, adminPassword) => ({
    ...webFarm(count),
    catalog: { item: 'Web Farm', inputs: { count, adminPassword } },
  });
  await tenure.provision(farm(1, 'first-secret'));
  expect(lines(await plan(tenure, farm('1', 'first-secret')))).toEqual([]);
  expect(lines(await plan(tenure, farm(1, 'other-secret')))).toEqual([
    expect.stringContaining('inputs.adminPassword (secure)'),
  ]);

  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  expect((await tenure.finish(await put(tenure, farm(2, 'first-secret')))).status).toBe('failed');
  expect(lines(await plan(tenure, farm(2, 'first-secret')))).toEqual(['farm inputs.count 2']);
  await apply(tenure, farm(2, 'first-secret'), '');

  expect([await powerOf(tenure), lines(await plan(tenure, farm(2, 'first-secret')))]).toEqual(['on on', []]);
  expect(JSON.stringify((await tenure.api.get('/v1/deployments/farm/spec')).body)).not.toContain('secret');
});

test('a deployment that is only observed can be planned, and is not changed', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a']));
  await tenure.api.patch('/v1/deployments/lab', { management: 'observe' });
  const file = vApp([{ name: 'a', power: 'off' }]);

  expect(lines(await plan(tenure, file))).toEqual(['a power off']);
  expect([
    (await put(tenure, file)).remedy,
    (await tenure.refusal('lab', { action: 'destroy' })).remedy,
  ]).toEqual(Array(2).fill({ kind: 'manage', params: { deployment: 'lab' } }));
  await apply(tenure, vApp(['a'], { tags: { seen: 'yes' } }));
  expect(await powerOf(tenure)).toBe('on');
});

test('the commands take a folder of several documents, ask before a loss, and export what plans as no change', async () => {
  const tenure = await startQuickly();
  const folder = temporaryFolder();
  const write = (name, ...specs) =>
    writeFileSync(path.join(folder, name), specs.map((spec) => stringify(spec)).join('---\n'));
  const run = (...args) => tenureCommand(tenure, args);
  write('apps.yaml', vApp(['a', 'b']), linuxServer());
  write('tenure.yaml', { endpoints: {} });
  mkdirSync(path.join(folder, 'nested'));

  expect([(await run('plan', folder, '--check')).code, (await run('apply', folder)).code]).toEqual([3, 0]);
  expect(await run('plan', folder, '--check')).toMatchObject({ code: 0, out: 'Nothing would change.\n' });

  write('apps.yaml', vApp(['a']), linuxServer());
  expect(await run('apply', folder)).toMatchObject({
    code: 2,
    err: expect.stringMatching(/loses data[^]*--allow-data-loss/),
  });
  expect([(await run('apply', folder, '--yes')).code, await powerOf(tenure)]).toEqual([0, 'on on']);

  const { out } = await run('export');
  writeFileSync(path.join(folder, 'apps.yaml'), out);
  expect([parseAllDocuments(out).length, (await run('plan', folder, '--check')).code]).toEqual([2, 0]);
  expect(
    JSON.parse((await run('export', '--json')).out).items.map(({ name, events }) => [
      name,
      events.length > 0,
    ]),
  ).toEqual([
    ['lab', true],
    ['shop', true],
  ]);

  write('more.yaml', linuxServer('Shop'));
  expect(await run('apply', folder)).toMatchObject({
    code: 2,
    err: expect.stringContaining('more.yaml:1: name: "Shop" is described twice'),
  });
});
