// The parts of Azure's answers that the adapter reads.
import * as z from 'zod';

export const Id = z.string().toLowerCase();
const Link = z.object({ id: Id });

export const AnyResource = z.object({
  name: z.string().optional(),
  location: z.string().nullish(),
  tags: z.record(z.string(), z.unknown()).nullish(),
  systemData: z.object({ createdAt: z.string().optional() }).nullish(),
  properties: z.preprocess(
    (given) => given ?? {},
    z.looseObject({ provisioningState: z.string().optional().catch(undefined) }),
  ),
});
export type AnyResource = z.infer<typeof AnyResource>;

/** What tells a resource from a later one with the same name. Some types have nothing of the kind. */
export function fingerprintOf({ properties, systemData }: AnyResource): string | undefined {
  const { vmId, uniqueId, resourceGuid, correlationId, creationTime } = properties;
  return [vmId, uniqueId, resourceGuid, correlationId, creationTime, systemData?.createdAt].find(
    (value) => typeof value === 'string',
  );
}

/** Any other word means that it is still running. */
export function isFinal(state = 'Succeeded'): boolean {
  return /^(succeeded|failed|canceled)$/i.test(state);
}

export function isSuccess(state = 'Succeeded'): boolean {
  return /^succeeded$/i.test(state);
}

const DiskOnVm = z.looseObject({
  lun: z.int().optional(),
  createOption: z.string().optional(),
  deleteOption: z.string().optional(),
  diskSizeGB: z.number().optional(),
  /** A disk in a storage account has none, and is no resource. */
  managedDisk: z.looseObject({ id: Id.optional() }).optional(),
});

const NicOnVm = z.looseObject({
  id: Id,
  properties: z.looseObject({ deleteOption: z.string().optional() }).optional(),
});

export const Vm = AnyResource.extend({
  name: z.string(),
  location: z.string(),
  zones: z.array(z.string()).optional(),
  properties: z.looseObject({
    provisioningState: z.string().optional(),
    availabilitySet: Link.optional(),
    hardwareProfile: z.object({ vmSize: z.string() }),
    storageProfile: z.object({ osDisk: DiskOnVm.optional(), dataDisks: z.array(DiskOnVm).default([]) }),
    networkProfile: z.object({ networkInterfaces: z.array(NicOnVm).default([]) }).prefault({}),
    instanceView: z
      .object({ statuses: z.array(z.object({ code: z.string(), time: z.string().optional() })).default([]) })
      .prefault({}),
  }),
});
export type Vm = z.infer<typeof Vm>;

export function statusOf({ properties }: Vm, kind: 'PowerState' | 'ProvisioningState') {
  return properties.instanceView.statuses.find(({ code }) => code.startsWith(`${kind}/`));
}

export function powerStateOf(vm: Vm): string | undefined {
  return statusOf(vm, 'PowerState')?.code.split('/')[1];
}

export function managedDisksOf({ properties: { storageProfile } }: Vm) {
  const { osDisk, dataDisks } = storageProfile;
  return [osDisk, ...dataDisks].flatMap((disk) =>
    disk?.managedDisk?.id ? [{ ...disk, id: disk.managedDisk.id, boot: disk === osDisk }] : [],
  );
}

export const ManagedDisk = AnyResource.extend({
  name: z.string(),
  managedBy: Id.nullish(),
  sku: z.object({ name: z.string() }).optional(),
  properties: z.looseObject({
    provisioningState: z.string().optional(),
    timeCreated: z.string().optional(),
    osType: z.string().nullish(),
    diskSizeGB: z.number().default(0),
  }),
});
export type ManagedDisk = z.infer<typeof ManagedDisk>;

const IpConfiguration = z.object({
  properties: z.object({ privateIPAddress: z.string().optional(), publicIPAddress: Link.optional() }),
});
export const Nic = z.object({
  properties: z.object({ ipConfigurations: z.array(IpConfiguration).default([]) }),
});
export const PublicIp = z.object({ properties: z.object({ ipAddress: z.string().optional() }) });

export const VmSize = z.object({ name: z.string(), numberOfCores: z.number(), memoryInMB: z.number() });
export type VmSize = z.infer<typeof VmSize>;

export const Deployment = AnyResource.extend({
  properties: z.looseObject({
    provisioningState: z.string(),
    correlationId: z.string().optional(),
    timestamp: z.string().optional(),
    outputs: z.record(z.string(), z.object({ value: z.json().optional() })).nullish(),
    /** Only after a success. It has what nested deployments made, and not their own records. */
    outputResources: z.array(Link).nullish(),
    error: z.unknown().optional(),
  }),
});
export type Deployment = z.infer<typeof Deployment>;

export const DeploymentOperation = z.object({
  properties: z.object({
    provisioningOperation: z.string().optional(),
    provisioningState: z.string().optional(),
    statusMessage: z.unknown().optional(),
    targetResource: z.object({ id: Id.optional() }).nullish(),
  }),
});
