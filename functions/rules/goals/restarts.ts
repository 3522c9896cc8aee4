// A reboot or a reset. A machine that depends on another of the same request is stopped before that one restarts,
// and is started after it, so that it never runs without it.
import type { Machine } from '../../../model/observation.ts';
import { type NeedOf, type Phase, powerKey } from './change.ts';
import { asTheyAreNow, type GoalContext } from './context.ts';
import { briefStops, requireRunning, starting, stopping } from './power.ts';
import { dependenciesIn } from './sequence.ts';

/** `picked` are as they were at first. A restart leaves nothing to read back, so the finished task is its proof. */
export function restartingMachines(
  picked: Machine[],
  how: 'reboot' | 'reset',
  context: GoalContext,
): Phase[] {
  const { carriedOut } = context;
  const [machines, dependencies] = [asTheyAreNow(picked, context), dependenciesIn(context)];
  const isDependent = (machine: Machine) => dependencies.before(machine, machines).length > 0;
  const independent = machines.filter((machine) => !isDependent(machine));
  const restarts = independent
    .map((machine): NeedOf<'restart'> => ({
      kind: 'restart',
      key: `${how} ${machine.platformId}`,
      machine,
      how,
    }))
    .filter(({ key }) => !carriedOut.has(key));
  const toRestart = restarts.map(({ machine }) => machine);
  const notStoppedYet = picked.filter(
    (machine) => isDependent(machine) && !carriedOut.has(powerKey('off', machine)),
  );
  for (const machine of [...toRestart, ...notStoppedYet]) requireRunning(machine, how);

  const toStop = machines.filter((machine) => dependencies.before(machine, toRestart).length > 0);
  // A read that lags can show one still off, and its start would later be taken for someone else's.
  const looksOff = independent.some(({ power }) => power === 'off');
  return [
    ...stopping(briefStops(toStop, how, context), context),
    restarts,
    looksOff ? [{ kind: 'await-sign', key: 'sign', isRequired: false }] : [],
    ...startingAgain(picked, context),
  ];
}

/** It includes those that others depend on, since one that has not come back holds them up. */
export function startingAgain(picked: Machine[], context: GoalContext): Phase[] {
  const dependencies = dependenciesIn(context);
  const ordered = new Set(
    picked
      .filter((machine) => dependencies.isOrderedAmong(machine, picked))
      .map(({ platformId }) => platformId),
  );
  return starting(
    context.latest.machines.filter(({ platformId }) => ordered.has(platformId)),
    context,
  );
}
