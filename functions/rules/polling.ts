import { secondsBetween } from './time.ts';

/** Work that takes longer than this is reported as overdue. It is never failed for being slow. */
export const OVERDUE_AFTER_SECONDS = 30 * 60;

/**
 * How long to wait before looking again: a fifth of the time waited so far. The delay after the end then
 * stays in proportion to the work, and a wait of days fits in an execution's history.
 */
export function waitSeconds(since: string, now: string, waitingFor: 'platform' | 'person'): number {
  const longest = waitingFor === 'person' ? 300 : 30;
  return Math.min(longest, Math.max(1, Math.round(secondsBetween(since, now) / 5)));
}
