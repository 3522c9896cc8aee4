// A stranger is a machine, or a disk that would go with the deployment, that Tenure neither made nor was given.
// Whose it is gets settled when it is first seen, since no later look can tell.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import {
  asResource,
  type Disk,
  type Machine,
  type Observation,
  type Resource,
} from '../../../model/observation.ts';
import type { Call } from '../../../model/records/call.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import { wholeKey } from '../goals/change.ts';
import { markerPrefix } from '../operations/calls.ts';
import { revised, withObservation } from '../revise.ts';
import { earlierSelves } from './disk-ids.ts';
import { recentChanges } from './own-work.ts';

/** The strangers that a destroy would delete, as last observed. A stranger's machine stands for its disks too. */
export function strangersIn(record: DeploymentRecord): Resource[] {
  return placedStrangersIn(record).map((stranger) => asResource(stranger.kind, stranger));
}

/** The same, each disk with the machine that it is on, if any. */
export function placedStrangersIn(record: DeploymentRecord): (Resource & { on?: Machine })[] {
  const { machines = [], others = [] } = record.observed.latest ?? {};
  const items = itemsOf(record);
  const isTheirs = ({ platformId }: { platformId: string }) => {
    const item = items.get(platformId);
    return item !== undefined && isStrangers(record, item);
  };
  return [
    ...machines.flatMap((machine) =>
      isTheirs(machine)
        ? [asResource('machine', machine)]
        : machine.disks.filter(isTheirs).map((disk) => ({ ...asResource('disk', disk), on: machine })),
    ),
    ...others.filter(isTheirs),
  ];
}

function itemsOf({ observed }: DeploymentRecord): Map<string, InventoryItem> {
  return new Map(observed.inventory.map((item) => [item.platformId, item]));
}

/** Where a spec lists the machines, each of ours has the operation that it came with. */
function isStrangers(
  { listsMachines }: DeploymentRecord,
  { kind, rootOperationId, stranger }: InventoryItem,
): boolean {
  return stranger ?? (listsMachines && kind === 'machine' && rootOperationId === undefined);
}

/** Marks the strangers in an observation that the record does not have yet. */
export function withStrangersMarked(seen: Observation, record: DeploymentRecord): Observation {
  const { whole, listsMachines, observed, work } = record;
  const items = itemsOf(record);
  const before = new Map(observed.latest?.machines.map((machine) => [machine.platformId, machine]));
  const changes = recentChanges(record);
  // What a failed or cancelled request was building can appear after its operation has ended.
  const isFirstBuild = !whole && before.size === 0 && work.queue[0]?.action !== 'import';
  const [wasBuilt, wasUpdated] = [
    isFirstBuild || changes.includes('create'),
    mayHaveUpdated(record, changes),
  ];

  function marked<Thing extends { platformId: string }>(thing: Thing, isOursIfNew: () => boolean) {
    const item = items.get(thing.platformId);
    return { ...thing, stranger: (item ? isStrangers(record, item) : !isOursIfNew()) || undefined };
  }

  function markedMachine(seenMachine: Machine): Machine {
    const hasOurMarker = () => seenMachine.marker?.startsWith(markerPrefix(record.id)) ?? false;
    const isTemplates = () => wasBuilt || (wasUpdated && fitsUpdate(record, seenMachine));
    const machine = marked(seenMachine, listsMachines ? hasOurMarker : isTemplates);
    const was = before.get(machine.platformId);
    const earlier = earlierSelves(was, machine);
    const isNew = ({ platformId }: Disk) => !items.has(platformId) && !earlier.has(platformId);
    const areUpdates =
      wasUpdated && machine.disks.some(isNew) ? madeItsDisks(record, machine, isNew) : undefined;
    const isOurs = (disk: Disk) => {
      if (!was?.disks.length || disk.boot) return !machine.stranger;
      const self = earlier.get(disk.platformId);
      if (self) return !self.stranger;
      return (
        wasBuilt ||
        areUpdates === true ||
        changes.includes(`revert ${machine.platformId}`) ||
        awaitsDisk(record, changes, machine)
      );
    };
    // One that can be detached is `foreign` instead, and a destroy leaves it alone.
    const disks = machine.disks.map((disk) => {
      if (disk.independent || disk.foreign) return disk;
      // With more new disks than the plan had, one that was taken for the update's may be the other's.
      const isInDoubt = areUpdates === false && !disk.boot && cameWithUpdate(record, disk);
      return isInDoubt ? { ...disk, stranger: true } : marked(disk, () => isOurs(disk));
    });
    return { ...machine, disks };
  }

  return {
    ...seen,
    machines: seen.machines.map(markedMachine),
    others: seen.others.map((other) =>
      other.kind === 'disk' ? marked(other, () => wasBuilt || wasUpdated || !observed.latest) : other,
    ),
  };
}

/**
 * Whether an update may have made what is new. Nothing says what one of the platform's own actions makes, so what
 * appears during a `run` is never taken for ours.
 */
function mayHaveUpdated(record: DeploymentRecord, changes: string[]): boolean {
  const updates = updatesIn(record);
  const wereRejected =
    updates.length > 0 && updates.every(({ error }) => error?.code === 'approval-rejected');
  return changes.includes('update-inputs') && !wereRejected;
}

function updatesIn({ work }: DeploymentRecord): Call[] {
  return work.calls.filter(({ covers }) => covers.some((key) => wholeKey(key) === 'update-inputs'));
}

/** An update that is known to ask for no new machine can still make another of a component that is ours. */
function fitsUpdate(record: DeploymentRecord, { component }: Machine): boolean {
  if (updatesIn(record).at(-1)?.expects?.aNewMachine !== false) return true;
  const withoutIndex = (name = '') => name.replace(/\[\d+\]$/, '');
  return record.desired.machines.some((wanted) => withoutIndex(wanted.component) === withoutIndex(component));
}

function cameWithUpdate(record: DeploymentRecord, { platformId }: Disk): boolean {
  const item = record.observed.inventory.find((each) => each.platformId === platformId);
  return (
    item?.rootOperationId !== undefined && item.rootOperationId === updatesIn(record).at(-1)?.rootOperationId
  );
}

/** A colleague can add a disk while an update runs, so a machine that was there gets only as many as the plan said. */
function madeItsDisks(record: DeploymentRecord, machine: Machine, isNew: (disk: Disk) => boolean): boolean {
  const disks = machine.disks.filter(({ independent }) => !independent);
  const recent = disks.filter((disk) => isNew(disk) || cameWithUpdate(record, disk));
  const planned = updatesIn(record).at(-1)?.expects?.moreDisks?.[machine.platformId] ?? 0;
  return recent.length === disks.length || recent.length <= planned;
}

/** Whether a call is adding a disk to this machine, and has not been told which one that is. */
function awaitsDisk({ work }: DeploymentRecord, changes: string[], { platformId }: Machine): boolean {
  const found = work.calls.filter(({ madeId }) => madeId).flatMap(({ covers }) => covers);
  return changes.some((key) => key.startsWith(`add-disk ${platformId} `) && !found.includes(key));
}

/** Makes a stranger the deployment's own, and a machine's disks with it. */
export function adopt(record: DeploymentRecord, platformId: string, operationId: string): DeploymentRecord {
  const { machines = [], others = [] } = record.observed.latest ?? {};
  const itsDisks = machines.find((machine) => machine.platformId === platformId)?.disks ?? [];
  const ids = new Set([platformId, ...itsDisks.map((disk) => disk.platformId)]);
  const owned = <Thing extends { platformId: string }>(thing: Thing): Thing =>
    ids.has(thing.platformId) ? { ...thing, stranger: undefined } : thing;

  const inventory = record.observed.inventory.map((item) =>
    ids.has(item.platformId)
      ? { ...owned(item), rootOperationId: item.rootOperationId ?? operationId }
      : item,
  );
  return withObservation(revised(record, { observed: { inventory } }), {
    machines: machines.map((machine) => ({ ...owned(machine), disks: machine.disks.map(owned) })),
    others: others.map(owned),
  });
}
