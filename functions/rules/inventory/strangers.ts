// A stranger is a machine, or a disk that would go with the deployment, that Tenure neither made nor was given.
// Whose it is gets settled when it is first seen, since no later look can tell.
import {
  asResource,
  type Disk,
  type Machine,
  type Observation,
  type Resource,
} from '../../../model/observation.ts';
import type { Call, DeploymentRecord, InventoryItem } from '../../../model/records.ts';
import { wholeKey } from '../goals/change.ts';
import { markerPrefix } from '../operations/calls.ts';
import { earlierSelves } from './disk-ids.ts';
import { recentChanges } from './own-work.ts';

/** The strangers that a destroy would delete, as last observed. A stranger's machine stands for its disks too. */
export function strangersIn(record: DeploymentRecord): Resource[] {
  return placedStrangersIn(record).map((stranger) => asResource(stranger.kind, stranger));
}

/** The same, each disk with the machine that it is on, if any. */
export function placedStrangersIn(record: DeploymentRecord): (Resource & { on?: Machine })[] {
  const { machines = [], others = [] } = record.observed ?? {};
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

function itemsOf({ inventory }: DeploymentRecord): Map<string, InventoryItem> {
  return new Map(inventory.map((item) => [item.platformId, item]));
}

/** Where a spec lists the machines, each of ours has the operation that it came with. */
function isStrangers(
  { listsMachines }: DeploymentRecord,
  { kind, origin, stranger }: InventoryItem,
): boolean {
  return stranger ?? (listsMachines && kind === 'machine' && origin === undefined);
}

/** Marks the strangers in an observation that the record does not have yet. */
export function withStrangersMarked(seen: Observation, record: DeploymentRecord): Observation {
  const { observed, whole, queue, listsMachines } = record;
  const items = itemsOf(record);
  const before = new Map(observed?.machines.map((machine) => [machine.platformId, machine]));
  const changes = recentChanges(record);
  // What a failed or cancelled request was building can appear after its operation has ended.
  const isFirstBuild = !whole && before.size === 0 && queue[0]?.action !== 'import';
  const [wasBuilt, wasUpdated] = [
    isFirstBuild || changes.includes('create'),
    mayHaveUpdated(record, changes),
  ];
  const platformDecided = wasBuilt || wasUpdated;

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
    const isOurs = (disk: Disk) => {
      if (!was?.disks.length || disk.boot) return !machine.stranger;
      const self = earlier.get(disk.platformId);
      if (self) return !self.stranger;
      return (
        platformDecided ||
        changes.includes(`revert ${machine.platformId}`) ||
        awaitsDisk(record, changes, machine)
      );
    };
    // One that can be detached is `foreign` instead, and a destroy leaves it alone.
    const disks = machine.disks.map((disk) =>
      disk.independent || disk.foreign ? disk : marked(disk, () => isOurs(disk)),
    );
    return { ...machine, disks };
  }

  return {
    ...seen,
    machines: seen.machines.map(markedMachine),
    others: seen.others.map((other) =>
      other.kind === 'disk' ? marked(other, () => platformDecided || !observed) : other,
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

function updatesIn({ calls }: DeploymentRecord): Call[] {
  return calls.filter(({ covers }) => covers.some((key) => wholeKey(key) === 'update-inputs'));
}

/** An update that is known to ask for no new machine can still make another of a component that is ours. */
function fitsUpdate(record: DeploymentRecord, { component }: Machine): boolean {
  if (updatesIn(record).at(-1)?.expects?.aNewMachine !== false) return true;
  const withoutIndex = (name = '') => name.replace(/\[\d+\]$/, '');
  return record.wanted.some((wanted) => withoutIndex(wanted.component) === withoutIndex(component));
}

/** Whether a call is adding a disk to this machine, and has not been told which one that is. */
function awaitsDisk({ calls }: DeploymentRecord, changes: string[], { platformId }: Machine): boolean {
  const found = calls.filter(({ madeId }) => madeId).flatMap(({ covers }) => covers);
  return changes.some((key) => key.startsWith(`add-disk ${platformId} `) && !found.includes(key));
}

/** Makes a stranger the deployment's own, and a machine's disks with it. `origin` is the operation that does it. */
export function adopt(record: DeploymentRecord, platformId: string, origin: string): void {
  const { machines = [], others = [] } = record.observed ?? {};
  const itsDisks = machines.find((machine) => machine.platformId === platformId)?.disks ?? [];
  const ids = new Set([platformId, ...itsDisks.map((disk) => disk.platformId)]);
  const isMeant = (thing: { platformId: string }) => ids.has(thing.platformId);
  for (const item of record.inventory.filter(isMeant))
    Object.assign(item, { stranger: undefined, origin: item.origin ?? origin });
  for (const thing of [...machines, ...machines.flatMap(({ disks }) => disks), ...others].filter(isMeant))
    thing.stranger = undefined;
}
