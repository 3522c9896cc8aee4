// The machines that a request is about. They are picked as the operation begins, and followed by id from then on.
import type { Machine } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { machinesOrAll, machinesOrOnly } from './select.ts';
import { asTheyAreNow, type GoalContext } from './context.ts';

interface OnMachines {
  machines?: string[];
  allMachines?: boolean;
}

export function checkExists({ latest, isWhole }: GoalContext): void {
  if (latest.exists) return;
  const advice = isWhole
    ? 'Destroy it'
    : 'Retry the operation that did not finish, or destroy the deployment';
  throw new Refusal(
    'missing',
    `The deployment does not exist on the platform. ${advice} to close its record.`,
  );
}

export function existing(context: GoalContext): GoalContext {
  checkExists(context);
  return context;
}

export function requireMachines(context: GoalContext): Machine[] {
  const { machines } = existing(context).first;
  if (machines.length === 0) throw new Refusal('missing', 'The deployment has no machines on the platform.');
  return machines;
}

/** Those that it asks for or else the only one, as they were at first. */
export function pickedAtFirst({ machines, allMachines }: OnMachines, context: GoalContext): Machine[] {
  return allMachines ? requireMachines(context) : machinesOrOnly(machines, requireMachines(context));
}

export function namedOrOnly(request: OnMachines, context: GoalContext): Machine[] {
  return asTheyAreNow(pickedAtFirst(request, context), context);
}

export function namedOrAll({ machines }: OnMachines, context: GoalContext): Machine[] {
  return asTheyAreNow(machinesOrAll(machines, requireMachines(context)), context);
}
