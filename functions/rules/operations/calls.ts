import type { Endpoint } from '../../../model/config.ts';
import type { Call, DeploymentRecord } from '../../../model/records.ts';
import { addSeconds, isBefore } from '../time.ts';

/** Starts the marker of every call of a deployment, so that what it made is known even when the call is forgotten. */
export function markerPrefix(deploymentId: string): string {
  return `tenure-${deploymentId}-`;
}

export function isOpen(call: Call): boolean {
  return call.state !== 'succeeded' && call.state !== 'failed';
}

/** A deletion that failed, and that the teardown goes on without. */
export function isBlocked({ state, fallback }: Call): boolean {
  return state === 'failed' && fallback === 'next-pass';
}

/** The calls that other operations made for this one too. It cannot be cancelled once there is one. */
export function callsRiddenBy({ calls }: DeploymentRecord, operationId: string): Call[] {
  return calls.filter(({ riders }) => riders?.some((rider) => rider.operationId === operationId));
}

export function hasRiderWaiting({ queue }: DeploymentRecord, { riders = [] }: Call): boolean {
  return riders.some(({ operationId }) => queue.some(({ id }) => id === operationId));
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
