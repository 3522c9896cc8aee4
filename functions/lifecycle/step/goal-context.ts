import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import type { Observation } from '../../../model/observation.ts';
import type { Lookups } from '../../../model/payload.ts';
import { manifestOf } from '../../platforms/manifests.ts';
import { coveredBy } from '../../rules/operations/calls.ts';
import type { GoalContext } from '../../rules/goals/context.ts';
import { itemsById } from '../../rules/inventory/inventory.ts';
import { hasPlatformExpired, powerIsOverruled } from '../../rules/status/status.ts';
import { machinesToRevive } from '../../rules/leases/lease.ts';
import { platformLeaseNeeded } from '../../rules/leases/platform-lease.ts';

interface Standpoint {
  rootOperationId: string;
  lookups: Lookups;
  latest: Observation;
  first?: Observation;
}

/** A deployment as one operation sees it. */
export function goalContextOf(
  record: DeploymentRecord,
  { rootOperationId, lookups, latest, first }: Standpoint,
): GoalContext {
  const calls = record.work.calls.filter((call) => call.rootOperationId === rootOperationId);
  const { holdsOneSnapshot = false, nestsInputs = false } = manifestOf(record.platform) ?? {};
  return {
    ...lookups,
    first: first ?? latest,
    latest,
    duplicates: record.observed.duplicates,
    inventory: record.observed.inventory,
    items: itemsById(record),
    removed: record.observed.removed,
    rootOperationId,
    carriedOut: coveredBy(calls),
    // What was expected just before the call is newer than what admission expected.
    expects: calls.findLast(({ expects }) => expects)?.expects ?? lookups.expects,
    isProtected: record.desired.protected,
    listsMachines: record.listsMachines,
    waitFor: record.desired.waitFor,
    isKeptDisk: record.kind === 'kept-disk',
    holdsOneSnapshot,
    powerIsOverruled: powerIsOverruled(record),
    declared: new Map(Object.entries(record.desired.declared)),
    platformLeaseHasLapsed: hasPlatformExpired(record),
    wanted: record.desired.machines,
    nestsInputs,
    toRevive: machinesToRevive(record),
    platformLeaseNeeded: platformLeaseNeeded(record, record.observed.at ?? record.createdAt),
  };
}
