// How a rollout goes from batch to batch, and how it ends.
import { secondsIn } from '../../../model/duration.ts';
import type { Intervention, RolloutEnd } from '../../../model/rollout.ts';
import type { Batch, MemberRecord, RolloutRecord, Round } from '../../../model/records/rollout.ts';
import { addSeconds, isAfter, latestOf } from '../time.ts';

const INTERVENTIONS_KEPT = 50;

export const executionOf = ({ id, attempt }: RolloutRecord) => `rollout-${id}-${attempt}`;

/** Whether a round that has not come to this member yet has work for it. */
export function isOwed({ status }: MemberRecord, { retriesFailed }: Pick<Round, 'retriesFailed'>): boolean {
  return status === 'failed' ? retriesFailed : status !== 'succeeded';
}

export function batchOf(members: MemberRecord[], notBefore: string): Batch {
  const retried = members.filter(({ status }) => status === 'failed').length;
  return { positions: members.map(({ position }) => position), retried, notBefore };
}

/** Time that `tenure local`'s clock has skipped is no delay. */
export function withBatchBegun(rollout: RolloutRecord, now: string, skippedUntil?: string): RolloutRecord {
  const { batch, maxDelay } = rollout;
  if (!batch || batch.begunAt) return rollout;
  const notAfter = maxDelay && addSeconds(latestOf(batch.notBefore, skippedUntil), secondsIn(maxDelay));
  return { ...rollout, batch: { ...batch, begunAt: now, notAfter } };
}

/** Whatever has held it up, be it an outage, a freeze or an approver, the time that was chosen for it is over. */
export function isPastItsTime({ batch }: RolloutRecord, now: string): boolean {
  return batch?.notAfter !== undefined && isAfter(now, batch.notAfter);
}

/** It begins nothing more, and ends when the operations that have begun do. */
export const isWindingDown = ({ round }: RolloutRecord) => round.isCancelled ?? round.isLate ?? false;

/** `finished` are the members of the batch that has ended, and `next` those of the one after it. */
export function afterBatch(
  rollout: RolloutRecord,
  finished: MemberRecord[],
  next: MemberRecord[],
  now: string,
): RolloutRecord {
  const { round, counts, batch, pause = '0m', maxFailures } = rollout;
  const failed = finished.filter(({ status }) => status === 'failed');
  const counted: RolloutRecord = {
    ...rollout,
    counts: {
      ...counts,
      succeeded: counts.succeeded + finished.filter(({ status }) => status === 'succeeded').length,
      failed: counts.failed + failed.length - (batch?.retried ?? 0),
    },
    round: {
      ...round,
      batchesEnded: round.batchesEnded + 1,
      failures: round.failures + failed.length,
      lastFailed: failed.at(-1)?.deployment ?? round.lastFailed,
    },
  };

  const { total, succeeded } = counted.counts;
  // A cancel that came too late to stop anything is not how it ended.
  if (succeeded === total) return ended(counted, 'succeeded', now);
  const [firstLeft] = [...finished.filter((member) => isOwed(member, { retriesFailed: false })), ...next];
  if (round.isCancelled && firstLeft) return ended(counted, 'cancelled', now);
  if (round.isLate && firstLeft) return ended(counted, 'halted', now, firstLeft.deployment);
  if (next.length === 0) return ended(counted, 'failed', now, counted.round.lastFailed);
  if (counted.round.failures > maxFailures) return ended(counted, 'halted', now, counted.round.lastFailed);
  return { ...counted, batch: batchOf(next, addSeconds(now, secondsIn(pause))) };
}

function ended(
  rollout: RolloutRecord,
  status: RolloutEnd,
  at: string,
  announceUnder?: string,
): RolloutRecord {
  return { ...rollout, batch: undefined, end: { status, at, announceUnder } };
}

function withIntervention(rollout: RolloutRecord, intervention: Intervention): RolloutRecord {
  const interventions = [...rollout.interventions, intervention].slice(-INTERVENTIONS_KEPT);
  // The execution may be asleep for an hour, so a new one takes over.
  return { ...rollout, interventions, attempt: rollout.attempt + 1 };
}

type By = Omit<Intervention, 'kind'>;

/** Between batches it ends at once. Otherwise it ends when the operations that have begun do. */
export function cancelled(rollout: RolloutRecord, by: By): RolloutRecord {
  if (rollout.end || rollout.round.isCancelled) return rollout;
  const asked = withIntervention(
    { ...rollout, round: { ...rollout.round, isCancelled: true } },
    { kind: 'cancelled', ...by },
  );
  return rollout.batch?.begunAt ? asked : ended(asked, 'cancelled', by.at);
}

export function resumed(rollout: RolloutRecord, round: Round, batch: Batch, by: By): RolloutRecord {
  return withIntervention({ ...rollout, round, batch, end: undefined }, { kind: 'resumed', ...by });
}
