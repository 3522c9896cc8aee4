import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { configure, settingsOf } from '../endpoints/support.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { commandsOf } from '../support/cli.ts';
import { startQuickly } from '../support/platforms.ts';
import { startCompany } from '../support/teams.ts';
import { linuxServer, vApp } from '../support/tenure.ts';

async function fleet() {
  const { tenure, tokens } = await startCompany({ settings: { taskMs: 100 } });
  const run = commandsOf(tenure, tokens.admin);
  await tenure.provision(linuxServer('a', { team: 'web', tags: { env: 'dev', old: 'x' } }));
  await tenure.provision(vApp(['web'], { name: 'b', team: 'web' }));
  await tenure.provision(linuxServer('c', { team: 'data' }));
  for (const name of ['a', 'c']) await run(`set ${name} --owner ann`);
  const all = async (figure) => (await tenure.api.get('/v1/deployments')).body.items.map(figure);
  return { tenure, run, all };
}

test('a dry run names the selected deployments that would not change', async () => {
  const { run } = await fleet();

  const { out } = await run('set --where team=web --owner ann --dry-run');

  expect(out).toMatch(/^b +owner +admin +ann$/m);
  expect(out).toContain('Selected, but already set as asked: "a".');
});

test('set, manage and schedule attach change all that is selected, and nothing else', async () => {
  const { tenure, run, all } = await fleet();
  const leaving = 'set --where owner=Ann --owner bob --tag heir==bob --untag old';

  expect((await run(`${leaving} --dry-run`)).out).toMatch(/^c +owner +ann +bob$/m);
  expect((await run(`${leaving} --expect 3`)).code).toBe(1);
  expect(await all(({ owner }) => owner)).toEqual(['ann', 'admin', 'ann']);
  expect((await run(`${leaving} --expect 2`)).code).toBe(0);
  expect(await all(({ owner, tags }) => [owner, tags])).toEqual([
    ['bob', { env: 'dev', heir: '=bob' }],
    ['admin', {}],
    ['bob', { heir: '=bob' }],
  ]);

  await tenure.api.put('/v1/schedules/nights', {
    timeZone: 'UTC',
    rules: [{ days: 'daily', stop: '19:00' }],
  });
  await run('schedule attach --team web nights');
  await run('manage --observe --endpoint vra8 --team data');
  await run('set --where tag:env=dev --team data');
  expect(await all(({ schedule, management, team }) => [schedule, management, team])).toEqual([
    ['nights', 'full', 'data'],
    ['nights', 'full', 'web'],
    [null, 'observe', 'data'],
  ]);
  expect((await run('schedule attach c nights')).out).toContain('once you run: tenure manage c');
});

test('actions, rollouts and lists take the selectors, and an empty one selects nothing', async () => {
  const { run, all } = await fleet();
  const powers = () => all(({ machines }) => machines[0].power);

  for (const line of [
    'power off --owner ',
    'set --where owner= --owner bob',
    'power off a --team web',
    'manage',
    'power off --team web --team data',
    'power off --team wbe',
    'power off --endpoint VCD',
    'set --where team=Web --owner bob',
  ])
    expect([line, (await run(line)).code]).toEqual([line, 2]);
  for (const line of ['list', 'report usage', 'report waste'])
    expect((await run(`${line} --team wbe`)).err).toContain('There is no team "wbe".');
  expect(await run('report usage --from 2190-01-01 --to 2190-02-01')).toMatchObject({
    out: expect.stringContaining('2190-01-01 00:00:00 UTC is still to come.'),
  });
  expect((await run('destroy --team web --yes')).err).toContain('--yes and --expect 2');
  await run('power off --owner ann --team web');
  expect(await powers()).toEqual(['off', 'on', 'on']);
  expect((await run('power off --endpoint vcd --batch 1 --dry-run --json')).out).toMatch(/"b"/);

  expect((await run('list --owner ann --team data --format csv')).out).toBe(
    '\ufeffname,status,note,endpoint,machines,lease ends,schedule,team,owner,protected,tags\r\n' +
      'c,ready,,vra8,1 of 1 on,,,data,ann,,\r\n',
  );
  const lists = [
    'drift',
    'op list',
    'disk list',
    'snapshot list',
    'schedule list',
    'offering list',
    'rollout list',
    'hook list',
  ];
  for (const list of [...lists, 'history a', 'catalog vra8', 'channels', 'pause --list', 'discover'])
    expect(await run(`${list} --format csv`)).toMatchObject({
      code: 0,
      out: expect.stringMatching(/^\ufeff\w+,/),
    });
});

test('set asks before it gives a selection another endpoint, since --endpoint may have been meant to select', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['web']));
  await configure(tenure, settingsOf(tenure, 'vcd'), { ...settingsOf(tenure, 'vcd'), name: 'other' });
  const [run, line] = [commandsOf(tenure), 'set --where owner=admin --endpoint other --owner bob'];

  expect(await run(line)).toMatchObject({ code: 2, err: expect.stringContaining('counts as gone') });
  expect(await tenure.deployment('lab')).toMatchObject({ endpoint: 'vcd', owner: 'admin' });
  expect((await run(`${line} --yes`)).code).toBe(0);
  expect((await tenure.deployment('lab')).endpoint).toBe('other');
});

test('a plan names the deployments whose file has gone, and applying leaves them', async () => {
  const { run, all } = await fleet();
  const folder = temporaryFolder();
  writeFileSync(path.join(folder, 'a.json'), JSON.stringify(linuxServer('a')));
  const orphans = async (flags) => JSON.parse((await run(`plan ${folder} --json ${flags}`)).out).orphans;

  expect(await orphans('--orphans')).toEqual(['b', 'c']);
  expect(await orphans('--team web')).toEqual(['b']);
  expect((await run(`plan ${folder} --orphans --check`)).code).toBe(3);
  expect((await run(`plan ${folder} --check`)).code).toBe(0);
  expect((await run(`plan ${temporaryFolder()} --team data`)).out).toMatch(/^c +ready/m);
  expect((await run(`plan ${temporaryFolder()}`)).code).toBe(2);
  await run(`apply ${folder} --yes`);
  expect(await all(({ status }) => status)).toEqual(['ready', 'ready', 'ready']);
});
