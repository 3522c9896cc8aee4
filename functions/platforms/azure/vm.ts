// The parts of Compute's and Network's answers that the adapter reads.
import * as z from 'zod';
import { AnyResource, Id, isSuccess, Link, list, optional, Word } from './wire.ts';

/** The rest of an entry is kept, since a PATCH has to send it back. */
const DiskOnVm = z.looseObject({
  name: Word,
  lun: optional(z.int()),
  osType: Word,
  createOption: Word,
  deleteOption: Word,
  diskSizeGB: optional(z.number()),
  diffDiskSettings: optional(z.looseObject({})),
  managedDisk: optional(z.looseObject({ id: optional(Id) })),
  /** A blob in a storage account, which is no resource. */
  vhd: optional(z.looseObject({ uri: Word })),
});

const Held = z.looseObject({
  id: optional(Id),
  properties: optional(z.looseObject({ deleteOption: Word })),
});

export const Vm = AnyResource.extend({
  location: z.string(),
  zones: list(z.string()),
  managedBy: Word,
  properties: z
    .looseObject({
      provisioningState: Word,
      timeCreated: Word,
      priority: Word,
      availabilitySet: optional(Link),
      virtualMachineScaleSet: optional(Link),
      additionalCapabilities: optional(z.object({ ultraSSDEnabled: optional(z.boolean()) })),
      hardwareProfile: optional(z.object({ vmSize: Word })),
      storageProfile: optional(
        z.object({ osDisk: optional(DiskOnVm), dataDisks: list(DiskOnVm), diskControllerType: Word }),
      ),
      networkProfile: optional(z.object({ networkInterfaces: list(Held) })),
      instanceView: optional(
        z.object({ hyperVGeneration: Word, statuses: list(z.object({ code: z.string(), time: Word })) }),
      ),
    })
    .catch({}),
});
export type Vm = z.infer<typeof Vm> & { id: string; name: string };

export function statusOf({ properties }: Pick<Vm, 'properties'>, kind: 'PowerState' | 'ProvisioningState') {
  return properties.instanceView?.statuses.find(({ code }) => code.startsWith(`${kind}/`));
}

export function powerStateOf(vm: Pick<Vm, 'properties'>): string | undefined {
  return statusOf(vm, 'PowerState')?.code.split('/')[1];
}

export function sizeNameOf({ properties }: Vm): string | undefined {
  return properties.hardwareProfile?.vmSize;
}

function entriesOf({ properties: { storageProfile } }: Vm) {
  const { osDisk, dataDisks = [] } = storageProfile ?? {};
  return [...(osDisk ? [osDisk] : []), ...dataDisks].map((entry) => ({ ...entry, boot: entry === osDisk }));
}

function eachOnce<Item extends { id: string }>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}

/** An ephemeral disk has an id too, and nothing answers to it. */
export function managedDisksOf(vm: Vm) {
  return eachOnce(
    entriesOf(vm).flatMap((entry) => {
      const id = entry.managedDisk?.id;
      return id ? [{ ...entry, id, ephemeral: entry.diffDiskSettings !== undefined }] : [];
    }),
  );
}
export type DiskEntry = ReturnType<typeof managedDisksOf>[number];

export function blobsOf(vm: Vm): string[] {
  return entriesOf(vm).flatMap(({ vhd }) => vhd?.uri ?? []);
}

export function hasEphemeralDisk(vm: Vm): boolean {
  return entriesOf(vm).some(({ diffDiskSettings }) => diffDiskSettings);
}

/** Only `Detach`, which is the default, is known to leave a thing when its machine is deleted. */
export function goesWithMachine(deleteOption = 'Detach'): boolean {
  return !/^detach$/i.test(deleteOption);
}

function heldBy(links: (z.infer<typeof Held> | undefined)[]) {
  return eachOnce(
    links.flatMap((link) =>
      link?.id ? [{ id: link.id, goesWithIt: goesWithMachine(link.properties?.deleteOption) }] : [],
    ),
  );
}

export function nicsOf({ properties }: Vm) {
  return heldBy(properties.networkProfile?.networkInterfaces ?? []);
}

/** Without this, nothing says what deleting the machine would take along. One that failed may never have got its disks. */
export function showsAllItHolds(vm: Vm): boolean {
  const { provisioningState, storageProfile, networkProfile } = vm.properties;
  if (!storageProfile?.osDisk || !networkProfile?.networkInterfaces.every(({ id }) => id)) return false;
  return (
    !isSuccess(provisioningState) || entriesOf(vm).every(({ managedDisk, vhd }) => managedDisk?.id ?? vhd)
  );
}

export const ManagedDisk = AnyResource.extend({
  managedBy: optional(Id),
  /** Every machine that a shared disk is on. */
  managedByExtended: list(Id),
  zones: list(z.string()),
  sku: optional(z.object({ name: z.string() })),
  properties: z
    .looseObject({
      provisioningState: Word,
      timeCreated: Word,
      osType: Word,
      hyperVGeneration: Word,
      diskSizeGB: optional(z.number()),
      maxShares: optional(z.number()),
    })
    .catch({}),
});
export type ManagedDisk = z.infer<typeof ManagedDisk>;

const IpConfiguration = z.object({
  properties: z.object({ privateIPAddress: Word, publicIPAddress: optional(Held) }),
});
export const Nic = AnyResource.extend({
  properties: z
    .looseObject({ virtualMachine: optional(Link), ipConfigurations: list(IpConfiguration) })
    .catch({ ipConfigurations: [] }),
});
export type Nic = z.infer<typeof Nic>;

export function publicAddressesOf({ properties }: Nic) {
  return heldBy(properties.ipConfigurations.map((configuration) => configuration.properties.publicIPAddress));
}

export const PublicIp = z.object({ properties: optional(z.object({ ipAddress: Word })) });
