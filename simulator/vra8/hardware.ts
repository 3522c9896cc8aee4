// What vCenter does to a machine or a disk, whichever of vRA's services asks.
import type { Disk, Failure, Machine, Size, Snapshot } from './records.ts';
import type { Vra } from './state.ts';

export function restart(vra: Vra, machine: Machine): Failure {
  vra.setPower(machine, 'OFF');
  vra.setPower(machine, 'ON');
  return undefined;
}

function withoutGuestTools({ switches }: Vra): Failure {
  if (switches.guestTools) return undefined;
  return 'Cannot complete operation because VMware Tools is not running in this virtual machine.';
}

export function rebootGuest(vra: Vra, machine: Machine): Failure {
  return withoutGuestTools(vra) ?? restart(vra, machine);
}

export function shutDownGuest(vra: Vra, machine: Machine): Failure {
  const failure = withoutGuestTools(vra);
  if (failure) return failure;
  vra.setPower(machine, 'OFF');
  machine.guestOff = true;
  return undefined;
}

export function canHotAdd({ switches }: Vra, machine: Machine, { cpus, memoryMb }: Size): boolean {
  return switches.hotAdd && cpus >= machine.cpus && memoryMb >= machine.memoryMb;
}

export function resize(
  vra: Vra,
  machine: Machine,
  size: Size,
  restarts = !canHotAdd(vra, machine, size),
): void {
  if (restarts && machine.power === 'ON') restart(vra, machine);
  Object.assign(machine, { cpus: size.cpus, memoryMb: size.memoryMb });
}

export function growDisk(disk: Disk | undefined, sizeGb: number): Failure {
  if (!disk) return 'The disk was not found.';
  if (sizeGb < disk.sizeGb) return `Disk ${disk.name} cannot be made smaller than ${disk.sizeGb} GB.`;
  disk.sizeGb = sizeGb;
  return undefined;
}

export function takeSnapshot(
  { world }: Vra,
  machine: Machine,
  settings: Pick<Snapshot, 'name' | 'description' | 'withMemory'>,
): void {
  const { cpus, memoryMb, power } = machine;
  const snapshot = { ...settings, id: world.uuid(), createdAt: world.now, cpus, memoryMb, power };
  machine.snapshots.push({ ...snapshot, diskIds: [...machine.diskIds] });
  machine.currentSnapshotId = snapshot.id;
}

export function revertToSnapshot(vra: Vra, machine: Machine, id: string): Failure {
  const snapshot = machine.snapshots.find((candidate) => candidate.id === id);
  if (!snapshot) return 'The snapshot was not found.';
  const { cpus, memoryMb, power, withMemory } = snapshot;
  Object.assign(machine, { cpus, memoryMb, currentSnapshotId: id });
  // vSphere puts back the machine's whole configuration. A block device exists apart from it.
  for (const disk of vra.disksOf(machine))
    if (disk.origin !== 'iaas' && !snapshot.diskIds.includes(disk.id)) vra.removeDisk(disk);
  vra.setPower(machine, withMemory || !vra.switches.revertPowersOff ? power : 'OFF');
  return undefined;
}

export function deleteSnapshot(machine: Machine, id: string): void {
  machine.snapshots = machine.snapshots.filter((snapshot) => snapshot.id !== id);
}
