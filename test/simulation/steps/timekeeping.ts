// Leases are extended, automation is paused, and the clock jumps as after an outage.
import { MINUTE } from '../virtual-clock.ts';

/** In UTC, so that the checks need no calendar. Histories start at 09:00. */
export const boundaries = [
  ['09:03', 'off'],
  ['09:07', 'on'],
  ['12:00', 'off'],
  ['22:00', 'on'],
];
const schedule = {
  timeZone: 'UTC',
  rules: boundaries.map(([time, power]) => ({ days: 'daily', [power === 'on' ? 'start' : 'stop']: time })),
};

/** What a spec says of leases and schedules. Most say nothing, so that their machines are left to people. */
export function drawTimekeeping(chance) {
  const lease = { term: `${chance.pick([2, 5, 30])}m`, grace: `${chance.pick([0, 2, 20])}m` };
  return { ...(chance.happens(0.3) && { lease }), ...(chance.happens(0.25) && { schedule: 'shifts' }) };
}

async function defineSchedule(_, { cloud }) {
  while ((await cloud.request('PUT', '/schedules/shifts', schedule))?.status !== 200);
}

export async function extend({ name, minutes }, { clock, cloud, ledger, note }) {
  if (!ledger.specs.get(name)?.lease) return;
  const request = { action: 'extend-lease', until: new Date(clock.time + minutes * MINUTE).toISOString() };
  const reason = ledger.noteAsked(name, request);
  const answer = await cloud.request('POST', `/deployments/${name}/operations`, { ...request, reason });
  if (answer?.status === 202) ledger.extensions.push({ name, until: request.until });
  note(`${name}: asked to extend until ${request.until}: ${answer?.body.detail ?? answer?.status}`);
}

export async function pauseDuring(work, { clock, cloud, ledger, note }, { freeze = undefined } = {}) {
  if (ledger.isPausing) return work();
  ledger.isPausing = true;
  const isPaused = (await cloud.request('POST', '/pause', { freeze }))?.status === 200;
  const known = { since: clock.time, until: Infinity, freeze };
  if (isPaused) ledger.pauses.push(known);
  note(freeze ? 'Changes are frozen.' : 'What is automatic is paused.');
  await work();
  known.until = clock.time;
  while ((await cloud.request('POST', '/resume', {}))?.status !== 200);
  note('It is resumed.');
  ledger.isPausing = false;
}

export function outage({ minutes }, { clock, ledger, note }) {
  note(`The clock jumps ${minutes} minutes.`);
  ledger.outages.push({ since: clock.time, until: clock.time + minutes * MINUTE });
  clock.jump(minutes * MINUTE);
}

export const timekeepingSteps = {
  'define-schedule': { weight: 0, isAwaited: true, play: defineSchedule },
  extend: { weight: 8, draw: ({ chance }) => ({ minutes: chance.pick([1, 3, 10, 2000]) }), play: extend },
  'extend-at-the-last-moment': {
    weight: 4,
    play: ({ name }, stage) =>
      stage.ledger.whenDestroyIsQueued.set(name, () => extend({ name, minutes: 10 }, stage)),
  },
  pause: {
    draw: ({ chance }) => ({ minutes: chance.pick([1, 4, 10]) }),
    play: ({ minutes }, stage) => pauseDuring(() => stage.clock.sleep(minutes * MINUTE), stage),
  },
  jump: {
    weight: 2,
    draw: ({ chance }) => ({ minutes: chance.pick([2, 3, 6, 25, 200, 800]) }),
    play: outage,
  },
};
