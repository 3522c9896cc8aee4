import { platforms, startQuickly } from '../support/platforms.ts';
import { builtFrom, linuxServer, vApp } from '../support/tenure.ts';
import { automaticOperations, eventsOf, goTo, jan, powerOf } from '../support/timekeeping.ts';

const start = (lease = {}, settings = {}) => startQuickly(settings, { config: { lease } });
const extend = (more) => ({ action: 'extend-lease', ...more });
const toTheMinute = (time) => time?.slice(0, 16);

test.each(platforms)(
  'on $name a lease warns, stops, revives, and destroys after its grace',
  async ({ spec }) => {
    const tenure = await start({ warnings: ['1d', '2h'], grace: '1d' });
    await tenure.provision(spec(2, [{ power: 'off' }], { lease: '2d' }));
    const running = await powerOf(tenure);

    await goTo(tenure, jan('08 09:05'));
    await goTo(tenure, jan('09 07:05'));
    expect([eventsOf(tenure, 'lease.warning').length, await powerOf(tenure)]).toEqual([2, running]);

    await goTo(tenure, jan('09 09:05'));
    expect([(await tenure.deployment('lab')).status, await powerOf(tenure)]).toEqual(['expired', 'off off']);

    await tenure.succeed('lab', extend({ by: '1d' }));
    expect([(await tenure.deployment('lab')).status, await powerOf(tenure)]).toEqual(['ready', running]);

    await goTo(tenure, jan('10 10:00'));
    await goTo(tenure, jan('11 09:55'));
    expect(await powerOf(tenure)).toBe('off off');
    await goTo(tenure, jan('11 10:10'));
    expect([(await tenure.deployment('lab')).status, await tenure.sim.inventory()]).toEqual([
      'destroyed',
      [],
    ]);
  },
);

test('a warning says what happens, when, and the command that extends it', async () => {
  const tenure = await start({ default: '14d' });
  const { lease, next } = await tenure.provision();

  await goTo(tenure, jan('18 09:01'));

  expect(next).toMatchObject({ at: lease.expiresAt, action: 'power-off' });
  expect(eventsOf(tenure, 'lease.warning')).toMatchObject([
    {
      expiresAt: lease.expiresAt,
      command: 'tenure lease extend shop --by 7d',
      message: expect.stringMatching(/ends at 2030-01-21T09:00:00Z.*powered off.*grace of 7d/),
      remedy: { kind: 'extend-lease', params: { deployment: 'shop', by: '7d' } },
    },
  ]);
});

test('after an outage only the most urgent warning goes out, and an extension arms them again', async () => {
  const tenure = await start();
  await tenure.provision(linuxServer('shop', { lease: '5d' }));

  await goTo(tenure, jan('12 01:00'));
  await goTo(tenure, jan('12 02:00'));
  expect(eventsOf(tenure, 'lease.warning')).toHaveLength(1);

  await tenure.succeed('shop', extend({ until: '2030-01-20T10:00+01:00' }));
  for (const time of ['16 09:00', '17 09:00', '19 09:00']) await goTo(tenure, jan(time));
  expect(eventsOf(tenure, 'lease.warning').map(({ at }) => at.slice(8, 10))).toEqual(['12', '17', '19']);
});

test('an outage that outlasts the grace destroys nothing: it counts from the stop and the notice', async () => {
  const tenure = await start();
  await tenure.provision(linuxServer('shop', { lease: '2d' }));

  await goTo(tenure, jan('23 12:00'));

  const { status, lease, whyOff, next } = await tenure.deployment();
  expect([status, toTheMinute(lease.destroyAt), await powerOf(tenure)]).toEqual([
    'expired',
    '2030-01-30T12:00',
    'off',
  ]);
  expect([whyOff, next.action]).toEqual(['The lease ended at 2030-01-09T09:00:00Z.', 'destroy']);
  expect([eventsOf(tenure, 'lease.warning').length, eventsOf(tenure, 'lease.expired').length]).toEqual([
    0, 1,
  ]);
  expect((await tenure.refusal('shop', { action: 'power-on' })).remedy).toEqual({
    kind: 'extend-lease',
    params: { deployment: 'shop', by: '7d' },
  });
});

test('machines that will not stop are not destroyed, and an event says so', async () => {
  const tenure = await start();
  await tenure.provision(linuxServer('shop', { lease: { term: '2h', grace: '0m' } }));
  await tenure.sim.set({ taskFaults: [{ do: 'fail', times: 100, message: 'The host is down.' }] });

  await goTo(tenure, jan('07 11:01'));
  await goTo(tenure, jan('08 11:01'));
  expect(await powerOf(tenure)).toBe('on');
  expect(eventsOf(tenure, 'lease.held')).toMatchObject([
    { message: expect.stringContaining('The host is down') },
  ]);

  await tenure.sim.set({ taskFaults: [] });
  await goTo(tenure, jan('08 12:00'));
  expect(await tenure.sim.inventory()).toEqual([]);
  expect((await tenure.api.put('/v1/deployments/shop', linuxServer())).body.remedy.kind).toBe('recreate');
});

test('protection holds the destroy, and not the stop', async () => {
  const tenure = await start({ grace: '1h' });
  await tenure.provision(linuxServer('shop', { lease: '1h', protected: true }));

  await goTo(tenure, jan('07 11:00'));
  await goTo(tenure, jan('09 11:00'));
  expect(await powerOf(tenure)).toBe('off');
  expect((await tenure.deployment()).lease).toMatchObject({
    destroyAt: null,
    heldBecause: expect.stringContaining('protected'),
  });
  expect(eventsOf(tenure, 'lease.held')).toHaveLength(1);

  await tenure.api.patch('/v1/deployments/shop', { protected: false });
  await goTo(tenure, jan('09 11:01'));
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('leases destroy no more than maxDestroysPerHour, and the rest wait their turn', async () => {
  const tenure = await start({ grace: '0m', maxDestroysPerHour: 2 });
  for (const name of ['a', 'b', 'c']) await tenure.provision(linuxServer(name, { lease: '1h' }));

  await goTo(tenure, jan('07 11:00'));
  await goTo(tenure, jan('07 11:50'));
  expect([await powerOf(tenure), eventsOf(tenure, 'lease.held').length]).toEqual(['off', 1]);

  await goTo(tenure, jan('07 12:10'));
  expect(await powerOf(tenure)).toBe('');
});

test('while maxDestroysPerHour holds a destroy, it says so and the platform’s own lease is still renewed', async () => {
  const tenure = await start(
    { grace: '0m', maxDestroysPerHour: 0 },
    { vra8: { leaseDays: 2, maxLeaseDays: 4 } },
  );
  await tenure.provision(linuxServer('shop', { lease: '1h' }));

  for (const time of ['07 11:00', '08 23:00', '11 11:00', '14 11:00']) await goTo(tenure, jan(time));

  const { lease } = await tenure.deployment();
  expect([await powerOf(tenure), lease.platformExpiresAt > jan('15 00:00')]).toEqual(['off', true]);
  expect([lease.heldBecause, eventsOf(tenure, 'lease.held').length]).toEqual([
    expect.stringContaining('waits its turn'),
    1,
  ]);
});

test('an expired machine that is started on the platform is stopped again, and not destroyed in use', async () => {
  const tenure = await start({ grace: '1d' });
  await tenure.provision(linuxServer('shop', { lease: '1h' }));
  await goTo(tenure, jan('07 11:00'));

  await tenure.sim.outside((await tenure.sim.inventory('machine'))[0].id, 'power-on');
  for (const time of ['08 09:00', '08 09:01', '08 12:00']) await goTo(tenure, jan(time));

  expect(await powerOf(tenure)).toBe('off');
  expect(eventsOf(tenure, 'lease.held')).toMatchObject([
    { message: expect.stringContaining('started from outside') },
  ]);
  await goTo(tenure, jan('09 09:10'));
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('a lease that ran out is cleaned up although another deployment’s record is broken', async () => {
  const tenure = await startQuickly({}, { config: { lease: { grace: '0m' } } });
  tenure.expectsErrors = true;
  for (const name of ['broken', 'shop']) await tenure.provision(linuxServer(name, { lease: '2h' }));
  const { table } = tenure.service;
  table.set({ ...table.peek({ pk: 'deployment#broken', sk: 'deployment' }), data: '{}' });

  await goTo(tenure, jan('07 11:05'));

  expect([(await tenure.deployment()).status, await powerOf(tenure)]).toEqual(['destroyed', 'on']);
  expect((await tenure.tick()).failed).toBe(1);
});

describe('an extension', () => {
  test('takes effect at once, behind a long operation', async () => {
    const tenure = await start();
    await tenure.provision(linuxServer('shop', { lease: '2d' }));
    await tenure.sim.set({ taskFaults: [{ do: 'slow' }] });
    await tenure.ask('shop', { action: 'reboot' });

    const extension = await tenure.ask('shop', extend({ by: '1w' }));

    expect([extension.status, toTheMinute((await tenure.deployment()).lease.expiresAt)]).toEqual([
      'succeeded',
      '2030-01-16T09:00',
    ]);
  });

  test('that is repeated with its key counts once', async () => {
    const tenure = await start();
    await tenure.provision(linuxServer('shop', { lease: '2d' }));

    for (const key of ['a', 'a'])
      await tenure.submit('/deployments/shop/operations', extend({ by: '1d' }), { 'idempotency-key': key });

    expect(toTheMinute((await tenure.deployment()).lease.expiresAt)).toBe('2030-01-10T09:00');
  });

  test('beats a destroy that is already queued', async () => {
    const tenure = await start({ grace: '1h' });
    await tenure.provision(linuxServer('shop', { lease: '1h' }));
    await goTo(tenure, jan('07 10:05'));
    await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 5 * 3_600_000 }] });
    await tenure.ask('shop', { action: 'snapshot' });
    await tenure.skip(120);
    await tenure.tick();

    await tenure.finish(await tenure.ask('shop', extend({ by: '2d' })));

    expect(await automaticOperations(tenure)).toEqual(['power-off succeeded', 'destroy cancelled']);
    expect(await powerOf(tenure)).toBe('on');
  });

  test('that arrives while the machines are being stopped starts them again', async () => {
    const tenure = await start();
    await tenure.provision(linuxServer('shop', { lease: '1h' }));
    await tenure.skip(61);
    await tenure.tick();
    await tenure.idle();

    await tenure.succeed('shop', extend({ by: '2d' }));

    expect([await automaticOperations(tenure), await powerOf(tenure)]).toEqual([
      ['power-off succeeded'],
      'on',
    ]);
  });

  test('is refused once the destroy has begun', async () => {
    const tenure = await start({ grace: '1h' });
    await tenure.provision(linuxServer('shop', { lease: '1h' }));
    await goTo(tenure, jan('07 10:05'));
    await tenure.skip(65);
    await tenure.tick();
    await tenure.idle();

    expect((await tenure.refusal('shop', extend({ by: '2d' }))).detail).toBe('shop is being destroyed.');
  });

  test('is refused while the platform may still carry out a destroy that was cancelled', async () => {
    const tenure = await start({ grace: '1h' });
    await tenure.provision(linuxServer('shop', { lease: '1h' }));
    await goTo(tenure, jan('07 10:05'));
    const faults = [
      { method: 'POST', path: '/deployment/api/requests/', do: 'status', status: 403, times: 10 },
    ];
    await tenure.sim.set({ faults, taskFaults: [{ do: 'slow', ms: 600_000 }] });
    await tenure.skip(65);
    await tenure.tick();
    await tenure.idle();
    const [destroy] = (await tenure.api.get('/v1/deployments/shop/operations')).body.items;
    await tenure.api.post(`/v1/operations/${destroy.id}/cancel`);
    expect(await tenure.finish(destroy)).toMatchObject({ action: 'destroy', status: 'cancelled' });

    expect((await tenure.refusal('shop', extend({ by: '2d' }))).detail).toContain('may still be running');
    await tenure.skip(15);
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('that waits for an approver holds the destroy until it is answered or lapses', async () => {
    const teams = { web: { approvals: ['extend-lease'], approvers: ['leads'], approvalsLapseAfter: '1d' } };
    const tenure = await startQuickly({}, { config: { teams, lease: { grace: '1h' } } });
    await tenure.provision(linuxServer('shop', { team: 'web', lease: '1h' }));
    await goTo(tenure, jan('07 10:05'));

    await tenure.ask('shop', extend({ by: '2d' }));

    await goTo(tenure, jan('08 09:00'));
    expect([await powerOf(tenure), (await tenure.deployment()).lease.heldBecause]).toEqual([
      'off',
      expect.stringContaining('an extension waits for an approver'),
    ]);
    await goTo(tenure, jan('08 10:10'));
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('beyond maxTerm or maxTotal is refused with the latest date allowed, which is then accepted', async () => {
    const tenure = await start({ maxTerm: '10d', maxTotal: '15d' });
    await tenure.provision(linuxServer('shop', { lease: '9d' }));

    const beyondTerm = await tenure.refusal('shop', extend({ by: '2d' }));
    await goTo(tenure, jan('15 09:00'));
    const beyondTotal = await tenure.refusal('shop', extend({ by: '7d' }));
    await tenure.succeed('shop', extend({ until: '2030-01-22T09:00:00Z' }));

    expect(beyondTerm).toMatchObject({
      code: 'lease-limit',
      detail: expect.stringMatching(/ahead.*2030-01-17T09:00/),
    });
    expect(beyondTotal.detail).toMatch(/in all.*2030-01-22T09:00:00Z/);
    expect((await tenure.api.post('/v1/deployments', linuxServer('b', { lease: '11d' }))).body.code).toBe(
      'lease-limit',
    );
  });

  test.each([
    [{ by: 14 }, '14 has no unit'],
    [{ by: '3M' }, 'minutes, hours, days or weeks'],
    [{ until: '2029-12-31' }, 'is in the past'],
    [{ until: '2030-01-08' }, 'already runs until'],
    [{ until: '2030-02-01T10:00' }, 'with its zone'],
    [{}, 'how much longer, until when'],
  ])('of %j is refused: %s', async (fields, cause) => {
    const tenure = await start();
    await tenure.provision(linuxServer('shop', { lease: '2d' }));

    expect(await tenure.refusal('shop', extend(fields))).toMatchObject({
      code: 'invalid-input',
      detail: expect.stringContaining(cause),
    });
  });
});

test('only an administrator gives a lease or none, and that revives too', async () => {
  const tenure = await start({ maxTerm: '2d' });
  await tenure.provision(linuxServer('shop', { lease: '1h' }));
  const { token } = (await tenure.api.post('/_local/tokens', { user: 'dana' })).body;
  await goTo(tenure, jan('07 11:00'));

  const refused = await tenure.as(token).patch('/v1/deployments/shop', { lease: 'never' });
  const longer = await tenure.api.patch('/v1/deployments/shop', { lease: '10 days' });
  const none = await tenure.api.patch('/v1/deployments/shop', { lease: 'never' });
  await goTo(tenure, jan('30 11:00'));

  expect([refused.status, toTheMinute(longer.body.lease.expiresAt), none.body.lease.expiresAt]).toEqual([
    403,
    '2030-01-17T11:00',
    null,
  ]);
  expect(await powerOf(tenure)).toBe('on');
});

test('paused time is not grace, and a pause of another endpoint holds nothing', async () => {
  const tenure = await start({ grace: '2d' });
  await tenure.provision(linuxServer('shop', { lease: '1h' }));
  await tenure.api.post('/v1/pause', { endpoint: 'vcd' });
  await goTo(tenure, jan('07 12:00'));
  await goTo(tenure, jan('08 12:00'));

  await tenure.api.post('/v1/pause', { team: 'default' });
  await goTo(tenure, jan('20 12:00'));
  expect(await tenure.deployment()).toMatchObject({ status: 'expired', paused: true, next: null });
  await tenure.api.post('/v1/resume', { team: 'default' });

  expect(toTheMinute((await tenure.deployment()).lease.destroyAt)).toBe('2030-01-21T12:00');
  await goTo(tenure, jan('21 11:00'));
  expect(await powerOf(tenure)).toBe('off');
  await goTo(tenure, jan('21 12:05'));
  expect(await powerOf(tenure)).toBe('');
});

describe('the platform’s own lease', () => {
  test('of 7 days does not stop a vApp that has a longer one from Tenure, or none', async () => {
    const tenure = await start();
    await tenure.provision(vApp(['a'], { lease: '20d' }));
    await tenure.provision(vApp(['b'], { name: 'other' }));

    for (let day = 10; day <= 22; day += 2) await goTo(tenure, jan(`${day} 23:00`));

    expect([await powerOf(tenure), eventsOf(tenure, 'lease.warning')]).toEqual(['on on', []]);
    expect((await tenure.deployment('lab')).lease.platformExpiresAt > jan('26 00:00')).toBe(true);
  });

  test.each([linuxServer('lab'), builtFrom(['a'])])(
    'on vRA 8 is moved past Tenure’s and its grace, and read back',
    async (spec) => {
      const tenure = await start({}, { vra8: { leaseDays: 5 } });
      await tenure.provision({ ...spec, lease: '10d' });

      await goTo(tenure, jan('07 10:00'));
      expect((await tenure.deployment('lab')).lease.platformExpiresAt).toBe(jan('25 09:00'));

      await tenure.succeed('lab', extend({ by: '2d' }));
      await goTo(tenure, jan('07 11:00'));
      expect((await tenure.deployment('lab')).lease.platformExpiresAt).toBe(jan('27 09:00'));
    },
  );

  test('on vRA 8 is moved as far as its policy allows', async () => {
    const tenure = await start({}, { vra8: { leaseDays: 2, maxLeaseDays: 4 } });
    await tenure.provision(linuxServer('shop', { lease: '10d' }));

    await goTo(tenure, jan('07 10:00'));

    expect((await tenure.deployment()).lease.platformExpiresAt).toBe(jan('11 10:00'));
  });

  test('that cannot be moved is warned of, and then shows as expired and not as healthy', async () => {
    const tenure = await start({}, { vra8: { leaseDays: 5, withheldActions: ['ChangeLease'] } });
    const { lease } = await tenure.provision(linuxServer('shop', { lease: '30d' }));

    for (const time of ['07 10:00', '09 10:00']) await goTo(tenure, jan(time));
    expect(eventsOf(tenure, 'lease.warning')).toMatchObject([
      { expiresAt: lease.platformExpiresAt, command: 'tenure lease renew shop' },
    ]);

    await goTo(tenure, jan('13 10:00'));
    expect(await tenure.deployment()).toMatchObject({
      status: 'expired',
      whyOff: expect.stringContaining('vra8 itself'),
    });
  });
});
