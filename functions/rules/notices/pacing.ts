// Whose turn it is to send to one recipient, among functions that run side by side.
import type { Recipient } from '../../../model/notices.ts';
import type { PacingRecord } from '../../../model/records/delivery.ts';
import { addSeconds, earliestOf, HOUR, latestOf, MINUTE, secondsBetween } from '../time.ts';

/** Slack takes one message a second, and Teams four. The margin is for requests that are unevenly delayed. */
const SPACING_SECONDS = 1.2;
/** A function that waits uses up the account's concurrency, so later turns are left to the tick. */
const LONGEST_WAIT_SECONDS = 18;
/** The tick hands out once a minute, and this spacing gives it no more than can then wait for a turn. */
const BACKLOG_SPACING_SECONDS = (MINUTE * SPACING_SECONDS) / LONGEST_WAIT_SECONDS;

export const LONGEST_HOLD_SECONDS = HOUR;

export type Turn =
  { kind: 'send'; inSeconds: number } | { kind: 'come-back'; at: string } | { kind: 'held'; until: string };

export const isChat = ({ kind }: Recipient) => kind === 'slack' || kind === 'teams';

export function takeTurn(
  pacing: PacingRecord,
  to: Recipient,
  now: string,
): { turn: Turn; pacing: PacingRecord } {
  /** A time beyond `most` was set by a clock that ran ahead. */
  const ahead = (time: string | undefined, most: number) =>
    time && secondsBetween(now, time) <= most + MINUTE ? latestOf(now, time) : now;

  const until = ahead(pacing.heldUntil, LONGEST_HOLD_SECONDS);
  if (until !== now) return { turn: { kind: 'held', until }, pacing };
  if (!isChat(to)) return { turn: { kind: 'send', inSeconds: 0 }, pacing };

  const next = ahead(pacing.nextAt, LONGEST_WAIT_SECONDS);
  const inSeconds = secondsBetween(now, next);
  if (inSeconds < LONGEST_WAIT_SECONDS)
    return {
      turn: { kind: 'send', inSeconds },
      pacing: { ...pacing, nextAt: addSeconds(next, SPACING_SECONDS) },
    };

  const last = latestOf(next, ahead(pacing.backlogUntil, HOUR));
  const at = earliestOf(addSeconds(last, BACKLOG_SPACING_SECONDS), addSeconds(now, HOUR));
  return { turn: { kind: 'come-back', at }, pacing: { ...pacing, backlogUntil: at } };
}
