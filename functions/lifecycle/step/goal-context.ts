import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Observation } from '../../../model/observation.ts';
import type { Lookups } from '../../../model/records/payload.ts';
import { manifestOf } from '../../platforms/manifests.ts';
import { lastStarts } from '../../rules/automation/power-changes.ts';
import { coveredBy, wasLastWay } from '../../rules/operations/calls.ts';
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
  const {
    holdsOneSnapshot = false,
    nestsInputs = false,
    startsNewMachines = false,
  } = manifestOf(record.platform) ?? {};
  const [holder] = record.work.queue;
  const ownCalls = calls.filter(({ operationId }) => operationId === holder?.id);
  const seenAt = record.observed.at ?? record.createdAt;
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
    tried: new Set([...ownCalls.flatMap(({ covers }) => covers), ...(record.work.run?.lostChanges ?? [])]),
    exhausted: new Set(calls.filter(wasLastWay).flatMap(({ covers }) => covers)),
    order: record.desired.order ?? [],
    runsSince: lastStarts(record),
    seenAt,
    startsNewMachines,
    // What was expected just before the call is newer than what admission expected.
    expects: calls.findLast(({ expects }) => expects)?.expects ?? lookups.expects,
    isProtected: record.desired.protected,
    isWhole: record.whole,
    listsMachines: record.listsMachines,
    waitFor: record.desired.waitFor,
    isKeptDisk: record.kind === 'kept-disk',
    holdsOneSnapshot,
    powerIsOverruled: powerIsOverruled(record),
    isAutomatic: holder?.id === rootOperationId && holder.scheduledTask !== undefined,
    declared: new Map(Object.entries(record.desired.declared)),
    platformLeaseHasLapsed: hasPlatformExpired(record),
    wanted: record.desired.machines,
    nestsInputs,
    toRevive: machinesToRevive(record),
    platformLeaseNeeded: platformLeaseNeeded(record, seenAt),
  };
}
