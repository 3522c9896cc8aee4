import type { ActionRequest } from '../../../model/actions.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Change } from '../change.ts';
import { machinesOrAll, machinesOrOnly } from '../select.ts';
import { addDiskChanges } from './disks.ts';
import { powerChanges, restartChanges } from './power.ts';
import { asTheyAreNow, type Situation } from './situation.ts';

export function day2Changes(
  request: Exclude<ActionRequest, { action: 'destroy' }>,
  situation: Situation,
): Change[] {
  if (request.action === 'refresh' || request.action === 'release') return [];
  const { first, latest } = situation;
  if (!latest.exists) {
    throw new Refusal(
      'missing',
      'The deployment does not exist on the platform. Destroy it to close its record.',
    );
  }
  if (first.machines.length === 0)
    throw new Refusal('missing', 'The deployment has no machines on the platform.');

  const named = (pick: typeof machinesOrAll) =>
    asTheyAreNow(pick(request.machines, first.machines), situation);
  switch (request.action) {
    case 'power-on':
      return powerChanges(named(machinesOrAll), 'on');
    case 'power-off':
      return powerChanges(named(machinesOrAll), 'off', request.hard);
    case 'suspend':
      return powerChanges(named(machinesOrAll), 'suspended');
    case 'reboot':
    case 'reset':
      return restartChanges(named(machinesOrAll), request.action, situation);
    case 'add-disk':
      return named(machinesOrOnly).flatMap((machine) => addDiskChanges(machine, request, 'name'));
  }
}
