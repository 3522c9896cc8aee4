import type { Machine } from '../../../model/observation.ts';
import { NeedsConsent, Refusal } from '../../../model/problem.ts';
import type { Change, NeedOf, Phase } from './change.ts';
import type { GoalContext } from './context.ts';

/** It is off, and a power-off would still free what it holds. */
export function canBeFreed({ stillAllocated = false, staysAllocated = false }: Machine): boolean {
  return stillAllocated && !staysAllocated;
}

export function powerChanges(
  machines: Machine[],
  to: NeedOf<'power'>['to'],
  { latest }: GoalContext,
  hard = false,
): Change[] {
  const forAll = machines.length === latest.machines.length;
  return machines
    .filter((machine) => machine.power !== to || canBeFreed(machine))
    .map((machine) => {
      if (to === 'suspended') requireRunning(machine, 'suspend');
      return { kind: 'power', key: `power ${to} ${machine.platformId}`, machine, to, hard, forAll };
    });
}

/** A restart leaves nothing to read back, so the finished task is its proof. */
export function restartingMachines(
  machines: Machine[],
  how: 'reboot' | 'reset',
  { carriedOut }: GoalContext,
): Phase[] {
  const changes = machines
    .map((machine): NeedOf<'restart'> => ({
      kind: 'restart',
      key: `${how} ${machine.platformId}`,
      machine,
      how,
    }))
    .filter(({ key }) => !carriedOut.has(key));
  for (const { machine } of changes) requireRunning(machine, how);
  // A read that lags can show one still off, and its start would later be taken for someone else's.
  const looksOff = machines.some(({ power }) => power === 'off');
  return [changes, looksOff ? [{ kind: 'await-sign', key: 'sign', isRequired: false }] : []];
}

function requireRunning({ name, power }: Machine, action: string): void {
  if (power === 'on' || power === 'unknown') return;
  throw new Refusal('not-on-offer', `${name} is ${power}, so it cannot ${action}. It can be powered on.`);
}

/** Puts back the power of machines that had to be stopped for a change. */
export function powerAsItWas(before: Machine[], context: GoalContext): Change[] {
  const wasOn = new Set(before.filter(({ power }) => power === 'on').map(({ platformId }) => platformId));
  return powerChanges(
    context.latest.machines.filter(({ platformId }) => wasOn.has(platformId)),
    'on',
    context,
  );
}

export function restartNeedsConsent({ name }: Machine, what: string): NeedsConsent {
  return new NeedsConsent(
    `${name} may have to restart to ${what}, unless it is powered off first.`,
    'allowRestart',
  );
}
