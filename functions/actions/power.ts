import type { RequestTo } from '../../model/actions.ts';
import type { Machine } from '../../model/observation.ts';
import { wantPower } from '../rules/drift/asked.ts';
import { awaitsSetUp, neverSetUp } from '../rules/goals/building.ts';
import { canBeFreed, powerChanges, starting, stopping, unlessSuspended } from '../rules/goals/power.ts';
import { restartingMachines, startingAgain } from '../rules/goals/restarts.ts';
import { machinesOrAll } from '../rules/goals/select.ts';
import { dependenciesIn } from '../rules/goals/sequence.ts';
import type { GoalContext } from '../rules/goals/context.ts';
import { namedOrAll, requireMachines } from '../rules/goals/targets.ts';
import { type ActionDefinition, nothing, type Success, unchanged } from './definition.ts';

const onPower = {
  family: 'Power',
  touchesPlatform: true,
  mayStartMachines: false,
  deletes: false,
  amountsTo: nothing,
  addsAtMost: nothing,
} as const;

const settingPower = {
  ...onPower,
  changes: ['power' as const],
  setsPower: true as const,
  afterSuccess: ({ machines }: { machines?: string[] }, { record }: Success) => wantPower(record, machines),
};

const someAreOn = ({ machines }: { machines: Machine[] }) => machines.some(({ power }) => power === 'on');

export const powerOn: ActionDefinition<'power-on'> = {
  ...settingPower,
  mayStartMachines: true,
  isAvailable: ({ machines }) => machines.some(({ power }) => power !== 'on'),
  // A machine that may not start holds back only what depends on it.
  goal(request, context) {
    const machines = namedOrAll(request, context);
    const unready = machines.filter((machine) => awaitsSetUp(machine, context));
    const dependencies = dependenciesIn(context);
    const mayStart = (machine: Machine) =>
      !unready.includes(machine) && dependencies.before(machine, unready).length === 0;
    const phases = starting(machines.filter(mayStart), context);
    if (unready[0] && phases.flat().length === 0) throw neverSetUp(unready[0]);
    return phases;
  },
};

export const powerOff: ActionDefinition<'power-off'> = {
  ...settingPower,
  isUrgent: ({ hard }, trigger) => hard ?? trigger === 'lease',
  isAvailable: ({ machines }) => machines.some((machine) => machine.power !== 'off' || canBeFreed(machine)),
  goal(request, context) {
    const named = namedOrAll(request, context);
    const machines = context.isAutomatic ? unlessSuspended(named) : named;
    return stopping(powerChanges(machines, 'off', context, { hard: request.hard }), context);
  },
};

export const suspend: ActionDefinition<'suspend'> = {
  ...settingPower,
  isAvailable: someAreOn,
  amountsTo: () => ['power-off'],
  goal: (request, context) =>
    stopping(powerChanges(namedOrAll(request, context), 'suspended', context), context),
};

const restarting = {
  ...onPower,
  changes: [],
  isAvailable: someAreOn,
  goal: (request: RequestTo<'reboot' | 'reset'>, context: GoalContext) =>
    restartingMachines(machinesOrAll(request.machines, requireMachines(context)), request.action, context),
  putBack: ({ machines }: { machines?: string[] }, context: GoalContext) =>
    startingAgain(machinesOrAll(machines, context.first.machines), context),
  afterSuccess: unchanged,
};

export const reboot: ActionDefinition<'reboot'> = restarting;

export const reset: ActionDefinition<'reset'> = { ...restarting, amountsTo: () => ['reboot'] };
