import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Disk, Machine, Observation, Resource } from '../../../model/observation.ts';
import type { Call } from '../../../model/records/call.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import { currentCall, withCall } from '../operations/calls.ts';
import { byId } from '../drift/wanted.ts';
import { revised } from '../revise.ts';
import { withStrangersMarked } from './strangers.ts';

const naturalOrder = new Intl.Collator('en', { numeric: true });
const byName = (a: { name: string }, b: { name: string }) => naturalOrder.compare(a.name, b.name);

export function itemsById({ observed }: DeploymentRecord): Map<string, InventoryItem> {
  return new Map(observed.inventory.map((item) => [item.platformId, item]));
}

export function putInInventory(record: DeploymentRecord, item: InventoryItem): DeploymentRecord {
  return revised(record, {
    observed: { inventory: [...itemsById(record).set(item.platformId, item).values()] },
  });
}

/** Records what a call made as soon as its id is known, whatever then becomes of the call. */
export function recordMade(record: DeploymentRecord, call: Call, knownId?: string): DeploymentRecord {
  const { makes, madeId, state, rootOperationId } = currentCall(record, call);
  const platformId = knownId ?? madeId;
  if (!makes || !platformId) return record;
  const broken = state === 'failed' && (makes.kind === 'machine' || makes.independent);
  return putInInventory(withCall(record, call, { madeId: platformId }), {
    ...makes,
    platformId,
    named: true,
    rootOperationId,
    ...(broken && { broken }),
  });
}

/** Adds what a call made or touched. What was kept meanwhile stays in its new custody. */
export function recordLedger(
  record: DeploymentRecord,
  { rootOperationId }: Call,
  ledger: InventoryItem[],
): DeploymentRecord {
  const items = itemsById(record);
  for (const item of ledger)
    if (!items.get(item.platformId)?.handedOver) items.set(item.platformId, { rootOperationId, ...item });
  return revised(record, { observed: { inventory: [...items.values()] } });
}

/** An observation with what only the inventory knows, in an order that does not depend on the platform. */
export function withInventory(observation: Observation, record: DeploymentRecord): Observation {
  const items = itemsById(record);
  const before = new Map(record.observed.latest?.machines.map((machine) => [machine.platformId, machine]));
  // An answer that leaves out a disk's name or size does not say that it has changed.
  const disksBefore = byId([
    ...[...before.values()].flatMap(({ disks }) => disks),
    ...(record.observed.latest?.looseDisks ?? []),
  ]);
  const wantedNames = new Map(record.desired.machines.map(({ platformId, name }) => [platformId, name]));

  function named<Thing extends { name: string; platformId: string }>(thing: Thing): Thing {
    const item = items.get(thing.platformId);
    return item?.named ? { ...thing, name: item.name } : thing;
  }
  // A machine is known by its id. Files and people go on calling it what they did, whoever renames it.
  function knownAs({ name, platformName = name, platformId }: Machine) {
    const item = items.get(platformId);
    const isAsAsked = item?.named ?? (record.listsMachines && item?.rootOperationId !== undefined);
    const known = wantedNames.get(platformId) ?? (item && isAsAsked ? item.name : platformName);
    return { name: known, platformName: known === platformName ? undefined : platformName };
  }
  function disks(seen: Disk[]): Disk[] {
    const marked = seen.map((disk) => {
      const item = items.get(disk.platformId);
      const was = disksBefore.get(disk.platformId) ?? disk;
      const foreign = disk.independent && (!item || item.handedOver !== undefined);
      return {
        ...named({ ...disk, name: disk.name || was.name, sizeGb: disk.sizeGb || was.sizeGb }),
        ...(foreign ? { foreign } : item?.broken ? { broken: true } : item?.keep && { keep: true }),
      };
    });
    return marked.sort((a, b) => Number(b.boot) - Number(a.boot) || byName(a, b));
  }

  // An answer that leaves out a machine's disks does not say that they have gone.
  function shownOrLastSeen({ platformId, disks: shown, disksInDoubt }: Machine): Disk[] {
    const lastSeen = before.get(platformId)?.disks ?? [];
    if (!disksInDoubt || shown.some(({ independent }) => !independent)) return shown;
    // An independent disk can have been found by its own id.
    return shown.length === 0 ? lastSeen : [...lastSeen.filter(({ independent }) => !independent), ...shown];
  }

  function snapshotsOf({ platformId, snapshots = before.get(platformId)?.snapshots }: Machine) {
    return snapshots && [...byId(snapshots).values()].map(named).sort(byName);
  }

  function other(thing: Resource) {
    const machineId = items.get(thing.platformId)?.machineId;
    return { ...named(thing), ...(machineId && { machineId }) };
  }

  const machines = observation.machines.map((machine) => ({
    ...machine,
    ...knownAs(machine),
    ...(items.get(machine.platformId)?.broken && { broken: true }),
    disks: disks(shownOrLastSeen(machine)),
    snapshots: snapshotsOf(machine),
  }));
  const ordered = {
    ...observation,
    machines: machines.sort(byName),
    looseDisks: disks(observation.looseDisks),
    others: observation.others.map(other).sort(byName),
  };
  return withStrangersMarked(ordered, record);
}
