// Bringing a deployment to what a file says, or back to what was wanted. It is made of the day-2 goals.
import type { RequestTo } from '../../../model/actions.ts';
import type { Disk, Machine } from '../../../model/observation.ts';
import { invalidInput } from '../../../model/problem.ts';
import type { DiskSpec, MachineSpec } from '../../../model/spec.ts';
import { type Change, type Phase, resizeKey } from './change.ts';
import { machinesCalled, machinesInFile } from './select.ts';
import { addingMachines, awaitsSetUp, neverSetUp } from './building.ts';
import {
  cannotOutliveMachine,
  detachingDisks,
  disksAsTheyWere,
  growingDisks,
  providingDisks,
  removingDisks,
} from './disks.ts';
import { checkOrder } from '../order/check.ts';
import { withMachinesToMake } from '../order/dependencies.ts';
import { onesThatRan, powerChanges, starting, stopping, stopsAheadOf } from './power.ts';
import { dependenciesIn, withOrderOf } from './sequence.ts';
import { removingMachines } from './removing.ts';
import { isOwnWork, sameName, type GoalContext } from './context.ts';
import { everyConsent, resizeChanges } from './size.ts';
import { checkExists } from './targets.ts';
import { updatingInputs } from './updating.ts';

export type Convergence = RequestTo<'apply' | 'repair-drift'>;

interface Match {
  machineSpec: MachineSpec;
  machine: Machine;
  path: string;
}

/** What goes is taken away first, so that what comes finds its name, address and room free. */
export function converging(request: Convergence, given: GoalContext): Phase[] {
  const context = withOrderOf(given.machineSpecs, given);
  checkExists(context);
  const allowRestart = request.allowRestart ?? true;
  const allowDataLoss = request.allowDataLoss ?? false;
  const { inputs, latest } = context;
  const updating = inputs
    ? updatingInputs({ action: 'update-inputs', inputs, allowDataLoss, allowRestart }, context)
    : [];
  const isUpdating = updating.flat().length > 0;
  const { toMake, matches } = sortSpecs(context, isUpdating);
  const leaving = request.action === 'apply' ? machinesTakenOut(context) : [];
  const staying = latest.machines.filter(
    (machine) => !leaving.some(({ platformId }) => platformId === machine.platformId),
  );
  checkOrder(context.machineSpecs ?? [], context.order, withMachinesToMake(staying, toMake), {
    mayGainMachines: isUpdating,
  });
  const wantedAs = (power: string) =>
    context.powerIsOverruled
      ? []
      : matches.filter(({ machineSpec }) => machineSpec.power === power).map(({ machine }) => machine);
  const [goingOff, goingOn] = [wantedAs('off'), wantedAs('on')];
  // One that is to be off anyway is changed then, and needs no consent to a restart.
  const whenChanged = (machine: Machine): Machine =>
    goingOff.includes(machine) ? { ...machine, power: 'off' } : machine;

  // As they were at first, since a disk may have to come off its machine to grow.
  const growing = matchesAtFirst(context).flatMap((match) => growths(match, allowRestart));
  const onceOff = { ...context, latest: { ...latest, machines: latest.machines.map(whenChanged) } };
  const resizes = matches.flatMap(({ machineSpec, machine }) =>
    resizeChanges(whenChanged(machine), machineSpec, { allowRestart, allowDataLoss }, context),
  );
  const grown = growing.flatMap((growth) => growingDisks(growth, onceOff));
  const stops = powerChanges(
    goingOff.filter(({ power }) => power !== 'off'),
    'off',
    context,
  );

  return [
    ...updating,
    ...(request.action === 'apply' ? takingAway(context) : []),
    ...stopping([...stops, ...stopsAheadOf([...resizes, ...grown], context)], context),
    resizes,
    grown,
    disksToPutBack(context),
    ...providingDisks(
      matches.flatMap((match) => missingDisks(match, context)),
      context,
    ),
    ...startingAndAdding(goingOn, toMake, context),
  ];
}

/** What was stopped for a change starts again before machines are made, which takes long, unless it depends on one of them. */
function startingAndAdding(goingOn: Machine[], toMake: MachineSpec[], context: GoalContext): Phase[] {
  const restarting = machinesToRestart(context);
  const all = [...new Set([...restarting, ...goingOn])];
  const dependencies = dependenciesIn(context, toMake);
  const added = withMachinesToMake(context.latest.machines, toMake).filter((machine) =>
    toMake.some(({ name }) => sameName(name, machine.name)),
  );
  const urgent = all.filter(
    (machine) =>
      restarting.includes(machine) || dependencies.after(machine, [...restarting, ...added]).length > 0,
  );
  const awaitsAdded = (machine: Machine) => dependencies.before(machine, added).length > 0;
  return [
    ...starting(
      urgent.filter((machine) => !awaitsAdded(machine)),
      context,
    ),
    ...addingMachines(toMake, context, () => true, urgent.filter(awaitsAdded)),
    ...starting(all, context),
  ];
}

/** Puts back the disks and the power that a resize or a growth had to take, whether or not it worked. */
export function restoring(given: GoalContext): Phase[] {
  const context = withOrderOf(given.machineSpecs, given);
  return [disksToPutBack(context), ...starting(machinesToRestart(context), context)];
}

function disksToPutBack(context: GoalContext): Change[] {
  return matchesAtFirst(context)
    .flatMap((match) => growths(match, true))
    .flatMap((growth) => disksAsTheyWere(growth, context));
}

function machinesToRestart(context: GoalContext): Machine[] {
  const restarted = matchesAtFirst(context).filter(
    (match) =>
      mayHaveBeenStopped(match, context) && (context.powerIsOverruled || match.machineSpec.power !== 'off'),
  );
  return onesThatRan(
    restarted.map(({ machine }) => machine),
    context,
  );
}

function matchesAtFirst({ first, machineSpecs = [] }: GoalContext): Match[] {
  return machineSpecs.flatMap((machineSpec, index) =>
    machinesInFile(machineSpec.name, first.machines).map((machine) => ({
      machineSpec,
      machine,
      path: `machines[${index}]`,
    })),
  );
}

/** Any other machine that is off was stopped by someone else, and stays so. */
function mayHaveBeenStopped(match: Match, context: GoalContext): boolean {
  const { machineSpec, machine } = match;
  const now = context.latest.machines.filter(({ platformId }) => platformId === machine.platformId);
  const needsResizing = (seen: Machine) =>
    resizeChanges({ ...seen, power: 'off' }, machineSpec, everyConsent, context).length > 0;
  return (
    context.carriedOut.has(resizeKey(machine.name)) ||
    [machine, ...now].some(needsResizing) ||
    growths(match, true).length > 0
  );
}

/** An update that is still to come may make machines that a file already names. */
function sortSpecs(context: GoalContext, isUpdating: boolean): { toMake: MachineSpec[]; matches: Match[] } {
  const { latest, listsMachines, machineSpecs = [] } = context;
  const [toMake, matches]: [MachineSpec[], Match[]] = [[], []];
  machineSpecs.forEach((machineSpec, index) => {
    const path = `machines[${index}]`;
    const found = machinesInFile(machineSpec.name, latest.machines);
    if (listsMachines) checkIsItsOwn(machineSpec, found, matches, `${path}.name`);
    if (listsMachines && found.every((machine) => machine.broken === true || isOwnWork(context, machine)))
      toMake.push(machineSpec);
    else if (found.length > 0 || !isUpdating)
      matches.push(
        ...machinesCalled(machineSpec.name, found.length > 0 ? found : latest.machines, `${path}.name`).map(
          (machine) => ({
            machineSpec,
            machine,
            path,
          }),
        ),
      );
  });
  const unready = matches.find(({ machine }) => awaitsSetUp(machine, context));
  if (unready) throw neverSetUp(unready.machine);
  checkSpecsAgree(matches);
  return { toMake, matches };
}

/** Where a file lists the machines, each entry is one machine of the deployment's own. */
function checkIsItsOwn({ name }: MachineSpec, found: Machine[], earlier: Match[], path: string): void {
  if (found.some(({ stranger }) => stranger)) {
    const message = `Someone else has put a machine "${name}" in the deployment. Choose another name, or adopt that one.`;
    throw invalidInput({ path, message });
  }
  const twin = earlier.find(({ machine }) => found.includes(machine));
  if (!twin) return;
  const message = `"${name}" and "${twin.machineSpec.name}" are one machine, which has another name on the platform. List it once.`;
  throw invalidInput({ path, message });
}

/** `Web` and `Web[0]` can both name one machine. If they differed, each apply would undo the last. */
function checkSpecsAgree(matches: Match[]): void {
  const asked = new Map<string, { value: string; path: string }>();
  for (const { machineSpec, machine, path } of matches) {
    const { size, cpus, memoryMb, power, disks = [] } = machineSpec;
    const aspects = [
      ['size', (size ?? cpus ?? memoryMb) === undefined ? undefined : [size, cpus, memoryMb].join()],
      ['power', power],
      ...disks.map(({ name, sizeGb, keep, id }) => [`disk ${name.toLowerCase()}`, [sizeGb, keep, id].join()]),
    ];
    for (const [aspect = '', value] of aspects) {
      if (!value) continue;
      const key = `${machine.platformId} ${aspect}`;
      const earlier = asked.get(key) ?? { value, path };
      asked.set(key, earlier);
      if (earlier.value === value) continue;
      const message = `${earlier.path} also sets the ${aspect} of ${machine.name}, differently. Set it in one place.`;
      throw invalidInput({ path, message });
    }
  }
}

const diskFor = ({ disks }: Machine, { name }: DiskSpec) =>
  disks.find((disk) => sameName(disk.name, name) && !disk.foreign);

function missingDisks({ machineSpec: { disks = [] }, machine, path }: Match, { first }: GoalContext) {
  const before = first.machines.find(({ platformId }) => platformId === machine.platformId) ?? machine;
  for (const [index, diskSpec] of disks.entries()) {
    const disk = diskFor(machine, diskSpec);
    if (disk && diskSpec.keep && !disk.independent) throw cannotOutliveMachine(disk);
    if (disk && diskSpec.sizeGb && diskSpec.sizeGb < disk.sizeGb) {
      const message = `"${disk.name}" of ${machine.name} has ${disk.sizeGb} GB, and a disk cannot shrink.`;
      throw invalidInput({ path: `${path}.disks[${index}].sizeGb`, message });
    }
  }
  return disks
    .filter((disk) => disk.id ?? !diskFor(before, disk))
    .map((disk) => ({ machine, disk, path: `${path}.disks` }));
}

function growths(
  { machineSpec: { disks = [] }, machine }: Match,
  allowRestart: boolean,
): RequestTo<'grow-disk'>[] {
  return disks.flatMap((diskSpec) => {
    const [disk, { sizeGb = 0 }] = [diskFor(machine, diskSpec), diskSpec];
    return disk && disk.sizeGb < sizeGb
      ? [{ action: 'grow-disk', disk: disk.platformId, sizeGb, allowRestart }]
      : [];
  });
}

/** The machines that the last file had and this one has not. */
function machinesTakenOut({ first, declared, listsMachines, machineSpecs }: GoalContext): Machine[] {
  if (!machineSpecs || !listsMachines) return [];
  const kept = new Set(machineSpecs.flatMap(({ name }) => machinesInFile(name, first.machines)));
  return first.machines.filter(
    (machine) => declared.has(machine.name.toLowerCase()) && !kept.has(machine) && !machine.stranger,
  );
}

/** What an action added was never in a file, and is left alone. A disk is kept, unless it is part of its machine. */
function takingAway(context: GoalContext): Phase[] {
  const { first, declared, listsMachines, machineSpecs } = context;
  if (!machineSpecs && listsMachines) return [];
  const leaving = machinesTakenOut(context);
  const stillListed = new Map<Machine, DiskSpec[]>();
  for (const { name, disks = [] } of machineSpecs ?? [])
    for (const machine of machinesInFile(name, first.machines))
      stillListed.set(machine, [...(stillListed.get(machine) ?? []), ...disks]);

  const isTakenOut = (machine: Machine, { name, boot, foreign, stranger }: Disk) =>
    !boot &&
    !foreign &&
    !stranger &&
    declared.get(machine.name.toLowerCase())?.includes(name.toLowerCase()) &&
    !stillListed.get(machine)?.some((disk) => sameName(disk.name, name));
  const disks = first.machines
    .filter((machine) => !leaving.includes(machine))
    .flatMap((machine) => machine.disks.filter((disk) => isTakenOut(machine, disk)));

  return [
    ...(leaving.length > 0
      ? removingMachines(
          { action: 'remove-machines', machines: leaving.map(({ platformId }) => platformId) },
          context,
        )
      : []),
    ...disks.flatMap(({ platformId: disk, independent }) =>
      independent
        ? detachingDisks({ action: 'detach-disk', disk }, context)
        : removingDisks({ action: 'remove-disk', disk }, context),
    ),
  ];
}
