import { asResource, type Disk, type Observation, partsOf } from '../../model/observation.ts';
import type { Call, DeploymentRecord, InventoryItem } from '../../model/records.ts';
import { creationKey } from './change.ts';
import { addEvent } from './events.ts';
import { statusOf } from './standing.ts';

function itemsById({ inventory }: DeploymentRecord): Map<string, InventoryItem> {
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
  const broken = call.state === 'failed' && call.makes.kind === 'machine';
  putInInventory(record, {
    ...call.makes,
    platformId,
    named: true,
    origin: call.origin,
    ...(broken && { broken }),
  });
}

/** An observation with what only the inventory knows, in an order that does not depend on the platform. */
export function withInventory(observation: Observation, record: DeploymentRecord): Observation {
  const items = itemsById(record);
  const before = new Map(record.observed?.machines.map((machine) => [machine.platformId, machine]));
  const byName = (a: { name: string }, b: { name: string }) =>
    a.name.localeCompare(b.name, 'en', { numeric: true });

  function named<Thing extends { name: string; platformId: string }>(thing: Thing): Thing {
    const item = items.get(thing.platformId);
    return item?.named ? { ...thing, name: item.name } : thing;
  }
  function disks(seen: Disk[]): Disk[] {
    const marked = seen.map((disk) => {
      const item = items.get(disk.platformId);
      const foreign = disk.independent && (!item || item.handedOver !== undefined);
      return { ...named(disk), ...(foreign ? { foreign } : item?.keep && { keep: true }) };
    });
    return marked.sort((a, b) => Number(b.boot) - Number(a.boot) || byName(a, b));
  }

  const machines = observation.machines.map((machine) => ({
    ...named(machine),
    ...(items.get(machine.platformId)?.broken && { broken: true }),
    disks: disks(machine.disks),
    snapshots: (machine.snapshots ?? before.get(machine.platformId)?.snapshots)?.map(named).sort(byName),
  }));
  return {
    ...observation,
    machines: machines.sort(byName),
    looseDisks: disks(observation.looseDisks),
    others: observation.others.map(named).sort(byName),
  };
}

/** Whose work something is that is seen for the first time. What is there before an operation's first call is not its. */
function originOf(
  { calls, queue }: DeploymentRecord,
  { kind, name }: InventoryItem,
  observer: string,
): string | undefined {
  if (queue[0]?.action === 'provision') return observer;
  const key = creationKey(name);
  for (const { origin, covers, riders = [] } of kind === 'machine' ? calls : []) {
    if (covers.includes(key)) return riders.find((rider) => rider.covers.includes(key))?.origin ?? origin;
  }
  return kind !== 'machine' && calls.some(({ origin }) => origin === observer) ? observer : undefined;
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
  const seen: InventoryItem[] = [
    ...observed.machines.flatMap((machine) => [
      asResource('machine', machine),
      ...partsOf(machine).map((part) => ({ ...part, machineId: machine.platformId, onLoan: undefined })),
    ]),
    ...observed.others,
  ];
  for (const item of seen)
    items.set(item.platformId, {
      ...(items.get(item.platformId) ?? { origin: originOf(record, item, observer) }),
      ...item,
    });
  Object.assign(record, { observed, observedAt: at, inventory: [...items.values()] });

  if (!wasMissing && statusOf(record) === 'missing') {
    addEvent(record, {
      type: 'deployment.missing',
      at,
      message: 'It was deleted on the platform by someone else.',
    });
  }
  return observed;
}
