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

test('an endpoint that cannot be read costs the report only its own part', async () => {
  const tenure = await startTenure({ ...priced, byEndpoint: { vra7: { tenant: 'unknown' } } });
  await tenure.provision(vApp([machine('one')]));

  const { out, err, code } = await tenureCommand(tenure, ['report', 'waste', '--format', 'csv']);

  expect([code, err]).toEqual([0, expect.stringContaining('What is unmanaged on vra7 is left out.')]);
  expect(out).toMatch(
    /^no-lease-or-schedule,lab,lab,default,vcd,2030-01-07T[^,]+,EUR,[\d.]+,tenure schedule attach/m,
  );
});
