// A machine that is imported by itself. It becomes a deployment of its own, with its disks and NICs.
import { Refusal } from '../../../model/problem.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import type { Located } from '../../lifecycle/ports/discovery.ts';
import type { ArmApi } from './api.ts';
import { orDenial } from './errors.ts';
import { ownerOf } from './fleet.ts';
import { nameOf } from './ids.ts';
import { blobItems, diskItem, otherItem } from './made-with.ts';
import {
  type DiskEntry,
  ManagedDisk,
  managedDisksOf,
  Nic,
  nicsOf,
  publicAddressesOf,
  showsAllItHolds,
  type Vm,
} from './vm.ts';
import { AnyResource, fingerprintOf } from './wire.ts';

const SHARED = 'This is a shared disk, and other machines have it too.';

const unlessReadable = (unreadable: string | undefined) =>
  unreadable && { notOwnedReason: `Tenure could not read it when it imported the machine. ${unreadable}` };

export async function locateMachine(
  api: ArmApi,
  id: string,
  placement: string,
): Promise<Located | undefined> {
  const vm = await api.machine(id);
  if (!vm) return undefined;
  checkCanBeTaken(vm);

  const { name } = vm;
  const entries = managedDisksOf(vm).filter(({ ephemeral }) => !ephemeral);
  const disks = (await Promise.all(entries.map((entry) => diskOn(api, vm, entry)))).flat();
  const nics = await Promise.all(nicsOf(vm).map((link) => nicOn(api, link)));
  const addresses = nics.flatMap((nic) => nic.addresses);
  const itemsOf = (parts: Part[], isCore: boolean) =>
    parts.filter((part) => part.isCore === isCore).map(({ item }) => item);
  return {
    ...{ kind: 'deployment', name, platformId: id, placement, adapterState: {}, listsMachines: false },
    owner: ownerOf(vm),
    core: [
      { kind: 'machine', name, platformId: id, fingerprint: fingerprintOf(vm), standsAlone: true },
      ...itemsOf([...disks, ...addresses], true),
      ...blobItems(vm),
    ],
    attached: [...itemsOf(disks, false), ...nics.map(({ item }) => item)],
    // An address that is given up cannot be had again, and names and firewall rules may depend on it.
    unproven: itemsOf(addresses, false),
  };
}

function checkCanBeTaken(vm: Vm): void {
  const { provisioningState = '', virtualMachineScaleSet } = vm.properties;
  const keeper = virtualMachineScaleSet?.id ?? vm.managedBy;
  if (keeper)
    throw new Refusal(
      'unsupported',
      `${vm.name} is managed by ${nameOf(keeper)}, which decides when it comes and goes.`,
    );
  if (/^(creating|deleting)$/i.test(provisioningState))
    throw new Refusal('wrong-state', `Azure is still ${provisioningState.toLowerCase()} ${vm.name}.`);
  if (!showsAllItHolds(vm))
    throw new Refusal('platform-refused', `Azure’s answer for ${vm.name} leaves out its disks or its NICs.`);
}

/** `isCore` if nothing but the machine can have declared it. */
interface Part {
  item: InventoryItem;
  isCore: boolean;
}

/** A data disk comes in as `keep`, as on every platform. */
async function diskOn(api: ArmApi, vm: Vm, { id, boot, createOption = '' }: DiskEntry): Promise<Part[]> {
  const { found, unreadable } = await orDenial(api.get(id, ManagedDisk));
  if (!found && !unreadable) return [];
  const item = {
    ...diskItem(id, found, vm.id),
    ...(!boot && { keep: true }),
    ...(new Set(found?.managedByExtended).size > 1 && { notOwnedReason: SHARED }),
    ...unlessReadable(unreadable),
  };
  return [{ item, isCore: /^(fromimage|empty)$/i.test(createOption) }];
}

async function nicOn(api: ArmApi, link: { id: string; goesWithIt: boolean }) {
  const { found, unreadable } = await orDenial(api.get(link.id, Nic));
  const addresses = (found ? publicAddressesOf(found) : []).map(async ({ id, goesWithIt }): Promise<Part> => {
    const address = await orDenial(api.get(id, AnyResource));
    const item = { ...otherItem(id, address.found), ...unlessReadable(address.unreadable) };
    return { item, isCore: goesWithIt && link.goesWithIt };
  });
  const item: InventoryItem = { ...otherItem(link.id, found), ...unlessReadable(unreadable) };
  return { item, addresses: await Promise.all(addresses) };
}
