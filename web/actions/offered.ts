// The API says what is possible on a deployment. These narrow that to one of its machines or disks.
import type { DiskView } from '../../client/index.ts';
import type { MenuItem } from '../ui/menu.tsx';
import { titleOf } from '../words/names.ts';
import type { Asking } from './action-dialog.tsx';
import type { Machine, Target } from './intent.ts';
import type { Askable } from './intents.ts';

export type Ask = (asking: Asking) => void;

/** The menus that have an action, and when. */
interface Menus {
  deployment?: true;
  machine?: (machine: Machine) => boolean;
  disk?: (disk: DiskView) => boolean;
}

const always = () => true;
const isOn = ({ power }: Machine) => power === 'on';
const hasSnapshots = ({ snapshots }: Machine) => snapshots.length > 0;

/** In the order of the menus. */
const menusOf: Record<Askable, Menus> = {
  refresh: { deployment: true },
  'power-on': { machine: (machine) => !isOn(machine) },
  'power-off': { machine: ({ power, stillAllocated }) => power !== 'off' || stillAllocated },
  reboot: { deployment: true, machine: isOn },
  reset: { machine: isOn },
  suspend: { machine: isOn },
  resize: { machine: ({ power }) => power === 'on' || power === 'off' },
  'add-disk': { machine: always },
  'attach-disk': { machine: always },
  'grow-disk': { disk: ({ foreign }) => !foreign },
  'detach-disk': { disk: ({ detachable }) => detachable },
  'remove-disk': { disk: ({ boot, foreign }) => !boot && !foreign },
  snapshot: { deployment: true, machine: always },
  'revert-snapshot': { deployment: true, machine: hasSnapshots },
  'add-machines': { deployment: true },
  'update-inputs': { deployment: true },
  run: { deployment: true, machine: always },
  'delete-snapshot': { deployment: true, machine: hasSnapshots },
  'remove-machines': { machine: always },
  'renew-lease': { deployment: true },
  release: { deployment: true },
  destroy: { deployment: true },
  // These have buttons of their own, beside the lease, the drift and the hooks.
  'run-hooks': {},
  'extend-lease': {},
  restore: {},
  'accept-drift': {},
  'repair-drift': {},
};

export function menuFor(target: Target, ask: Ask): MenuItem[] {
  const { deployment, machine, disk } = target;
  const fits = (menus: Menus) =>
    disk ? menus.disk?.(disk) : machine ? menus.machine?.(machine) : menus.deployment;
  return (Object.keys(menusOf) as Askable[])
    .filter((action) => fits(menusOf[action]) && deployment.actions.includes(action))
    .map((action) => ({
      text: titleOf(action),
      isDangerous: deployment.destructiveActions.includes(action),
      choose: () => ask({ ...target, action }),
    }));
}
