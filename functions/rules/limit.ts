import type { Request } from '../../model/actions.ts';
import { Refusal } from '../../model/problem.ts';
import type { DeploymentRecord } from '../../model/records.ts';

/** A deployment's record is one item. At this size it still has room for the calls and the receipt of a teardown. */
export const MOST_MACHINES_AND_DISKS = 1000;

/** Counts machines and their data disks. */
export function checkWithinLimit({ name, observed }: DeploymentRecord, request: Request): void {
  const added = countAddedBy(request);
  const machines = request.action === 'provision' ? [] : (observed?.machines ?? []);
  const total =
    added + machines.length + machines.flatMap(({ disks }) => disks.filter(({ boot }) => !boot)).length;
  if (added === 0 || total <= MOST_MACHINES_AND_DISKS) return;
  const detail = `${name} would have ${total} machines and data disks, and the limit is ${MOST_MACHINES_AND_DISKS}. Use several deployments.`;
  throw new Refusal('too-large', detail);
}

function countAddedBy(request: Request): number {
  if (request.action === 'add-disk' || request.action === 'attach-disk') return request.machines?.length ?? 1;
  const specs =
    request.action === 'provision'
      ? request.spec.machines
      : request.action === 'add-machines'
        ? request.machines
        : [];
  return (specs ?? []).reduce((count, { disks = [] }) => count + 1 + disks.length, 0);
}
