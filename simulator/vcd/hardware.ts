// CPUs, memory and the list of disks: the two ways to ask for them, and what can change when.
import { profileIn } from './access.ts';
import type { Hardware, Vdc, Vm, VmDisk } from './entities.ts';
import { underPolicy } from './policies.ts';
import { badRequest } from './refusal.ts';
import { adapterFor, checkSlots, diskIdOf, freeSlot, IDE } from './slots.ts';
import type { Vcd } from './state.ts';
import type { Step } from './work.ts';
import type { Xml } from './xml.ts';

export const resourceTypes = { cpu: 3, memory: 4, nic: 10, disk: 17 };

export function hardwareOf({ cpus, coresPerSocket, memoryMb, disks }: Hardware): Hardware {
  return { cpus, coresPerSocket, memoryMb, disks };
}

/** A VmSpecSection that is not marked as modified is passed over without a word. */
export function withSpec(before: Hardware, spec: Xml | undefined, vdc: Vdc): Hardware {
  if (!spec?.flag('@Modified')) return hardwareOf(before);
  const cpus = spec.integer('NumCpus');
  const entries = spec.child('DiskSection')?.all('DiskSettings');
  return {
    cpus: cpus ?? before.cpus,
    coresPerSocket: spec.integer('NumCoresPerSocket') ?? (cpus === undefined ? before.coresPerSocket : 1),
    memoryMb: spec.child('MemoryResourceMb')?.needInteger('Configured') ?? before.memoryMb,
    disks: entries?.map((entry) => readDisk(entry, before.disks, vdc)) ?? before.disks,
  };
}

function readDisk(entry: Xml, before: VmDisk[], vdc: Vdc): VmDisk {
  const disk = {
    adapter: entry.needInteger('AdapterType'),
    bus: entry.needInteger('BusNumber'),
    unit: entry.needInteger('UnitNumber'),
    sizeMb: entry.needInteger('SizeMb'),
    profile: entry.flag('overrideVmDefault') ? profileIn(entry, vdc) : undefined,
  };
  const id = entry.text('DiskId');
  const known = before.find((other) => diskIdOf(other) === (id || diskIdOf(disk)));
  if (!id) return known ? badRequest(`Bus ${disk.bus}, unit ${disk.unit} is in use.`) : disk;
  if (!known) badRequest(`The VM has no disk ${id}.`);
  if (known.adapter !== disk.adapter || known.bus !== disk.bus || known.unit !== disk.unit)
    badRequest(`The adapter, bus and unit of disk ${id} cannot be changed.`);
  if (known.independent && known.sizeMb !== disk.sizeMb)
    badRequest('An independent disk cannot be resized through its VM.');
  return known.independent ? known : disk;
}

/** The older form, of a VirtualHardwareSection. What it has no item for stays as it is. */
export function withItems(before: Hardware, items: Xml[]): Hardware {
  const after = hardwareOf(before);
  for (const item of items) {
    const type = item.integer('rasd:ResourceType');
    if (type === resourceTypes.memory) after.memoryMb = item.needInteger('rasd:VirtualQuantity');
    if (type === resourceTypes.disk) after.disks = withDiskItem(after.disks, item, items);
    if (type === resourceTypes.cpu) {
      after.cpus = item.needInteger('rasd:VirtualQuantity');
      after.coresPerSocket = item.integer('vmw:CoresPerSocket') ?? before.coresPerSocket;
    }
  }
  return after;
}

function withDiskItem(disks: VmDisk[], item: Xml, items: Xml[]): VmDisk[] {
  const resource = item.need('rasd:HostResource');
  const sizeMb = resource.needInteger('@vcloud:capacity');
  const known = disks.find((disk) => diskIdOf(disk) === item.text('rasd:InstanceID'));
  if (known)
    return known.sizeMb === sizeMb
      ? disks
      : disks.map((disk) => (disk === known ? { ...disk, sizeMb } : disk));

  const { type } = adapterFor(resource.text('@vcloud:busType'), resource.text('@vcloud:busSubType'));
  const controller = items.find((other) => other.text('rasd:InstanceID') === item.text('rasd:Parent'));
  const slot = freeSlot(disks, type, controller?.integer('rasd:Address'));
  return [...disks, { ...slot, unit: item.integer('rasd:AddressOnParent') ?? slot.unit, sizeMb }];
}

const sameSlot = (disks: VmDisk[], disk: VmDisk) => disks.find((other) => diskIdOf(other) === diskIdOf(disk));

/** What holds for a new machine as for an old one. */
export function checkHardware(vcd: Vcd, before: Hardware, after: Hardware): void {
  const { cpus, coresPerSocket, memoryMb, disks } = after;
  if (cpus < 1 || coresPerSocket < 1 || cpus % coresPerSocket !== 0)
    badRequest('The number of CPUs must be a multiple of the number of cores per socket.');
  if (memoryMb < 4 || memoryMb % 4 !== 0) badRequest('The memory size must be a multiple of 4 MB.');
  checkSlots(disks);
  // A list that was sent counts as a change, even if it says what is already so.
  if (disks !== before.disks && vcd.switches.fastProvisioned)
    badRequest('Disks cannot be changed in a fast-provisioned VDC.');
  if (disks.some((disk) => disk.sizeMb < (sameSlot(before.disks, disk)?.sizeMb ?? 1)))
    badRequest('The size of a disk cannot be reduced.');
}

export function planHardware(vcd: Vcd, vm: Vm, asked: Hardware, policies = vm.policies): Step {
  const after = underPolicy(vm, asked, policies);
  checkHardware(vcd, vm, after);
  if (vm.power !== 'off') refuseUnlessHot(vm, after);
  if (
    vm.snapshots.length > 0 &&
    after.disks.some((disk) => disk.sizeMb > (sameSlot(vm.disks, disk)?.sizeMb ?? Infinity))
  )
    badRequest(`The disks of "${vm.name}" cannot be resized while it has a snapshot.`);

  // Only what differs is written, so that what someone else changes meanwhile stays.
  const keys = Object.keys(after) as (keyof Hardware)[];
  const changes = Object.fromEntries(
    keys.filter((key) => after[key] !== vm[key]).map((key) => [key, after[key]]),
  );
  return () => {
    if ('disks' in changes)
      for (const disk of vm.disks)
        if (disk.independent && !after.disks.includes(disk)) vcd.detach(disk.independent);
    Object.assign(vm, changes);
  };
}

function refuseUnlessHot(vm: Vm, after: Hardware): void {
  const needsStop = (what: string) =>
    badRequest(`${what} of "${vm.name}" cannot be changed so while it is running.`);
  const canGo = (from: number, to: number, hotAdd: boolean) =>
    to === from || (to > from && hotAdd && vm.power === 'on');
  const ideDisks = ({ disks }: Hardware) =>
    disks
      .flatMap((disk) => (disk.adapter === IDE ? `${diskIdOf(disk)} ${disk.sizeMb}` : []))
      .sort()
      .join();
  if (!canGo(vm.cpus, after.cpus, vm.hotAdd.cpu)) needsStop('The number of CPUs');
  if (!canGo(vm.memoryMb, after.memoryMb, vm.hotAdd.memory)) needsStop('The memory');
  if (vm.coresPerSocket !== after.coresPerSocket) needsStop('The cores per socket');
  if (ideDisks(vm) !== ideDisks(after)) needsStop('The IDE disks');
}
