import { asResource, type Disk, type Machine, type Observation, partsOf } from '../../../model/observation.ts';
import type { Call, DeploymentRecord, InventoryItem } from '../../../model/records.ts';
import { markerPrefix } from '../operations/calls.ts';
import { creationKey } from '../goals/change.ts';
import { noteLosses } from '../drift/compare.ts';
import { lostBetween } from '../drift/lost.ts';
import { followOwnChanges } from '../drift/follow.ts';
import { addEvent } from '../operations/events.ts';
import { forgetClearedShell } from './shell.ts';
import { statusOf } from '../status/status.ts';
import { withStrangersMarked } from './strangers.ts';
import { noteSighting, whyMissing } from '../leases/sighting.ts';

const naturalOrder = new Intl.Collator('en', { numeric: true });
const byName = (a: { name: string }, b: { name: string }) => naturalOrder.compare(a.name, b.name);

export function itemsById({ inventory }: DeploymentRecord): Map<string, InventoryItem> {
  return new Map(inventory.map((item) => [item.platformId, item]));
}

export function putInInventory(record: DeploymentRecord, item: InventoryItem): void {
  const position = record.inventory.findIndex(({ platformId }) => platformId === item.platformId);
  record.inventory[position === -1 ? record.inventory.length : position] = item;
}

/** Records what a call made as soon as its id is known, whatever then becomes of the call. */
export function recordMade(record: DeploymentRecord, call: Call, platformId = call.madeId): void {
  if (!call.makes || !platformId) return;
  call.madeId = platformId;
  const broken = call.state === 'failed' && (call.makes.kind === 'machine' || call.makes.independent);
  putInInventory(record, {
    ...call.makes,
    platformId,
    named: true,
    origin: call.origin,
    ...(broken && { broken }),
  });
}

/** Adds what a call made or touched. What was kept meanwhile stays in its new custody. */
export function recordLedger(record: DeploymentRecord, { origin }: Call, ledger: InventoryItem[]): void {
  const items = itemsById(record);
  for (const item of ledger)
    if (!items.get(item.platformId)?.handedOver) items.set(item.platformId, { origin, ...item });
  record.inventory = [...items.values()];
}

/** An observation with what only the inventory knows, in an order that does not depend on the platform. */
export function withInventory(observation: Observation, record: DeploymentRecord): Observation {
  const items = itemsById(record);
  const before = new Map(record.observed?.machines.map((machine) => [machine.platformId, machine]));
  const wantedNames = new Map(record.wanted.map(({ platformId, name }) => [platformId, name]));

  function named<Thing extends { name: string; platformId: string }>(thing: Thing): Thing {
    const item = items.get(thing.platformId);
    return item?.named ? { ...thing, name: item.name } : thing;
  }
  // A machine is known by its id. Files and people go on calling it what they did, whoever renames it.
  function knownAs({ name, platformName = name, platformId }: Machine) {
    const item = items.get(platformId);
    const isAsAsked = item?.named ?? (record.listsMachines && item?.origin !== undefined);
    const known = wantedNames.get(platformId) ?? (item && isAsAsked ? item.name : platformName);
    return { name: known, platformName: known === platformName ? undefined : platformName };
  }
  function disks(seen: Disk[]): Disk[] {
    const marked = seen.map((disk) => {
      const item = items.get(disk.platformId);
      const foreign = disk.independent && (!item || item.handedOver !== undefined);
      return {
        ...named(disk),
        ...(foreign ? { foreign } : item?.broken ? { broken: true } : item?.keep && { keep: true }),
      };
    });
    return marked.sort((a, b) => Number(b.boot) - Number(a.boot) || byName(a, b));
  }

  const machines = observation.machines.map((machine) => ({
    ...machine,
    ...knownAs(machine),
    ...(items.get(machine.platformId)?.broken && { broken: true }),
    disks: disks(machine.disks),
    snapshots: (machine.snapshots ?? before.get(machine.platformId)?.snapshots)?.map(named).sort(byName),
  }));
  const ordered = {
    ...observation,
    machines: machines.sort(byName),
    looseDisks: disks(observation.looseDisks),
    others: observation.others.map(named).sort(byName),
  };
  return withStrangersMarked(ordered, record);
}

/** Whose work a machine is, going by the marker on it. One without a marker of this deployment is nobody's. */
function originOfMachine(
  { id, calls, provisionId }: DeploymentRecord,
  { name, marker }: Machine,
): string | undefined {
  if (!marker?.startsWith(markerPrefix(id))) return undefined;
  const call = calls.find((candidate) => candidate.marker === marker);
  const rider = call?.riders?.find(({ covers }) => covers.includes(creationKey(name)));
  return rider?.origin ?? call?.origin ?? provisionId;
}

/** No platform says what a snapshot holds, so its machine is noted when one that Tenure took is first seen. */
function noteSnapshotsTaken(record: DeploymentRecord, before: Observation, { machines }: Observation): void {
  const items = itemsById(record);
  const known = new Set(
    before.machines.flatMap(({ snapshots = [] }) => snapshots.map(({ platformId }) => platformId)),
  );
  for (const { cpus, memoryMb, disks, snapshots = [] } of machines) {
    for (const { platformId } of snapshots) {
      const item = items.get(platformId);
      if (!item?.named || known.has(platformId)) continue;
      item.hardware ??= {
        cpus,
        memoryMb,
        disks: disks.map(({ platformId, sizeGb }) => ({ platformId, sizeGb })),
      };
    }
  }
}

/** A copy of the record, as it would be with this observation. */
export function asSeen(record: DeploymentRecord, seen: Observation, at: string): DeploymentRecord {
  const supposed = structuredClone(record);
  recordObservation(supposed, structuredClone(seen), at, 'preview');
  return supposed;
}

/** `observer` is the origin of the operation that looked. */
export function recordObservation(
  record: DeploymentRecord,
  observation: Observation,
  at: string,
  observer: string,
): Observation {
  const wasMissing = statusOf(record) === 'missing';
  const observed = withInventory(observation, record);
  const items = itemsById(record);
  // What is there before an operation's first call is not its work.
  const origin = record.calls.some((call) => call.origin === observer) ? observer : undefined;
  const seen: InventoryItem[] = [
    ...observed.machines.flatMap((machine) => [
      {
        ...asResource('machine', machine),
        platformName: machine.platformName,
        origin: originOfMachine(record, machine),
      },
      ...partsOf(machine).map((part) => ({
        ...part,
        origin,
        machineId: machine.platformId,
        onLoan: undefined,
      })),
    ]),
    ...observed.others,
  ];
  const things = [
    ...observed.machines,
    ...observed.machines.flatMap(({ disks }) => disks),
    ...observed.others,
  ];
  const strangers = new Set(things.filter(({ stranger }) => stranger).map(({ platformId }) => platformId));
  for (const item of seen) {
    const known = items.get(item.platformId);
    items.set(item.platformId, {
      ...known,
      ...item,
      ...(known ? { origin: known.origin } : strangers.has(item.platformId) && { origin: undefined }),
      stranger: strangers.has(item.platformId) || undefined,
    });
  }
  // A platform can give the id of something that was removed to something new.
  const removed = record.removed.filter(({ platformId }) => !items.has(platformId));
  const before = record.observed;
  Object.assign(record, { observed, inventory: [...items.values()], removed, stale: undefined });
  forgetClearedShell(record);
  if (before) {
    const lostIds = lostBetween(record, before, observed);
    followOwnChanges(record, before, observed, lostIds);
    noteLosses(record, lostIds, at);
    noteSnapshotsTaken(record, before, observed);
  }
  noteSighting(record, before, at);
  record.observedAt = at;

  if (!wasMissing && statusOf(record) === 'missing') {
    addEvent(record, {
      type: 'deployment.missing',
      at,
      message: whyMissing(record, before, at),
    });
  }
  return observed;
}
