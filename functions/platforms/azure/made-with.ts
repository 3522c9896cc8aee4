// What Azure makes along with a machine. No template declares it, no operation names it, and it outlives the machine.
import * as z from 'zod';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import { secondsBetween } from '../../rules/time.ts';
import type { ArmApi } from './api.ts';
import { ignoreDenial } from './errors.ts';
import { groupOf, nameOf, types } from './ids.ts';
import { DISKS_VERSION, RESOURCES_VERSION } from './versions.ts';
import { blobsOf, ManagedDisk, managedDisksOf, Nic, nicsOf, publicAddressesOf, type Vm } from './vm.ts';
import { type AnyResource, fingerprintOf, Id, optional, Word } from './wire.ts';

const reasons = {
  blob: 'This is an unmanaged disk, a blob in a storage account, and Tenure deletes none of those.',
  undated:
    'Azure does not show whether it made this for the machine, or whether it was there before. Review it.',
};

const isSince = (since: string | undefined, time: string | undefined) =>
  since !== undefined && time !== undefined && secondsBetween(since, time) >= 0;

export function diskItem(id: string, disk: ManagedDisk | undefined, machineId: string): InventoryItem {
  const [name, fingerprint] = [disk?.name ?? nameOf(id), disk && fingerprintOf(disk)];
  return { kind: 'disk', name, platformId: id, independent: true, machineId, fingerprint };
}

export function otherItem(id: string, found: AnyResource | undefined): InventoryItem {
  const [name, fingerprint] = [found?.name ?? nameOf(id), found && fingerprintOf(found)];
  return { kind: 'other', name, platformId: id, fingerprint };
}

export function blobItems(vm: Vm): InventoryItem[] {
  return blobsOf(vm).map((uri) => ({ ...otherItem(uri, undefined), notOwnedReason: reasons.blob }));
}

export async function disksIn(api: ArmApi, group: string) {
  const listed = ManagedDisk.extend({ id: optional(Id) });
  const disks = await api.list(`${group}/providers/${types.disk}`, DISKS_VERSION, listed);
  return (disks ?? []).flatMap(({ id, ...disk }) => (id ? [{ id, ...disk }] : []));
}

export async function disksMadeWith(api: ArmApi, vm: Vm, startedAt: string): Promise<InventoryItem[]> {
  const candidates = managedDisksOf(vm).filter(
    ({ ephemeral, createOption = '' }) => !ephemeral && !/^attach$/i.test(createOption),
  );
  const items = candidates.map(async ({ id, createOption = '' }) => {
    const disk = await api.get(id, ManagedDisk).catch(ignoreDenial);
    const isMade = /^(fromimage|empty|copy|restore)$/i.test(createOption);
    const isNew = isSince(startedAt, disk?.properties.timeCreated);
    // A machine that failed over a disk's name being taken still names that disk.
    const isIts = disk?.managedBy ? disk.managedBy === vm.id && (isMade || isNew) : disk ? isNew : isMade;
    return isIts ? [diskItem(id, disk, vm.id)] : [];
  });
  return (await Promise.all(items)).flat();
}

/** The disks of a group that were made since a time, for when their machine cannot say which are its own. */
export async function disksMadeSince(api: ArmApi, group: string, since: string) {
  const disks = (await disksIn(api, group).catch(ignoreDenial)) ?? [];
  return disks.filter(({ properties }) => isSince(since, properties.timeCreated ?? since));
}

/**
 * A machine shows a NIC from `networkInterfaceConfigurations` just as it shows one that it was given. One that it was
 * given had to be there first, and only the group's list has a NIC's age. `unlisted` may be too new for that list.
 */
export async function networkingMadeWith(api: ArmApi, vm: Vm, startedAt: string, known: Set<string>) {
  const [items, unlisted]: [InventoryItem[], string[]] = [[], []];
  const ids = new Set(nicsOf(vm).map(({ id }) => id));
  for (const id of ids) {
    if (known.has(id) || groupOf(id) !== groupOf(vm.id)) continue;
    const ages = await creationTimesIn(api, groupOf(id));
    const createdAt = ages.get(id);
    const isIts = isSince(vm.properties.timeCreated, createdAt);
    if (!isIts && createdAt && !isSince(startedAt, createdAt)) continue;

    const found = await api.get(id, Nic).catch(ignoreDenial);
    if (found && !ages.has(id)) unlisted.push(id);
    if (found || isIts)
      items.push({ ...otherItem(id, found), ...(!isIts && { notOwnedReason: reasons.undated }) });
    // An address has no addresses of its own, so the loop ends.
    for (const address of found ? publicAddressesOf(found) : []) ids.add(address.id);
  }
  return { items, unlisted };
}

export function creationTimesIn(
  api: ArmApi,
  group: string,
): Promise<Map<string | undefined, string | undefined>> {
  return api.once(`creation times in ${group}`, async () => {
    const Listed = z.object({ id: optional(Id), createdTime: Word });
    const query = { $expand: 'createdTime' };
    const listed = await api.list(`${group}/resources`, RESOURCES_VERSION, Listed, query).catch(ignoreDenial);
    return new Map(listed?.map(({ id, createdTime }) => [id, createdTime]));
  });
}
