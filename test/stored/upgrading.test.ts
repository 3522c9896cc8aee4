// What format 1 did not store is worked out from what it did. Each test takes those fields out of a live record.
import { DynamoTable } from '../../functions/aws/table.ts';
import { TABLE_NAME } from '../../local/embedded-table.ts';
import { anHourOn } from '../support/outsiders.ts';
import { startQuickly } from '../support/platforms.ts';
import { linuxServer, vApp, vcdMachine, webFarm } from '../support/tenure.ts';
import { goTo, jan, officeHours } from '../support/timekeeping.ts';
import { laidOutAsFormat1 } from './format-1-layout.ts';

const newInFormat2 = ['stranger', 'standby', 'powerChanges', 'approvedLosses', 'spec'];

async function start(config = {}) {
  let host;
  const tenure = await startQuickly({}, { config, adjustHost: (given) => (host = given) });
  const table = new DynamoTable(host.aws.dynamoDb, TABLE_NAME);

  async function putInFormat1(kind, id, more = {}) {
    await tenure.idle();
    const item = await table.get({ pk: `${kind}#${id}`, sk: kind });
    const record = JSON.parse(item.data, (field, value) =>
      newInFormat2.includes(field) ? undefined : value,
    );
    await table.put({
      ...item,
      format: 1,
      version: item.version + 1,
      data: JSON.stringify({ ...laidOutAsFormat1(record), ...more }),
    });
  }
  return { tenure, putInFormat1 };
}

test.each([
  ['vra8', 'add-machine', { name: 'theirs' }],
  ['vra7', 'attach-disk', { name: 'theirs', sizeGb: 7 }],
])(
  'on %s what a colleague’s %s added before the upgrade holds a lease’s destroy',
  async (endpoint, act, fields) => {
    const { tenure, putInFormat1 } = await start();
    const { machines } = await tenure.provision(
      linuxServer('lab', { endpoint, lease: { term: '1d', grace: '1d' } }),
    );
    await tenure.succeed('lab', { action: 'add-disk', name: 'ours', sizeGb: 5 });
    await anHourOn(tenure);
    await tenure.sim.outside(machines[0].platformId, act, fields);
    await anHourOn(tenure);

    await putInFormat1('deployment', 'lab');
    for (const time of ['08 10:00', '10 10:00']) await goTo(tenure, jan(time));

    expect(await tenure.deployment('lab')).toMatchObject({
      status: 'expired',
      strangers: [{ name: 'theirs' }],
    });
  },
);

test('a standby machine is not started after an upgrade that followed the schedule’s stop', async () => {
  const { tenure, putInFormat1 } = await start();
  await tenure.api.put('/v1/schedules/office', officeHours);
  await tenure.provision(vApp(['main', { name: 'spare', power: 'off' }], { schedule: 'office' }));
  await goTo(tenure, jan('07 19:00'));

  const lastPowerChange = { to: 'off', at: jan('07 19:00'), actor: 'schedule', trigger: 'schedule' };
  await putInFormat1('deployment', 'lab', { lastPowerChange });
  await goTo(tenure, jan('08 07:00'));

  const { machines } = await tenure.deployment('lab');
  expect(machines.map(({ name, power }) => `${name} ${power}`)).toEqual(['main on', 'spare off']);
});

test('a machine that was added before the upgrade is made again as it was', async () => {
  const { tenure, putInFormat1 } = await start();
  await tenure.provision(vApp(['first']));
  await tenure.succeed('lab', {
    action: 'add-machines',
    machines: [vcdMachine('second', { hostname: 'two' })],
  });
  const exported = async () => (await tenure.api.get('/v1/deployments/lab/spec')).body;
  const file = await exported();
  expect(file.machines).toMatchObject([
    { image: 'Linux/ubuntu' },
    { image: 'Linux/ubuntu', hostname: 'two' },
  ]);

  await putInFormat1('deployment', 'lab');
  expect(await exported()).toEqual(file);
  const { machines } = await anHourOn(tenure);
  await tenure.sim.outside(machines[1].platformId, 'delete');
  await anHourOn(tenure);
  await tenure.succeed('lab', { action: 'repair-drift', allowDataLoss: true });

  expect(await exported()).toEqual(file);
});

test('inputs that were changed before the upgrade are the desired ones after it', async () => {
  const { tenure, putInFormat1 } = await start();
  await tenure.provision(webFarm(1, 'lab'));
  const update = await tenure.succeed('lab', { action: 'update-inputs', inputs: { count: 2 } });

  await putInFormat1('deployment', 'lab', { inputsChangedBy: [update.id] });
  await anHourOn(tenure);

  expect((await tenure.api.put('/v1/deployments/lab', webFarm(2, 'lab'))).body).toEqual({ changes: [] });
});

test('a destroy that awaited approval at the upgrade does not take a disk that was added since', async () => {
  const { tenure, putInFormat1 } = await start({
    teams: { web: { approvers: ['leads'], approvals: ['destroy'] } },
  });
  const approver = tenure.as(
    (await tenure.api.post('/_local/tokens', { user: 'lee', groups: ['leads'] })).body.token,
  );
  await tenure.provision(vApp(['a'], { team: 'web' }));
  const destroy = await tenure.ask('lab', { action: 'destroy' });
  await putInFormat1('operation', destroy.id);
  await tenure.succeed('lab', { action: 'add-disk', name: 'late', sizeGb: 100 });

  const approve = `/v1/operations/${destroy.id}/approve`;
  expect((await approver.post(approve, {})).body.code).toBe('plan-changed');

  await approver.post(approve, { planId: (await approver.post(`${approve}?dryRun=true`)).body.planId });
  expect((await tenure.finish(destroy)).status).toBe('succeeded');
});
