// A rollout as the API shows it.
import type { RolloutItem, RolloutSummary } from '../../../model/rollout.ts';
import type { MemberRecord, RolloutRecord } from '../../../model/records/rollout.ts';
import { countOf, timeText } from '../../../model/wording.ts';
import { may, type Rights } from '../teams/rights.ts';
import { isAfter } from '../time.ts';

export const maySeeRollout = (rights: Rights, { teams }: RolloutRecord) =>
  teams.every((team) => may(rights, 'viewer', team));

export const mayIntervene = (rights: Rights, { teams }: RolloutRecord) =>
  teams.every((team) => may(rights, 'operator', team));

export function isScheduled({ batch, round, startAt }: RolloutRecord): boolean {
  return round.batchesEnded === 0 && !batch?.begunAt && startAt !== undefined && batch?.notBefore === startAt;
}

function waitingFor(rollout: RolloutRecord, now: string): string | null {
  const { batch, round } = rollout;
  if (!batch) return null;
  if (round.isCancelled) return 'the operations that had begun when it was cancelled';
  if (round.isLate) return 'the operations that had begun when its time ran out';
  if (batch.heldBy) return `the end of a freeze. ${batch.heldBy}`;
  if (!batch.begunAt && isAfter(batch.notBefore, now))
    return `${isScheduled(rollout) ? 'its start' : 'the end of its pause'}, at ${timeText(batch.notBefore)}`;
  return `a batch of ${countOf(batch.positions.length, 'deployment')}`;
}

function haltedBy({ end, round }: RolloutRecord): RolloutSummary['haltedBy'] {
  if (end?.status !== 'halted') return null;
  return round.isLate ? 'maxDelay' : 'maxFailures';
}

export function rolloutSummary(rollout: RolloutRecord, rights: Rights, now: string): RolloutSummary {
  const { id, end, actor, steps, batchSize, maxFailures, counts, createdAt, interventions } = rollout;
  return {
    id,
    status: end?.status ?? (isScheduled(rollout) ? 'scheduled' : 'running'),
    done: end !== undefined,
    haltedBy: haltedBy(rollout),
    waitingFor: waitingFor(rollout, now),
    actor,
    reason: rollout.reason ?? null,
    steps,
    batchSize,
    pause: rollout.pause ?? null,
    maxFailures,
    maxDelay: rollout.maxDelay ?? null,
    counts,
    createdAt,
    startAt: rollout.startAt ?? null,
    endedAt: end?.at ?? null,
    interventions,
    mayIntervene: mayIntervene(rights, rollout),
  };
}

export function rolloutItem(member: MemberRecord, { end, round }: RolloutRecord): RolloutItem {
  const { deployment, operations, error = null, waitingFor = null } = member;
  const isStillOwed =
    !end &&
    member.round < round.number &&
    (member.status === 'cancelled' || (member.status === 'failed' && round.retriesFailed));
  if (isStillOwed) return { deployment, status: 'pending', waitingFor: null, operations, error: null };
  const status = end && member.status === 'pending' ? 'skipped' : member.status;
  return { deployment, status, waitingFor, operations, error };
}

/** How it ended, in a sentence. */
export function describeEnd(rollout: RolloutRecord): string {
  const { id, end, maxDelay = '', counts } = rollout;
  const { total, succeeded, failed } = counts;
  const rest = total - succeeded - failed;
  const verb = end?.status === 'cancelled' ? 'was cancelled' : (end?.status ?? 'goes on');
  const why =
    haltedBy(rollout) === 'maxDelay' ? `, because a batch had not finished ${maxDelay} after it was due` : '';
  return `Rollout ${id} ${verb}${why}: of ${countOf(total, 'deployment')}, ${succeeded} succeeded, ${failed} failed and ${rest} did not finish their steps.`;
}
