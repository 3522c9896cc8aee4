import { commandsOf } from '../support/cli.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';
import { eventsOf, goTo, jan, officeHours, powerOf } from '../support/timekeeping.ts';
import { reachRollout, reboots, rebootTasks, startWave } from './support.ts';

const freeze = (tenure, more = {}) =>
  tenure.api.post('/v1/pause', { freeze: true, reason: 'Year end', ...more });
const standing = async ({ api }) => (await api.get('/v1/pause')).body.items;
const ACT = '/v1/deployments/shop/operations';

async function frozenShop(web = {}) {
  const company = await startCompany({ web });
  await company.tenure.provision(webShop({ lease: '7d' }));
  return company;
}

test('a freeze refuses every change but those that keep things safe', async () => {
  const { tenure, people } = await frozenShop({ approvals: ['destroy'] });
  const { operator, approver, admin } = people;
  await admin.put('/v1/schedules/office', officeHours);
  const waiting = `/v1/operations/${(await operator.post(ACT, { action: 'destroy' })).body.id}`;
  await freeze(tenure);

  const refused = [
    await operator.post(ACT, { action: 'power-off' }),
    await operator.post(`${ACT}?dryRun=true`, { action: 'reboot' }),
    await operator.post('/v1/deployments', webShop({ name: 'new' })),
    await operator.put('/v1/deployments/shop', webShop({ tags: { env: 'live' } })),
    await operator.patch('/v1/deployments/shop', { schedule: 'office' }),
    await approver.post(`${waiting}/approve`),
    await admin.put('/v1/schedules/office', { ...officeHours, enforce: true }),
  ];
  const allowed = [
    await operator.post(ACT, { action: 'extend-lease', by: '1d' }),
    await operator.post(ACT, { action: 'refresh' }),
    await operator.patch('/v1/deployments/shop', { protected: true }),
    await approver.post(`${waiting}/reject`),
  ];

  expect(refused.map(({ status, body }) => `${status} ${body.code}`)).toEqual(
    refused.map(() => '409 frozen'),
  );
  expect(refused[0].body.detail).toBe('admin has frozen changes: Year end.');
  expect(allowed.map(({ status }) => status)).toEqual([202, 202, 200, 200]);
  expect((await operator.patch('/v1/deployments/shop', { protected: false })).body.code).toBe('frozen');
});

test('only an administrator overrides it, and the trail has the reason', async () => {
  const { tenure, people, tokens } = await frozenShop();
  await freeze(tenure, { team: 'web' });

  const refusal = await commandsOf(tenure, tokens.operator)('power off shop');
  const denied = await people.operator.post(`${ACT}?override=Outage`, { action: 'power-off' });
  const passed = await commandsOf(tenure)('power off shop --override Outage');
  await people.admin.patch('/v1/deployments/shop?override=Typo', { tags: { env: 'live' } });

  expect(refusal.err).toMatch(/frozen changes of the team web: Year end\. .*--override REASON/);
  expect([denied.status, passed.code, await powerOf(tenure)]).toEqual([403, 0, 'off']);
  expect(eventsOf(tenure, 'freeze.overridden').map(({ reason }) => reason)).toEqual(['Outage', 'Typo']);
  expect((await people.neighbour.post('/v1/deployments', linuxServer('other'))).status).toBe(202);
});

test('an operation that was still waiting for its turn does not begin in a freeze', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  const [begun, queued] = [
    await tenure.ask('shop', { action: 'reboot' }),
    await tenure.ask('shop', { action: 'power-off' }),
  ];
  await tenure.reach(begun, ({ step }) => step);

  await freeze(tenure);

  expect((await tenure.finish(begun)).status).toBe('succeeded');
  expect((await tenure.finish(queued)).error.code).toBe('frozen');
  expect(await powerOf(tenure)).toBe('on');
});

test('a pipeline that repeats its destroy in a freeze succeeds, since nothing is left to change', async () => {
  const tenure = await startTenure();
  await tenure.provision();
  await tenure.succeed('shop', { action: 'destroy' });
  await freeze(tenure);

  expect((await tenure.act('shop', { action: 'destroy' })).status).toBe('succeeded');
});

describe('a booking', () => {
  const booking = { from: jan('07 17:00'), until: jan('07 22:00') };

  test('holds people and schedules only in its time, and show says what will really happen', async () => {
    const tenure = await startTenure();
    await tenure.api.put('/v1/schedules/office', officeHours);
    await tenure.provision(linuxServer('shop', { schedule: 'office' }));
    await freeze(tenure, booking);

    await tenure.succeed('shop', { action: 'reboot' });
    expect(await tenure.deployment()).toMatchObject({
      paused: false,
      next: { action: 'power-off', at: booking.until },
    });
    await goTo(tenure, jan('07 19:00'));
    expect([await powerOf(tenure), (await tenure.refusal('shop', { action: 'reboot' })).code]).toEqual([
      'on',
      'frozen',
    ]);
    await goTo(tenure, booking.until);
    expect([await powerOf(tenure), await standing(tenure)]).toEqual(['off', []]);
  });

  test('outlasts a resume and a pause, and is given up by its start', async () => {
    const tenure = await startTenure();
    const run = commandsOf(tenure);
    await run(`pause --freeze --from ${booking.from} --until ${booking.until}`);

    await run('pause');
    await run('resume');
    expect(await standing(tenure)).toMatchObject([{ ...booking, freeze: true }]);
    expect((await run(`resume --from ${jan('09 17:00')}`)).err).toMatch(/Nothing is booked/);
    await run(`resume --from ${booking.from}`);
    expect(await standing(tenure)).toEqual([]);
  });

  test('that would end before it begins is refused', async () => {
    const { body } = await freeze(await startTenure(), { from: booking.until, until: booking.from });

    expect(body.errors).toMatchObject([{ path: 'until' }]);
  });
});

describe('a rollout', () => {
  const isHeld = ({ waitingFor }) => waitingFor?.includes('freeze');

  test('is held, with no failure, and goes on when the freeze ends', async () => {
    const tenure = await startWave(3, { endpoint: { concurrency: 1 } });
    const accepted = await tenure.submit('/rollouts', reboots());
    await tenure.until(async () => (await rebootTasks(tenure)).length > 0);

    await freeze(tenure, { until: jan('07 09:30') });
    const held = await reachRollout(tenure, accepted, isHeld);

    expect(held).toMatchObject({ status: 'running', waitingFor: expect.stringContaining('Year end') });
    expect((await reachRollout(tenure, accepted)).status).toBe('succeeded');
    expect((await rebootTasks(tenure)).map(({ startedAt }) => startedAt >= jan('07 09:30'))).toEqual([
      false,
      true,
      true,
    ]);
  });

  test('with an override passes that freeze, and not one that is declared later', async () => {
    const tenure = await startWave(2);
    await freeze(tenure);
    const accepted = await tenure.submit('/rollouts?override=Urgent', reboots({ batchSize: 1, pause: '5m' }));
    await reachRollout(tenure, accepted, ({ counts }) => counts.succeeded === 1);

    await freeze(tenure, { endpoint: 'vra8', reason: 'Storage is down' });

    expect((await reachRollout(tenure, accepted, isHeld)).waitingFor).toContain('Storage is down');
    expect(eventsOf(tenure, 'freeze.overridden')).toMatchObject([{ deployment: 'a', reason: 'Urgent' }]);
    expect(await rebootTasks(tenure)).toHaveLength(1);
  });
});
