// A virtual machine, in Tenure's words.
import * as z from 'zod';
import type { Disk, Machine, Power } from '../../../model/observation.ts';
import type { InventoryItem } from '../../../model/records.ts';
import { sameName } from '../../rules/goals/context.ts';
import type { ArmApi } from './api.ts';
import { ignoreDenial } from './errors.ts';
import { nameOf } from './ids.ts';
import { sizeOf } from './sizes.ts';
import {
  type AnyResource,
  ManagedDisk,
  managedDisksOf,
  Nic,
  powerStateOf,
  PublicIp,
  type Vm,
  type VmSize,
} from './wire.ts';

const powers: Record<string, Power> = { running: 'on', stopped: 'off', deallocated: 'off' };

/** What Azure would delete along with the machine. */
export const MachineState = z.object({ takesOurs: z.array(z.string()), takesTheirs: z.array(z.string()) });

/** What is ours, and there. */
interface Ledger {
  disks: Map<string, ManagedDisk>;
  others: Map<string, AnyResource>;
  snapshots: InventoryItem[];
}

export async function machineFrom(
  api: ArmApi,
  item: InventoryItem,
  vm: Vm,
  sizes: VmSize[],
  ledger: Ledger,
): Promise<Machine> {
  const { platformId } = item;
  const state = powerStateOf(vm) ?? '';
  const size = sizeOf(vm, item);
  const numbers = sizes.find(({ name }) => size && sameName(name, size));

  const disks = managedDisksOf(vm);
  const nics = vm.properties.networkProfile.networkInterfaces.map(({ id, properties }) => ({
    id,
    ...properties,
  }));
  const taken = [...disks, ...nics]
    .filter(({ deleteOption = '' }) => /^delete$/i.test(deleteOption))
    .map(({ id }) => id);
  const isOurs = (id: string) => ledger.disks.has(id) || ledger.others.has(id);

  return {
    name: vm.name,
    platformId,
    power: powers[state] ?? 'unknown',
    ...(state === 'stopped' && { stillAllocated: true }),
    size,
    cpus: numbers?.numberOfCores,
    memoryMb: numbers?.memoryInMB,
    addresses: (await Promise.all(nics.map(({ id }) => addressesOf(api, id, ledger)))).flat(),
    disks: await Promise.all(disks.map((disk) => diskFrom(api, disk, ledger))),
    snapshots: ledger.snapshots
      .filter(({ machineId }) => machineId === platformId)
      .map(({ name, platformId }) => ({ name, platformId })),
    adapterState: { takesOurs: taken.filter(isOurs), takesTheirs: taken.filter((id) => !isOurs(id)) },
  };
}

async function diskFrom(
  api: ArmApi,
  { id, boot, lun, diskSizeGB }: ReturnType<typeof managedDisksOf>[number],
  { disks }: Ledger,
): Promise<Disk> {
  const disk = disks.get(id) ?? (await api.get(id, ManagedDisk).catch(ignoreDenial));
  return {
    name: disk?.name ?? nameOf(id),
    platformId: id,
    sizeGb: disk?.properties.diskSizeGB ?? diskSizeGB ?? 0,
    boot,
    independent: !boot,
    ...(boot ? { growsOffline: true } : { adapterState: { lun } }),
    ...(!disks.has(id) && { foreign: true }),
  };
}

async function addressesOf(api: ArmApi, nicId: string, { others }: Ledger): Promise<string[]> {
  const read = async <Schema extends z.ZodType>(id: string, schema: Schema) =>
    others.has(id) ? schema.safeParse(others.get(id)).data : api.get(id, schema).catch(ignoreDenial);
  const configurations = (await read(nicId, Nic))?.properties.ipConfigurations ?? [];
  const addresses = configurations.map(async ({ properties: { privateIPAddress, publicIPAddress } }) => [
    privateIPAddress,
    publicIPAddress && (await read(publicIPAddress.id, PublicIp))?.properties.ipAddress,
  ]);
  return (await Promise.all(addresses)).flat().filter((address) => address !== undefined);
}

export function isAllocated({ power, stillAllocated = false }: Machine): boolean {
  return power !== 'off' || stillAllocated;
}
