// Tells from the history alone what each thing in the simulator's inventory is, and whose.
import { SMALLEST_DISK_GB } from './history.ts';

export const diskOf = (sizeGb) => `the disk of ${Math.floor(sizeGb / 10) * 10} GB`;
export const diskNamed = (name) => diskOf(SMALLEST_DISK_GB + Number(name.slice(1)) * 10);
export const machineNamed = (name) => `the machine ${/^m\d+/.exec(name)?.[0] ?? name}`;

export function identityOf({ kind, name, sizeGb }) {
  if (kind === 'disk') return sizeGb > SMALLEST_DISK_GB && diskOf(sizeGb);
  if (kind === 'machine') return machineNamed(name);
  return kind === 'deployment' && `the deployment ${name}`;
}

/** Answers with a function that names the deployment an item belongs to. A loose disk is its maker's. */
export function ownersIn({ steps }) {
  const owners = new Map();
  for (const { provision, name = provision.name, ask = provision } of steps) {
    if (ask?.action === 'add-disk') owners.set(diskOf(ask.sizeGb), name);
    if (provision || ask?.action === 'add-machines')
      for (const machine of ask.machines ?? []) owners.set(machineNamed(machine.name), name);
  }
  return function ownerOf(item, inventory) {
    if (inventory.has(item.attachedTo)) return ownerOf(inventory.get(item.attachedTo), inventory);
    if (item.kind === 'deployment') return item.name;
    // vRA names a catalog deployment's machines, and their boot disks, after the deployment.
    return owners.get(identityOf(item)) ?? owners.get(machineNamed(item.name)) ?? item.name.split('-')[0];
  };
}
