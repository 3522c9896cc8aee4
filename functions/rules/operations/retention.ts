// How long an operation's request is kept. It can hold passwords, and only the operation and its retry read it.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import type { RolloutRecord } from '../../../model/records/rollout.ts';
import { addSeconds, DAY } from '../time.ts';
import { refusalToRetry } from './retries.ts';

export const REQUEST_KEPT_SECONDS = 30 * DAY;

/** Nothing while the operation is open, or once the request is gone. */
export function requestExpiresAt({
  outcome,
  payload,
  payloadKeptUntil,
}: OperationRecord): string | undefined {
  return outcome && payload
    ? (payloadKeptUntil ?? addSeconds(outcome.endedAt, REQUEST_KEPT_SECONDS))
    : undefined;
}

/** A rollout's steps are its request. They go even if it could be resumed, since that stays so for ever. */
export const stepsExpireAt = ({ end, requests }: RolloutRecord) =>
  end && requests ? addSeconds(end.at, REQUEST_KEPT_SECONDS) : undefined;

/** An operation has one retry at most, which reads its request when it is admitted and when it is approved. */
export function isNeededForRetry(
  operation: OperationRecord,
  retry: OperationRecord | undefined,
  record: DeploymentRecord,
): boolean {
  if (retry) return !retry.outcome;
  const { status = 'running', stage: step = null } = operation.outcome ?? {};
  return !record.gone && !refusalToRetry(operation, { done: true, status, step }, record);
}
