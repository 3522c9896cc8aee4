// Making machines and setting them up, for a provision and for add-machines alike.
import { type Machine, type Observation, resourcesIn } from '../../../model/observation.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { type DeploymentSpec, type MachineSpec, sourceOf } from '../../../model/spec.ts';
import type { Stage } from '../../../model/workflow.ts';
import { type Change, type LocalChange, creationKey, type NeedOf, type Phase, setUpKey } from './change.ts';
import { machinesCalled } from './select.ts';
import { adviceToDestroy, isShell } from '../inventory/shell.ts';
import { providingDisks } from './disks.ts';
import { checkOrder } from '../order/check.ts';
import { withMachinesToMake } from '../order/dependencies.ts';
import { firstStarts, inCreationOrder } from './first-starts.ts';
import { deletingDeployment, removal } from './removing.ts';
import { isOwnWork, itemFor, type GoalContext } from './context.ts';
import { everyConsent, resizeChanges } from './size.ts';

interface Match {
  machineSpec: MachineSpec;
  machine: Machine;
  path: string;
}

/** Only the missing machines are made. What a failed try left of one is deleted first. */
function making(
  machineSpecs: MachineSpec[],
  context: GoalContext,
  isOurs: (machine: Machine) => boolean,
  alsoStarting: Machine[] = [],
): { phases: Phase[]; matches: Match[] } {
  const present = new Map(context.latest.machines.map((machine) => [machine.name.toLowerCase(), machine]));
  const [broken, missing, matches]: [Machine[], NeedOf<'create-machine'>[], Match[]] = [[], [], []];
  machineSpecs.forEach((machineSpec, index) => {
    const path = `machines[${index}]`;
    const machine = present.get(machineSpec.name.toLowerCase());
    if (machine && !isOurs(machine)) {
      throw invalidInput({
        path: `${path}.name`,
        message: `There is already a machine "${machine.name}". Choose another name.`,
      });
    }
    if (machine?.broken) broken.push(machine);
    if (machine && !machine.broken) matches.push({ machineSpec, machine, path });
    else
      missing.push({
        kind: 'create-machine',
        key: creationKey(machineSpec.name),
        spec: machineSpec,
        recipe: context.recipes?.[machineSpec.name],
      });
  });
  const { stop, detach, handOver, deleteMachines } = removal(broken, [], {
    keepDisks: false,
    inTeardown: false,
  });
  const creations = inCreationOrder(missing, [...wantedPower(matches).on, ...alsoStarting], context);
  return { phases: [stop, detach, handOver, deleteMachines, ...creations], matches };
}

function configuring(matches: Match[], context: GoalContext): Phase[] {
  const disks = matches.flatMap(({ machineSpec, machine, path }) =>
    (machineSpec.disks ?? []).map((disk) => ({ machine, disk, path: `${path}.disks` })),
  );
  // Nobody uses a new machine yet, so it may restart.
  return [
    matches.flatMap(({ machineSpec, machine }) => resizeChanges(machine, machineSpec, everyConsent, context)),
    matches.flatMap((match) => connecting(match, context)),
    matches.flatMap((match) => settingUp(match, context)),
    ...providingDisks(disks, context),
  ];
}

/** For a platform that ignored the networks that a machine was made with. */
function connecting({ machineSpec: { name, networks }, machine }: Match, { recipes }: GoalContext): Change[] {
  const actual = machine.networks;
  if (!networks || !actual) return [];
  const isRight =
    actual.length === networks.length &&
    networks.every(({ name, address, addressing }, index) => {
      const nic = actual[index];
      return (
        (nic?.name === name || nic?.id === name) &&
        (!address || nic.address === address) &&
        (!addressing || (nic.addressing ?? addressing) === addressing)
      );
    });
  return isRight
    ? []
    : [{ kind: 'connect', key: `connect ${machine.platformId}`, machine, networks, recipe: recipes?.[name] }];
}

function settingUp({ machineSpec: spec, machine }: Match, context: GoalContext): Change[] {
  const recipe = context.recipes?.[spec.name];
  return (context.setUpSteps?.[spec.name] ?? [])
    .map((step, index, steps) => {
      const key = `set up ${step} ${machine.platformId}`;
      const proofKey = index === steps.length - 1 ? setUpKey(machine) : `${key} proved`;
      return { kind: 'set-up' as const, key, proofKey, machine, step, spec, recipe };
    })
    .filter(({ proofKey }) => !context.carriedOut.has(proofKey))
    .slice(0, 1);
}

export function awaitsSetUp(machine: Machine, context: GoalContext): boolean {
  return machine.power !== 'on' && itemFor(context, machine)?.awaitsSetUp === true;
}

/** Only the operation that made a machine knows what it still has to be given. */
export function neverSetUp({ name }: Machine): Refusal {
  return new Refusal(
    'wrong-state',
    `${name} was never set up, and would start without some of its settings. Retry the operation that made it, or remove it.`,
  );
}

/** A machine can be named twice, by itself and by its component. It runs unless one of them says otherwise. */
function wantedPower(matches: Match[]): Record<'on' | 'off', Machine[]> {
  const off = new Set(
    matches.filter(({ machineSpec }) => machineSpec.power === 'off').map(({ machine }) => machine),
  );
  const all = new Set(matches.map(({ machine }) => machine));
  return { on: [...all].filter((machine) => !off.has(machine)), off: [...off] };
}

function awaitingAddresses(machines: Machine[], { waitFor }: GoalContext): LocalChange[] {
  return machines
    .filter(({ power, addresses }) => waitFor === 'address' && power === 'on' && addresses.length === 0)
    .map((machine) => ({ kind: 'await-address', key: `address ${machine.platformId}`, machine }));
}

/** The first disks that a machine shows are taken for its own, so they should show before anyone can add one. */
function awaitingDisks(machines: Machine[]): LocalChange[] {
  const areHidden = machines.some(({ disks, disksInDoubt }) => disksInDoubt && disks.length === 0);
  return areHidden ? [{ kind: 'await-sign', key: 'sign', isRequired: false }] : [];
}

/** `alsoStarting` are machines that were there before, and that have to start in among the new ones. */
export function addingMachines(
  machineSpecs: MachineSpec[],
  context: GoalContext,
  isOurs = (machine: Machine) => isOwnWork(context, machine),
  alsoStarting: Machine[] = [],
): Phase[] {
  const { phases, matches } = making(machineSpecs, context, isOurs, alsoStarting);
  const { on, off } = wantedPower(matches);
  const machines = matches.map(({ machine }) => machine);
  return [
    ...phases,
    ...configuring(matches, context),
    ...firstStarts({ on: [...on, ...alsoStarting], off }, context),
    awaitingAddresses(machines, context),
    awaitingDisks(machines),
  ];
}

/** Whether what an earlier try left is still there, and still only a shell. */
function hasOldShell({ first, latest, inventory }: GoalContext): boolean {
  const idIn = ({ others }: Observation) => others.find(({ kind }) => kind === 'deployment')?.platformId;
  // While it is being deleted, the platform no longer shows its fault.
  return (
    latest.exists && idIn(first) === idIn(latest) && isShell({ ...latest, fault: first.fault }, inventory)
  );
}

export function isToBeCreated(context: GoalContext): boolean {
  const { exists, unfinished = false } = context.latest;
  return !exists || unfinished || hasOldShell(context);
}

/** Each stage includes those before it, so that what they achieved is checked again. */
export function provisioning(stage: Stage, spec: DeploymentSpec, context: GoalContext): Phase[] {
  const { latest } = context;
  const { name, machines: machineSpecs = [] } = spec;
  if (stage === 'Create' && isToBeCreated(context)) {
    checkOrder(machineSpecs, context.order, withMachinesToMake([], machineSpecs), {
      mayGainMachines: !context.listsMachines,
    });
    return [
      hasOldShell(context) ? [deletingDeployment(latest)] : [],
      [{ kind: 'create', key: 'create', spec }],
    ];
  }
  if (!latest.exists)
    throw new Refusal('missing', `${name} was deleted on the platform while it was being set up.`);
  if (latest.fault) {
    const advice = isShell(latest, context.inventory)
      ? 'A retry clears it, and builds again.'
      : adviceToDestroy(name);
    throw new Refusal('platform-failed', `${latest.fault} ${advice}`);
  }
  const { unreadable } = latest.machines.find((machine) => machine.unreadable) ?? {};
  if (unreadable) throw new Refusal('platform-refused', unreadable);

  // What a source makes is its own affair, but an empty deployment is not a success.
  if (sourceOf(spec) && resourcesIn(latest).every(({ kind }) => kind === 'deployment'))
    return [[{ kind: 'await-sign', key: 'sign', isRequired: true }]];
  if (sourceOf(spec) && stage === 'Create') return [];
  const { phases, matches } = sourceOf(spec)
    ? { phases: [], matches: matching(machineSpecs, latest.machines) }
    : making(machineSpecs, context, (machine) => itemFor(context, machine)?.rootOperationId !== undefined);
  if (stage === 'Create') return phases;
  if (sourceOf(spec)) checkOrder(machineSpecs, context.order, latest.machines);
  phases.push(...configuring(matches, context));
  if (stage !== 'Configure') phases.push(...firstStarts(wantedPower(matches), context));
  if (stage === 'Read back')
    phases.push(awaitingAddresses(latest.machines, context), awaitingDisks(latest.machines));
  return phases;
}

/** Where the platform decides which machines there are, a spec names them or their component. */
function matching(machineSpecs: MachineSpec[], machines: Machine[]): Match[] {
  return machineSpecs.flatMap((machineSpec, index) => {
    const path = `machines[${index}]`;
    return machinesCalled(machineSpec.name, machines, `${path}.name`).map((machine) => ({
      machineSpec,
      machine,
      path,
    }));
  });
}
