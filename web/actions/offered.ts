// The API says what is possible on a deployment. These narrow that to one of its machines or disks.
import type { DiskView } from '../../client/index.ts';
import type { MenuItem } from '../ui/menu.tsx';
import { titleOf } from '../words/names.ts';
import type { Asking } from './action-dialog.tsx';
import type { Machine, Target } from './intent.ts';
import type { Askable } from './intents.ts';

export type Ask = (asking: Asking) => void;
type Fits = Partial<Record<Askable, boolean>>;

function onMachine({ power, snapshots, stillAllocated }: Machine): Fits {
  return {
    'power-on': power !== 'on',
    'power-off': power !== 'off' || stillAllocated,
    reboot: power === 'on',
    reset: power === 'on',
    suspend: power === 'on',
    resize: power === 'on' || power === 'off',
    'add-disk': true,
    'attach-disk': true,
    snapshot: true,
    'revert-snapshot': snapshots.length > 0,
    run: true,
    'delete-snapshot': snapshots.length > 0,
    'remove-machines': true,
  };
}

function onDisk({ boot, foreign, detachable }: DiskView): Fits {
  return { 'grow-disk': !foreign, 'detach-disk': detachable, 'remove-disk': !boot && !foreign };
}

const onDeployment: Fits = {
  refresh: true,
  reboot: true,
  'add-machines': true,
  'update-inputs': true,
  run: true,
  'renew-lease': true,
  release: true,
  destroy: true,
};

export function menuFor(target: Target, ask: Ask): MenuItem[] {
  const { deployment, machine, disk } = target;
  const fits = disk ? onDisk(disk) : machine ? onMachine(machine) : onDeployment;
  return (Object.keys(fits) as Askable[])
    .filter((action) => fits[action] && deployment.actions.includes(action))
    .map((action) => ({
      text: titleOf(action),
      isDangerous: deployment.destructiveActions.includes(action),
      choose: () => ask({ ...target, action }),
    }));
}
