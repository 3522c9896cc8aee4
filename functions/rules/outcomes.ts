// An approval guards an outcome, whichever action leads to it.
import type { ActionName, Request } from '../../model/actions.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import type { MachineSpec } from '../../model/spec.ts';
import type { Team } from '../../model/teams.ts';
import type { Change } from './change.ts';
import { isConvergence } from './goals/index.ts';
import type { Lookups } from './goals/situation.ts';

export interface Particulars {
  isAutomatic: boolean;
  /** Protection would refuse it. */
  deletes: boolean;
  /** Unknown while the operations ahead of it have yet to make what it names. */
  changes?: Change[];
  lookups: Lookups;
}

/** Of what is automatic only a lease's destroy waits: nobody would approve every evening's power-off. */
export function needsApproval(
  { approvals }: Team,
  record: DeploymentRecord,
  request: Request,
  particulars: Particulars,
): boolean {
  if (particulars.isAutomatic && request.action !== 'destroy') return false;
  const outcomes = new Set([request.action, ...outcomesOf(record, request, particulars)]);
  if (outcomes.has('remove-machines')) outcomes.add('destroy');
  return approvals.some((listed) => outcomes.has(listed));
}

/** The other actions whose work a request does, or may do. */
function outcomesOf(record: DeploymentRecord, request: Request, particulars: Particulars): ActionName[] {
  const { deletes, changes, lookups } = particulars;
  // What an update or a platform's own action deletes is up to the platform.
  const byThePlatform: ActionName[] = deletes ? ['remove-machines', 'remove-disk'] : [];
  const byAnUpdate: ActionName[] = [
    ...(Object.keys(lookups.expects?.sizes ?? {}).length > 0 ? ['resize' as const] : []),
    ...(lookups.expects?.aNewMachine ? ['add-machines' as const] : []),
    ...byThePlatform,
  ];
  const isBehindOthers = record.queue.some((ahead) => !ahead.duty && ahead.action !== 'refresh');

  if (isConvergence(request))
    return [
      ...(changes ?? []).flatMap(actionsOf),
      ...(lookups.inputs ? byAnUpdate : []),
      ...(isBehindOthers ? (lookups.wishes ?? []).flatMap(actionsToRestore) : []),
    ];
  switch (request.action) {
    case 'destroy':
    case 'remove-machines': {
      if (record.keptDisk) return ['remove-disk'];
      const mayDeleteData = !changes || isBehindOthers || changes.some(deletesDataDisk);
      return ['remove-machines', ...(mayDeleteData ? ['remove-disk' as const] : [])];
    }
    case 'release':
      return ['destroy'];
    case 'update-inputs':
      return byAnUpdate;
    case 'run':
      return byThePlatform;
    // It takes away the disks that were added since.
    case 'revert-snapshot':
      return ['remove-disk'];
    case 'snapshot':
      return request.replace ? ['delete-snapshot'] : [];
    case 'suspend':
      return ['power-off'];
    case 'reset':
      return ['reboot'];
    default:
      return [];
  }
}

function deletesDataDisk(change: Change): boolean {
  if (change.kind !== 'delete-machine') return change.kind === 'delete-disk';
  return change.machine.disks.some(({ boot, keep, foreign }) => !boot && !keep && !foreign);
}

/** The actions that a change amounts to when a file or a repair makes it. */
function actionsOf(change: Change): ActionName[] {
  if (change.kind === 'power') return [change.to === 'on' ? 'power-on' : 'power-off'];
  const actions: Partial<Record<Change['kind'], ActionName[]>> = {
    'create-machine': ['add-machines'],
    'delete-machine': ['remove-machines'],
    resize: ['resize'],
    'add-disk': ['add-disk'],
    'attach-disk': ['attach-disk'],
    'detach-disk': ['detach-disk'],
    'grow-disk': ['grow-disk'],
    'update-inputs': ['update-inputs'],
  };
  return [...(actions[change.kind] ?? []), ...(deletesDataDisk(change) ? ['remove-disk' as const] : [])];
}

/** A plan goes by what is there now. What is ahead in the queue may leave these to do besides. */
function actionsToRestore({ power, cpus, memoryMb, size, disks = [] }: MachineSpec): ActionName[] {
  return [
    ...(power ? [`power-${power}` as const] : []),
    ...((cpus ?? memoryMb ?? size) ? ['resize' as const] : []),
    ...(disks.length > 0 ? (['add-disk', 'grow-disk'] as const) : []),
  ];
}
