// What the times between ticks tell: that Tenure was down, or that its clock was wrong.
import type { DeploymentRecord, HeartbeatRecord } from '../../../model/records.ts';
import { addSeconds, HOUR, isAfter, latestOf, MINUTE, secondsBetween } from '../time.ts';

const OUTAGE_SECONDS = HOUR;
/** The clocks of two functions differ by far less than this. */
const SKEW_SECONDS = 5 * MINUTE;

const isInFuture = (time: string | undefined, now: string) =>
  time !== undefined && isAfter(time, addSeconds(now, SKEW_SECONDS));

/** The heartbeat of a tick at `now`. With none to go by, as after an upgrade, there may have been an outage. */
export function beatAt(
  last: HeartbeatRecord | undefined,
  now: string,
  skippedUntil?: string,
): HeartbeatRecord {
  if (!last || isInFuture(last.tickedAt, now)) return { tickedAt: now, resumedAt: now };
  const wasDown = secondsBetween(latestOf(last.tickedAt, skippedUntil), now) > OUTAGE_SECONDS;
  return { ...last, tickedAt: now, resumedAt: wasDown ? now : last.resumedAt };
}

/** Takes back what a clock that ran ahead has left on a record, so that nothing waits for that time to come. */
export function forgetTheFuture(record: DeploymentRecord, now: string): void {
  const { lease, platformLease, schedule, calls, run } = record;
  const past = (time: string) => (isInFuture(time, now) ? now : time);

  if (isInFuture(record.observedAt, now) || isInFuture(record.refreshAskedAt, now)) {
    record.observedAt &&= past(record.observedAt);
    Object.assign(record, {
      refreshAskedAt: undefined,
      setback: undefined,
      inLineUntil: undefined,
      warned: undefined,
    });
  }
  // Its lease has not ended after all, so what the expiry stopped is started again.
  if (lease && isInFuture(lease.expiry?.at, now)) lease.expiry = record.warned = record.setback = undefined;
  if (platformLease && isInFuture(platformLease.checkedAt, now))
    record.platformLease = { endsAt: platformLease.endsAt, checkedAt: now };
  // The last boundary is owed again, since the machines are as a boundary of another day left them.
  if (schedule && isInFuture(schedule.handledUpTo, now))
    schedule.handledUpTo = schedule.since = past(schedule.since);
  if (record.stale) record.stale.since = past(record.stale.since);
  if (run?.obstacle) run.obstacle.since = past(run.obstacle.since);
  for (const call of calls.filter(({ changedAt }) => isInFuture(changedAt, now)))
    Object.assign(call, {
      changedAt: now,
      savedAt: past(call.savedAt),
      sendBy: past(call.sendBy),
      missedAt: undefined,
    });
}
