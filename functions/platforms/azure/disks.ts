// A managed disk, in Tenure's words, with the limits on its growth.
import type { Disk, Observation } from '../../../model/observation.ts';
import { nameOf } from './ids.ts';
import type { DiskEntry, ManagedDisk } from './vm.ts';

export const LARGEST_DISK_GB = 32_767;
const LARGEST_BOOT_DISK_GB = 4095;
const LARGEST_ELASTIC_DISK_GB = 65_536;
const GROWS_LIVE_TO_GB = 4096;

/** Holds the name that a disk was asked for by, which its own name only contains. */
export const NAME_TAG = 'tenure-name';

/** Ultra and Premium SSD v2 disks have limits of their own. So may one whose kind is not known. */
const isElastic = (disk: ManagedDisk | undefined) =>
  !/^(standard|standardssd|premium)_/i.test(disk?.sku?.name ?? '');

/** `disk` is what could be read of it, and `entry` what its machine says. */
export function diskFrom(
  platformId: string,
  disk: ManagedDisk | undefined,
  entry: DiskEntry | undefined,
  lastSeen: Observation | undefined,
): Disk {
  const { machines = [], looseDisks = [] } = lastSeen ?? {};
  const last = () =>
    [...machines.flatMap(({ disks }) => disks), ...looseDisks].find((each) => each.platformId === platformId);
  const boot = entry?.boot ?? (disk?.properties.osType !== undefined || last()?.boot === true);
  const dataLimit = isElastic(disk) ? LARGEST_ELASTIC_DISK_GB : LARGEST_DISK_GB;
  return {
    name: disk?.name ?? entry?.name ?? last()?.name ?? nameOf(platformId),
    platformId,
    sizeGb: disk?.properties.diskSizeGB ?? entry?.diskSizeGB ?? last()?.sizeGb ?? 0,
    boot,
    independent: true,
    largestGb: boot ? LARGEST_BOOT_DISK_GB : dataLimit,
    // A loose disk has it at any size, since growing may be why it came off, and it then has to go back.
    ...(!boot && !isElastic(disk) && { growsLiveToGb: GROWS_LIVE_TO_GB }),
  };
}

/** What being on a machine adds. */
export function onMachine(
  seen: Disk,
  disk: ManagedDisk | undefined,
  { lun, ephemeral }: Partial<DiskEntry>,
): Disk {
  if (seen.boot)
    return { ...seen, independent: false, ...(ephemeral ? { ephemeral } : { growsOffline: true }) };
  const isOnOthers = new Set(disk?.managedByExtended).size > 1;
  return {
    ...seen,
    ...((disk?.properties.maxShares ?? 1) > 1 && { growsOffline: true }),
    ...(seen.sizeGb > GROWS_LIVE_TO_GB && { growsLiveToGb: undefined }),
    adapterState: { lun, ...(isOnOthers && { isOnOthers }) },
  };
}
