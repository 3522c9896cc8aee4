import type { Machine } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Change, ChangeOf } from '../change.ts';
import type { Situation } from './situation.ts';

export function powerChanges(machines: Machine[], to: ChangeOf<'power'>['to'], hard = false): Change[] {
  return machines
    .filter(({ power }) => power !== to)
    .map((machine) => {
      if (to === 'suspended') requireRunning(machine, 'suspend');
      return { kind: 'power', key: `power ${to} ${machine.platformId}`, machine, to, hard };
    });
}

/** A restart leaves nothing to read back, so the finished task is its proof. */
export function restartChanges(
  machines: Machine[],
  how: 'reboot' | 'reset',
  { carriedOut }: Situation,
): Change[] {
  const changes = machines
    .map((machine): ChangeOf<'restart'> => ({
      kind: 'restart',
      key: `${how} ${machine.platformId}`,
      machine,
      how,
    }))
    .filter(({ key }) => !carriedOut.has(key));
  for (const { machine } of changes) requireRunning(machine, how);
  return changes;
}

function requireRunning({ name, power }: Machine, action: string): void {
  if (power === 'on' || power === 'unknown') return;
  throw new Refusal('not-on-offer', `${name} is ${power}, so it cannot ${action}. It can be powered on.`);
}
