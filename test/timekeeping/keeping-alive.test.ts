// What keeps machines alive never stops in silence.
import { startQuickly } from '../support/platforms.ts';
import { linuxServer, vApp } from '../support/tenure.ts';
import { automaticOperations, eventsOf, goTo, jan, officeHours, powerOf } from '../support/timekeeping.ts';

const messagesOf = (tenure, type) => eventsOf(tenure, type).map(({ message }) => message);

test('a pause does not let vCD stop a vApp, and its lease is still warned of', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a'], { lease: '10d', protected: true }));
  await tenure.api.post('/v1/pause', {});

  for (const day of [11, 15, 19, 23]) await goTo(tenure, jan(`${day} 10:00`));

  expect([await powerOf(tenure), eventsOf(tenure, 'lease.warning').length]).toEqual(['on', 1]);
  expect((await tenure.deployment('lab')).observedAt).toMatch(/^2030-01-23/);
});

test('a pause does not hide that the platform’s lease cannot be renewed', async () => {
  const tenure = await startQuickly({ vra8: { leaseDays: 5, withheldActions: ['ChangeLease'] } });
  await tenure.provision(linuxServer('shop', { lease: '1d' }));
  await tenure.api.post('/v1/pause', {});

  for (const day of ['07', '10']) await goTo(tenure, jan(`${day} 10:00`));

  expect(messagesOf(tenure, 'lease.warning').at(-1)).toContain('The lease that vra8 itself has on shop');
});

test('vCD’s leases on a vApp that is only observed are warned of, and named as the cause', async () => {
  const tenure = await startQuickly({ vcd: { storageLeaseEnd: 'deleted' } });
  await tenure.provision(vApp(['a']));
  await tenure.api.patch('/v1/deployments/lab', { management: 'observe' });

  await goTo(tenure, jan('12 10:00'));
  expect(eventsOf(tenure, 'lease.warning')).toMatchObject([{ command: 'tenure manage lab' }]);

  await goTo(tenure, jan('15 10:00'));
  expect((await tenure.deployment('lab')).whyOff).toMatch(
    /^The lease that vcd itself .* ended at 2030-01-14T09:00/,
  );
  expect(eventsOf(tenure, 'lease.platform-expired')).toHaveLength(1);

  for (const time of ['2030-02-12T10:00:00Z', '2030-02-14T10:00:00Z']) await goTo(tenure, time);
  expect(eventsOf(tenure, 'lease.warning')).toHaveLength(2);
  expect(messagesOf(tenure, 'deployment.missing')).toEqual([
    expect.stringContaining('its lease on vcd itself ended'),
  ]);
});

test('a renewal that fails is told of once', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a']));
  await tenure.sim.set({
    faults: [{ method: 'PUT', path: 'leaseSettings', do: 'status', status: 400, times: 9 }],
  });

  for (const day of [11, 13]) await goTo(tenure, jan(`${day} 10:00`));

  expect(messagesOf(tenure, 'lease.failed')).toEqual([expect.stringContaining('could not be renewed')]);
});

test.each([
  ['/deployments/shop/operations', { action: 'extend-lease', until: '9999-12-31' }, 'until'],
  ['/deployments/shop/operations', { action: 'power-off', holdUntil: '9999-12-31' }, 'holdUntil'],
  ['/pause', { until: '2200-01-01' }, 'until'],
  ['/schedule-previews?from=9999-12-31', officeHours, 'from'],
  ['/schedule-previews?from=0001-01-01', officeHours, 'from'],
])('a time out of range is refused at %s', async (route, body, path) => {
  const tenure = await startQuickly();

  const { errors } = (await tenure.api.post(`/v1${route}`, body)).body;

  expect(errors).toEqual([{ path, message: 'Must be between 1970-01-01 and 2199-12-31.' }]);
});

test('a lease that ends in the last year allowed does not end the renewals', async () => {
  const tenure = await startQuickly({ vra8: { leaseDays: 5 } });
  await tenure.provision(linuxServer('shop', { lease: '1d' }));

  await tenure.succeed('shop', { action: 'extend-lease', until: '2199-12-31' });
  await goTo(tenure, jan('07 10:00'));

  expect((await tenure.deployment()).lease.platformExpiresAt).toMatch(/^2030-04-07/);
});

test('once a clock that ran a year ahead is put right, renewals, refreshes, schedules and leases go on', async () => {
  const tenure = await startQuickly();
  await tenure.api.put('/v1/schedules/office', officeHours);
  await tenure.provision(vApp(['a'], { lease: '30d' }));
  await tenure.provision(vApp(['b'], { name: 'scheduled', schedule: 'office' }));
  // Only Tenure's clock is wrong.
  const { clock } = tenure;
  const rightNow = clock.now;
  clock.now = () => rightNow().replace('2030', '2031');
  await goTo(tenure, jan('07 09:10'));
  clock.now = rightNow;

  await goTo(tenure, jan('07 09:20'));
  expect([(await tenure.deployment('lab')).status, await powerOf(tenure)]).toEqual(['ready', 'on on']);

  for (const day of [11, 15]) await goTo(tenure, jan(`${day} 19:00`));
  expect(await powerOf(tenure)).toBe('on off');
  expect((await tenure.deployment('lab')).observedAt).toMatch(/^2030-01-15/);
  expect((await automaticOperations(tenure, 'lab')).at(-1)).toBe('renew-lease succeeded');
});

test.each([
  ['vCD', vApp(['a'], { lease: '30d' })],
  ['vRA 8', linuxServer('lab', { lease: '30d' })],
  ['vRA 7', { name: 'lab', endpoint: 'vra7', catalog: { item: 'Linux Server' }, lease: '30d' }],
])('an extension starts what the lease of %s has stopped', async (_, spec) => {
  const tenure = await startQuickly({ vra8: { leaseDays: 7 }, vra7: { leaseDays: 7 } });
  await tenure.provision(spec);
  await tenure.skip(8 * 24 * 60);
  expect(await powerOf(tenure)).toMatch(/^(off|suspended)$/);

  await tenure.succeed('lab', { action: 'extend-lease', by: '1d' });

  expect([(await tenure.deployment('lab')).status, await powerOf(tenure)]).toEqual(['ready', 'on']);
});
