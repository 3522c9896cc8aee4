import { ActionName } from '../../model/actions.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import { deletesByNature, refusalOf } from './standing.ts';
import { strangersIn } from './strangers.ts';

/** The actions that make sense in a deployment's present state, whatever its platform can do. */
export function possibleActions(record: DeploymentRecord): ActionName[] {
  if (record.gone) return [];
  const { exists = false, machines = [] } = record.observed ?? {};
  const disks = [...machines.flatMap((machine) => machine.disks), ...(record.observed?.looseDisks ?? [])];
  const someAre = (...states: string[]) => machines.some(({ power }) => states.includes(power));
  const hasMachines = machines.length > 0;
  const hasSnapshots = machines.some(({ snapshots = [] }) => snapshots.length > 0);

  const fits: Record<ActionName, boolean> = {
    provision: false,
    import: false,
    apply: false,
    'power-on': someAre('off', 'suspended', 'unknown'),
    'power-off': machines.some(({ power, stillAllocated }) => power !== 'off' || stillAllocated),
    reboot: someAre('on'),
    reset: someAre('on'),
    suspend: someAre('on'),
    resize: someAre('on', 'off'),
    'add-disk': hasMachines,
    'attach-disk': hasMachines,
    'grow-disk': disks.some(({ foreign }) => !foreign),
    'detach-disk': disks.some(({ independent }) => independent),
    'remove-disk': disks.some(({ boot, foreign }) => !boot && !foreign),
    snapshot: hasMachines,
    'revert-snapshot': hasSnapshots,
    'delete-snapshot': hasSnapshots,
    'add-machines': exists,
    'remove-machines': hasMachines,
    'update-inputs': exists,
    run: exists,
    'extend-lease': record.lease !== undefined,
    'renew-lease': record.platformLease !== undefined,
    refresh: true,
    'accept-drift': exists && (record.drift.length > 0 || strangersIn(record).length > 0),
    'repair-drift': exists && record.drift.length > 0,
    destroy: true,
    release: true,
  };
  return ActionName.options.filter(
    (action) => fits[action] && !refusalOf(record, { action, deletes: deletesByNature(action) }),
  );
}
