// What the times between ticks tell: that Tenure was down, or that its clock was wrong.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { HeartbeatRecord, StepBack } from '../../../model/records/automation.ts';
import { revised, withLease, withRun, withSchedule } from '../revise.ts';
import { addSeconds, hasCome, HOUR, isAfter, latestOf, MINUTE, secondsBetween } from '../time.ts';

const OUTAGE_SECONDS = HOUR;
/** The clocks of two functions differ by far less than this. */
const SKEW_SECONDS = 5 * MINUTE;

export const isInFuture = (time: string | undefined, now: string) =>
  time !== undefined && isAfter(time, addSeconds(now, SKEW_SECONDS));

/** The heartbeat of a tick at `now`. With none to go by, as after an upgrade, there may have been an outage. */
export function beatAt(
  last: HeartbeatRecord | undefined,
  now: string,
  skippedUntil?: string,
): HeartbeatRecord {
  if (!last) return { tickedAt: now, resumedAt: now };
  if (isInFuture(last.tickedAt, now)) {
    const from = latestOf(last.tickedAt, last.stepBack?.from);
    return { tickedAt: now, resumedAt: now, stepBack: { from, to: now } };
  }
  const wasDown = secondsBetween(latestOf(last.tickedAt, skippedUntil), now) > OUTAGE_SECONDS;
  const beat = { ...last, tickedAt: now, resumedAt: wasDown ? now : last.resumedAt };
  const { stepBack, tickedAt } = last;
  if (!stepBack || hasCome(stepBack.from, tickedAt)) return beat;
  const hasJumpedAsFar = !isInFuture(addSeconds(tickedAt, lengthOf(stepBack)), now);
  return hasJumpedAsFar ? { ...beat, stepBack: { ...stepBack, wasWrong: true } } : beat;
}

const lengthOf = ({ from, to }: StepBack) => secondsBetween(to, from);

/** Until this ends, nobody can tell what time it is, so no hour is filed. */
export const doubtOf = ({ stepBack }: HeartbeatRecord) => (stepBack?.wasWrong ? undefined : stepBack);

/** What `time` really was, if the clock that told it was behind. */
export function trueTime(time: string, { stepBack }: HeartbeatRecord): string {
  if (!stepBack?.wasWrong || hasCome(stepBack.from, time) || isInFuture(stepBack.to, time)) return time;
  return addSeconds(time, lengthOf(stepBack));
}

/** Takes back what a clock that ran ahead has left on a record, so that nothing waits for that time to come. */
export function forgetTheFuture(record: DeploymentRecord, now: string): DeploymentRecord {
  const { desired, observed, work, automation } = record;
  const { lease, schedule } = desired;
  const { at, stale, platformLease } = observed;
  const past = (time: string) => (isInFuture(time, now) ? now : time);

  const calls = work.calls.map((call) =>
    isInFuture(call.changedAt, now)
      ? {
          ...call,
          changedAt: now,
          savedAt: past(call.savedAt),
          sendBy: past(call.sendBy),
          missedAt: undefined,
        }
      : call,
  );
  let next = revised(record, {
    observed: { at: at && past(at), stale: stale && { ...stale, since: past(stale.since) } },
    work: { calls },
  });
  if (isInFuture(at, now) || isInFuture(automation.refreshAskedAt, now))
    next = revised(next, {
      observed: { startedAt: undefined },
      work: { inLineUntil: undefined },
      automation: { refreshAskedAt: undefined, setback: undefined, warned: undefined },
    });
  // Its lease has not ended after all, so what the expiry stopped is started again.
  if (isInFuture(lease?.expiry?.at, now))
    next = revised(withLease(next, { expiry: undefined }), {
      automation: { setback: undefined, warned: undefined },
    });
  if (platformLease && isInFuture(platformLease.checkedAt, now))
    next = revised(next, { observed: { platformLease: { endsAt: platformLease.endsAt, checkedAt: now } } });
  // The last boundary is owed again, since the machines are as a boundary of another day left them.
  if (schedule && isInFuture(schedule.handledUpTo, now))
    next = withSchedule(next, {
      since: past(schedule.since),
      handledUpTo: past(schedule.since),
      startedEarlyFor: undefined,
    });
  const obstacle = work.run?.obstacle;
  return obstacle ? withRun(next, { obstacle: { ...obstacle, since: past(obstacle.since) } }) : next;
}
