// The machines and disks of a template, from what a what-if says that they would be.
import * as z from 'zod';
import type { Addition } from '../../../model/records/payload.ts';
import type { ArmApi } from './api.ts';
import { nameOf, typeOf, types } from './ids.ts';
import type { TemplateRun } from './requests.ts';
import { named } from './sizes.ts';
import { sizesIn } from './skus.ts';
import { type Change, resourcesToWrite } from './what-if.ts';

/** What only the deployment can work out is left as an expression. */
const SizeGb = z.coerce.number().positive().optional().catch(undefined);
const DiskEntry = z.object({ createOption: z.string().optional(), diskSizeGB: SizeGb });
const Storage = z.object({ osDisk: DiskEntry, dataDisks: z.array(DiskEntry).default([]) });
const Vm = z.object({
  location: z.string().regex(/^[\w ]+$/),
  properties: z.object({
    hardwareProfile: z.object({ vmSize: z.string() }),
    storageProfile: Storage.optional().catch(undefined),
  }),
});
const ManagedDisk = z.object({ properties: z.object({ diskSizeGB: SizeGb }) });

/** Azure makes and deletes their machines itself, so they are not among a deployment's. */
const POOLS = [
  'microsoft.compute/virtualmachinescalesets',
  'microsoft.containerservice/managedclusters',
  'microsoft.containerservice/managedclusters/agentpools',
];

export async function additionsOf(api: ArmApi, run: TemplateRun): Promise<Addition[] | undefined> {
  const written = await resourcesToWrite(api, run);
  if (!written) return undefined;
  const ofType = (type: string) => written.filter(({ resourceId }) => typeOf(resourceId ?? '') === type);
  const disks = ofType(types.disk).map(({ after }) => ({
    machines: 0,
    cpus: 0,
    memoryMb: 0,
    diskGb: ManagedDisk.safeParse(after).data?.properties.diskSizeGB,
  }));
  const machines = await Promise.all(ofType(types.machine).map((change) => machineIn(api, change)));
  return [...machines, ...disks, ...POOLS.flatMap(ofType).map(() => ({}))];
}

async function machineIn(api: ArmApi, { resourceId, after }: Change): Promise<Addition> {
  const machine = { name: nameOf(resourceId ?? ''), machines: 1 };
  const vm = Vm.safeParse(after).data;
  if (!vm) return machine;
  const { hardwareProfile, storageProfile } = vm.properties;
  const size = named(
    hardwareProfile.vmSize,
    await sizesIn(api, vm.location.replaceAll(' ', '').toLowerCase()),
  );
  return {
    ...machine,
    size: hardwareProfile.vmSize,
    cpus: size?.cpus,
    memoryMb: size?.memoryMb,
    diskGb: storageProfile && diskGbOf(storageProfile),
  };
}

/** A disk that is attached is a resource of its own. One without a size takes its image's, which Azure does not tell. */
function diskGbOf({ osDisk, dataDisks }: z.infer<typeof Storage>): number | undefined {
  const made = [osDisk, ...dataDisks].filter(({ createOption }) => createOption?.toLowerCase() !== 'attach');
  if (made.some(({ diskSizeGB }) => diskSizeGB === undefined)) return undefined;
  return made.reduce((sum, { diskSizeGB = 0 }) => sum + diskSizeGB, 0);
}
