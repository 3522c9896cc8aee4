// When to look at a platform again. Each look costs three state transitions, and each second late holds a slot.
import type { Timings } from '../../../model/records/endpoint.ts';
import { sourceOf } from '../../../model/spec.ts';
import type { Change } from '../goals/change.ts';
import { digest } from '../digest.ts';

/** Work that takes longer than this is reported as overdue. It is never failed for being slow. */
export const OVERDUE_AFTER_SECONDS = 30 * 60;

const LONGEST_WAIT_SECONDS = { platform: 30, person: 300, beforeFirstLook: 300, knownEnd: 60 };
const EARLIEST_GLANCE_SECONDS = 20;
const TIMINGS_KEPT = 12;
/** Work that is always over by the first look may have become much quicker, so it is timed afresh. */
const MOST_EARLY_IN_A_ROW = 5;
/** All that is known of such work is that it took less. Guessing a little less draws the first look forward. */
const SHARE_GUESSED_WHEN_EARLY = 0.85;

/**
 * With nothing learned: a fifth of the time waited so far. The delay after the end then stays in proportion
 * to the work, and a wait of days fits in an execution's history.
 */
export function blindWait(waited: number, waitingFor: 'platform' | 'person'): number {
  return wholeSeconds(waited / 5, LONGEST_WAIT_SECONDS[waitingFor]);
}

/** Sleeps through the time that such work always takes, and then looks closely. */
export function informedWait(waited: number, firstLook: number): number {
  if (waited > firstLook - 0.5) return closeGap(waited);
  // Long work still gets a glance at a quarter of its time, a sixteenth and so on, in case it has failed at once.
  let look = firstLook;
  while (look / 4 >= Math.max(EARLIEST_GLANCE_SECONDS, waited + 1)) look /= 4;
  return wholeSeconds(look - waited, LONGEST_WAIT_SECONDS.beforeFirstLook);
}

/** For a wait whose end is known. It still wakes now and then, since something urgent may have to overtake it. */
export function waitUntil(secondsLeft: number): number {
  return wholeSeconds(Math.ceil(secondsLeft), LONGEST_WAIT_SECONDS.knownEnd);
}

/** The root weighs the cost of looks against the delay. Short work is held to a tenth of its time. */
function closeGap(waited: number): number {
  return wholeSeconds(Math.min(waited / 10, 0.65 * Math.sqrt(waited)), LONGEST_WAIT_SECONDS.platform);
}

function wholeSeconds(seconds: number, longest: number): number {
  return Math.min(longest, Math.max(1, Math.round(seconds)));
}

/** Goes by the quicker half of the timings, so that a task that once stuck changes nothing. */
export function firstLookFrom({ seconds }: Timings): number | undefined {
  const quicker = seconds.toSorted((a, b) => a - b).slice(0, Math.ceil(seconds.length / 2));
  if (quicker.length === 0) return undefined;
  const mean = quicker.reduce((sum, each) => sum + each) / quicker.length;
  return Math.ceil(mean + (closeGap(mean) - 1) / 2);
}

/** Adds work that was seen to be over after `waited`. It ended at some time since the look before. */
export function withTiming(timings: Timings, waited: number, firstLook: number | undefined): Timings {
  const wasEarly = firstLook !== undefined && waited < firstLook + 1;
  const earlyInARow = wasEarly ? timings.earlyInARow + 1 : 0;
  if (earlyInARow >= MOST_EARLY_IN_A_ROW) return { seconds: [], earlyInARow: 0 };

  const gap = firstLook === undefined ? blindWait(waited, 'platform') : closeGap(waited);
  const took = wasEarly ? waited * SHARE_GUESSED_WHEN_EARLY : waited - gap / 2;
  return { seconds: [...timings.seconds, Math.round(took * 10) / 10].slice(-TIMINGS_KEPT), earlyInARow };
}

/** Changes with the same name take about as long as each other. */
export function nameForTiming(change: Change): string {
  if (change.kind === 'create')
    return `create ${digest(change.spec.template?.content ?? sourceOf(change.spec))}`;
  if (change.kind === 'power') return `power ${change.to}`;
  return change.kind === 'run' ? `run ${change.name}` : change.kind;
}
