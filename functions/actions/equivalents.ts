// The other actions whose work a request does. An approval guards an outcome, whichever action leads to it.
import type { ActionName } from '../../model/actions.ts';
import type { MachineSpec } from '../../model/spec.ts';
import type { Change } from '../rules/goals/change.ts';
import type { Admission } from './definition.ts';

function isBehindOthers({ record }: Admission): boolean {
  return record.work.queue.some((ahead) => !ahead.scheduledTask && ahead.action !== 'refresh');
}

/** What an update or a platform's own action deletes is up to the platform. */
export function deletionsByPlatform({ deletes }: Admission): ActionName[] {
  return deletes ? ['remove-machines', 'remove-disk'] : [];
}

export function actionsOfUpdate(admission: Admission): ActionName[] {
  const { sizes = {}, aNewMachine } = admission.lookups.expects ?? {};
  return [
    ...(Object.keys(sizes).length > 0 ? ['resize' as const] : []),
    ...(aNewMachine ? ['add-machines' as const] : []),
    ...deletionsByPlatform(admission),
  ];
}

export function actionsOfRemoval(admission: Admission): ActionName[] {
  const { record, changes } = admission;
  if (record.kind === 'kept-disk') return ['remove-disk'];
  const mayDeleteData = !changes || isBehindOthers(admission) || changes.some(deletesDataDisk);
  return ['remove-machines', ...(mayDeleteData ? ['remove-disk' as const] : [])];
}

export function actionsOfConvergence(admission: Admission): ActionName[] {
  const { changes = [], lookups } = admission;
  return [
    ...changes.flatMap(actionsOf),
    ...(lookups.inputs ? actionsOfUpdate(admission) : []),
    ...(isBehindOthers(admission) ? (lookups.machineSpecs ?? []).flatMap(actionsToRestore) : []),
  ];
}

function deletesDataDisk(change: Change): boolean {
  if (change.kind !== 'delete-machine') return change.kind === 'delete-disk';
  return change.machine.disks.some(({ boot, keep, foreign }) => !boot && !keep && !foreign);
}

/** The actions that a change amounts to when a file or a repair makes it. */
export function actionsOf(change: Change): ActionName[] {
  if (change.kind === 'power') return change.partOf ? [] : [change.to === 'on' ? 'power-on' : 'power-off'];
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
