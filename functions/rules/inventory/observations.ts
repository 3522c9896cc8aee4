// Puts what the platform has shown on the record, with all that follows from it.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { asResource, type Machine, type Observation, partsOf } from '../../../model/observation.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import { noteLosses } from '../drift/compare.ts';
import { followOwnChanges } from '../drift/follow.ts';
import { lostBetween } from '../drift/lost.ts';
import { byId, wantSizesNowKnown } from '../drift/wanted.ts';
import { creationKey, setUpKey } from '../goals/change.ts';
import { noteSighting, whyMissing } from '../leases/sighting.ts';
import { coveredBy, markerPrefix } from '../operations/calls.ts';
import { withEvent } from '../operations/events.ts';
import { revised } from '../revise.ts';
import { statusOf } from '../status/status.ts';
import { noteStale } from '../status/unreadable.ts';
import { followNewIds } from './disk-ids.ts';
import { itemsById, withInventory } from './inventory.ts';
import { forgetClearedShell } from './shell.ts';
import { noteSnapshotsTaken } from './snapshots.ts';
import { withLastKnown } from './last-known.ts';

/** `observer` is the root of the operation that looked. */
export function recordObservation(
  earlier: DeploymentRecord,
  observation: Observation,
  at: string,
  observer: string,
): DeploymentRecord {
  const record = followNewIds(earlier, observation);
  const [before, latest] = [record.observed.latest, withInventory(observation, record)];
  const items = inventoryWith(record, latest, observer);
  // A platform can give the id of something that was removed to something new.
  const removed = record.observed.removed.filter(({ platformId }) => !items.has(platformId));
  const unreadable = latest.machines
    .flatMap((machine) => machine.unreadable ?? [])
    .slice(0, 3)
    .join(' ');

  let next = revised(record, {
    observed: { latest, inventory: [...items.values()], removed, glimpse: undefined },
  });
  next = unreadable
    ? noteStale(next, at, undefined, unreadable)
    : revised(next, { observed: { stale: undefined } });
  next = forgetClearedShell(next);
  if (before) {
    const lostIds = lostBetween(next, before, latest);
    next = followOwnChanges(next, before, latest, lostIds);
    next = wantSizesNowKnown(next, latest.machines);
    next = withLastKnown(next, before);
    next = noteLosses(next, lostIds, at);
    next = noteSnapshotsTaken(next, before, latest, at);
  }
  next = revised(noteSighting(next, before, at), {
    observed: { at, lacksAddressSince: lacksAddressSince(record, latest, at) },
    automation: { unseenChanges: undefined },
  });

  const hasGone = statusOf(next) === 'missing' && statusOf(record) !== 'missing';
  return hasGone
    ? withEvent(next, { type: 'deployment.missing', at, message: whyMissing(next, before, at) })
    : next;
}

function lacksAddressSince(
  { observed }: DeploymentRecord,
  latest: Observation,
  at: string,
): string | undefined {
  const lacking = (seen?: Observation) =>
    (seen?.machines ?? []).filter(({ power, addresses }) => power === 'on' && addresses.length === 0);
  const [before, now] = [byId(lacking(observed.latest)), lacking(latest)];
  if (now.length === 0) return undefined;
  return now.every(({ platformId }) => before.has(platformId)) ? observed.lacksAddressSince : at;
}

/** The record as it would be with this observation. */
export function asSeen(record: DeploymentRecord, seen: Observation, at: string): DeploymentRecord {
  return recordObservation(record, seen, at, 'preview');
}

/** By platform id. */
function inventoryWith(
  record: DeploymentRecord,
  { machines, others }: Observation,
  observer: string,
): Map<string, InventoryItem> {
  // What is there before an operation's first call is not its work.
  const maker = record.work.calls.some((call) => call.rootOperationId === observer) ? observer : undefined;
  const [items, carriedOut] = [itemsById(record), coveredBy(record.work.calls)];
  function awaitsSetUp(machine: Machine): true | undefined {
    const { name, marker, platformId, power } = machine;
    const needsIt = items.has(platformId)
      ? items.get(platformId)?.awaitsSetUp === true
      : record.work.calls.some((call) => call.marker === marker && call.toSetUp?.includes(name));
    return (needsIt && power !== 'on' && !carriedOut.has(setUpKey(machine))) || undefined;
  }
  const seen: InventoryItem[] = [
    ...machines.flatMap((machine) => [
      {
        ...asResource('machine', machine),
        platformName: machine.platformName,
        rootOperationId: makerOf(record, machine),
        awaitsSetUp: awaitsSetUp(machine),
      },
      ...partsOf(machine).map((part) => ({
        ...part,
        rootOperationId: maker,
        machineId: machine.platformId,
        onLoan: undefined,
      })),
    ]),
    ...others,
  ];
  const things = [...machines, ...machines.flatMap(({ disks }) => disks), ...others];
  const strangers = new Set(things.filter(({ stranger }) => stranger).map(({ platformId }) => platformId));

  for (const item of seen) {
    const [known, isStranger] = [items.get(item.platformId), strangers.has(item.platformId)];
    items.set(item.platformId, {
      ...known,
      ...item,
      ...((known ?? isStranger) && { rootOperationId: known?.rootOperationId }),
      stranger: isStranger || undefined,
    });
  }
  return items;
}

/** Whose work a machine is, going by the marker on it. One without a marker of this deployment is nobody's. */
function makerOf({ id, provisionId, work }: DeploymentRecord, { name, marker }: Machine): string | undefined {
  if (!marker?.startsWith(markerPrefix(id))) return undefined;
  const call = work.calls.find((candidate) => candidate.marker === marker);
  const batched = call?.batchedOperations?.find(({ covers }) => covers.includes(creationKey(name)));
  return (batched ?? call)?.rootOperationId ?? provisionId;
}
