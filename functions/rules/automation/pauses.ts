import type { Pause, PauseScope } from '../../../model/pause.ts';
import { addSeconds, byTime, isBefore, latestOf, secondsBetween } from '../time.ts';
import type { PolicyContext } from './scheduled-task.ts';

export function covers({ endpoint, team }: PauseScope, subject: PauseScope): boolean {
  return (!endpoint || endpoint === subject.endpoint) && (!team || team === subject.team);
}

export function isBooked({ from }: Pause, now: string): boolean {
  return from !== undefined && isBefore(now, from);
}

export function hasEnded({ until }: Pause, now: string): boolean {
  return until !== undefined && !isBefore(now, until);
}

export function isInForce(pause: Pause, now: string): boolean {
  return !isBooked(pause, now) && !hasEnded(pause, now);
}

export function isPaused({ pauses, now }: PolicyContext): boolean {
  return pauses.some((pause) => isInForce(pause, now));
}

/** When this many seconds without a pause will have gone by. Nothing, if that waits for someone to resume. */
export function afterUnpaused(from: string, seconds: number, pauses: Pause[]): string | undefined {
  let [time, left] = [from, seconds];
  for (const { since, until } of pauses.toSorted((a, b) => byTime(a.since, b.since))) {
    const free = Math.max(0, secondsBetween(time, since));
    if (free > left) break;
    if (until === undefined) return undefined;
    [time, left] = [latestOf(time, until), left - free];
  }
  return addSeconds(time, left);
}
