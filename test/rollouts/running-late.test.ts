// A patch night that was booked for 02:00 reboots nothing at 11:00, whatever held it up.
import { commandsOf } from '../support/cli.ts';
import { startCompany } from '../support/teams.ts';
import { eventsOf, goTo, jan } from '../support/timekeeping.ts';
import {
  provisionWave,
  reachRollout,
  reboots,
  rebootTasks,
  rolloutOf,
  startWave,
  statuses,
} from './support.ts';

const SNAPSHOT = { action: 'snapshot', allMachines: true, name: 'before' };
const night = (more = {}) => reboots({ startAt: jan('07 10:00'), ...more });

async function downUntil(tenure, time) {
  await tenure.idle();
  await tenure.service.close();
  tenure.clock.time = Date.parse(time);
  await tenure.start();
}

test('an outage over its start halts it and tells people, and a resume goes on at once', async () => {
  const tenure = await startWave(3);
  const accepted = await tenure.submit('/rollouts', night());

  await downUntil(tenure, jan('07 19:00'));
  const halted = await reachRollout(tenure, accepted);

  expect([halted.status, halted.haltedBy, statuses(halted)]).toEqual([
    'halted',
    'maxDelay',
    'skipped skipped skipped',
  ]);
  expect(await rebootTasks(tenure)).toEqual([]);
  expect(eventsOf(tenure, 'rollout.halted')).toMatchObject([
    { deployment: 'a', message: expect.stringContaining('not finished 1h after it was due') },
  ]);
  expect((await commandsOf(tenure)(`rollout show ${accepted.id}`)).out).toMatch(
    /Why +A batch had not finished 1h/,
  );

  await tenure.submit(`/rollouts/${accepted.id}/resume`);
  expect(await reachRollout(tenure, accepted)).toMatchObject({ status: 'succeeded', haltedBy: null });
  expect(await rebootTasks(tenure)).toHaveLength(3);
});

test.each([
  ['a short outage', night(), '07 10:50'],
  ['a long one that its maxDelay allows', night({ maxDelay: '12h' }), '07 19:00'],
])('it goes on after %s', async (_, request, time) => {
  const tenure = await startWave(1);
  const accepted = await tenure.submit('/rollouts', request);

  await downUntil(tenure, jan(time));

  expect((await reachRollout(tenure, accepted)).status).toBe('succeeded');
});

test('an outage in a batch lets what has begun end, and begins neither a queued operation nor the next step', async () => {
  const tenure = await startWave(3, { endpoint: { concurrency: 1 } });
  const accepted = await tenure.submit('/rollouts', night({ steps: [SNAPSHOT, { action: 'reboot' }] }));
  await reachRollout(tenure, accepted, (rollout) => statuses(rollout) === 'running running pending');

  await downUntil(tenure, jan('07 19:00'));
  const halted = await reachRollout(tenure, accepted);

  expect([halted.status, statuses(halted)]).toEqual(['halted', 'cancelled cancelled skipped']);
  expect((await tenure.api.get('/v1/snapshots')).body.items).toHaveLength(1);
  expect(await rebootTasks(tenure)).toEqual([]);
});

test('a freeze that outlasts its time halts it', async () => {
  const tenure = await startWave(1);
  const accepted = await tenure.submit('/rollouts', night());
  await tenure.api.post('/v1/pause', { freeze: true, until: jan('07 19:00') });

  const halted = await reachRollout(tenure, accepted);
  await goTo(tenure, jan('07 19:05'));

  expect([halted.haltedBy, halted.endedAt.slice(0, 15)]).toEqual(['maxDelay', '2030-01-07T11:0']);
  expect(await rebootTasks(tenure)).toEqual([]);
});

test('a start inside a booked freeze is pointed out when it is asked for', async () => {
  const tenure = await startWave(2);
  await tenure.api.post('/v1/pause', {
    freeze: true,
    from: jan('08 00:00'),
    until: jan('09 00:00'),
    reason: 'Audit',
  });
  const book = (time) =>
    commandsOf(tenure)(`power reboot --tag patch=wave-1 --batch 1 --no-wait --start-at ${jan(time)}`);

  expect((await book('08 02:00')).err).toMatch(/"a", "b" +The start is in a freeze\. .*Audit/);
  expect((await book('09 02:00')).err).not.toContain('freeze');
});

test('an approver who comes in the morning finds nothing left to approve', async () => {
  const { tenure, people } = await startCompany({ web: { approvals: ['reboot'] } });
  await provisionWave(tenure, 1, { team: 'web' });
  const accepted = (await people.operator.post('/v1/rollouts', reboots({ maxDelay: '5m' }))).body;

  const { haltedBy, items } = await reachRollout(tenure, accepted);

  expect(haltedBy).toBe('maxDelay');
  expect((await people.approver.post(`/v1/operations/${items[0].operations[0]}/approve`)).status).toBe(409);
  expect(await rebootTasks(tenure)).toEqual([]);
});

test('a jump of the local clock past its start is no delay', async () => {
  const tenure = await startWave(1);
  const accepted = await tenure.submit('/rollouts', night());

  await goTo(tenure, jan('07 19:00'));

  expect((await rolloutOf(tenure, accepted)).status).toBe('succeeded');
});
