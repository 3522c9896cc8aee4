import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { Level } from 'level';
import { Webhook } from 'standardwebhooks';
import { toItem } from '../../functions/aws/table.ts';
import { configure } from '../endpoints/support.ts';
import { goTo, jan } from '../support/timekeeping.ts';
import { laidOutAsFormat1 } from './format-1-layout.ts';
import { inPlaceOf, layOutFolder, putRows, rowsOf } from './releases.ts';

/** By a row's sort key or, where that is an order, by its partition. */
const collections = {
  claim: 'claims',
  delivery: 'deliveries',
  deployment: 'deployments',
  destroys: 'destroys',
  line: 'waiters',
  operation: 'operations',
  part: 'parts',
  pauses: 'pauses',
  quota: 'quotas',
  schedule: 'schedules',
  session: 'sessions',
  'signing-key': 'signingKey',
  slots: 'slots',
  throttle: 'throttles',
  timings: 'timings',
  trail: 'trail',
};
const collectionOf = ({ pk, sk }) => collections[sk] ?? collections[pk.split('#')[0]];

async function restoredTable() {
  const upgraded = await inPlaceOf(1);
  await upgraded.tenure.start();
  await upgraded.tenure.tick();
  await putRows(upgraded.client(), rowsOf(1));
  return upgraded;
}

async function dataFolder() {
  const upgraded = await inPlaceOf(1);
  await layOutFolder(upgraded.tenure.options.data, rowsOf(1));
  await upgraded.tenure.start();
  return upgraded;
}

const itemsAt = async ({ api }, route) => (await api.get(`/v1${route}`)).body.items;

async function openOperations(tenure) {
  const operations = await itemsAt(tenure, '/operations?limit=200');
  return operations.filter(({ done }) => !done);
}

test('every kind of record of format 1 opens with every field', async () => {
  const store = (await restoredTable()).store();
  const items = rowsOf(1).map(toItem);

  expect(new Set(items.map(collectionOf))).toEqual(new Set(Object.values(collections)));
  for (const item of items) {
    const { lastPowerChange: last, ...unmoved } = JSON.parse(item.data);
    const value = laidOutAsFormat1((await store[collectionOf(item)].readAt(item)).value);
    expect(value).toMatchObject(unmoved);
    // Format 2 keeps this for each machine.
    for (const { platformId } of value.observed?.machines.filter(({ power }) => power === last?.to) ?? [])
      expect(value.powerChanges[platformId]).toEqual({
        to: last.to,
        at: last.at,
        actor: last.actor,
        cause: last.trigger,
      });
  }
});

describe.each([
  ['a table of format 1', restoredTable],
  ['a data folder of version 0.1.0', dataFolder],
])('%s', (_, open) => {
  test('shows all that it holds', async () => {
    const { tenure } = await open();
    const listed = async (route, field) => (await itemsAt(tenure, route)).map((item) => item[field]);

    expect(await itemsAt(tenure, '/deployments')).toMatchObject([
      { name: 'building', status: 'creating' },
      { name: 'cloud', status: 'ready' },
      { name: 'forever', status: 'ready', lease: { expiresAt: '9999-12-31T00:00:00.000Z' } },
      { name: 'legacy', status: 'ready' },
      { name: 'next', status: 'creating' },
      { name: 'plain', status: 'ready', lease: { expiresAt: expect.stringMatching(/^2030-01-21T09:00/) } },
      { name: 'shop', status: 'ready', machines: [{ power: 'off' }] },
      { name: 'store', status: 'ready' },
      { name: 'trial', status: 'expired', lease: { destroyAt: expect.stringMatching(/^2030-01-14T11:10/) } },
      { name: 'unaddressed', status: 'creating' },
    ]);
    expect(await listed('/deployments?status=destroyed', 'name')).toEqual(['old']);
    expect(await listed('/disks', 'name')).toEqual(['data']);
    expect(await listed('/schedules', 'name')).toEqual(['office']);
    expect(await listed('/pause', 'reason')).toEqual(['Upgrade']);
    expect(await listed('/deployments/old/events', 'type')).toContain('lease.expired');
    expect(await openOperations(tenure)).toMatchObject([
      { deployment: 'next', status: 'queued', waitingFor: 'a free slot on azure' },
      { deployment: 'cloud', status: 'running', action: 'power-off' },
      { deployment: 'shop', status: 'awaiting-approval', reason: 'Not needed' },
      { deployment: 'store', status: 'queued', action: 'power-off' },
      { deployment: 'legacy', status: 'running', action: 'reboot' },
      { deployment: 'store', status: 'running', action: 'snapshot' },
      { deployment: 'building', status: 'running', waitingFor: expect.stringContaining('vra8 to finish') },
      { deployment: 'unaddressed', status: 'running', waitingFor: 'an address on "app"' },
    ]);
    // This comes from an encrypted request.
    expect((await tenure.api.get('/v1/deployments/shop/spec')).body).toMatchObject({
      catalog: { item: 'Linux Server' },
      schedule: 'office',
    });
  });

  test('its operations under way finish, and nothing is made twice', async () => {
    const { tenure, platforms } = await open();
    const underWay = await openOperations(tenure);
    const tasksBefore = platforms.tasks();
    const { id } = underWay.find(({ status }) => status === 'awaiting-approval');

    await tenure.tick();
    expect((await tenure.api.post(`/v1/operations/${id}/approve`, {})).status).toBeLessThan(300);
    await goTo(tenure, jan('07 18:40'));

    for (const operation of underWay)
      expect(await tenure.finish(operation)).toMatchObject({ status: 'succeeded', error: null });
    // Only the three that had not begun start a task.
    expect(platforms.tasks().slice(tasksBefore.length).sort()).toEqual([
      'azure deploy',
      'vcd vappUndeployPowerOff',
      'vra8 Delete',
    ]);
    expect((await tenure.deployment('unaddressed')).machines[0].addresses).toHaveLength(1);
    for (const { name, machines } of await itemsAt(tenure, '/deployments'))
      for (const { platformId, power } of machines)
        expect([name, platforms.machine(platformId)?.power]).toEqual([name, power]);
  });

  test('its leases, its schedule, its kept disk and its undelivered events go on', async () => {
    const { tenure, platforms, hook } = await open();
    const powerOf = async (name) =>
      platforms.machine((await tenure.deployment(name)).machines[0].platformId)?.power;
    const undelivered = rowsOf(1)
      .map(toItem)
      .filter(({ sk }) => sk === 'delivery')
      .map(({ data }) => JSON.parse(data).event.id);

    await goTo(tenure, jan('07 18:40'));
    const [{ signingSecret }] = await itemsAt(tenure, '/channels');
    const delivered = hook.requests.map(({ body, headers }) =>
      new Webhook(signingSecret).verify(body, headers),
    );
    expect(delivered.map(({ id }) => id)).toEqual(expect.arrayContaining(undelivered));

    await goTo(tenure, jan('08 06:05'));
    expect([await powerOf('shop'), await powerOf('trial')]).toEqual(['on', 'off']);
    const [disk] = await tenure.keptDisks();
    await tenure.succeed('store', { action: 'attach-disk', disk: disk.id });

    await goTo(tenure, jan('14 11:15'));
    expect((await tenure.deployment('trial')).status).toBe('destroyed');
    expect([await powerOf('plain'), await powerOf('forever')]).toEqual(['on', 'on']);
  });
});

test('what format 1 claimed under an endpoint’s old name is not another endpoint’s to import', async () => {
  const { tenure } = await dataFolder();
  const held = [...(await itemsAt(tenure, '/deployments')), ...(await tenure.keptDisks())];
  const renamed = tenure.options.config.endpoints.map((each) => ({ ...each, name: `new-${each.name}` }));

  await configure(tenure, ...renamed);

  for (const { name, endpoint, platformId } of held.filter(({ status }) => status !== 'creating')) {
    const request = { endpoint: `new-${endpoint}`, platformId, name: 'taken', team: 'web' };
    const { body } = await tenure.api.post('/v1/imports', request);
    expect([name, body.code]).toEqual([name, 'already-managed']);
  }
});

test('the requests of format 1 expire, and each deployment’s spec outlives them', async () => {
  const { tenure, store } = await dataFolder();
  const ended = (await itemsAt(tenure, '/operations?limit=200')).filter(
    ({ status }) => status === 'succeeded',
  );
  const names = ['cloud', 'forever', 'legacy', 'plain', 'shop', 'store'];
  const specs = () =>
    Promise.all(names.map(async (name) => (await tenure.api.get(`/v1/deployments/${name}/spec`)).body));
  await goTo(tenure, jan('07 18:40'));
  await tenure.api.post('/v1/pause', {});
  const before = await specs();

  // On the way, so that the platforms' own leases are renewed.
  await goTo(tenure, jan('28 09:00'));
  await goTo(tenure, '2030-02-08T09:00:00Z');
  await goTo(tenure, '2030-02-09T10:00:00Z');

  const records = await Promise.all(ended.map(({ id }) => store().operations.get(id)));
  expect(new Set(records.map(({ deployment }) => deployment))).toContain('old');
  expect(records.filter(({ payload }) => payload).map(({ deployment }) => deployment)).toEqual([]);
  expect(before.map(({ name }) => name)).toEqual(names);
  expect(await specs()).toEqual(before);
});

test('a data folder whose indexes lost rows when version 0.1.0 crashed lists everything again', async () => {
  const { tenure } = await inPlaceOf(1);
  const { data } = tenure.options;
  await layOutFolder(data, rowsOf(1));
  const table = new Level(path.join(data, 'table'));
  await table.clear({ gt: 'index-', lt: 'index.' });
  await table.close();
  writeFileSync(path.join(data, 'in-use'), '');

  await tenure.start();

  expect(await itemsAt(tenure, '/deployments')).toHaveLength(10);
  expect(await openOperations(tenure)).toHaveLength(8);
});

test('what format 1 stored is metered from the upgrade, with its kept disks', async () => {
  const { tenure } = await dataFolder();
  const upgradedAt = tenure.clock.time;
  await tenure.tick();
  await tenure.idle();
  const disks = await itemsAt(tenure, '/disks');
  tenure.clock.jumpTo(tenure.clock.time + 1000);
  await tenure.idle();

  const { since, items } = (await tenure.api.get('/v1/reports/usage?by=deployment&from=2020-01-01')).body;
  const withMachines = (await itemsAt(tenure, '/deployments')).filter(
    ({ machines, queue }) => machines.length > 0 && queue.length === 0,
  );
  expect(Math.abs(Date.parse(since) - upgradedAt)).toBeLessThan(1000);
  expect(disks).not.toEqual([]);
  expect(items.map(({ key }) => key)).toEqual(
    expect.arrayContaining([
      ...withMachines.map(({ name }) => name),
      ...disks.map(({ deployment }) => deployment),
    ]),
  );
});
