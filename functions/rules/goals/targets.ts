// The machines that a request is about. They are picked as the operation begins, and followed by id from then on.
import type { Machine } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { machinesOrAll, machinesOrOnly } from './select.ts';
import { asTheyAreNow, type Situation } from './context.ts';

interface OnMachines {
  machines?: string[];
}

export function checkExists({ latest }: Situation): void {
  if (!latest.exists)
    throw new Refusal(
      'missing',
      'The deployment does not exist on the platform. Destroy it to close its record.',
    );
}

export function existing(situation: Situation): Situation {
  checkExists(situation);
  return situation;
}

export function requireMachines(situation: Situation): Machine[] {
  const { machines } = existing(situation).first;
  if (machines.length === 0) throw new Refusal('missing', 'The deployment has no machines on the platform.');
  return machines;
}

/** Those that it names or else the only one, as they were at first. */
export function pickedAtFirst({ machines }: OnMachines, situation: Situation): Machine[] {
  return machinesOrOnly(machines, requireMachines(situation));
}

export function namedOrOnly(request: OnMachines, situation: Situation): Machine[] {
  return asTheyAreNow(pickedAtFirst(request, situation), situation);
}

export function namedOrAll({ machines }: OnMachines, situation: Situation): Machine[] {
  return asTheyAreNow(machinesOrAll(machines, requireMachines(situation)), situation);
}
