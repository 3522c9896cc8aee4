import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../support/cleanup.ts';
import { commandsOf } from '../support/cli.ts';
import { fromNow, platforms, startQuickly } from '../support/platforms.ts';
import { startCompany } from '../support/teams.ts';
import { vApp } from '../support/tenure.ts';
import { fillIn, rowsIn } from './sheets.ts';
import { imported, unmanaged } from './support.ts';

const office = { timeZone: 'UTC', rules: [{ days: 'daily', start: '07:00', stop: '19:00' }] };
const newSheet = () => path.join(temporaryFolder(), 'estate.csv');

test('an estate on every platform goes from unknown to owned, leased and scheduled in three commands', async () => {
  const tenure = await startQuickly();
  const [run, sheet] = [commandsOf(tenure), newSheet()];
  await tenure.api.put('/v1/schedules/office', office);
  const tagged = (spec) => {
    for (const resource of spec.template?.content.resources ?? []) resource.tags = { Owner: '=ann' };
    return spec;
  };
  for (const [index, { spec }] of platforms.entries())
    await unmanaged(tenure, tagged(spec(2, [], { name: `app-${index}` })));
  await tenure.skip(60);
  const since = await fromNow(tenure);

  const discovered = await run(`discover --out ${sheet}`);
  expect(discovered.out).toContain('has 5 deployments with 10 machines, and 0 loose disks.');
  expect(discovered.err).toContain('On azure, only Sandbox is listed.');
  const owners = Object.fromEntries(rowsIn(sheet).map(({ name, owner }) => [name, owner]));
  expect(Object.values(owners)).toEqual(Array(5).fill(expect.stringMatching(/^(tenure|svc|'=ann$)/)));
  // The platform's owner is the default, also where the cell was emptied.
  fillIn(sheet, () => ({
    owner: '',
    tags: 'env=dev, app=a b',
    lease: '90 days',
    schedule: 'Office',
    management: 'Full',
  }));

  const preview = await run(`import ${sheet} --dry-run`);
  expect(preview.out).toMatch(
    /and 2 more: The deployment will be stopped by the schedule office, at \S+ 19:00:00 UTC\./,
  );
  expect(preview.out).toContain(
    'The deployment will be stopped when its lease ends in 90d, and destroyed after a grace of 7d.',
  );
  expect(await run(`import ${sheet}`)).toMatchObject({ code: 2, err: expect.stringContaining('add --yes') });
  expect((await tenure.api.get('/v1/deployments')).body.items).toEqual([]);

  const result = await run(`import ${sheet} --yes`);
  expect(result).toMatchObject({ code: 0, out: expect.stringContaining('5 imported.') });
  expect(result.err).toMatch(/^\[5\/5\] \S+: imported$/m);
  for (const [name, owner] of Object.entries(owners)) {
    const deployment = await tenure.deployment(name);
    expect(deployment).toMatchObject({
      owner: owner.replace(/^'/, ''),
      tags: { env: 'dev', app: 'a b' },
      schedule: 'office',
      management: 'full',
    });
    expect(Date.parse(deployment.lease.expiresAt) - Date.parse(deployment.createdAt)).toBe(90 * 86_400_000);
  }
  expect((await since()).power).toEqual([]);
  expect(await run(`discover --out ${sheet}`)).toMatchObject({
    code: 2,
    err: expect.stringContaining('exists'),
  });
});

async function company(names, options = {}) {
  const { tenure, tokens } = await startCompany({ settings: { taskMs: 100 }, ...options });
  for (const name of names) await unmanaged(tenure, vApp(['web'], { name, team: 'data' }));
  const [run, sheet] = [commandsOf(tenure, tokens.admin), newSheet()];
  await run(`discover --endpoint vcd --out ${sheet}`);
  return { tenure, run, sheet };
}

test('what the service would refuse is named by line and column, and no row is imported', async () => {
  const { tenure, run, sheet } = await company(['a', 'b', 'c', 'd', 'e'], {
    config: { lease: { maxTerm: '30d' } },
  });
  await tenure.provision(vApp(['web'], { name: 'taken', team: 'web' }));
  const cells = [{}, { team: 'wbe' }, { schedule: 'none' }, { lease: '90d' }, { name: 'taken' }];
  fillIn(sheet, (_, index) => ({ team: 'Web', ...cells[index] }));

  const { code, err } = await run(`import ${sheet} --yes`);

  expect(code).toBe(2);
  expect(err.match(/(?<=estate\.csv:).*?\)/g)).toEqual([
    '3: column B (team)',
    '4: column F (schedule)',
    '5: column E (lease)',
    '6: column A (name)',
  ]);
  expect((await tenure.deployment('a')).status).toBe('released');
});

test('a second run finishes the first, and changes nothing that an edited row has imported already', async () => {
  const options = { endpoint: { concurrency: 1 }, web: { quota: { machines: 2 } } };
  const { tenure, run, sheet } = await company(['007', 'b', 'c', 'gone'], options);
  expect(rowsIn(sheet)[0].name).toBe("'007");
  await tenure.sim.outside(rowsIn(sheet)[3]['platform id'], 'delete');
  fillIn(sheet, ({ name }) => ({ team: 'web', owner: 'ann', management: name === "'007" ? '' : 'skip' }));
  expect((await run(`import ${sheet}`)).out).toContain('1 imported, 3 skipped.');

  // Its one slot is taken, so the imports have their names and wait.
  await tenure.provision(vApp(['web'], { name: 'busy', team: 'data' }));
  await tenure.submit('/deployments/busy/operations', { action: 'power-off' });
  fillIn(sheet, () => ({ owner: 'bob', management: '' }));
  const interrupted = await run(`import ${sheet} --no-wait`);
  expect(interrupted.out).toContain('over its quota, to 3 of 2 machines');
  expect(interrupted.out).toContain('1 already managed, 2 importing, 1 not found.');

  const again = await run(`import ${sheet}`);
  expect(again).toMatchObject({
    code: 0,
    out: expect.stringContaining('1 already managed, 2 imported, 1 not found.'),
  });
  expect(again.out).toContain(
    '007: This was imported before, and keeps its owner. To change that, use: tenure set',
  );
  const { items } = (await tenure.api.get('/v1/deployments?team=web')).body;
  expect(items.map(({ name, owner }) => `${name} ${owner}`)).toEqual(['007 ann', 'b bob', 'c bob']);
});

test('a plan says what would be stopped soon or started, and what does nothing while it is only observed', async () => {
  const tenure = await startQuickly();
  const { platformId, machines } = await unmanaged(tenure, vApp(['on', 'off']));
  await tenure.sim.outside(machines.find(({ name }) => name === 'off').platformId, 'power-off');
  const inMinutes = (minutes) =>
    new Date(Date.parse(tenure.clock.now()) + minutes * 60_000).toISOString().slice(11, 16);
  const rules = [{ days: 'daily', start: inMinutes(120), stop: inMinutes(10) }];
  await tenure.api.put('/v1/schedules/soon', { timeZone: 'UTC', rules });
  const request = { endpoint: 'vcd', platformId, lease: '30m', schedule: 'soon' };
  const notesOn = async (more) =>
    (await tenure.api.post('/v1/imports?dryRun=true', { ...request, ...more })).body.changes.flatMap(
      ({ note }) => note ?? [],
    );

  expect(await notesOn({ management: 'full' })).toEqual([
    expect.stringMatching(/^The deployment will be stopped within the hour, when its lease ends in 30m/),
    expect.stringMatching(/^The deployment will be stopped within the hour, by the schedule soon/),
    expect.stringMatching(/^Machines that are off now will be started by the schedule soon/),
  ]);
  expect((await notesOn({})).slice(0, 2)).toEqual(
    Array(2).fill(expect.stringContaining('does nothing until')),
  );

  await imported(tenure, { ...request, tags: { wave: '1' } });
  const since = await fromNow(tenure);
  await tenure.skip(60);
  const asked = await commandsOf(tenure)('manage --tag wave=1');
  expect(asked).toMatchObject({ code: 2, err: expect.stringContaining('the machines are stopped at once') });
  const declined = await commandsOf(tenure)('manage lab', { answer: 'no' });
  expect(declined).toMatchObject({ code: 1, err: expect.stringContaining('stopped at once') });
  expect((await since()).power).toEqual([]);
  expect((await tenure.deployment('lab')).management).toBe('observe');
});

test('a sheet in a Windows code page is refused, with the way to save it', async () => {
  const { run, sheet } = await company([]);
  writeFileSync(sheet, 'owner;platform id\r\nJürgen;id-1\r\n', 'latin1');

  expect(await run(`import ${sheet}`)).toMatchObject({
    code: 2,
    err: expect.stringContaining('"CSV UTF-8"'),
  });
});

test('what discover prints as JSON can be imported', async () => {
  const { tenure, run, sheet } = await company(['a']);
  writeFileSync(sheet, (await run('discover --json')).out);

  expect((await run(`import ${sheet} --team web`)).code).toBe(0);
  expect((await tenure.deployment('a')).owner).toBe(JSON.parse(readFileSync(sheet, 'utf8')).items[0].owner);
});

test('an import waits out a platform that asks for a pause', async () => {
  const tenure = await startQuickly();
  await unmanaged(tenure, vApp(['web']));
  await tenure.sim.set({ faults: [{ path: '/api/vApp/', do: 'status', status: 429, retryAfter: 45 }] });
  const pauses = [];
  const pause = (milliseconds) => (pauses.push(milliseconds), tenure.skip(milliseconds / 60_000));

  const { code } = await commandsOf(tenure)('discover --endpoint vcd --import-all', { pause });

  expect([code, pauses[0]]).toEqual([0, 45_000]);
  expect((await tenure.deployment('lab')).status).toBe('ready');
});
