// Machines and their disks.
import { at, type Fields, fieldsAt, type Json, listAt, same, textAt } from './json.ts';
import { ArmError } from './refusal.ts';
import { checkSize } from './skus.ts';
import { type Cloud, groupIn, type PowerState, type Resource } from './state.ts';

const BOOT_DISK_GB = 30;
const LARGEST_DISK_GB = 32_767;
const LARGEST_ELASTIC_DISK_GB = 65_536;
const LARGEST_OS_DISK_GB = 4095;

/** Ultra and Premium SSD v2 disks have limits of their own. */
export const isElastic = ({ envelope }: Resource) =>
  /^(UltraSSD|PremiumV2)_/i.test(textAt(envelope, 'sku', 'name'));

export function largestSizeOf(disk: Resource): number {
  if (disk.properties.osType) return LARGEST_OS_DISK_GB;
  return isElastic(disk) ? LARGEST_ELASTIC_DISK_GB : LARGEST_DISK_GB;
}

export type Machine = Resource & Required<Pick<Resource, 'host'>>;

export function isMachine(resource: Resource | undefined): resource is Machine {
  return resource?.host !== undefined;
}

export const dataDisksOf = ({ properties }: Resource) =>
  listAt(properties, 'storageProfile', 'dataDisks').map((disk) => fieldsAt(disk));
export const nicsOf = ({ properties }: Pick<Resource, 'properties'>) =>
  listAt(properties, 'networkProfile', 'networkInterfaces');
const bootDiskOf = ({ properties }: Resource) => fieldsAt(properties, 'storageProfile', 'osDisk');
export const hasEphemeralDisk = (vm: Resource) => bootDiskOf(vm).diffDiskSettings !== undefined;
const idOf = (disk: Json) => textAt(disk, 'managedDisk', 'id');

export function setPower(cloud: Cloud, { id, host }: Machine, to: PowerState): void {
  const isUp = (state: PowerState) => ['running', 'stopping', 'deallocating'].includes(state);
  if (isUp(host.power) !== isUp(to)) cloud.world.notePower(id.toLowerCase(), isUp(to) ? 'on' : 'off');
  host.power = to;
}

export function setUpMachine(cloud: Cloud, vm: Resource, before?: Resource): void {
  const { name: size } = checkSize(textAt(vm.properties, 'hardwareProfile', 'vmSize'));
  if (nicsOf(vm).length === 0)
    throw new ArmError(
      400,
      'InvalidParameter',
      `Virtual machine ${vm.name} must have at least one network interface.`,
    );
  if (before?.host) {
    vm.properties.storageProfile = before.properties.storageProfile;
    before.host.size = size;
    return;
  }

  const osDisk = { createOption: 'FromImage', osType: 'Linux', ...bootDiskOf(vm) };
  const dataDisks = dataDisksOf(vm);
  vm.properties.storageProfile = { ...fieldsAt(vm.properties, 'storageProfile'), osDisk, dataDisks };
  // A disk with a vhd is a blob in a storage account, and no resource.
  const managed = [osDisk, ...dataDisks].filter((entry: Fields) => !entry.vhd);
  const disks = managed.map((entry: Fields) => ({
    entry,
    disk: diskFor(cloud, vm, entry, entry === osDisk),
  }));
  for (const { entry, disk } of disks) {
    const link = { name: disk.name, managedDisk: { id: disk.id } };
    // An ephemeral disk has an id like any other, and nothing answers to it.
    if (entry.diffDiskSettings) {
      Object.assign(entry, link, { deleteOption: 'Delete', diskSizeGB: disk.properties.diskSizeGB });
      continue;
    }
    cloud.resources.set(disk.id.toLowerCase(), Object.assign(disk, { managedBy: vm.id }));
    Object.assign(entry, link, { deleteOption: entry.deleteOption ?? 'Detach' });
  }
  vm.host = { power: 'running', size };
  cloud.world.notePower(vm.id.toLowerCase(), 'on');
}

/** It comes with the image. The simulator takes one for the first generation only if its sku ends in gen1. */
const generationOf = ({ properties }: Resource) =>
  textAt(properties, 'storageProfile', 'imageReference', 'sku').endsWith('gen1') ? 'V1' : 'V2';

/** The disk that an entry attaches, or the one that Azure makes for it, which no template declares. */
function diskFor(cloud: Cloud, vm: Resource, entry: Fields, isBoot: boolean): Resource {
  if (same(textAt(entry, 'createOption'), 'Attach')) return attachable(cloud, vm, idOf(entry));
  const { world } = cloud;
  const guid = world.uuid();
  const name =
    textAt(entry, 'name') ||
    `${vm.name}_${isBoot ? 'OsDisk_1' : `disk${Number(entry.lun) + 2}`}_${guid.replaceAll('-', '')}`;
  const id = `${groupIn(vm.id)}/providers/Microsoft.Compute/disks/${name}`;
  if (cloud.find(id))
    throw new ArmError(
      409,
      'ConflictingUserInput',
      `Disk ${name} already exists. Only CreateOption.Attach is supported.`,
    );
  const { location, zones } = vm.envelope;
  return {
    ...{
      id,
      name,
      guid,
      type: 'microsoft.compute/disks',
      state: 'Succeeded',
      createdAt: world.now,
      changedAt: world.time,
    },
    envelope: {
      location,
      zones,
      sku: { name: textAt(entry, 'managedDisk', 'storageAccountType') || 'Standard_LRS' },
    },
    properties: {
      diskSizeGB: Number(entry.diskSizeGB ?? BOOT_DISK_GB),
      osType: entry.osType,
      hyperVGeneration: isBoot ? generationOf(vm) : undefined,
      creationData: { createOption: entry.createOption },
    },
  };
}

export function attachable(cloud: Cloud, vm: Resource, id: string): Resource {
  const disk = cloud.find(id);
  if (!disk) throw new ArmError(404, 'NotFound', `Disk ${id} is not found.`);
  if (disk.managedBy)
    throw new ArmError(
      409,
      'OperationNotAllowed',
      `Disk ${disk.name} is already attached to VM ${disk.managedBy}.`,
    );
  const shared = isZoneRedundant(disk) ? ['location'] : ['location', 'zones'];
  if (shared.some((key) => !same(textAt(disk.envelope, key), textAt(vm.envelope, key))))
    throw new ArmError(
      400,
      'BadRequest',
      `Disk ${disk.name} cannot be attached to the VM because it is not in the same region and zone.`,
    );
  return disk;
}

export function attach(vm: Resource, disk: Resource, { lun, deleteOption = 'Detach' }: Fields = {}): void {
  const others = dataDisksOf(vm);
  const free = [...others, 0].findIndex((_, index) => !others.some((other) => other.lun === index));
  const entry = {
    lun: lun ?? free,
    name: disk.name,
    createOption: 'Attach',
    deleteOption,
    managedDisk: { id: disk.id },
  };
  fieldsAt(vm.properties, 'storageProfile').dataDisks = [...others, entry];
  disk.managedBy = vm.id;
}

export function detach(vm: Resource, disk: Resource): void {
  fieldsAt(vm.properties, 'storageProfile').dataDisks = dataDisksOf(vm).filter(
    (entry) => !same(idOf(entry), disk.id),
  );
  disk.managedBy = undefined;
}

/** Frees what a deleted machine held. Answers with what is marked to go with it. */
export function releaseMachine(cloud: Cloud, vm: Resource): Resource[] {
  for (const disk of cloud.all()) if (disk.managedBy === vm.id) disk.managedBy = undefined;
  const ifMarked = (id: string, option: string) => (same(option, 'Delete') ? (cloud.find(id) ?? []) : []);
  const linked = (link: Json | undefined) =>
    ifMarked(textAt(link, 'id'), textAt(link, 'properties', 'deleteOption'));
  const nics = nicsOf(vm).flatMap(linked);
  const addresses = nics
    .flatMap(({ properties }) => listAt(properties, 'ipConfigurations'))
    .flatMap((configuration) => linked(at(configuration, 'properties', 'publicIPAddress')));
  const disks = [bootDiskOf(vm), ...dataDisksOf(vm)].flatMap((disk) =>
    ifMarked(idOf(disk), textAt(disk, 'deleteOption')),
  );
  return [...disks, ...nics, ...addresses];
}

const isZoneRedundant = ({ envelope }: Resource) => /_ZRS$/i.test(textAt(envelope, 'sku', 'name'));

export function setUpDisk(_: Cloud, disk: Resource): void {
  const { envelope, properties } = disk;
  if (isZoneRedundant(disk) && listAt(envelope, 'zones').length > 0)
    throw new ArmError(400, 'BadRequest', 'A zone-redundant disk cannot be placed in a zone.');
  const sizeGb = Number(properties.diskSizeGB);
  if (!(sizeGb >= 1 && sizeGb <= largestSizeOf(disk)))
    throw new ArmError(
      400,
      'InvalidParameter',
      `The value of parameter diskSizeGB must be between 1 and ${largestSizeOf(disk)}.`,
    );
  properties.diskSizeGB = sizeGb;
}

export function setUpSnapshot(cloud: Cloud, { properties }: Resource): void {
  const source = cloud.require(textAt(properties, 'creationData', 'sourceResourceId'));
  properties.diskSizeGB = at(source.properties, 'diskSizeGB');
}
