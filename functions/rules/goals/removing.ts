// Deleting machines, for a teardown and for remove-machines alike.
import type { Request, RequestTo } from '../../../model/actions.ts';
import {
  type Disk,
  type Machine,
  type Observation,
  partsOf,
  resourcesIn,
} from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { listOf } from '../../../model/wording.ts';
import { type Stage, stagesOf } from '../../../model/workflow.ts';
import { type Change, deletionKey, ofKind, type Phase, powerKey } from './change.ts';
import { powerChanges, stopping } from './power.ts';
import { dependenciesIn } from './sequence.ts';
import { machinesCalled } from './select.ts';
import { cannotOutliveMachine, deleting, detaching, handingOver } from './disks.ts';
import { itemFor, sameName, type GoalContext } from './context.ts';

/** Platforms delete what is attached along with its machine, whatever it is marked, so what stays is detached first. */
export function removal(
  machines: Machine[],
  looseDisks: Disk[],
  { keepDisks, inTeardown }: { keepDisks: boolean; inTeardown: boolean },
) {
  const stays = (disk: Disk) =>
    !disk.boot &&
    !disk.broken &&
    (keepDisks || [disk.keep, disk.foreign, disk.inUseElsewhere].includes(true));
  // Nothing is taken off a machine that cannot be read.
  const readable = machines.filter(({ unreadable }) => !unreadable);
  const disks = [...readable.flatMap((machine) => machine.disks), ...looseDisks];
  const stuck = disks.find((disk) => stays(disk) && !disk.independent);
  if (stuck) throw cannotOutliveMachine(stuck);

  return {
    stop: machines.map((machine): Change => ({
      kind: 'stop-to-delete',
      key: `stop ${machine.platformId}`,
      machine,
      inTeardown,
    })),
    detach: readable.flatMap((machine) =>
      machine.disks.filter((disk) => stays(disk) || disk.mustDetach).map((disk) => detaching(machine, disk)),
    ),
    handOver: disks.filter((disk) => stays(disk) && !disk.foreign).map(handingOver),
    deleteMachines: machines.map((machine): Change => {
      const parts = partsOf({ ...machine, disks: machine.disks.filter(({ independent }) => !independent) });
      return {
        kind: 'delete-machine',
        key: deletionKey(machine),
        machine,
        inTeardown,
        alsoCovers: parts.map(deletionKey),
      };
    }),
    /** Those still on a machine go with it on some platforms, and come loose on others. */
    disksToDelete: disks.filter((disk) => disk.independent && !stays(disk)),
    staying: new Set(disks.filter(stays).map(({ platformId }) => platformId)),
  };
}

/**
 * Deleting a running machine cuts its power, so those with an order or a graceful-only shutdown are shut down first.
 * Only a graceful-only one keeps the deletion from going on if it does not stop.
 */
function shuttingDown(machines: Machine[], context: GoalContext): Phase[] {
  const dependencies = dependenciesIn(context);
  const toStop = machines.filter(
    (machine) =>
      machine.power === 'on' &&
      !machine.unreadable &&
      (dependencies.placeOf(machine).isGracefulOnly ||
        (dependencies.isOrderedAmong(machine, machines) && !context.exhausted.has(powerKey('off', machine)))),
  );
  return stopping(powerChanges(toStop, 'off', context, { partOf: 'another-change' }), context);
}

export function removingMachines(
  { machines: names, keepDisks = false }: RequestTo<'remove-machines'>,
  context: GoalContext,
): Phase[] {
  const { latest } = context;
  const ids = machinesToRemove(names, context);
  const machines = latest.machines.filter(({ platformId }) => ids.has(platformId));
  const theirLooseDisks = latest.looseDisks.filter((disk) =>
    ids.has(itemFor(context, disk)?.machineId ?? ''),
  );
  const { stop, detach, handOver, deleteMachines, disksToDelete } = removal(machines, theirLooseDisks, {
    keepDisks,
    inTeardown: false,
  });
  return [
    ...shuttingDown(machines, context),
    stop,
    detach,
    handOver,
    deleteMachines,
    disksToDelete.map((disk) => deleting(disk)),
  ];
}

/** A machine that has gone is found in the inventory, so that removing it again succeeds. */
export function machinesToRemove(names: string[], { first, inventory, removed }: GoalContext): Set<string> {
  const machines = names.flatMap((name, index): { platformId: string }[] => {
    const isIt = (other: Pick<Machine, 'name' | 'platformId' | 'platformName'>) =>
      other.platformId === name || sameName(other.name, name) || sameName(other.platformName ?? '', name);
    const known = [...inventory, ...removed].filter((item) => item.kind === 'machine' && isIt(item));
    return known.length > 0 && !first.machines.some(isIt)
      ? known
      : machinesCalled(name, first.machines, `machines[${index}]`);
  });
  return new Set(machines.map(({ platformId }) => platformId));
}

/** Each stage includes those before it, so that a disk attached meanwhile is still detached before anything is deleted. */
export function tearingDown(stage: Stage, keepDisks: boolean, context: GoalContext): Phase[] {
  const { isKeptDisk } = context;
  const machines = context.latest.machines.filter((machine) => !itemFor(context, machine)?.notOwnedReason);
  const latest = { ...context.latest, machines };
  const reached = (stagesOf.teardown as readonly Stage[]).indexOf(stage);
  if (isKeptDisk)
    return reached < stagesOf.teardown.indexOf('Delete the rest')
      ? []
      : [latest.looseDisks.map(deletingKept)];

  const { stop, detach, handOver, deleteMachines, disksToDelete, staying } = removal(
    latest.machines,
    latest.looseDisks,
    { keepDisks, inTeardown: true },
  );
  const looseIds = new Set(latest.looseDisks.map(({ platformId }) => platformId));
  const rest: Phase[] = [
    disksToDelete
      .filter(({ platformId }) => looseIds.has(platformId))
      .map((disk) => ({ ...deleting(disk), inTeardown: true })),
    latest.exists ? [deletingDeployment(latest, staying)] : [],
  ];
  const phasesOfStages: Phase[][] = [
    [],
    [...shuttingDown(machines, context), stop],
    [detach, handOver],
    [deleteMachines],
    rest,
  ];
  return phasesOfStages.slice(0, reached + 1).flat();
}

export function deletingDeployment(seen: Observation, staying = new Set<string>()): Change {
  const contents = resourcesIn({ ...seen, looseDisks: [] }).filter(
    ({ platformId }) => !staying.has(platformId),
  );
  return { kind: 'delete-deployment', key: 'delete', contents, seen, alsoCovers: contents.map(deletionKey) };
}

/** An import can bring machines that Tenure runs, and that nobody has confirmed as ours to delete. */
export function checkNothingSparedIsDeleted(phases: Phase[], context: GoalContext): void {
  for (const { machine } of ofKind(phases.flat(), 'delete-machine')) {
    const why = itemFor(context, machine)?.notOwnedReason;
    if (why) throw new Refusal('wrong-state', `Tenure never deletes ${machine.name}. ${why}`);
  }
}

/** Deleting a deployment takes all that is in it. A machine that its spec never listed goes only if a plan showed it. */
export function checkStrangersWereShown(
  request: Request,
  { machines }: Observation,
  listsMachines: boolean,
): void {
  if (request.action !== 'destroy' && request.action !== 'recycle') return;
  if (request.planId !== undefined || !listsMachines) return;
  const names = machines.filter(({ stranger }) => stranger).map(({ name }) => name);
  if (names.length === 0) return;
  throw new Refusal(
    'wrong-state',
    `Tenure did not make ${listOf(names)}, which would be deleted too. Move it out, adopt it, or confirm a plan of this destroy that shows it.`,
  );
}

function deletingKept(disk: Disk): Change {
  if (!disk.inUseElsewhere) return deleting(disk);
  throw new Refusal(
    'disk-taken',
    `Someone has attached the disk ${disk.name} to a machine, so it is not deleted.`,
  );
}
