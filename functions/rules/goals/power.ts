import type { Machine } from '../../../model/observation.ts';
import { NeedsConsent, Refusal } from '../../../model/problem.ts';
import { type Change, type NeedOf, type Phase, powerKey } from './change.ts';
import type { GoalContext } from './context.ts';
import { dependenciesIn, inStartOrder, inStopOrder } from './sequence.ts';

type PowerChange = NeedOf<'power'>;

/** It is off, and a power-off would still free what it holds. */
export function canBeFreed({ stillAllocated = false, staysAllocated = false }: Machine): boolean {
  return stillAllocated && !staysAllocated;
}

/** Stopping a suspended machine would discard its memory, so only a person who asks for just that does. */
export function unlessSuspended(machines: Machine[]): Machine[] {
  return machines.filter(({ power }) => power !== 'suspended');
}

/** In no order. */
export function powerChanges(
  machines: Machine[],
  to: PowerChange['to'],
  context: GoalContext,
  { hard = false, partOf }: Partial<Pick<PowerChange, 'hard' | 'partOf'>> = {},
): PowerChange[] {
  const dependencies = dependenciesIn(context);
  const isSpared = (machine: Machine) =>
    to === 'off' && !hard && machine.power !== 'off' && dependencies.placeOf(machine).isGracefulOnly;
  // A call on the whole deployment falls back on cutting the power of all.
  const forAll = machines.length === context.latest.machines.length && !machines.some(isSpared);
  return machines
    .filter((machine) => machine.power !== to || canBeFreed(machine))
    .map((machine) => {
      if (to === 'suspended') requireRunning(machine, 'suspend');
      const gracefulOnly = isSpared(machine);
      return { kind: 'power', key: powerKey(to, machine), machine, to, hard, forAll, gracefulOnly, partOf };
    });
}

export function starting(machines: Machine[], context: GoalContext): Phase[] {
  return inStartOrder(powerChanges(machines, 'on', context), context);
}

/** A suspended guest cannot be asked to shut down. One that may not be forced does not hold back the others. */
export function stopping(changes: PowerChange[], context: GoalContext): Phase[] {
  const isStuck = ({ gracefulOnly, machine }: PowerChange) => gracefulOnly && machine.power === 'suspended';
  const [stuck, rest] = [changes.find(isStuck), changes.filter((change) => !isStuck(change))];
  if (stuck && rest.length === 0)
    throw new Refusal(
      'not-on-offer',
      `${stuck.machine.name} is suspended, and its shutdown is graceful-only. Power it on first, or use a hard power-off.`,
    );
  return inStopOrder(rest, context);
}

export function requireRunning({ name, power }: Machine, action: string): void {
  if (power === 'on' || power === 'unknown') return;
  throw new Refusal('not-on-offer', `${name} is ${power}, so it cannot ${action}. It can be powered on.`);
}

/** As they are now, those that were running. */
export function onesThatRan(before: Machine[], { latest }: GoalContext): Machine[] {
  const wasOn = new Set(before.filter(({ power }) => power === 'on').map(({ platformId }) => platformId));
  return latest.machines.filter(({ platformId }) => wasOn.has(platformId));
}

/** Puts back the power of machines that had to be stopped for a change. */
export function powerAsItWas(before: Machine[], context: GoalContext): Phase[] {
  return starting(onesThatRan(before, context), context);
}

/** Stops machines that are to start again. One that a failure has had started again is left running. */
export function briefStops(
  machines: Machine[],
  partOf: PowerChange['partOf'],
  context: GoalContext,
): PowerChange[] {
  const running = machines.filter(
    (machine) => machine.power !== 'off' && !context.tried.has(powerKey('on', machine)),
  );
  return powerChanges(running, 'off', context, { hard: partOf === 'reset', partOf });
}

/**
 * A platform restarts a machine for a change in its own time and its own way. So one that depends on another that
 * restarts, or whose power may not be cut, is stopped beforehand.
 */
export function stopsAheadOf(changes: Change[], context: GoalContext): PowerChange[] {
  const restarting = changes.flatMap((change) =>
    'restarts' in change && change.restarts ? (change.machine ?? []) : [],
  );
  const dependencies = dependenciesIn(context);
  const machines = [...new Set(restarting)].filter(
    (machine) =>
      dependencies.placeOf(machine).isGracefulOnly || dependencies.before(machine, restarting).length > 0,
  );
  return briefStops(machines, 'another-change', context);
}

/** The changes, after the stops that they need. */
export function withStopsAhead(changes: Change[], context: GoalContext): Phase[] {
  return [...stopping(stopsAheadOf(changes, context), context), changes];
}

export function restartNeedsConsent({ name }: Machine, what: string): NeedsConsent {
  return new NeedsConsent(
    `${name} may have to restart to ${what}, unless it is powered off first.`,
    'allowRestart',
  );
}
