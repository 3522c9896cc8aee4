// The most that one deployment can have.
import type { Request } from '../../../model/actions.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import { definitionOf } from '../../actions/index.ts';

/** A deployment's record is one item. At this size it still has room for the calls and the receipt of a teardown. */
export const MOST_MACHINES_AND_DISKS = 1000;

/** Counts machines and their data disks. */
export function checkWithinLimit({ name, observed }: DeploymentRecord, request: Request): void {
  const added = definitionOf(request.action).itemsAdded?.(request) ?? 0;
  const machines = request.action === 'provision' ? [] : (observed.latest?.machines ?? []);
  const total =
    added + machines.length + machines.flatMap(({ disks }) => disks.filter(({ boot }) => !boot)).length;
  if (added === 0 || total <= MOST_MACHINES_AND_DISKS) return;
  const detail = `${name} would have ${total} machines and data disks, and the limit is ${MOST_MACHINES_AND_DISKS}. Use several deployments.`;
  throw new Refusal('too-large', detail);
}
