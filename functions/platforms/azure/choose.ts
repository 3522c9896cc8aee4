import type { Disk, Machine } from '../../../model/observation.ts';
import type { Choice, Subject } from '../../lifecycle/ports/adapter.ts';
import type { Change, NeedOf } from '../../rules/goals/change.ts';
import { outgrowsItsPlace } from '../../rules/goals/disks.ts';
import { callFor, onceOnly, unsupported } from '../ways.ts';
import { nameOf } from './ids.ts';
import { checkCanGrow } from './limits.ts';
import { isAllocated } from './machine.ts';
import { support } from './manifest.ts';
import { deallocation, Forecast, type Planned, type WriteRequest } from './requests.ts';
import { ownedIn } from './ownership.ts';
import { deletingSnapshot, takingSnapshot } from './snapshots.ts';
import { deletingDisk, deletingMachine, deletingTheRest, unlocking } from './teardown.ts';

export function choose(choice: Choice, subject: Subject, deploymentId: () => string): Planned[] {
  const [first] = choice.changes;
  const isTeardown = first && ('inTeardown' in first ? first.inTeardown : first.kind === 'delete-deployment');
  const locks = isTeardown ? unlocking(first, choice, subject) : [];
  if (locks.length > 0) return locks;

  return oneForEachMachine(
    choice.changes.flatMap((change) =>
      change.kind === 'create'
        ? creating(change, choice, subject, deploymentId())
        : callsFor(change, choice, subject).map((call) => withUrgency(call, change, choice)),
    ),
  );
}

/** A machine can stay `Updating` for ever, and has to be stopped and deleted all the same. */
function withUrgency(call: Planned, change: Change, choice: Choice): Planned {
  const { request } = call;
  const isUrgent = choice.isUrgent === true || (change.kind === 'power' && change.hard);
  return isUrgent && (request.kind === 'write' || request.kind === 'spare')
    ? { ...call, request: { ...request, displaces: true } }
    : call;
}

/** A second operation on a machine displaces the first. */
function oneForEachMachine(calls: Planned[]): Planned[] {
  const targets = calls.map(({ request }) => (request.kind === 'write' ? request.id : undefined));
  return calls.filter((_, index) => !targets[index] || targets.indexOf(targets[index]) === index);
}

function callsFor(change: Exclude<Change, { kind: 'create' }>, choice: Choice, subject: Subject): Planned[] {
  switch (change.kind) {
    case 'power':
      return [powering(change)];
    case 'restart': {
      const { name, platformId: machineId } = change.machine;
      return [callFor(change, 'restart', `Restart ${name}`, { kind: 'restart', machineId }, onceOnly)];
    }
    case 'resize': {
      // For a size that its hardware lacks, the first call deallocates it, and the second then resizes it.
      const { machine, to } = change;
      const way = isAllocated(machine) ? 'allocated' : 'deallocated';
      const request = { kind: 'resize', machineId: machine.platformId, to } as const;
      return [callFor(change, way, `Resize ${machine.name}`, request, { proof: 'task' })];
    }
    case 'add-disk': {
      const { machine, name, sizeGb, keep } = change;
      const machineId = machine.platformId;
      const makes = { kind: 'disk', name, keep, independent: true, machineId } as const;
      return [
        callFor(
          change,
          'disk',
          `Make the disk ${name}`,
          { kind: 'add-disk', machineId, name, sizeGb },
          { makes },
        ),
      ];
    }
    case 'attach-disk':
      return [
        callFor(change, 'attach', `Attach ${change.disk.name}`, attachment(change.machine, change.disk)),
      ];
    case 'detach-disk':
      return [
        callFor(change, 'detach', `Detach ${change.disk.name}`, detachment(change.machine, change.disk)),
      ];
    case 'grow-disk':
      return [growing(change)];
    case 'snapshot':
      return takingSnapshot(change, choice);
    case 'delete-snapshot':
      return deletingSnapshot(change, change.snapshot, choice.latest);
    case 'delete-disk':
      return deletingDisk(change, choice, subject);
    case 'delete-machine':
      return deletingMachine(change, choice, subject);
    case 'delete-deployment':
      return deletingTheRest(change, choice, subject);
    // Azure deletes a running machine, and has no lease of its own.
    case 'stop-to-delete':
    case 'renew-lease':
      return [];
    default:
      throw unsupported(support, change.kind);
  }
}

function creating(
  change: NeedOf<'create'>,
  { admissionData, results, latest }: Choice,
  subject: Subject,
  id: string,
): Planned[] {
  const { template: { content = {}, borrow = [] } = {}, machines = [] } = change.spec;
  const run = { id, template: content, parameters: admissionData.parameters };
  const whatIf = callFor(
    change,
    'what-if',
    'Preview the template',
    { kind: 'what-if', ...run },
    { proof: 'task' },
  );
  const forecast = Forecast.safeParse(results.get(whatIf.key)).data;
  if (!forecast) return [whatIf];

  const limits = {
    forecast,
    borrow,
    owned: ownedIn(latest, subject),
    named: machines.flatMap(({ name, dependsOn = [] }, at) => [
      { name, path: `machines[${at}].name` },
      ...dependsOn.map((other, index) => ({ name: other, path: `machines[${at}].dependsOn[${index}]` })),
    ]),
  };
  const makes = { kind: 'deployment', name: nameOf(id) } as const;
  return [
    callFor(
      change,
      'deploy',
      'Deploy the template',
      { kind: 'deploy', ...run, ...limits },
      { ...onceOnly, makes },
    ),
  ];
}

/**
 * Only deallocating ends the bill. It asks the guest first, so a hard stop cuts the power before it.
 * A machine with an ephemeral disk can only be stopped. So is one that starts again at once, which then keeps its
 * host, its addresses and its temporary disk.
 */
function powering(change: NeedOf<'power'>): Planned {
  const { machine, to, hard } = change;
  const { name, platformId: id } = machine;
  const post = (action: string, states: string[]): WriteRequest => ({
    kind: 'write',
    method: 'POST',
    id,
    action,
    sign: { is: 'power', states },
  });
  if (to === 'on') return callFor(change, 'start', `Start ${name}`, post('start', ['starting', 'running']));
  if ((machine.staysAllocated || change.partOf) && !hard)
    return callFor(change, 'shut-down', `Shut down ${name}`, post('powerOff', ['stopping', 'stopped']));
  if (!machine.staysAllocated && (!hard || machine.power !== 'on'))
    return callFor(change, 'deallocate', `Deallocate ${name}`, deallocation(id));
  const request = { ...post('powerOff', ['stopping', 'stopped']), query: { skipShutdown: true } };
  return callFor(change, 'power-off', `Cut the power of ${name}`, request);
}

function growing(change: NeedOf<'grow-disk'>): Planned {
  const { machine, disk, sizeGb } = change;
  checkCanGrow(change);
  const comesOff = outgrowsItsPlace(disk, sizeGb);
  if (machine && (comesOff || disk.growsOffline) && isAllocated(machine))
    return callFor(change, 'deallocate', `Deallocate ${machine.name}`, deallocation(machine.platformId));
  if (machine && comesOff) return callFor(change, 'detach', `Detach ${disk.name}`, detachment(machine, disk));
  return callFor(change, 'patch', `Grow ${disk.name}`, {
    kind: 'write',
    method: 'PATCH',
    id: disk.platformId,
    body: { properties: { diskSizeGB: sizeGb } },
    sign: { is: 'grown', sizeGb },
  });
}

/** A PATCH of the machine's list of disks would undo what someone else attached meanwhile. */
const onDisks = { kind: 'write', method: 'POST', action: 'attachDetachDataDisks' } as const;

/** A disk that came off to grow goes back to its place, by which the guest may know it. */
function attachment({ platformId: id }: Machine, { platformId: diskId, adapterState }: Disk): WriteRequest {
  const body = { dataDisksToAttach: [{ diskId, lun: adapterState?.lun, deleteOption: 'Detach' }] };
  return { ...onDisks, id, body, sign: { is: 'attached', diskId } };
}

function detachment({ platformId: id }: Machine, { platformId: diskId }: Disk): WriteRequest {
  return { ...onDisks, id, body: { dataDisksToDetach: [{ diskId }] }, sign: { is: 'detached', diskId } };
}
