import type { Observation } from '../../../model/observation.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { manifestOf } from '../../platforms/manifests.ts';
import { coveredBy } from '../../rules/operations/calls.ts';
import type { Lookups, GoalContext } from '../../rules/goals/context.ts';
import { itemsById } from '../../rules/inventory/inventory.ts';
import { hasPlatformExpired, powerIsOverruled } from '../../rules/status/status.ts';
import { machinesToRevive } from '../../rules/leases/lease.ts';
import { platformLeaseNeeded } from '../../rules/leases/platform-lease.ts';

interface Standpoint {
  origin: string;
  lookups: Lookups;
  latest: Observation;
  first?: Observation;
}

/** A deployment as one operation sees it. */
export function goalContextOf(
  record: DeploymentRecord,
  { origin, lookups, latest, first }: Standpoint,
): GoalContext {
  const calls = record.calls.filter((call) => call.origin === origin);
  const { holdsOneSnapshot = false, nestsInputs = false } = manifestOf(record.platform) ?? {};
  return {
    ...lookups,
    first: first ?? latest,
    latest,
    duplicates: record.duplicates,
    inventory: record.inventory,
    items: itemsById(record),
    removed: record.removed,
    origin,
    carriedOut: coveredBy(calls),
    // What was expected just before the call is newer than what admission expected.
    expects: calls.findLast(({ expects }) => expects)?.expects ?? lookups.expects,
    isProtected: record.protected,
    listsMachines: record.listsMachines,
    waitFor: record.waitFor,
    isKeptDisk: record.keptDisk !== undefined,
    holdsOneSnapshot,
    powerIsOverruled: powerIsOverruled(record),
    declared: new Map(Object.entries(record.declared)),
    platformLeaseHasLapsed: hasPlatformExpired(record),
    wanted: record.wanted,
    nestsInputs,
    toRevive: machinesToRevive(record),
    platformLeaseNeeded: platformLeaseNeeded(record, record.observedAt ?? record.createdAt),
  };
}
