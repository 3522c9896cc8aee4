import type { Endpoint } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Call } from '../../../model/records/call.ts';
import type { OperationHeader } from '../../../model/records/operation.ts';
import { revised } from '../revise.ts';
import { addSeconds, isBefore } from '../time.ts';

/** Starts the marker of every call of a deployment, so that what it made is known even when the call is forgotten. */
export function markerPrefix(deploymentId: string): string {
  return `tenure-${deploymentId}-`;
}

export function isOpen(call: Call): boolean {
  return call.state !== 'succeeded' && call.state !== 'failed';
}

/** Whether two are the same call, of which one may be an earlier copy. */
export function isSameCall(one: Call, other: Call): boolean {
  return one.operationId === other.operationId && one.key === other.key && one.savedAt === other.savedAt;
}

/** A call as the record has it now. One that it has dropped stays as it was. */
export function currentCall({ work }: DeploymentRecord, call: Call): Call {
  return work.calls.find((other) => isSameCall(other, call)) ?? call;
}

export function withCall(record: DeploymentRecord, call: Call, changes: Partial<Call>): DeploymentRecord {
  const calls = record.work.calls.map((other) =>
    isSameCall(other, call) ? { ...other, ...changes } : other,
  );
  return revised(record, { work: { calls } });
}

export function withoutCall(record: DeploymentRecord, call: Call): DeploymentRecord {
  return revised(record, { work: { calls: record.work.calls.filter((other) => !isSameCall(other, call)) } });
}

/** A deletion that failed, and that the teardown goes on without. */
export function isBlocked({ state, fallback }: Call): boolean {
  return state === 'failed' && fallback === 'next-pass';
}

export function wasStoppedByAPerson({ error }: Call): boolean {
  return error?.code === 'approval-rejected' || error?.code === 'cancelled';
}

/** The platform failed or refused it, and there is nothing to fall back on. */
export function hasNoOtherWay(call: Call): boolean {
  const { error, fallback } = call;
  if (!error || wasStoppedByAPerson(call)) return false;
  return fallback === 'on-refusal' ? error.code !== 'platform-refused' : fallback === undefined;
}

/** It has ended, well or badly, and nothing else will be tried in its place. */
export function wasLastWay(call: Call): boolean {
  return call.state === 'succeeded' ? call.fallback === undefined : hasNoOtherWay(call);
}

/** A schedule or an expiry has nobody to ask again, so one machine that is stuck does not hold back the rest. */
export function goesOnPastFailures({ scheduledTask, deletes }: OperationHeader): boolean {
  return scheduledTask !== undefined && !deletes;
}

/** The calls that other operations made for this one too. It cannot be cancelled once there is one. */
export function callsSharedWith({ work }: DeploymentRecord, operationId: string): Call[] {
  return work.calls.filter(({ batchedOperations }) =>
    batchedOperations?.some((batched) => batched.operationId === operationId),
  );
}

export function servesQueuedOperation({ work }: DeploymentRecord, { batchedOperations = [] }: Call): boolean {
  return batchedOperations.some(({ operationId }) => work.queue.some(({ id }) => id === operationId));
}

/** The keys of the changes that these calls have carried out, by the platform's account. */
export function coveredBy(calls: Call[]): Set<string> {
  return new Set(calls.filter(({ state }) => state === 'succeeded').flatMap(({ covers }) => covers));
}

/**
 * What a search that did not find a call amounts to. Its sender may be alive and its request still on the
 * way, and platforms index late, so only two misses count: after it must have arrived, and some time apart.
 */
export function judgeMiss(
  call: Call,
  searchedAt: string,
  { timeoutSeconds, settleSeconds }: Endpoint,
): 'too-early' | 'first-miss' | 'conclusive' {
  if (isBefore(searchedAt, addSeconds(call.sendBy, timeoutSeconds))) return 'too-early';
  if (!call.missedAt) return 'first-miss';
  return isBefore(searchedAt, addSeconds(call.missedAt, settleSeconds)) ? 'too-early' : 'conclusive';
}
