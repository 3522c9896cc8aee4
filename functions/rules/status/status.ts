// Where a deployment stands. Its status is derived, so it can never be left stale.
import type { DeploymentStatus } from '../../../model/api.ts';
import type { Call, DeploymentRecord, OperationHeader } from '../../../model/records.ts';
import { callsRiddenBy, isOpen } from '../operations/calls.ts';
import { hasCome } from '../time.ts';

export function statusOf(record: DeploymentRecord): DeploymentStatus {
  if (record.gone) return record.gone;
  if (record.queue[0]?.action === 'destroy' && record.run?.begunAt) return 'destroying';
  if (openOperations(record).some(({ action }) => action === 'provision' || action === 'import'))
    return 'creating';
  if (record.observed?.exists === false && platformIdOf(record)) return 'missing';
  if (!isAbandoned(record) && (record.lease?.expiry || hasPlatformExpired(record))) return 'expired';
  if (record.whole) return 'ready';
  // One that has machines is half built, whatever stopped it.
  const hasMachines = !!record.observed?.machines.length || record.calls.some(isOpen);
  return (hasMachines ? undefined : record.abandoned) ?? 'failed';
}

/** Its provision was rejected or cancelled, and has left at most the platform's own empty deployment. */
export function isAbandoned(record: DeploymentRecord): boolean {
  const { abandoned, whole, inventory, duplicates, calls } = record;
  const isEmpty = inventory.every(({ kind }) => kind === 'deployment') && duplicates.length === 0;
  return !!abandoned && !whole && isEmpty && !calls.some(isOpen) && openOperations(record).length === 0;
}

export function openOperations({ queue, pending }: DeploymentRecord): OperationHeader[] {
  return [...queue, ...pending];
}

export function hasPlatformExpired({ observed, observedAt }: DeploymentRecord): boolean {
  return !!observed?.platformExpiresAt && !!observedAt && hasCome(observed.platformExpiresAt, observedAt);
}

export function platformIdOf({ inventory }: DeploymentRecord): string | undefined {
  return inventory.findLast(({ kind }) => kind === 'deployment')?.platformId;
}

/** Expiry, holds and schedules outrank a file's `power`, and never cause drift. */
export function powerIsOverruled(record: DeploymentRecord): boolean {
  return record.schedule !== undefined || statusOf(record) === 'expired' || !!record.stoppedByLease?.length;
}

/** Open calls that no running operation is responsible for. */
export function unresolvedCalls({ calls, queue }: DeploymentRecord): Call[] {
  return calls.filter((call) => isOpen(call) && call.operationId !== queue[0]?.id);
}

/** A name is free when nothing is on the platform under it, or might be, and no work is waiting. */
export function isVacant(record: DeploymentRecord): boolean {
  const neverMade = !record.whole && record.inventory.length + record.duplicates.length === 0;
  return (
    (record.gone !== undefined || neverMade) &&
    openOperations(record).length === 0 &&
    !record.calls.some(isOpen)
  );
}

/** An operation that deletes, and that protection can no longer stop. */
export function deletionUnderWay(record: DeploymentRecord): OperationHeader | undefined {
  const hasBegun = ({ id }: OperationHeader, position: number) =>
    (position === 0 && record.run?.begunAt !== undefined) || callsRiddenBy(record, id).length > 0;
  return record.queue.find((operation, position) => operation.deletes && hasBegun(operation, position));
}
