// How one deployment goes through a rollout's steps.
import type { Operation } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { type Problem, problem } from '../../../model/problem.ts';
import type { MemberRecord, RolloutRecord } from '../../../model/records/rollout.ts';
import { identityOfRetry } from '../operations/retries.ts';
import { refusalOf } from '../status/allowed.ts';
import { isWindingDown } from './course.ts';

/** An answer with every member of the largest rollout must fit in the 6 MB that Lambda returns. */
const LONGEST_DETAIL = 400;

/** The same however often it is asked for, so that a crash never repeats a step. */
export function identityOfStep({ membersId, position, step, tries, retryOf }: MemberRecord): string[] {
  return retryOf ? identityOfRetry(retryOf) : ['rollout', membersId, ...[position, step, tries].map(String)];
}

export function following(member: MemberRecord, id: string): MemberRecord {
  return { ...member, status: 'running', current: id, operations: [...new Set([...member.operations, id])] };
}

export function failedWith(member: MemberRecord, error: Problem): MemberRecord {
  const detail =
    error.detail.length > LONGEST_DETAIL ? `${error.detail.slice(0, LONGEST_DETAIL)}…` : error.detail;
  return { ...member, status: 'failed', error: { ...error, detail, errors: undefined } };
}

/** Why a member will fail when its turn comes, if its deployment has gone since the rollout was booked. */
export function foreseenFailure(
  { deployment, deploymentId }: MemberRecord,
  record: DeploymentRecord | undefined,
  { steps }: RolloutRecord,
): Problem | null {
  const failure = (why: string) => problem('wrong-state', `${why} It will count as a failure.`);
  if (record?.id !== deploymentId) return failure(`The ${deployment} that was booked has gone.`);
  const refusals = record.gone
    ? steps.map(({ action }) => refusalOf(record, { action, deletes: false }))
    : [];
  const refusal = refusals.find(Boolean);
  return refusal ? failure(refusal.message) : null;
}

/** What had begun is carried on from, so that nothing is done twice. What had not is asked for anew. */
export function toTryAgain(member: MemberRecord, { id, step, retryOf }: Operation): MemberRecord {
  const again = step !== null || retryOf !== null ? { retryOf: id } : { tries: member.tries + 1 };
  return { ...member, ...again, current: undefined };
}

/** What the end of its present operation means for it. */
export function afterOperation(
  member: MemberRecord,
  operation: Operation,
  rollout: RolloutRecord,
): MemberRecord {
  const { error } = operation;
  if (!error) {
    const step = member.step + 1;
    const status = step === rollout.steps.length ? 'succeeded' : 'running';
    return { ...member, status, step, current: undefined, retryOf: undefined };
  }
  const isRolloutsDoing =
    error.code === 'superseded' || (error.code === 'cancelled' && isWindingDown(rollout));
  const wasOnlyHeld = operation.step === null && (error.code === 'frozen' || isRolloutsDoing);
  return wasOnlyHeld ? toTryAgain(member, operation) : failedWith(member, error);
}

/** Whether its batch need not wait for it any longer. */
export function isThrough({ status, round }: MemberRecord, rollout: RolloutRecord): boolean {
  if (round < rollout.round.number) return false;
  return status === 'pending' ? isWindingDown(rollout) : status !== 'running';
}
