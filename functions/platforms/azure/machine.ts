// A virtual machine, in Tenure's words.
import * as z from 'zod';
import type { Disk, Machine, Observation, Power } from '../../../model/observation.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import { timeIn } from '../dates.ts';
import type { ArmApi } from './api.ts';
import { diskFrom, onMachine } from './disks.ts';
import { ignoreDenial } from './errors.ts';
import { nameOf } from './ids.ts';
import { numbersOf, sizeOf } from './sizes.ts';
import {
  type DiskEntry,
  goesWithMachine,
  hasEphemeralDisk,
  ManagedDisk,
  managedDisksOf,
  Nic,
  nicsOf,
  powerStateOf,
  publicAddressesOf,
  PublicIp,
  showsAllItHolds,
  type Vm,
} from './vm.ts';
import type { AnyResource } from './wire.ts';

export const powers: Record<string, Power> = { running: 'on', stopped: 'off', deallocated: 'off' };

/** What Azure would delete along with the machine. */
export const MachineState = z.object({ takesOurs: z.array(z.string()), takesTheirs: z.array(z.string()) });

/** What is ours, and there. */
export interface Ledger {
  /** One that cannot be read has no value. */
  disks: Map<string, ManagedDisk | undefined>;
  others: Map<string, AnyResource>;
  snapshots: InventoryItem[];
  lastSeen?: Observation;
}

export async function machineFrom(
  api: ArmApi,
  item: InventoryItem,
  vm: Vm,
  ledger: Ledger,
): Promise<Machine> {
  const state = powerStateOf(vm) ?? '';
  const size = sizeOf(vm, item);
  const entries = entriesOf(vm, ledger);
  const basics = {
    power: powers[state] ?? 'unknown',
    ...(state === 'stopped' && { stillAllocated: true }),
    ...((hasEphemeralDisk(vm) || entries.some(({ ephemeral }) => ephemeral)) && { staysAllocated: true }),
    size,
    ...(size && (await numbersOf(api, vm, size, ledger.lastSeen))),
  };
  if (!showsAllItHolds(vm))
    return { ...unreadMachine(item, 'Azure’s answer leaves out its disks or its NICs.', ledger), ...basics };

  // An ephemeral disk is no resource, and is whose its machine is.
  const isOurDisk = ({ id, ephemeral }: DiskEntry) =>
    ephemeral ? !item.notOwnedReason : ledger.disks.has(id);
  const takenDisks = entries.filter(
    ({ ephemeral, deleteOption }) => ephemeral || goesWithMachine(deleteOption),
  );
  const nics = await Promise.all(nicsOf(vm).map((nic) => networkingOf(api, nic, ledger)));
  const accessories = nics.flatMap((nic) => nic.accessories);

  return {
    name: vm.name,
    platformId: item.platformId,
    ...basics,
    addresses: [...new Set(nics.flatMap(({ addresses }) => addresses))],
    disks: await Promise.all(entries.map((entry) => attachedDisk(api, entry, isOurDisk(entry), ledger))),
    snapshots: snapshotsOf(item, ledger),
    accessories,
    adapterState: {
      takesOurs: [
        ...takenDisks.filter(isOurDisk).map(({ id }) => id),
        ...accessories.filter(({ goesWithIt }) => goesWithIt).map(({ platformId }) => platformId),
      ],
      takesTheirs: [
        ...takenDisks.filter((entry) => !isOurDisk(entry)),
        ...nics.filter((nic) => nic.mustStay),
      ].map(({ id }) => id),
    },
  };
}

/** Not knowing is never gone. It has the disks that it last had, and any that say they are on it. */
export function unreadMachine(item: InventoryItem, why: string, ledger: Ledger): Machine {
  const { name, platformId } = item;
  const last = ledger.lastSeen?.machines.find((machine) => machine.platformId === platformId);
  const claimed = [...ledger.disks]
    .filter(
      ([id, disk]) => disk?.managedBy === platformId && !last?.disks.some((had) => had.platformId === id),
    )
    .map(([id, disk]) => onMachine(diskFrom(id, disk, undefined, ledger.lastSeen), disk, {}));
  return {
    name,
    platformId,
    power: 'unknown',
    addresses: last?.addresses ?? [],
    disks: [...(last?.disks ?? []), ...claimed],
    disksInDoubt: true,
    snapshots: snapshotsOf(item, ledger),
    unreadable: `${name} cannot be read. ${why}`,
  };
}

function snapshotsOf(machine: InventoryItem, { snapshots, others }: Ledger) {
  return snapshots
    .filter(({ machineId }) => machineId === machine.platformId)
    .map(({ name, platformId }) => ({
      name,
      platformId,
      createdAt: timeIn(others.get(platformId)?.properties.timeCreated),
    }));
}

/** An ephemeral disk stays one for life, whatever one answer leaves out. */
function entriesOf(vm: Vm, { lastSeen }: Ledger): DiskEntry[] {
  const known = (lastSeen?.machines ?? []).flatMap(({ disks }) => disks).filter(({ ephemeral }) => ephemeral);
  return managedDisksOf(vm).map((entry) =>
    known.some(({ platformId }) => platformId === entry.id) ? { ...entry, ephemeral: true } : entry,
  );
}

async function attachedDisk(api: ArmApi, entry: DiskEntry, isOurs: boolean, ledger: Ledger): Promise<Disk> {
  const { id, ephemeral } = entry;
  const disk =
    isOurs || ephemeral ? ledger.disks.get(id) : await api.get(id, ManagedDisk).catch(ignoreDenial);
  return {
    ...onMachine(diskFrom(id, disk, entry, ledger.lastSeen), disk, entry),
    ...(!isOurs && { foreign: true }),
  };
}

/** A NIC and its public addresses. An address that is marked to go with the machine goes only if its NIC does. */
async function networkingOf(api: ArmApi, link: { id: string; goesWithIt: boolean }, { others }: Ledger) {
  const read = async <Schema extends z.ZodType>(id: string, schema: Schema) =>
    others.has(id) ? schema.safeParse(others.get(id)).data : api.get(id, schema).catch(ignoreDenial);
  const nic = await read(link.id, Nic);
  const publicOnes = nic ? publicAddressesOf(nic) : [];
  const parts = [link, ...publicOnes];
  const mustStay = link.goesWithIt && parts.some(({ id, goesWithIt }) => goesWithIt && !others.has(id));

  const addresses = [
    ...(nic?.properties.ipConfigurations ?? []).map(({ properties }) => properties.privateIPAddress),
    ...(await Promise.all(
      publicOnes.map(async ({ id }) => (await read(id, PublicIp))?.properties?.ipAddress),
    )),
  ];
  const accessories = parts
    .filter(({ id }) => others.has(id))
    .map(({ id, goesWithIt }) => ({
      name: others.get(id)?.name ?? nameOf(id),
      platformId: id,
      goesWithIt: goesWithIt && link.goesWithIt && !mustStay,
    }));
  return {
    id: link.id,
    mustStay,
    accessories,
    addresses: addresses.filter((address) => address !== undefined),
  };
}

export function isAllocated({ power, stillAllocated = false }: Machine): boolean {
  return power !== 'off' || stillAllocated;
}
