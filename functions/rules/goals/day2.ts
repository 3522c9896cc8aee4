import type { ActionRequest, RequestTo } from '../../../model/actions.ts';
import type { Machine } from '../../../model/observation.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { Change, Phase } from '../change.ts';
import { machinesOrAll, machinesOrOnly, pickDisks } from '../select.ts';
import { addingMachines } from './building.ts';
import {
  checkOwnDisksHaveStayed,
  detachingDisks,
  disksAsTheyWere,
  growingDisks,
  providingDisks,
  removingDisks,
} from './disks.ts';
import { renewing, reviving } from './leases.ts';
import { powerAsItWas, powerChanges, restartChanges } from './power.ts';
import { removingMachines } from './removing.ts';
import { asTheyAreNow, type Situation } from './situation.ts';
import { resizeChanges } from './size.ts';
import { deletingSnapshots, powerAfterRevert, reverting, takingSnapshots } from './snapshots.ts';
import { untraced } from './untraced.ts';
import { updatingInputs } from './updating.ts';

type Day2Request = Exclude<ActionRequest, { action: 'destroy' | 'repair-drift' }>;

export function day2Goal(request: Day2Request, situation: Situation): Phase[] {
  if (request.action === 'refresh' || request.action === 'release') return [];
  if (request.action === 'extend-lease') return reviving(situation);
  checkExists(situation);
  switch (request.action) {
    case 'accept-drift':
      return [];
    case 'add-machines':
      return addingMachines(request.machines, situation);
    case 'remove-machines':
      return removingMachines(request, situation);
    case 'grow-disk':
      return growingDisks(request, situation);
    case 'detach-disk':
      return detachingDisks(request, situation);
    case 'remove-disk':
      return removingDisks(request, situation);
    case 'update-inputs':
      return updatingInputs(request, situation);
    case 'renew-lease':
      return [renewing(situation)];
    case 'run':
      return untraced(running(request, situation), situation);
    default:
      return onMachines(request, situation);
  }
}

export function checkExists({ latest }: Situation): void {
  if (!latest.exists)
    throw new Refusal(
      'missing',
      'The deployment does not exist on the platform. Destroy it to close its record.',
    );
}

type MachineAction =
  | 'power-on'
  | 'power-off'
  | 'suspend'
  | 'reboot'
  | 'reset'
  | 'resize'
  | `${'add' | 'attach'}-disk`
  | `${'' | 'revert-' | 'delete-'}snapshot`;

function onMachines(request: RequestTo<MachineAction>, situation: Situation): Phase[] {
  const { machines } = situation.first;
  if (machines.length === 0) throw new Refusal('missing', 'The deployment has no machines on the platform.');
  const all = () => asTheyAreNow(machinesOrAll(request.machines, machines), situation);
  const picked = () => machinesOrOnly(request.machines, machines);
  const named = () => asTheyAreNow(picked(), situation);

  switch (request.action) {
    case 'power-on':
      return [powerChanges(all(), 'on', situation)];
    case 'power-off':
      return [powerChanges(all(), 'off', situation, request.hard)];
    case 'suspend':
      return [powerChanges(all(), 'suspended', situation)];
    case 'reboot':
    case 'reset':
      return [restartChanges(all(), request.action, situation)];
    case 'resize':
      return [
        named().flatMap((machine) =>
          resizeChanges(machine, request, request.allowRestart ?? false, situation),
        ),
      ];
    case 'add-disk':
      checkOwnDisksHaveStayed(situation);
      return providingDisks(
        named().map((machine) => ({ machine, disk: request, path: 'name' })),
        situation,
      );
    case 'attach-disk': {
      const disk = {
        id: request.disk,
        name: request.name ?? situation.keptDisks?.[request.disk]?.name ?? '',
      };
      return providingDisks([{ machine: onlyOne(named()), disk, path: 'name' }], situation);
    }
    case 'snapshot':
      return takingSnapshots(picked(), request, situation);
    case 'revert-snapshot':
      return reverting(picked(), request.name, situation);
    case 'delete-snapshot':
      return [deletingSnapshots(picked(), request.name, situation)];
  }
}

/** What a request may have to undo on its way, whether or not it reaches its goal. */
export function restoration(request: Day2Request, situation: Situation): Phase[] {
  const { first } = situation;
  if (request.action === 'resize')
    return [powerAsItWas(machinesOrOnly(request.machines, first.machines), situation)];
  if (request.action === 'revert-snapshot') return powerAfterRevert(first.machines, situation);
  if (request.action !== 'grow-disk') return [];
  const theirs = new Set(
    pickDisks(request.disk, request.machines, situation).map(({ machineId }) => machineId),
  );
  const machines = first.machines.filter(({ platformId }) => theirs.has(platformId));
  return [disksAsTheyWere(request, situation), powerAsItWas(machines, situation)];
}

function onlyOne([machine, another]: Machine[]): Machine {
  if (machine && !another) return machine;
  throw invalidInput({ path: 'machines', message: 'A disk is attached to one machine. Name just that one.' });
}

function running({ name, inputs = {}, machines: names }: RequestTo<'run'>, situation: Situation): Change[] {
  const { machines } = situation.first;
  const onlyMachine = machines.length === 1 ? machines[0] : undefined;
  const changes: Change[] = names
    ? machinesOrAll(names, machines).map((machine) => ({
        kind: 'run',
        key: `run ${machine.platformId}`,
        name,
        inputs,
        machine,
      }))
    : [{ kind: 'run', key: 'run', name, inputs, onlyMachine }];
  return changes.filter(({ key }) => !situation.carriedOut.has(key));
}
