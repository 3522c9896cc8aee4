// Where a deployment stands. Its status is derived, so it can never be left stale.
import type { DeploymentStatus } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Call } from '../../../model/records/call.ts';
import type { OperationHeader } from '../../../model/records/operation.ts';
import { callsSharedWith, isOpen } from '../operations/calls.ts';
import { hasCome } from '../time.ts';

export function statusOf(record: DeploymentRecord): DeploymentStatus {
  if (record.gone) return record.gone;
  if (record.work.queue[0]?.action === 'destroy' && record.work.run?.begunAt) return 'destroying';
  if (openOperations(record).some(({ action }) => action === 'provision' || action === 'import'))
    return 'creating';
  if (record.observed.latest?.exists === false && platformIdOf(record)) return 'missing';
  if (record.desired.recycled) return 'recycled';
  if (!isAbandoned(record) && (record.desired.lease?.expiry || hasPlatformExpired(record))) return 'expired';
  if (record.whole) return 'ready';
  // One that has machines is half built, whatever stopped it.
  const hasMachines = !!record.observed.latest?.machines.length || record.work.calls.some(isOpen);
  return (hasMachines ? undefined : record.abandoned) ?? 'failed';
}

/** Its provision was rejected or cancelled, and has left at most the platform's own empty deployment. */
export function isAbandoned(record: DeploymentRecord): boolean {
  const { abandoned, whole, observed, work } = record;
  const isEmpty =
    observed.inventory.every(({ kind }) => kind === 'deployment') && observed.duplicates.length === 0;
  return !!abandoned && !whole && isEmpty && !work.calls.some(isOpen) && openOperations(record).length === 0;
}

export function openOperations({ work }: DeploymentRecord): OperationHeader[] {
  return [...work.queue, ...work.pending];
}

export function hasPlatformExpired({ observed }: DeploymentRecord): boolean {
  return (
    !!observed.latest?.platformExpiresAt &&
    !!observed.at &&
    hasCome(observed.latest.platformExpiresAt, observed.at)
  );
}

export function platformIdOf({ observed }: DeploymentRecord): string | undefined {
  return observed.inventory.findLast(({ kind, standsAlone }) => standsAlone ?? kind === 'deployment')
    ?.platformId;
}

/** Expiry, holds and schedules outrank a file's `power`, and never cause drift. */
export function powerIsOverruled(record: DeploymentRecord): boolean {
  return (
    record.desired.schedule !== undefined ||
    ['expired', 'recycled'].includes(statusOf(record)) ||
    !!record.automation.stoppedByLease?.length
  );
}

/** Open calls that no running operation is responsible for. */
export function unresolvedCalls({ work }: DeploymentRecord): Call[] {
  return work.calls.filter((call) => isOpen(call) && call.operationId !== work.queue[0]?.id);
}

/** A name is free when nothing is on the platform under it, or might be, and no work is waiting. */
export function isVacant(record: DeploymentRecord): boolean {
  const neverMade =
    !record.whole && record.observed.inventory.length + record.observed.duplicates.length === 0;
  return (
    (record.gone !== undefined || neverMade) &&
    openOperations(record).length === 0 &&
    !record.work.calls.some(isOpen)
  );
}

/** An operation that deletes, and that protection can no longer stop. */
export function deletionUnderWay(record: DeploymentRecord): OperationHeader | undefined {
  const hasBegun = ({ id }: OperationHeader, position: number) =>
    (position === 0 && record.work.run?.begunAt !== undefined) || callsSharedWith(record, id).length > 0;
  return record.work.queue.find((operation, position) => operation.deletes && hasBegun(operation, position));
}

/** Nothing waits to be filed or sent. */
export function isSettled({ outbox, meter }: DeploymentRecord): boolean {
  return [outbox.transfers, outbox.ended, outbox.unsent, meter?.unfiled ?? []].every(
    ({ length }) => length === 0,
  );
}

/** Nothing of it has been built, and nothing is building it. Its lease does not run. */
export function wasNeverMade(record: DeploymentRecord): boolean {
  return !record.gone && (isVacant(record) || isAbandoned(record));
}
