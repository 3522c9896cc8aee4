import { distance } from 'fastest-levenshtein';
import type { Size } from '../../../model/payload.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { InventoryItem } from '../../../model/records.ts';
import { listOf, suggest } from '../../../model/wording.ts';
import type { Progress, Subject } from '../../lifecycle/ports/adapter.ts';
import { sameName } from '../../rules/goals/context.ts';
import type { ArmApi } from './api.ts';
import type { WriteKeys } from './requests.ts';
import { COMPUTE_VERSION } from './versions.ts';
import { type Vm, VmSize } from './wire.ts';

export async function sizesIn(api: ArmApi, location: string): Promise<VmSize[]> {
  const address = `${api.subscription}/providers/Microsoft.Compute/locations/${location}/vmSizes`;
  return (await api.list(address, COMPUTE_VERSION, VmSize)) ?? [];
}

/** Those that the hardware under a machine offers. Any other needs the machine deallocated first. */
export async function sizesInPlace(api: ArmApi, machineId: string): Promise<VmSize[]> {
  return (await api.list(`${machineId}/vmSizes`, COMPUTE_VERSION, VmSize)) ?? [];
}

export function sizeCalled(name: string, sizes: VmSize[], path: string): VmSize {
  const size = sizes.find((candidate) => sameName(candidate.name, name));
  if (size) return size;
  const advice = suggest(
    name,
    sizes.map((candidate) => candidate.name),
  );
  throw invalidInput({ path, message: `There is no size "${name}" in this region. ${advice}` });
}

/** The size with exactly these numbers. What is not asked for stays as it is, and so does the family if it can. */
export function sizeFor(wanted: Size, current: string, sizes: VmSize[]): VmSize {
  if (wanted.name) return sizeCalled(wanted.name, sizes, 'size');
  const now = sizes.find(({ name }) => sameName(name, current));
  const { cpus = now?.numberOfCores ?? 0, memoryMb = now?.memoryInMB ?? 0 } = wanted;
  const gap = (size: VmSize) =>
    Math.abs(size.numberOfCores / cpus - 1) + Math.abs(size.memoryInMB / memoryMb - 1);
  const nearest = sizes.toSorted(
    (a, b) => gap(a) - gap(b) || distance(a.name, current) - distance(b.name, current),
  );
  if (nearest[0] && gap(nearest[0]) === 0) return nearest[0];

  // Someone who asks for more cpus is not helped by sizes that only keep the memory.
  const asAsked = nearest.filter(
    (size) => size.numberOfCores === wanted.cpus || size.memoryInMB === wanted.memoryMb,
  );
  const choices = listOf(
    [...new Set([...asAsked, ...nearest])].slice(0, 4).map((size) => `${size.name}: ${describeSize(size)}`),
  );
  throw new Refusal(
    'unsupported',
    `Azure has no size with ${cpus} cpus and ${memoryMb} MB. The nearest are ${choices}.`,
  );
}

export function describeSize({ numberOfCores, memoryInMB }: VmSize): string {
  return `${numberOfCores} cpus, ${memoryInMB} MB`;
}

/** After a failed resize Azure goes on showing the new size, whichever the machine runs on. The ledger remembers that. */
export function notingResize(progress: Progress, { id, sign }: WriteKeys, { inventory }: Subject): Progress {
  const item = inventory.find(({ platformId }) => platformId === id);
  if (sign.is !== 'size' || !item || (progress.state !== 'succeeded' && progress.state !== 'failed'))
    return progress;
  return {
    ...progress,
    ledger: [{ ...item, adapterState: progress.state === 'failed' ? { failedSize: sign.name } : undefined }],
  };
}

/** Nothing if it is in doubt. A failure that is not ours may have been a resize too. */
export function sizeOf(
  { properties: { hardwareProfile, provisioningState } }: Vm,
  { adapterState }: InventoryItem,
): string | undefined {
  return provisioningState === 'Failed' || adapterState?.failedSize === hardwareProfile.vmSize
    ? undefined
    : hardwareProfile.vmSize;
}
