// The sizes of a region, and what each can do. Only this list says that, and it takes megabytes for one region.
import * as z from 'zod';
import type { ArmApi } from './api.ts';
import { COMPUTE_VERSION } from './versions.ts';
import { list, optional, Word } from './wire.ts';

const SKUS_VERSION = '2021-07-01';

export interface VmSize {
  name: string;
  cpus: number;
  memoryMb: number;
  /** Azure's own, all as text. One that is missing is not known. */
  capabilities: Partial<Record<string, string>>;
  /** The subscription may not use it in the region. */
  isWithheld?: boolean;
  /** Where the subscription may use it, if the list says. */
  zones?: string[];
}

const Zones = z.object({ zones: list(z.string()) });

const Sku = z.object({
  resourceType: Word,
  name: Word,
  capabilities: list(z.object({ name: z.string(), value: z.string() })),
  locationInfo: list(Zones),
  restrictions: list(z.object({ type: Word, restrictionInfo: optional(Zones) })),
});

function sizeFrom({ resourceType, name, locationInfo, restrictions, ...sku }: z.infer<typeof Sku>): VmSize[] {
  const capabilities = Object.fromEntries(sku.capabilities.map(({ name, value }) => [name, value]));
  const [cpus, memoryMb] = [Number(capabilities.vCPUs), Math.round(Number(capabilities.MemoryGB) * 1024)];
  if (resourceType !== 'virtualMachines' || !name || !cpus || !memoryMb) return [];
  const offered = locationInfo.flatMap(({ zones }) => zones);
  const closed = restrictions.flatMap(({ restrictionInfo }) => restrictionInfo?.zones ?? []);
  const isWithheld = restrictions.some(({ type }) => type === 'Location');
  const zones = offered.length > 0 ? offered.filter((zone) => !closed.includes(zone)) : undefined;
  return [{ name, cpus, memoryMb, capabilities, isWithheld, zones }];
}

export function sizesIn(api: ArmApi, location: string): Promise<VmSize[]> {
  return api.once(`sizes in ${location}`, async () => {
    // Without the filter it has every region, and is larger than any answer that Tenure reads.
    const $filter = `location eq '${location.replaceAll("'", "''")}'`;
    const address = `${api.subscription}/providers/Microsoft.Compute/skus`;
    const sizes = ((await api.list(address, SKUS_VERSION, Sku, { $filter })) ?? []).flatMap(sizeFrom);
    return [...new Map(sizes.map((size) => [size.name, size])).values()];
  });
}

const SizeInPlace = z.object({
  name: Word,
  numberOfCores: optional(z.number()),
  memoryInMB: optional(z.number()),
});

/** Those that the hardware under a machine offers. Any other needs the machine deallocated first. */
export async function sizesInPlace(api: ArmApi, machineId: string): Promise<Partial<VmSize>[]> {
  const sizes = (await api.list(`${machineId}/vmSizes`, COMPUTE_VERSION, SizeInPlace)) ?? [];
  return sizes.map(({ name, numberOfCores: cpus, memoryInMB: memoryMb }) => ({ name, cpus, memoryMb }));
}
