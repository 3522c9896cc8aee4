// What a request adds, as the limits of a record and of a team count it.
import type { Request } from '../../../model/actions.ts';
import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import type { Lookups } from '../../../model/payload.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Usage } from '../../../model/teams.ts';
import { definitionOf } from '../../actions/index.ts';
import type { Change } from '../goals/change.ts';
import { growthFrom, rise } from './growth.ts';
import { mostOf, sumOf } from './usage.ts';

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

/** What a request adds. `changes` are unknown while the operations ahead of it have yet to make what it names. */
export function growthOf(
  record: DeploymentRecord,
  request: Request,
  lookups: Lookups,
  changes?: Change[],
): Usage {
  const resized = (record.observed.latest?.machines ?? []).map((machine) =>
    rise(machine, lookups.expects?.sizes[machine.platformId] ?? {}),
  );
  return mostOf([
    sumOf(
      changes
        ? growthFrom(changes, lookups)
        : definitionOf(request.action).addsAtMost(request, { record, lookups }),
    ),
    sumOf(resized),
  ]);
}
