import { tenureCommand } from '../support/cli.ts';
import { platforms, startQuickly } from '../support/platforms.ts';
import { linuxServer, webFarm } from '../support/tenure.ts';
import { automaticOperations, eventsOf, goTo, jan, officeHours, powerOf } from '../support/timekeeping.ts';

async function onSchedule(schedule = {}, spec = linuxServer(), options = {}) {
  const tenure = await startQuickly({}, options);
  await tenure.api.put('/v1/schedules/office', { ...officeHours, ...schedule });
  await tenure.provision({ ...spec, schedule: 'office' });
  return tenure;
}

async function powerAt(tenure, ...times) {
  const seen = [];
  for (const time of times) {
    await goTo(tenure, jan(time));
    seen.push(await powerOf(tenure));
  }
  return seen;
}

test.each(platforms)('on $name machines stop at night and start in the morning', async ({ spec }) => {
  const tenure = await onSchedule({}, spec());

  expect(await powerAt(tenure, '07 17:59', '07 18:00')).toEqual(['on', 'off']);
  expect(await tenure.deployment('lab')).toMatchObject({
    whyOff: expect.stringMatching(/^The schedule office stopped it at 2030-01-07T18:0/),
    next: { at: jan('08 06:00'), action: 'power-on', reason: 'The schedule office starts it.' },
  });
  expect(await powerAt(tenure, '08 05:59', '08 06:00')).toEqual(['off', 'on']);
});

test('an enforced stop leaves a suspended machine its memory, and stops the others once', async () => {
  const tenure = await onSchedule({ enforce: true }, webFarm(2, 'shop'));
  await tenure.succeed('shop', { action: 'suspend', machines: ['Web[0]'], holdUntil: jan('07 18:00') });

  const seen = await powerAt(tenure, '07 18:00', '07 18:05', '08 06:00');

  expect(seen).toEqual(['suspended off', 'suspended off', 'on on']);
  expect(await automaticOperations(tenure)).toEqual(['power-off succeeded', 'power-on succeeded']);
});

test('missed ticks catch up once, on the last boundary', async () => {
  const tenure = await onSchedule();

  expect(await powerAt(tenure, '10 20:00', '10 20:01')).toEqual(['off', 'off']);
  expect(await automaticOperations(tenure)).toEqual(['power-off succeeded']);
});

test('a failure is reported, and retried with back-off until it succeeds', async () => {
  const tenure = await onSchedule();
  await goTo(tenure, jan('07 18:00'));
  await tenure.sim.set({ taskFaults: [{ do: 'fail', times: 4, message: 'No capacity.' }] });

  const seen = await powerAt(tenure, '08 06:00', '08 06:02', '08 06:03', '08 06:05');

  expect(seen).toEqual(['off', 'off', 'off', 'on']);
  expect(
    eventsOf(tenure, 'schedule.failed').map(({ message }) => /at \S+T(\S{5}).*No capacity/.exec(message)[1]),
  ).toEqual(['06:01', '06:04']);
});

test('a manual change holds until the next boundary, or for as long as was said', async () => {
  const tenure = await onSchedule();
  await goTo(tenure, jan('07 19:00'));

  await tenure.succeed('shop', { action: 'power-on' });
  expect(await powerAt(tenure, '07 23:00', '08 18:00')).toEqual(['on', 'off']);

  await tenure.succeed('shop', { action: 'power-on', holdUntil: jan('09 21:00') });
  expect((await tenure.deployment()).next).toMatchObject({ at: jan('09 21:00'), action: 'power-off' });
  expect(await powerAt(tenure, '09 18:30', '09 21:00', '10 06:00')).toEqual(['on', 'off', 'on']);
  expect(
    (await tenure.refusal('shop', { action: 'power-off', holdUntil: jan('09 21:00') })).detail,
  ).toContain('in the past');
});

test('enforce corrects a manual change, and one from outside once it is seen, but not a hold', async () => {
  const tenure = await onSchedule({ enforce: true });
  await goTo(tenure, jan('07 19:00'));

  await tenure.succeed('shop', { action: 'power-on' });
  expect(await powerAt(tenure, '07 19:05')).toEqual(['off']);

  await tenure.sim.outside((await tenure.sim.inventory('machine'))[0].id, 'power-on');
  await tenure.skip(1);
  await tenure.succeed('shop', { action: 'refresh' });
  expect(await powerAt(tenure, '07 19:10')).toEqual(['off']);

  await tenure.succeed('shop', { action: 'power-on', holdUntil: jan('07 22:00') });
  expect(await powerAt(tenure, '07 21:00', '07 22:00')).toEqual(['on', 'off']);
});

test('with a stop-only schedule, a start by hand after the stop is not stopped again, and does not run all weekend', async () => {
  const tenure = await onSchedule({ rules: [{ days: 'daily', stop: '18:00' }], enforce: true });
  await goTo(tenure, jan('11 18:00'));

  await tenure.succeed('shop', { action: 'power-on' });

  expect(await powerAt(tenure, '11 18:05', '12 16:59', '12 17:00', '14 09:00')).toEqual([
    'on',
    'on',
    'off',
    'off',
  ]);
});

test('machines do not start on a holiday, and still stop', async () => {
  const tenure = await onSchedule({ holidays: ['2030-01-07', '2030-01-08'] });

  expect(await powerAt(tenure, '07 18:00', '08 09:00', '09 06:00')).toEqual(['off', 'off', 'on']);
});

test('a schedule that is newly attached waits for its next boundary, even if enforced', async () => {
  const tenure = await onSchedule({ enforce: true });
  await tenure.api.patch('/v1/deployments/shop', { schedule: null });
  await goTo(tenure, jan('07 21:00'));

  await tenure.api.patch('/v1/deployments/shop', { schedule: 'Office' });

  expect(await powerAt(tenure, '07 21:05', '08 18:00')).toEqual(['on', 'off']);
});

test('a schedule never starts an expired deployment', async () => {
  const tenure = await onSchedule({ enforce: true }, linuxServer('shop', { lease: '12h' }));

  expect(await powerAt(tenure, '07 18:00', '08 06:00', '09 06:00')).toEqual(['off', 'off', 'off']);
  await tenure.succeed('shop', { action: 'extend-lease', by: '3d' });
  expect(await powerAt(tenure, '09 06:10')).toEqual(['on']);
});

test('a revival that failed does not start the machines after the night’s stop', async () => {
  const tenure = await onSchedule({}, linuxServer('shop', { lease: '1h' }));
  await goTo(tenure, jan('07 17:00'));
  await tenure.sim.set({ taskFaults: [{ do: 'fail', times: 100, message: 'No capacity.' }] });
  await tenure.api.patch('/v1/deployments/shop', { lease: '5d' });
  await goTo(tenure, jan('07 17:30'));
  await tenure.sim.set({ taskFaults: [] });

  expect(await powerAt(tenure, '07 18:00', '07 23:00', '08 06:00')).toEqual(['off', 'off', 'on']);
});

test('setting a schedule from a file that names no holidays keeps those that it has', async () => {
  const tenure = await onSchedule({ holidays: ['2030-01-08'] });
  const set = (name) =>
    tenureCommand(tenure, ['schedule', 'set', name, '--file', 'examples/schedules/office-hours.yaml']);

  expect([(await set('office')).code, (await set('another')).code]).toEqual([0, 0]);

  expect(await powerAt(tenure, '07 18:00', '08 09:00')).toEqual(['off', 'off']);
});

test('editing a schedule moves the deployments that use it, and one in use cannot be deleted', async () => {
  const tenure = await onSchedule();
  await goTo(tenure, jan('07 10:00'));

  await tenure.api.put('/v1/schedules/office', {
    ...officeHours,
    rules: [{ days: 'Mon-Fri', start: '7:00', stop: '15:00' }],
  });

  expect((await tenure.deployment()).next.at).toBe(jan('07 14:00'));
  expect(await powerAt(tenure, '07 14:00')).toEqual(['off']);
  expect((await tenure.api.delete('/v1/schedules/office')).body.detail).toContain('used by "shop"');
  expect(await tenure.tick()).toEqual({ due: 0, failed: 0 });
});

test('a pause stops schedules until it is resumed or runs out, and they then catch up', async () => {
  const tenure = await onSchedule();

  await tenure.api.post('/v1/pause', {});
  expect(await powerAt(tenure, '07 20:00')).toEqual(['on']);
  expect((await tenure.api.post('/v1/resume', { endpoint: 'vra8' })).body.detail).toContain(
    'paused everything',
  );
  await tenure.api.post('/v1/resume', {});
  expect(await powerAt(tenure, '07 20:01')).toEqual(['off']);

  await tenure.api.post('/v1/pause', { endpoint: 'vra8', until: jan('08 08:00') });
  expect((await tenure.deployment()).next).toMatchObject({ at: jan('08 08:00'), action: 'power-on' });
  expect(await powerAt(tenure, '08 07:00', '08 08:00')).toEqual(['off', 'on']);
  expect((await tenure.api.post('/v1/pause', { endpoint: 'vra9' })).body.detail).toContain(
    'Did you mean "vra8"',
  );
});

test('a person’s request overtakes the schedules that wait for a slot', async () => {
  const tenure = await onSchedule({}, linuxServer('a'), { endpoint: { concurrency: 1 } });
  for (const name of ['b', 'c']) await tenure.provision(linuxServer(name, { schedule: 'office' }));
  await tenure.provision();
  tenure.clock.jumpTo(Date.parse(jan('07 18:00')));
  await tenure.tick();

  await tenure.succeed('shop', { action: 'reboot' });
  await goTo(tenure, jan('07 18:10'));

  const ended = eventsOf(tenure, 'operation.succeeded').slice(-4);
  expect(ended.map(({ trigger }) => trigger)).toEqual(['schedule', 'api', 'schedule', 'schedule']);
});

test('the preview lists boundaries, and the command draws the week with the hours saved', async () => {
  const tenure = await startQuickly();
  await tenure.api.put('/v1/schedules/office', { ...officeHours, holidays: ['2030-01-09'] });

  const { body } = await tenure.api.get('/v1/schedules/office/preview?from=2030-03-29T12:00:00Z&count=2');
  const { out } = await tenureCommand(tenure, ['schedule', 'preview', 'office']);

  expect(body.items).toEqual([
    { at: '2030-03-29T18:00:00.000Z', power: 'off' },
    { at: '2030-04-01T05:00:00.000Z', power: 'on' },
  ]);
  expect(out).toContain(
    `Tue 2030-01-08  ${'·'.repeat(14)}${'█'.repeat(24)}${'·'.repeat(10)}  on 07:00, off 19:00`,
  );
  expect(out).toContain(`Wed 2030-01-09  ${'·'.repeat(48)}  holiday, off 19:00`);
  expect(out).toContain('On for 48 of 168 hours, in Europe/Berlin: 120 hours saved (71%).');
});

test('an unknown schedule is refused with the nearest, before anything is made', async () => {
  const tenure = await startQuickly();
  await tenure.api.put('/v1/schedules/office', officeHours);

  const { body } = await tenure.api.post('/v1/deployments', linuxServer('shop', { schedule: 'ofice' }));

  expect(body.errors).toEqual([
    { path: 'schedule', message: 'There is no schedule "ofice". Did you mean "office"?' },
  ]);
});
