import { fromNow, startQuickly, vcdDirectly } from '../support/platforms.ts';
import { builtFrom, vApp, vcdMachine, webFarm } from '../support/tenure.ts';
import { eventsOf, goTo, jan, officeHours } from '../support/timekeeping.ts';
import { fromItem } from '../support/vra7.ts';

/** The changes of power that `work` brings about, by the machines' names. */
async function during(tenure, work) {
  const [since, before] = [await fromNow(tenure), await tenure.sim.inventory('machine')];
  await work();
  const names = new Map(
    [...before, ...(await tenure.sim.inventory('machine'))].map(({ id, name }) => [id, name]),
  );
  return (await since()).power.map(({ machine, to }) => `${names.get(machine)} ${to}`).join(', ');
}
const doing = (tenure, action) => during(tenure, () => tenure.succeed('lab', action));
const applying = (tenure, file) =>
  during(tenure, async () => {
    const operation = (await tenure.api.put('/v1/deployments/lab?allowRestart=true', file)).body;
    expect(await tenure.finish(operation)).toMatchObject({ status: 'succeeded' });
  });
const on = (name, ...dependsOn) => ({ name, dependsOn });

test.each([
  [[on('a', 'b'), on('b', 'c'), on('c', 'A')], 'machines[0].dependsOn', 'a → b → c → a'],
  [[on('a', 'a')], 'machines[0].dependsOn', 'a → a'],
  [['database', on('app', 'databse')], 'machines[1].dependsOn[0]', 'Did you mean "database"?'],
  [[{ name: 'a', startDelay: 30 }], 'machines[0].startDelay', 'has no unit'],
  [[{ name: 'a', shutdown: 'graceful' }], 'machines[0].shutdown', 'graceful-only'],
])('%j is refused before anything is made', async (machines, path, message) => {
  const tenure = await startQuickly();

  const { status, body } = await tenure.api.post('/v1/deployments', vApp(machines));

  expect([status, body.errors]).toEqual([400, [{ path, message: expect.stringContaining(message) }]]);
  expect(await tenure.sim.inventory()).toEqual([]);
});

test.each([
  [[on('App', 'Dbb')], 'Did you mean "Db"?'],
  [[on('App', 'Db'), on('Db', 'App')], 'App → Db → App'],
])('%j is refused before a vRA 7 item is requested', async (machines, message) => {
  const tenure = await startQuickly();

  const { status, body } = await tenure.api.post('/v1/deployments', { ...fromItem('Two Tier'), machines });

  expect([status, body.detail]).toEqual([400, expect.stringContaining(message)]);
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('a wrong name in a vRA 8 item fails its provision, which says how to go on', async () => {
  const tenure = await startQuickly();
  const spec = { ...webFarm(2, 'lab'), machines: [on('Web[1]', 'Wbe')] };

  const { error } = await tenure.finish(await tenure.submit('/deployments', spec));

  expect(error.detail).toMatch(/no machine "Wbe".* destroy lab and apply again/);
});

test('a later request cannot close a cycle, or depend on what is not there', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['db', on('app', 'db')]));
  const refusalOf = async (machines) =>
    (await tenure.api.put('/v1/deployments/lab?dryRun=true', vApp(machines))).body.detail;

  expect(await refusalOf([on('db', 'app'), 'app'])).toContain('app → db → app');
  expect(await refusalOf([on('app', 'db')])).toContain('There is no machine "db"');
  expect(
    (
      await tenure.refusal('lab', {
        action: 'add-machines',
        machines: [vcdMachine('web', { dependsOn: 'ap' })],
      })
    ).detail,
  ).toContain('Did you mean "app"?');
});

test('a delay holds up only what depends on its machine, and a hard power-off overtakes it', async () => {
  const tenure = await startQuickly();
  await tenure.provision(builtFrom([{ name: 'a', startDelay: '10m' }, on('b', 'a'), 'c', on('d', 'c')]));
  await tenure.succeed('lab', { action: 'power-off' });
  const start = await tenure.ask('lab', { action: 'power-on' });

  await tenure.reach(start, ({ waitingFor }) => waitingFor?.startsWith('the start delay of a'));
  expect((await tenure.sim.inventory('machine')).filter(({ power }) => power === 'off')).toMatchObject([
    { name: expect.stringMatching(/^b/) },
  ]);
  await tenure.succeed('lab', { action: 'power-off', hard: true });

  expect((await tenure.operation(start.id)).status).toBe('cancelled');
});

test('the last to start or stop in a vApp still share one task', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['db', on('a', 'db'), on('b', 'db'), on('c', 'db')]));
  await tenure.succeed('lab', { action: 'power-off' });
  const since = await fromNow(tenure);

  await tenure.succeed('lab', { action: 'power-on' });

  expect((await since()).tasks).toEqual(['vappDeploy', 'vappDeploy']);
});

test.each([[vApp], [builtFrom]])('machines are added, applied and removed in order: %p', async (spec) => {
  const tenure = await startQuickly();
  await tenure.provision(spec(['db']));
  const short = (changes) => changes.replaceAll(/-\S+/g, '');
  const { machines } = spec([on('a', 'b'), on('b', 'db')]);

  expect(short(await doing(tenure, { action: 'add-machines', machines }))).toBe('b on, a on');
  await tenure.succeed('lab', { action: 'power-off' });
  const file = spec([
    { name: 'db', power: 'on' },
    { ...on('b', 'db', 'c'), power: 'on' },
    on('c', 'db'),
    on('added', 'b'),
  ]);
  expect(short(await applying(tenure, file))).toBe('db on, c on, b on, added on');
  expect(short(await doing(tenure, { action: 'remove-machines', machines: ['b', 'added'] }))).toMatch(
    /^added off, b off/,
  );

  await tenure.succeed('lab', { action: 'add-machines', machines: spec(['b']).machines });
  const { machines: left } = await tenure.deployment('lab');
  expect(left.map(({ name, dependsOn }) => [name, ...dependsOn].join())).toEqual(['a', 'b', 'c,db', 'db']);
});

test('the restarts of an apply, a suspend and a revert keep the order', async () => {
  const tenure = await startQuickly();
  const sized = (cpus) =>
    vApp([
      { name: 'a', cpus },
      { ...on('b', 'c'), cpus },
      { ...on('c', 'a'), cpus },
    ]);
  await tenure.provision(sized(2));
  await tenure.succeed('lab', { action: 'snapshot', allMachines: true });
  const cycle = 'b off, c off, a off, a on, c on, b on';

  expect(await applying(tenure, sized(1))).toBe(cycle);
  expect(await doing(tenure, { action: 'revert-snapshot', allMachines: true })).toBe(cycle);
  expect(await doing(tenure, { action: 'suspend' })).toBe('b suspended, c suspended, a suspended');
});

test('a reboot that fails starts again what it had stopped, and its retry does it all', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['db', on('app', 'db')]));
  await tenure.sim.set({ taskFaults: [{ kind: 'Reboot', do: 'fail' }] });
  const plan = (await tenure.api.post('/v1/deployments/lab/operations?dryRun=true', { action: 'reboot' }))
    .body;
  expect(plan.changes).toMatchObject(
    ['app', 'db'].map((target) => ({ target, to: 'reboot', restarts: true })),
  );

  let failed;
  expect(await during(tenure, async () => (failed = await tenure.act('lab', { action: 'reboot' })))).toBe(
    'app off, app on',
  );
  expect(await during(tenure, () => tenure.retry(failed))).toBe('app off, db off, db on, app on');
});

test('a schedule goes on past a graceful-only machine, and never cuts it with the rest', async () => {
  const tenure = await startQuickly();
  await tenure.api.put('/v1/schedules/office', officeHours);
  await tenure.provision(vApp([{ name: 'a', shutdown: 'graceful-only' }, 'b'], { schedule: 'office' }));
  await tenure.sim.set({ vcd: { guestTools: false } });

  expect(await during(tenure, () => goTo(tenure, jan('07 18:00')))).toBe('b off');
  expect(eventsOf(tenure, 'schedule.failed')[0].message).toContain('graceful-only');
});

test('a suspended graceful-only machine keeps its memory', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp([{ name: 'a', shutdown: 'graceful-only' }]));
  await tenure.succeed('lab', { action: 'suspend' });

  expect((await tenure.refusal('lab', { action: 'power-off' })).detail).toMatch(/suspended.*graceful-only/);
});

test('a component’s order holds for the machines that it gains, and is exported as it was given', async () => {
  const tenure = await startQuickly();
  const order = on('Web', 'Web[0]');
  await tenure.provision({ ...webFarm(2, 'lab'), machines: [order] });

  await tenure.succeed('lab', {
    action: 'update-inputs',
    inputs: { count: 3 },
    allowRestart: true,
    allowDataLoss: true,
  });

  const { machines } = await tenure.deployment('lab');
  const first = machines.find(({ component }) => component === 'Web[0]').name;
  expect(machines.flatMap(({ dependsOn }) => dependsOn)).toEqual([first, first]);
  const exported = (await tenure.api.get('/v1/deployments/lab/spec')).body;
  expect(exported.machines[0]).toEqual(order);
  expect((await tenure.api.put('/v1/deployments/lab', exported)).body).toEqual({ changes: [] });
});

test('a vApp’s own start order is imported', async () => {
  const tenure = await startQuickly();
  const { platformId } = await tenure.provision(vApp(['app', 'cache', 'db', 'web']));
  await tenure.succeed('lab', { action: 'release' });
  const items = Object.entries({ db: [1, 90], cache: [1, 0], app: [5, 0], web: [20, 0] }).map(
    ([id, [order, delay]]) => `<ovf:Item ovf:id="${id}" ovf:order="${order}" ovf:startDelay="${delay}"/>`,
  );
  await (
    await vcdDirectly(tenure.sim)
  )('PUT', platformId, '/startupSection/', {
    type: 'application/vnd.vmware.vcloud.startupSection+xml',
    text: `<ovf:StartupSection xmlns:ovf="http://schemas.dmtf.org/ovf/envelope/1"><ovf:Info/>${items.join('')}</ovf:StartupSection>`,
  });
  await tenure.skip(1);

  await tenure.finish(await tenure.submit('/imports', { endpoint: 'vcd', platformId }));

  expect((await tenure.api.get('/v1/deployments/lab/spec')).body.machines).toMatchObject([
    on('app', 'cache', 'db'),
    { name: 'cache' },
    { name: 'db', startDelay: '90s' },
    on('web', 'app'),
  ]);
});
