// Which sizes and disks suit a machine, by the limits that Microsoft documents. What is not known is left to Azure.
import type { Size } from '../../../model/records/payload.ts';
import { sameName } from '../../rules/goals/context.ts';
import type { ArmApi } from './api.ts';
import { ignoreDenial } from './errors.ts';
import { nameOf } from './ids.ts';
import { named, sizeFor } from './sizes.ts';
import { sizesIn, sizesInPlace, type VmSize } from './skus.ts';
import { hasEphemeralDisk, ManagedDisk, managedDisksOf, powerStateOf, sizeNameOf, type Vm } from './vm.ts';

/** What the same request does to the machine before it resizes it. */
interface Beforehand {
  isStopped?: boolean;
  detached?: string[];
}

const isPremium = ({ sku }: ManagedDisk) => /^(premium|ultra)/i.test(sku?.name ?? '');
const lacks = ({ capabilities }: VmSize, capability: string) => capabilities[capability] === 'False';
const omits = (offered: string | undefined, needed: string | undefined) =>
  !!offered && !!needed && !offered.split(/,\s*/).some((each) => sameName(each, needed));
const differ = <Value>(a: Value | undefined, b: Value | undefined) =>
  a !== undefined && b !== undefined && a !== b;

function hasTempDisk(size: VmSize | undefined): boolean | undefined {
  const megabytes = size?.capabilities.MaxResourceVolumeMB;
  return megabytes === undefined ? undefined : Number(megabytes) > 0;
}

/** An ephemeral disk goes on the cache, the temporary disk or the local NVMe disk. */
function localGbOf({ capabilities }: VmSize): number {
  const { CachedDiskBytes = 0, MaxResourceVolumeMB = Infinity, NvmeDiskSizeInMiB = 0 } = capabilities;
  return (
    Math.max(Number(CachedDiskBytes) / 2 ** 20, Number(MaxResourceVolumeMB), Number(NvmeDiskSizeInMiB)) / 1024
  );
}

export function whyTooManyDisks(
  { name }: { name: string },
  size: VmSize,
  dataDisks: number,
): string | undefined {
  const most = Number(size.capabilities.MaxDataDiskCount);
  return dataDisks > most
    ? `${size.name} takes ${most} data disks, and ${name} would have ${dataDisks}.`
    : undefined;
}

function whyUnfit(vm: Vm, disks: ManagedDisk[], from: VmSize | undefined, to: VmSize): string | undefined {
  const { storageProfile, instanceView, priority } = vm.properties;
  const { osDisk, diskControllerType } = storageProfile ?? {};
  const { CpuArchitectureType: architecture, HyperVGenerations, DiskControllerTypes } = to.capabilities;
  const [zone] = vm.zones;
  const generation = [instanceView, ...disks.map(({ properties }) => properties)]
    .map((each) => each?.hyperVGeneration)
    .find(Boolean);
  // A machine that does not show its controller has one of those that its size has.
  const controllers = (diskControllerType ?? from?.capabilities.DiskControllerTypes ?? 'SCSI').split(/,\s*/);

  const obstacle = [
    to.isWithheld && `is not available to the subscription in ${vm.location}`,
    zone && to.zones?.includes(zone) === false && `is not available in zone ${zone}, where ${vm.name} is`,
    differ(from?.capabilities.CpuArchitectureType, architecture) &&
      `has ${architecture ?? ''} processors, and ${vm.name} was not made for those`,
    omits(HyperVGenerations, generation) &&
      `does not run generation ${generation ?? ''} machines, such as ${vm.name}`,
    controllers.every((controller) => omits(DiskControllerTypes, controller)) &&
      `has no ${controllers.join(' or ')} controller, which the disks of ${vm.name} are on`,
    disks.some(isPremium) && lacks(to, 'PremiumIO') && `takes no premium storage, and ${vm.name} has some`,
    sameName(osDisk?.osType ?? '', 'Windows') &&
      differ(hasTempDisk(from), hasTempDisk(to)) &&
      `has ${hasTempDisk(to) ? 'a' : 'no'} temporary disk, and a Windows machine can neither gain nor lose one`,
    hasEphemeralDisk(vm) &&
      (lacks(to, 'EphemeralOSDiskSupported') || localGbOf(to) < (osDisk?.diskSizeGB ?? 0)) &&
      `has no room for the ephemeral disk of ${vm.name}`,
    sameName(priority ?? '', 'Spot') && lacks(to, 'LowPriorityCapable') && 'is not offered for spot machines',
  ].find(Boolean);
  return obstacle ? `${to.name} ${obstacle}.` : undefined;
}

/** Why a size on other hardware is out of reach, though deallocating would bring it. */
function whyPinned(vm: Vm): string | undefined {
  const { availabilitySet } = vm.properties;
  if (hasEphemeralDisk(vm))
    return 'The machine’s disk is ephemeral, so the machine cannot be deallocated and moved.';
  return (
    availabilitySet && `Power off every machine of the availability set ${nameOf(availabilitySet.id)} first.`
  );
}

/** The size that a resize gives a machine. It refuses one that Azure would. */
export async function sizeToTake(
  api: ArmApi,
  vm: Vm,
  wanted: Size,
  { isStopped = false, detached = [] }: Beforehand = {},
): Promise<{ size: VmSize; needsDeallocating: boolean }> {
  const current = sizeNameOf(vm) ?? '';
  const entries = managedDisksOf(vm).filter(({ id, ephemeral }) => !ephemeral && !detached.includes(id));
  const isFree = powerStateOf(vm) === 'deallocated' || (isStopped && !hasEphemeralDisk(vm));
  const [sizes, inPlace, read] = await Promise.all([
    sizesIn(api, vm.location),
    isFree ? undefined : sizesInPlace(api, vm.id),
    Promise.all(entries.map(({ id }) => api.get(id, ManagedDisk).catch(ignoreDenial))),
  ]);
  const disks = read.filter((disk) => disk !== undefined);
  const isElsewhere = ({ name }: VmSize) => inPlace !== undefined && !named(name, inPlace);
  const pinned = whyPinned(vm);

  const size = sizeFor(wanted, current, sizes, (to) =>
    sameName(to.name, current)
      ? undefined
      : (whyUnfit(vm, disks, named(current, sizes), to) ??
        whyTooManyDisks(vm, to, entries.filter(({ boot }) => !boot).length) ??
        (pinned && isElsewhere(to)
          ? `The hardware under ${vm.name} has no ${to.name}. ${pinned}`
          : undefined)),
  );
  return { size, needsDeallocating: isElsewhere(size) };
}

export function whyDiskIsUnfit(vm: Vm, size: VmSize | undefined, name: string, disk: ManagedDisk) {
  const [storage, [zone], [itsZone]] = [disk.sku?.name ?? '', vm.zones, disk.zones];
  if (disk.location && !sameName(disk.location, vm.location))
    return `${name} is in ${disk.location}, and ${vm.name} is in ${vm.location}.`;
  if (zone && itsZone !== zone && !/_ZRS$/i.test(storage))
    return `${name} is not in zone ${zone}, where ${vm.name} is.`;
  if (size && isPremium(disk) && lacks(size, 'PremiumIO'))
    return `${name} is ${storage}, and ${size.name} takes no premium storage.`;
  if (sameName(storage, 'UltraSSD_LRS') && !vm.properties.additionalCapabilities?.ultraSSDEnabled)
    return `${name} is an Ultra disk, and ${vm.name} does not have ultraSSDEnabled.`;
  return undefined;
}
