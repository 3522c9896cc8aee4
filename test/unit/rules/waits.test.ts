// "Waiting" and "Deadlines" in docs/design/architecture.md
import {
  blindWait,
  firstLookFrom,
  informedWait,
  withTiming,
} from '../../../functions/rules/operations/polling.ts';
import { hasTimedOut, isUrgent, overtakersOf } from '../../../functions/rules/operations/waits.ts';
import { DAY, HOUR, jan, MINUTE, operation, shop } from './records.ts';

test.each([
  [50, 'platform', 10],
  [HOUR, 'platform', 30],
  [10 * MINUTE, 'person', 2 * MINUTE],
  [DAY, 'person', 5 * MINUTE],
])('with nothing learned, after %i s of waiting for a %s the next poll is in %i s', (waited, what, next) => {
  expect(blindWait(waited, what)).toBe(next);
});

test.each([
  [60, [60]],
  [100, [25, 100]],
  [320, [20, 80, 320]],
  [1280, [20, 80, 320, 620, 920, 1220, 1280]],
])('work that usually takes %i s is polled at %j', (usual, expected) => {
  const polls = [];
  for (let waited = 0; waited < usual;) polls.push((waited += informedWait(waited, usual)));

  expect(polls).toEqual(expected);
});

describe('timings', () => {
  const after = (waits, firstPoll) =>
    waits.reduce((timings, waited) => withTiming(timings, waited, firstPoll), {
      seconds: [],
      earlyInARow: 0,
    });

  test('of the slower half do not move the first poll', () => {
    expect(firstLookFrom({ seconds: [10, 3000, 10, 900] })).toBe(10);
  });

  test.each([
    ['are kept for the last 12 tasks', Array(20).fill(90), 12],
    ['are kept after four tasks in a row were over by the first poll', Array(4).fill(60), 4],
    ['are discarded after five', Array(5).fill(60), 0],
    ['are kept if a slower task came between', [60, 60, 60, 60, 90, 60], 6],
  ])('%s', (_, waits, kept) => {
    expect(after(waits, 60).seconds).toHaveLength(kept);
  });
});

const stop = operation('power-off', { isUrgent: true });
const overtakes = (behind, waiting, revision = {}, now = '07 09:00') =>
  overtakersOf(shop({ work: { queue: [operation('resize'), behind] } }, revision), waiting, jan(now)).length >
  0;

describe.each([
  ['address', 2 * HOUR, 0],
  ['busy', DAY, 5 * MINUTE],
  ['task', 2 * DAY, 30 * MINUTE],
  ['person', 30 * DAY, 0],
  ['prerequisite', 30 * DAY, 0],
])('a wait of the kind %s', (kind, deadline, overtakenAfter) => {
  test(`times out after ${deadline} s`, () => {
    expect([deadline - 1, deadline + 1].map((seconds) => hasTimedOut({ kind, seconds }))).toEqual([
      false,
      true,
    ]);
  });

  test(`can be overtaken after ${overtakenAfter} s`, () => {
    const times = [overtakenAfter - 1, overtakenAfter];

    expect(times.map((seconds) => overtakes(stop, { kind, seconds }))).toEqual([false, true]);
  });
});

test.each([
  [{ action: 'destroy' }, 'api', true],
  [{ action: 'power-off', hard: true }, 'api', true],
  [{ action: 'power-off' }, 'lease', true],
  [{ action: 'power-off' }, 'api', false],
  [{ action: 'power-off' }, 'schedule', false],
  [{ action: 'reboot' }, 'api', false],
])('whether %j by the %s overtakes is %s', (request, trigger, expected) => {
  expect(isUrgent(request, trigger)).toBe(expected);
});

test('nothing overtakes a destroy that has begun', () => {
  const work = { queue: [operation('destroy'), stop], run: { begunAt: jan('07 08:00') } };

  expect(overtakes(stop, { kind: 'task', seconds: DAY }, { work })).toBe(false);
});

test.each([
  ['01 00:00', '19 23:59', false],
  ['01 00:00', '20 00:00', true],
  ['20 00:00', '20 17:59', false],
  ['20 00:00', '20 18:00', true],
])('whether a renewal overtakes, of a lease from %s to the 21st, at %s is %s', (from, now, expected) => {
  const observed = { platformLease: { checkedAt: jan(from), endsAt: jan('21 00:00') } };

  expect(overtakes(operation('renew-lease'), { kind: 'person', seconds: 0 }, { observed }, now)).toBe(
    expected,
  );
});
