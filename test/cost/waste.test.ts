import { openStore } from '../../functions/lifecycle/store/index.ts';
import { unmanagedWaste, wasteIn } from '../../functions/rules/cost/waste.ts';
import { tenureCommand } from '../support/cli.ts';
import { startTenure, vApp } from '../support/tenure.ts';
import { about, diskGbOf, hoursOn, priced } from './support.ts';

const machine = (name, more = {}) => ({ name, cpus: 2, memoryMb: 4096, ...more });

test('each kind of waste is listed with its monthly cost, and its command ends it', async () => {
  const tenure = await startTenure(priced);
  const wasted = async () => (await tenure.api.get('/v1/reports/waste')).body;
  const before = (await wasted()).items.map(({ name }) => name);
  const ours = async () => (await wasted()).items.filter(({ name }) => !before.includes(name));
  const boot = 7.3 * diskGbOf(await tenure.provision(vApp([machine('one')], { name: 'forever' })));
  await tenure.provision(vApp([machine('loose')], { name: 'stray' }));
  await tenure.succeed('stray', { action: 'release' });
  const disks = [{ name: 'data', sizeGb: 100, keep: true }];
  await tenure.provision(vApp([machine('idle'), machine('busy', { disks })], { lease: '90d' }));
  await tenure.succeed('lab', { action: 'detach-disk', machines: ['busy'], disk: 'data' });
  await tenure.succeed('lab', { action: 'snapshot', machines: ['busy'], name: 'before' });
  await tenure.succeed('lab', { action: 'power-off', machines: ['idle'] });

  await hoursOn(tenure, 29 * 24);
  expect((await ours()).map(({ kind }) => kind)).toEqual(['no-lease-or-schedule', 'kept-disk', 'unmanaged']);
  await hoursOn(tenure, 24);
  expect(await ours()).toMatchObject([
    about({ kind: 'no-lease-or-schedule', deployment: 'forever', monthlyCost: 2.4 * 730 + boot }),
    about({ kind: 'stopped-machine', deployment: 'lab', name: 'idle', monthlyCost: boot, currency: 'EUR' }),
    about({
      kind: 'old-snapshot',
      name: 'before',
      since: expect.stringContaining('2030-01-07'),
      monthlyCost: boot,
    }),
    about({ kind: 'kept-disk', deployment: 'lab', name: 'data', monthlyCost: 730 }),
    about({ kind: 'unmanaged', deployment: null, name: 'stray', monthlyCost: 2.4 * 730 }),
  ]);

  await tenure.api.put('/v1/schedules/nights', {
    timeZone: 'UTC',
    rules: [{ days: 'mon-sun', stop: '20:00' }],
  });
  const { out } = await tenureCommand(tenure, ['report', 'waste']);
  const lines = out.split('\n').filter((line) => / (forever|lab|stray) /.test(line));
  for (const line of lines) {
    const words = line
      .replace(/.* tenure /, '')
      .replace('SCHEDULE', 'nights')
      .split(' ');
    const { code, err } = await tenureCommand(tenure, words[0] === 'schedule' ? words : [...words, '--yes']);
    expect({ words, code, err }).toMatchObject({ words, code: 0 });
  }
  expect(await ours()).toMatchObject([{ kind: 'no-lease-or-schedule', deployment: 'stray' }]);
});

test('a lease ends no waste while its deployment is only observed', async () => {
  const tenure = await startTenure(priced);
  await tenure.provision(vApp([machine('one')], { lease: '90d' }));
  const wasted = async () => (await tenure.api.get('/v1/reports/waste?team=default')).body.items;
  expect(await wasted()).toEqual([]);

  await tenureCommand(tenure, ['manage', 'lab', '--observe']);

  expect(await wasted()).toMatchObject([{ kind: 'no-lease-or-schedule', remedy: { kind: 'manage' } }]);
});

test('no command is offered that would delete someone else’s machine', async () => {
  const tenure = await startTenure(priced);
  const { platformId } = await tenure.provision(vApp([machine('ours')]));
  await tenure.sim.outside(platformId, 'add-machine', { name: 'theirs' });
  await tenure.succeed('lab', { action: 'refresh' });
  for (const each of (await tenure.deployment('lab')).machines)
    await tenure.sim.outside(each.platformId, 'power-off');
  await tenure.succeed('lab', { action: 'refresh' });
  await hoursOn(tenure, 31 * 24);

  const { items } = (await tenure.api.get('/v1/reports/waste?team=default')).body;
  expect(Object.fromEntries(items.map(({ name, remedy }) => [name, remedy.kind]))).toEqual({
    ours: 'remove-machine',
    theirs: 'list-actions',
  });
});

test('of two snapshots with one name, the command names the old one by its id', async () => {
  const tenure = await startTenure(priced);
  await tenure.provision(vApp([machine('one')], { lease: '90d' }));
  const record = await openStore(tenure.service.table, tenure.clock).deployments.get('lab');
  record.observed.latest.machines[0].snapshots = [
    { name: 'before', platformId: 'new', createdAt: '2030-02-27T00:00:00.000Z' },
    { name: 'before', platformId: 'old', createdAt: '2030-01-08T00:00:00.000Z' },
  ];

  expect(wasteIn(record, { now: '2030-03-01T00:00:00.000Z' })).toMatchObject([
    { name: 'before', remedy: { params: { machine: 'one', name: 'old' } } },
  ]);
});

test('what is unmanaged is not said to be free where only named sizes have a price', () => {
  const rates = { currency: 'EUR', cpuHour: 0, memoryGbHour: 0, diskGbMonth: 1, sizes: { large: 1 } };
  const running = { machines: 1, cpus: 2, memoryMb: 4096, sizeGb: null, power: 'on' };

  expect(unmanagedWaste(running, { name: 'azure', rates }).monthlyCost).toBeNull();
});

test('an endpoint that cannot be read costs the report only its own part', async () => {
  const tenure = await startTenure({ ...priced, byEndpoint: { vra7: { tenant: 'unknown' } } });
  await tenure.provision(vApp([machine('one')]));

  const { out, err, code } = await tenureCommand(tenure, ['report', 'waste', '--format', 'csv']);

  expect([code, err]).toEqual([0, expect.stringContaining('What is unmanaged on vra7 is left out.')]);
  expect(out).toMatch(
    /^no-lease-or-schedule,lab,lab,default,vcd,2030-01-07T[^,]+,EUR,[\d.]+,tenure schedule attach/m,
  );
});
