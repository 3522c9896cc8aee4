// A Vm element in Tenure's words.
import * as z from 'zod';
import type { Disk, Machine, Power } from '../../../model/observation.ts';
import { timeIn } from '../dates.ts';
import { idIn, idOf, internalDiskId } from './ids.ts';
import { policyIdOf, SYSTEM_DEFAULT } from './policies.ts';
import { all, attribute, type Element, one, textAt } from './xml.ts';
import type { Size } from '../../../model/records/payload.ts';
import type { Estimate } from '../../../model/teams.ts';

export const FAILED_CREATION = '-1';
export const IDE = 1;

/** 20 and 21 are what newer servers say of a machine that is stopped or suspended, and still deployed. */
const powerOfStatus: Record<string, Power> = {
  3: 'suspended',
  4: 'on',
  8: 'off',
  20: 'off',
  21: 'suspended',
};

export const resourceTypes = { cpu: '3', memory: '4', disk: '17' };

/** Where a disk sits on its machine. */
export const Slot = z.object({ adapter: z.number(), bus: z.number(), unit: z.number() });
export type Slot = z.infer<typeof Slot>;

interface DiskFacts {
  diskId: string;
  sizeMb: number;
  /** Set for an independent disk. */
  href?: string;
  slot?: Slot;
}

export function toMachine(vm: Element, networkIds: Map<string, string>): Machine {
  const platformId = idOf(vm);
  const status = attribute(vm, 'status') ?? '';
  const deployed = isDeployed(vm);
  const power = powerOfStatus[status] ?? 'unknown';
  const nics = all(vm, 'NetworkConnectionSection/NetworkConnection')
    .sort((a, b) => Number(textAt(a, 'NetworkConnectionIndex')) - Number(textAt(b, 'NetworkConnectionIndex')))
    .map((nic) => {
      const name = attribute(nic, 'network') ?? '';
      const addressing = textAt(nic, 'IpAddressAllocationMode')?.toLowerCase();
      return { name, id: networkIds.get(name), address: textAt(nic, 'IpAddress'), addressing };
    });
  const canHotAdd = (what: string) => textAt(vm, `VmCapabilities/${what}HotAddEnabled`) === 'true';
  const policy = attribute(one(vm, 'ComputePolicy/VmSizingPolicy'), 'name');
  const disks = toDisks(platformId, diskFactsOf(vm));

  return {
    name: attribute(vm, 'name') ?? '',
    platformId,
    power,
    ...(power === 'off' && deployed && { stillAllocated: true }),
    ...(status === FAILED_CREATION && { broken: true }),
    openSize: policy ?? '',
    cpus: quantityOf(vm, 'VmSpecSection/NumCpus', resourceTypes.cpu),
    memoryMb: quantityOf(vm, 'VmSpecSection/MemoryResourceMb/Configured', resourceTypes.memory),
    // Only whole sockets can be added to a running machine.
    growsLive: { cpus: canHotAdd('Cpu'), memoryMb: canHotAdd('Memory'), certain: coresPerSocketOf(vm) === 1 },
    addresses: nics.flatMap(({ address }) => address ?? []),
    networks: nics,
    disks,
    ...(disks.length === 0 && !wholeDiskSection(vm) && { disksInDoubt: true }),
    snapshots: snapshotsOf(vm),
    marker: textAt(vm, 'Description'),
    adapterState: {
      deployed,
      sizingPolicy: policy === SYSTEM_DEFAULT ? undefined : policyIdOf(vm, 'Sizing'),
    },
  };
}

/** A snapshot has no name and no id, but a new one has a new time. Without that, it stays as it was last seen. */
function snapshotsOf(vm: Element): Machine['snapshots'] {
  const times = all(vm, 'SnapshotSection/Snapshot').map((snapshot) => attribute(snapshot, 'created') ?? '');
  if (times.includes('')) return undefined;
  return times.map((time) => ({
    name: 'snapshot',
    platformId: `${idOf(vm)}/snapshot/${Date.parse(time)}`,
    createdAt: timeIn(time),
  }));
}

/** What a machine that is made from this one of a template has. A sizing policy's numbers outrank the template's. */
export function sizeOfImage(vm: Element, policy: Size = {}): Estimate {
  const disks = diskFactsOf(vm).map(({ sizeMb }) => sizeMb / 1024);
  return {
    cpus: policy.cpus ?? quantityOf(vm, 'VmSpecSection/NumCpus', resourceTypes.cpu),
    memoryMb:
      policy.memoryMb ?? quantityOf(vm, 'VmSpecSection/MemoryResourceMb/Configured', resourceTypes.memory),
    diskGb: disks.reduce((sum, sizeGb) => sum + sizeGb, 0) || undefined,
  };
}

/** Where the server does not say, whatever runs is deployed. */
export function isDeployed(entity: Element): boolean {
  const said = attribute(entity, 'deployed');
  return said ? said === 'true' : ['4', '10', '20', '21'].includes(attribute(entity, 'status') ?? '');
}

export function coresPerSocketOf(vm: Element | undefined): number {
  const [item] = vm ? hardwareItems(vm, resourceTypes.cpu) : [];
  return Number(textAt(vm, 'VmSpecSection/NumCoresPerSocket') ?? textAt(item, 'CoresPerSocket') ?? 1);
}

/** The CPUs have to fill whole sockets. */
export const coresFor = (cpus: number, before = 1) => (cpus % before === 0 ? before : 1);

export function hardwareItems(vm: Element, resourceType: string): Element[] {
  return all(vm, 'VirtualHardwareSection/Item').filter(
    (item) => textAt(item, 'ResourceType') === resourceType,
  );
}

/** A template's machines, and those of older servers, have no VmSpecSection. */
function quantityOf(vm: Element, specPath: string, resourceType: string): number | undefined {
  const text = textAt(vm, specPath) ?? textAt(hardwareItems(vm, resourceType)[0], 'VirtualQuantity');
  return text ? Number(text) : undefined;
}

/** Each disk's settings, unless an id is missing or the hardware section shows more disks. */
export function wholeDiskSection(vm: Element): Element[] | undefined {
  const section = one(vm, 'VmSpecSection/DiskSection');
  const byId = new Map(all(section, 'DiskSettings').map((each) => [textAt(each, 'DiskId'), each]));
  const inHardware = new Set(hardwareItems(vm, resourceTypes.disk).map((item) => textAt(item, 'InstanceID')));
  return section && !byId.has(undefined) && byId.size >= inHardware.size ? [...byId.values()] : undefined;
}

function diskFactsOf(vm: Element): DiskFacts[] {
  const inHardware = hardwareItems(vm, resourceTypes.disk).map((item) => ({
    diskId: textAt(item, 'InstanceID') ?? '',
    sizeMb: Number(attribute(one(item, 'HostResource'), 'capacity')),
    href: attribute(one(item, 'HostResource'), 'disk'),
  }));
  const inSection = wholeDiskSection(vm)?.map((settings) => {
    const numberAt = (name: string) => Number(textAt(settings, name));
    const diskId = textAt(settings, 'DiskId') ?? '';
    return {
      diskId,
      sizeMb: numberAt('SizeMb') || (inHardware.find((disk) => disk.diskId === diskId)?.sizeMb ?? 0),
      href: attribute(one(settings, 'Disk'), 'href'),
      slot: { adapter: numberAt('AdapterType'), bus: numberAt('BusNumber'), unit: numberAt('UnitNumber') },
    };
  });
  return inSection ?? inHardware;
}

/** An internal disk has no name, and nothing says which one boots. It is taken to be the one in the first place. */
function toDisks(vmId: string, facts: DiskFacts[]): Disk[] {
  const place = ({ slot, diskId }: DiskFacts) => (slot ? slot.bus * 100 + slot.unit : Number(diskId));
  const [boot] = facts.filter(({ href }) => !href).sort((a, b) => place(a) - place(b));
  return facts
    .filter((disk) => disk === facts.find(({ diskId }) => diskId === disk.diskId))
    .map((disk) => {
      const { diskId, sizeMb, href, slot } = disk;
      return {
        name: disk === boot ? 'boot' : `disk-${diskId}`,
        platformId: href ? idIn('disk', href) : internalDiskId(vmId, diskId),
        sizeGb: sizeMb / 1024 || 0,
        boot: disk === boot,
        independent: href !== undefined,
        mustDetach: href !== undefined,
        // An independent disk cannot grow while it is attached.
        growsOffline: href !== undefined || slot?.adapter === IDE,
        adapterState: { diskId, ...slot },
      };
    });
}
