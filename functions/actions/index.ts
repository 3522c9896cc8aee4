// Every action, by name. One that is missing here, or that lacks a part, is a compile error.
import type { ActionName } from '../../model/actions.ts';
import { apply, repairDrift } from './apply.ts';
import type { ActionDefinition } from './definition.ts';
import { destroy, release } from './destroy.ts';
import { addDisk, attachDisk, detachDisk, growDisk, removeDisk } from './disks.ts';
import { extendLease, renewLease } from './leases.ts';
import { addMachines, removeMachines } from './machines.ts';
import { run, updateInputs } from './platform-actions.ts';
import { powerOff, powerOn, reboot, reset, suspend } from './power.ts';
import { importExisting, provision } from './provision.ts';
import { acceptDrift, refresh, runHooks } from './record-only.ts';
import { resize } from './resize.ts';
import { deleteSnapshot, revertSnapshot, snapshot } from './snapshots.ts';
import { recycle, restore } from './undo.ts';

const definitions: { [Action in ActionName]: ActionDefinition<Action> } = {
  provision,
  import: importExisting,
  apply,
  'repair-drift': repairDrift,
  'power-on': powerOn,
  'power-off': powerOff,
  suspend,
  reboot,
  reset,
  resize,
  'add-disk': addDisk,
  'grow-disk': growDisk,
  'detach-disk': detachDisk,
  'attach-disk': attachDisk,
  'remove-disk': removeDisk,
  snapshot,
  'revert-snapshot': revertSnapshot,
  'delete-snapshot': deleteSnapshot,
  'add-machines': addMachines,
  'remove-machines': removeMachines,
  'update-inputs': updateInputs,
  run,
  'extend-lease': extendLease,
  'renew-lease': renewLease,
  refresh,
  'run-hooks': runHooks,
  'accept-drift': acceptDrift,
  destroy,
  recycle,
  restore,
  release,
};

export function definitionOf<Action extends ActionName>(action: Action): ActionDefinition<Action> {
  return definitions[action];
}

/** What an adapter has to read for it. */
export function purposeOf(action: ActionName) {
  const { readsSnapshots, deletes, family } = definitionOf(action);
  return { snapshots: readsSnapshots, mayDelete: deletes === true || family === 'Apply' };
}
