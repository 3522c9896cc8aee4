import { MINUTE, secondsBetween } from '../time.ts';

/** How far the clocks of two functions may differ. */
const SKEW_SECONDS = MINUTE;

/**
 * How much is left of a wait that lasts `longestSeconds` at most. One that ends later than that was set by a clock
 * that ran ahead, and is over.
 */
export function secondsLeft(until: string | undefined, now: string, longestSeconds: number): number {
  const left = until === undefined ? 0 : secondsBetween(now, until);
  return left > 0 && left <= longestSeconds + SKEW_SECONDS ? left : 0;
}
