// Tells from the history alone what each thing in the simulator's inventory is, and whose.

/** Tens above this tell data disks apart. Growing adds only units. */
const SMALLEST_DISK_GB = 100;

/** What others append to a machine's name. */
export const RENAMED = '-renamed';

export const sizeOfDisk = (name) => SMALLEST_DISK_GB + Number(name.slice(1)) * 10;
const diskOf = (sizeGb) => `the disk of ${Math.floor(sizeGb / 10) * 10} GB`;
export const diskNamed = (name) => diskOf(sizeOfDisk(name));
export const machineNamed = (name) => `the machine ${/^m\d+/.exec(name)?.[0] ?? name}`;

export function identityOf({ kind, name, sizeGb }) {
  if (kind === 'disk') return sizeGb > SMALLEST_DISK_GB && diskOf(sizeGb);
  if (kind === 'machine') return machineNamed(name);
  if (kind === 'deployment') return `the deployment ${name}`;
  return /^s\d+$/.test(name) && `the snapshot ${name}`;
}

export function ownersIn({ steps }) {
  const owners = new Map();
  for (const { name, spec, request } of steps) {
    if (request?.action === 'add-disk') owners.set(diskOf(request.sizeGb), name);
    const machines = request?.action === 'add-machines' ? request.machines : spec?.machines;
    for (const machine of machines ?? []) owners.set(machineNamed(machine.name), name);
  }
  return owners;
}

/** What the simulator has at one moment. */
export class Inventory {
  constructor(
    public items,
    public owners,
  ) {}

  get(id) {
    this.byId ??= new Map(this.items.map((item) => [item.id, item]));
    return this.byId.get(id);
  }

  /** The name of the deployment that an item belongs to. A loose disk is its maker's. */
  ownerOf(item) {
    const machine = this.get(item.attachedTo);
    if (machine) return this.ownerOf(machine);
    if (item.kind === 'deployment') return item.name;
    // A template's machines, and their boot disks, are named after the deployment.
    return (
      this.owners.get(identityOf(item)) ?? this.owners.get(machineNamed(item.name)) ?? item.name.split('-')[0]
    );
  }

  of(deployment) {
    return this.items.filter((item) => this.ownerOf(item) === deployment);
  }

  machinesOf(deployment) {
    return this.of(deployment).filter(({ kind }) => kind === 'machine');
  }

  machine(deployment, name) {
    return this.machinesOf(deployment).find((machine) => isCalled(machine, name));
  }

  disk(name) {
    return this.items.find((item) => identityOf(item) === diskNamed(name));
  }
}

/** Whether a request would mean this machine by that name. */
export const isCalled = (machine, name) =>
  [machine.id, machine.component].includes(name) || identityOf(machine) === machineNamed(name);
