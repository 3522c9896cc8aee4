import pLimit from 'p-limit';
import type { Disk, Machine } from '../../../../model/observation.ts';
import type { Subject } from '../../../lifecycle/ports/adapter.ts';
import { path } from '../../http.ts';
import { READS_AT_A_TIME, type Vra8Api } from '../api.ts';
import { checkProjectIsVisible } from '../project.ts';
import { BlockDevice } from './wire.ts';

export function readBlockDevice(api: Vra8Api, id: string): Promise<BlockDevice | undefined> {
  return api.get(path`/iaas/api/block-devices/${id}`, BlockDevice);
}

/** A block device has no field that says so. vSphere's are named for it. */
export function isBootDisk({ name, customProperties }: BlockDevice): boolean {
  return customProperties.bootOrder === 1 || /(^|-)boot-disk$/.test(name);
}

export function toDisk(device: BlockDevice, independent: boolean): Disk {
  const { id, name, capacityInGB, persistent } = device;
  return {
    name,
    platformId: id,
    sizeGb: capacityInGB,
    boot: !independent && isBootDisk(device),
    independent,
    note: { persistent },
  };
}

/** Reads each of our block devices that is on none of the machines. One that went with its machine answers 404. */
export async function observeLooseDisks(
  api: Vra8Api,
  subject: Subject,
  machines: Machine[],
): Promise<Disk[]> {
  const attached = new Set(machines.flatMap(({ disks }) => disks.map(({ platformId }) => platformId)));
  const sought = subject.inventory.filter(
    ({ independent, platformId }) => independent && !attached.has(platformId),
  );
  const devices = await pLimit(READS_AT_A_TIME).map(sought, ({ platformId }) =>
    readBlockDevice(api, platformId),
  );
  if (devices.includes(undefined)) await checkProjectIsVisible(api, subject);
  return devices.flatMap((device) =>
    device ? { ...toDisk(device, true), inUseElsewhere: device.status === 'ATTACHED' } : [],
  );
}
