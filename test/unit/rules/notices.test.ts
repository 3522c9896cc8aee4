import { retryTime } from '../../../functions/rules/notices/delivery.ts';
import { takeTurn } from '../../../functions/rules/notices/pacing.ts';
import { addSeconds, secondsBetween } from '../../../functions/rules/time.ts';

const now = '2030-01-07T09:00:00.000Z';
const after = (seconds) => addSeconds(now, seconds);
const YEAR = 365 * 86_400;

test.each([
  ['slack', {}, { kind: 'send', inSeconds: 0 }],
  ['slack', { nextAt: after(5) }, { kind: 'send', inSeconds: 5 }],
  ['teams', { nextAt: after(18) }, { kind: 'come-back', at: after(22) }],
  ['teams', { nextAt: after(18), backlogUntil: after(600) }, { kind: 'come-back', at: after(604) }],
  ['teams', { nextAt: after(18), backlogUntil: after(3600) }, { kind: 'come-back', at: after(3600) }],
  ['webhook', { nextAt: after(5) }, { kind: 'send', inSeconds: 0 }],
  ['webhook', { heldUntil: after(30) }, { kind: 'held', until: after(30) }],
  ['webhook', { heldUntil: after(-1) }, { kind: 'send', inSeconds: 0 }],
  // A clock ran ahead, and has been put back.
  ['slack', { nextAt: after(YEAR), heldUntil: after(YEAR) }, { kind: 'send', inSeconds: 0 }],
])('the turn for %s with %j is %j', (kind, pacing, turn) => {
  expect(takeTurn(pacing, { kind }, now).turn).toEqual(turn);
});

test('events that failed together come back at different times, within the last quarter of the back-off', () => {
  const waits = Array.from({ length: 50 }, (_, id) => secondsBetween(now, retryTime(`${id}`, 8, now)));

  expect(waits.filter((wait) => wait < 45 * 60 || wait > 60 * 60)).toEqual([]);
  expect(new Set(waits.map((wait) => Math.floor(wait / 60))).size).toBeGreaterThan(10);
});
