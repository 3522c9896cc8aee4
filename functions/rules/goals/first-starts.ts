// The order of new machines' first starts. Most platforms start a machine as they make it, without being asked.
import type { Machine } from '../../../model/observation.ts';
import { type NeedOf, type Phase, powerKey } from './change.ts';
import type { GoalContext } from './context.ts';
import { briefStops, powerChanges, starting, stopping } from './power.ts';
import { dependenciesIn, inStartOrder } from './sequence.ts';

/** Where making a machine starts it, it is made only once those of `toRun` that it depends on are running. */
export function inCreationOrder(
  creations: NeedOf<'create-machine'>[],
  toRun: Machine[],
  context: GoalContext,
): Phase[] {
  if (!context.startsNewMachines) return [creations];
  const dependencies = dependenciesIn(
    context,
    creations.map(({ spec }) => spec),
  );
  const missing = creations.map(({ key }) => ({ platformId: key }));
  const needed = toRun.filter((machine) => dependencies.after(machine, missing).length > 0);
  return inStartOrder([...powerChanges(needed, 'on', context), ...creations], context);
}

/**
 * A catalog item or a template starts all its machines as it sees fit. Nobody uses them yet, so those that depend on
 * others are stopped, and started again in their turn.
 */
export function firstStarts({ on, off }: Record<'on' | 'off', Machine[]>, context: GoalContext): Phase[] {
  const stops = powerChanges(off, 'off', context);
  if (context.listsMachines) return [...stopping(stops, context), ...starting(on, context)];

  const dependencies = dependenciesIn(context);
  const toRun = context.latest.machines.filter(
    (machine) =>
      on.includes(machine) || (!off.includes(machine) && dependencies.after(machine, on).length > 0),
  );
  const outOfTurn = toRun.filter(
    (machine) =>
      dependencies.before(machine, toRun).length > 0 && !context.carriedOut.has(powerKey('on', machine)),
  );
  return [
    ...stopping([...stops, ...briefStops(outOfTurn, 'another-change', context)], context),
    ...starting(toRun, context),
  ];
}
