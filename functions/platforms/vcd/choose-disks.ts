import type { Machine } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { PlannedCall, Subject } from '../../lifecycle/ports/adapter.ts';
import type { NeedOf } from '../../rules/goals/change.ts';
import { callFor, onceOnly } from '../ways.ts';
import { grownIndependentDisk, independentDisk, withGrownDisk, withNewDisk, withoutDisk } from './bodies.ts';
import type { Creation, PlatformRequest } from './call-kinds.ts';
import { waysToStop } from './choose-power.ts';
import { pathOfVdc } from './ids.ts';
import { Slot } from './machine.ts';
import { markedName } from './names.ts';
import { deleting, movingDisk, reconfiguring, requestOn } from './requests.ts';

type Call = PlannedCall<PlatformRequest>;
type DiskChange = NeedOf<'add-disk' | 'attach-disk' | 'detach-disk' | 'grow-disk' | 'delete-disk'>;

export function waysForDisk(change: DiskChange, subject: Subject): Call[] {
  switch (change.kind) {
    case 'add-disk':
      return [change.keep ? newIndependentDisk(change, subject) : newInternalDisk(change)];
    case 'attach-disk': {
      const { machine, disk } = change;
      const request = movingDisk(
        machine.platformId,
        'attach',
        disk.platformId,
        Slot.safeParse(disk.adapterState).data,
      );
      return [callFor(change, 'attach', `Attach ${disk.name} to ${machine.name}`, request)];
    }
    case 'detach-disk':
      return [detaching(change, change.machine)];
    case 'grow-disk':
      return waysToGrow(change);
    case 'delete-disk': {
      const { machine, disk } = change;
      const request =
        machine && !disk.independent
          ? reconfiguring(machine.platformId, (vm) => withoutDisk(vm, disk.adapterState?.diskId))
          : deleting(disk.platformId);
      return [callFor(change, 'delete', `Delete disk ${disk.name}`, request)];
    }
  }
}

function detaching(change: NeedOf<'detach-disk' | 'grow-disk'>, { name, platformId }: Machine): Call {
  return callFor(
    change,
    'detach',
    `Detach ${change.disk.name} from ${name}`,
    movingDisk(platformId, 'detach', change.disk.platformId),
  );
}

function newIndependentDisk(change: NeedOf<'add-disk'>, { adapterState }: Subject): Call {
  const { name, sizeGb, machine } = change;
  const build: Creation['build'] = ({ marker }) => ({
    method: 'POST',
    path: `${pathOfVdc(adapterState)}/disk`,
    type: 'diskCreateParams',
    body: independentDisk(markedName(name, marker), sizeGb, marker),
  });
  const makes = { kind: 'disk' as const, name, keep: true, independent: true, machineId: machine.platformId };
  return callFor(
    change,
    'create',
    `Create disk ${name}`,
    { kind: 'creation', build },
    { ...onceOnly, makes },
  );
}

function newInternalDisk(change: NeedOf<'add-disk'>): Call {
  const { name, sizeGb, machine } = change;
  const slot = freeSlotOn(machine);
  const request = { ...reconfiguring(machine.platformId, (vm) => withNewDisk(vm, slot, sizeGb)), slot };
  return callFor(change, 'reconfigure', `Add disk ${name} to ${machine.name}`, request, {
    repeatable: false,
    makes: { kind: 'disk', name },
  });
}

const scsiAdapters = [3, 4, 5];
const PARAVIRTUAL = 5;
const CONTROLLER_UNIT = 7;

/** On a SCSI controller that the machine has, since the guest has a driver for that kind, or else on a new one. */
function freeSlotOn({ name, disks }: Machine): Slot {
  const taken = disks
    .flatMap(({ adapterState }) => Slot.safeParse(adapterState).data ?? [])
    .filter(({ adapter }) => scsiAdapters.includes(adapter));
  for (let bus = 0; bus < 4; bus++) {
    const onBus = taken.filter((slot) => slot.bus === bus);
    const adapter = (onBus[0] ?? taken[0])?.adapter ?? PARAVIRTUAL;
    // The first place is left to the boot disk, which is known by being there.
    for (let unit = bus === 0 ? 1 : 0; unit < 16; unit++) {
      if (unit !== CONTROLLER_UNIT && !onBus.some((slot) => slot.unit === unit))
        return { adapter, bus, unit };
    }
  }
  throw new Refusal('unsupported', `${name} has no place for another disk. Grow one that it has.`);
}

/** An independent disk grows only when it is detached. The life cycle then attaches it and starts the machine again. */
function waysToGrow(change: NeedOf<'grow-disk'>): Call[] {
  const { machine, disk, sizeGb, restarts } = change;
  const summary = `Grow ${disk.name}`;
  if (!machine) {
    return [
      callFor(
        change,
        'put',
        summary,
        requestOn(disk.platformId, undefined, 'PUT', '', 'disk', ({ current }) =>
          grownIndependentDisk(current, sizeGb),
        ),
      ),
    ];
  }
  if (restarts) return waysToStop(change, machine, [machine]);
  if (disk.independent) return [detaching(change, machine)];
  return [
    callFor(
      change,
      'reconfigure',
      summary,
      reconfiguring(machine.platformId, (vm) => withGrownDisk(vm, disk.adapterState?.diskId, sizeGb)),
    ),
  ];
}
