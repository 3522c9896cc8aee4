// Where a deployment stands, and what that allows. Its status is derived, so it can never be left stale.
import type { ActionName, Request } from '../../model/actions.ts';
import type { DeploymentStatus } from '../../model/api.ts';
import { Refusal } from '../../model/problem.ts';
import type { Call, DeploymentRecord, OperationHeader } from '../../model/records.ts';
import { callsRiddenBy, isOpen } from './calls.ts';
import { hasCome } from './time.ts';

export function statusOf(record: DeploymentRecord): DeploymentStatus {
  if (record.gone) return record.gone;
  if (record.queue[0]?.action === 'destroy' && record.run?.begunAt) return 'destroying';
  if (openOperations(record).some(({ action }) => action === 'provision' || action === 'import'))
    return 'creating';
  if (record.observed?.exists === false && platformIdOf(record)) return 'missing';
  if (record.lease?.expiry || hasPlatformExpired(record)) return 'expired';
  if (record.whole) return 'ready';
  // One that has machines is half built, whatever stopped it.
  const hasMachines = !!record.observed?.machines.length || record.calls.some(isOpen);
  return (hasMachines ? undefined : record.abandoned) ?? 'failed';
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

export function deletesByNature(action: ActionName): boolean {
  return ['destroy', 'remove-machines', 'remove-disk', 'delete-snapshot', 'revert-snapshot'].includes(action);
}

/** Whether protection refuses a request. For an apply or a repair, only its plan can tell. */
export function deletes(request: Request): boolean {
  if (request.action === 'snapshot') return request.replace ?? false;
  return request.action === 'update-inputs'
    ? (request.allowDataLoss ?? false)
    : deletesByNature(request.action);
}

/** An operation that deletes, and that protection can no longer stop. */
export function deletionUnderWay(record: DeploymentRecord): OperationHeader | undefined {
  const hasBegun = ({ id }: OperationHeader, position: number) =>
    (position === 0 && record.run?.begunAt !== undefined) || callsRiddenBy(record, id).length > 0;
  return record.queue.find((operation, position) => operation.deletes && hasBegun(operation, position));
}

/** Each of these can leave a machine running. */
const mayStartMachines: ActionName[] = [
  'provision',
  'power-on',
  'add-machines',
  'revert-snapshot',
  'update-inputs',
  'run',
  'repair-drift',
];

const leavesPlatformAlone: ActionName[] = [
  'import',
  'refresh',
  'accept-drift',
  'release',
  'extend-lease',
  'apply',
];

export function onlyObserved(name: string): Refusal {
  return new Refusal(
    'wrong-state',
    `Tenure only observes ${name}, and changes nothing of it. First run: tenure manage ${name}`,
  );
}

type Asked = Pick<OperationHeader, 'action' | 'deletes'>;

export function refusalOf(record: DeploymentRecord, { action, deletes }: Asked): Refusal | undefined {
  const { name, gone } = record;
  if (gone) {
    const isRepeat = action === (gone === 'destroyed' ? 'destroy' : 'release');
    return isRepeat
      ? undefined
      : new Refusal('wrong-state', `${name} was ${gone}, so Tenure cannot ${action} it.`);
  }
  if (action === 'extend-lease' && isVacant(record))
    return new Refusal('wrong-state', `${name} was never made, so it has no lease to extend.`);
  if (record.management === 'observe' && !leavesPlatformAlone.includes(action)) return onlyObserved(name);
  if (deletes && record.protected) {
    return new Refusal(
      'protected',
      `${name} is protected, and this ${action} deletes. First run: tenure unprotect ${name}`,
    );
  }
  if (record.lease?.expiry && mayStartMachines.includes(action)) {
    return new Refusal('wrong-state', `${name} has expired. First run: tenure lease extend ${name} --by 7d`);
  }
  if (record.keptDisk?.takenBy)
    return new Refusal('disk-taken', `Operation ${record.keptDisk.takenBy} is attaching this disk.`);
  const isDoomed = statusOf(record) === 'destroying' && action !== 'destroy' && action !== 'refresh';
  return isDoomed ? new Refusal('wrong-state', `${name} is being destroyed.`) : undefined;
}

/** Checked at admission, and again by the write that lets the operation begin. */
export function checkAllowed(record: DeploymentRecord, asked: Asked): void {
  const refusal = refusalOf(record, asked);
  if (refusal) throw refusal;
}
