// Where a deployment stands, and what that allows. Its status is derived, so it can never be left stale.
import type { ActionName } from '../../model/actions.ts';
import type { DeploymentStatus } from '../../model/api.ts';
import { Refusal } from '../../model/problem.ts';
import type { Call, DeploymentRecord } from '../../model/records.ts';
import { isOpen } from './calls.ts';

export function statusOf(record: DeploymentRecord): DeploymentStatus {
  if (record.gone) return record.gone;
  if (record.queue[0]?.action === 'destroy' && record.run?.begunAt) return 'destroying';
  if (record.queue.some(({ action }) => action === 'provision')) return 'creating';
  if (record.observed?.exists === false && record.inventory.length > 0) return 'missing';
  return record.whole ? 'ready' : 'failed';
}

export function platformIdOf({ inventory }: DeploymentRecord): string | undefined {
  return inventory.findLast(({ kind }) => kind === 'deployment')?.platformId;
}

/** Open calls that no running operation is responsible for. */
export function unresolvedCalls({ calls, queue }: DeploymentRecord): Call[] {
  return calls.filter((call) => isOpen(call) && call.operationId !== queue[0]?.id);
}

/** A name is free when nothing is on the platform under it, or might be, and no work is waiting. */
export function isVacant(record: DeploymentRecord): boolean {
  const neverMade = !record.whole && record.inventory.length === 0;
  return (record.gone !== undefined || neverMade) && record.queue.length === 0 && !record.calls.some(isOpen);
}

/** Checked at admission, and again by the write that lets the operation begin. */
export function checkAllowed(record: DeploymentRecord, action: ActionName): void {
  const { name, gone } = record;
  if (gone) {
    if (action === (gone === 'destroyed' ? 'destroy' : 'release')) return;
    throw new Refusal('wrong-state', `${name} was ${gone}, so Tenure cannot ${action} it.`);
  }
  if (action === 'destroy' && record.protected) {
    throw new Refusal(
      'protected',
      `${name} is protected. To destroy it, first run: tenure unprotect ${name}`,
    );
  }
  if (statusOf(record) === 'destroying' && action !== 'destroy' && action !== 'refresh') {
    throw new Refusal('wrong-state', `${name} is being destroyed.`);
  }
}
