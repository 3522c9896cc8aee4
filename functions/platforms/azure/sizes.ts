import { distance } from 'fastest-levenshtein';
import type { Observation } from '../../../model/observation.ts';
import type { Size } from '../../../model/records/payload.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import { listOf, suggest } from '../../../model/wording.ts';
import { type Progress, type Subject, TryLater } from '../../lifecycle/ports/adapter.ts';
import { sameName } from '../../rules/goals/context.ts';
import type { ArmApi } from './api.ts';
import { ignoreDenial } from './errors.ts';
import type { WriteKeys } from './requests.ts';
import { sizesIn, sizesInPlace, type VmSize } from './skus.ts';
import { sizeNameOf, type Vm } from './vm.ts';

export function named<Item extends { name?: string }>(name: string, sizes: Item[]): Item | undefined {
  return sizes.find((size) => sameName(size.name ?? '', name));
}

/** A size's numbers never change, so they are looked up once. A look goes on without them if it must. */
export async function numbersOf(api: ArmApi, vm: Vm, name: string, lastSeen: Observation | undefined) {
  const among = (sizes: Promise<Partial<VmSize>[]>) =>
    sizes.then(
      (found) => named(name, found),
      (error: unknown) =>
        error instanceof TryLater && error.why === 'unavailable' ? undefined : ignoreDenial(error),
    );
  const { cpus, memoryMb } =
    lastSeen?.machines.find(({ size, cpus, memoryMb }) => size === name && cpus && memoryMb) ??
    (await among(sizesIn(api, vm.location))) ??
    (await among(sizesInPlace(api, vm.id))) ??
    {};
  return { cpus, memoryMb };
}

export function sizeCalled(name: string, sizes: VmSize[], path: string): VmSize {
  const size = named(name, sizes);
  if (size) return size;
  const advice = suggest(
    name,
    sizes.map((candidate) => candidate.name),
  );
  throw invalidInput({ path, message: `There is no size "${name}" in this region. ${advice}` });
}

export function whyWithheld({ name, isWithheld }: VmSize): string | undefined {
  return isWithheld ? `${name} is not available to the subscription in this region.` : undefined;
}

/** The size of this name or, of those with exactly these numbers, the first that `whyNot` has nothing against. */
export function sizeFor(
  wanted: Size,
  current: string,
  sizes: VmSize[],
  whyNot: (size: VmSize) => string | undefined = () => undefined,
): VmSize {
  const matches = wanted.name ? [sizeCalled(wanted.name, sizes, 'size')] : sizesWith(wanted, current, sizes);
  const size = matches.find((match) => !whyNot(match));
  if (size) return size;
  throw new Refusal('not-on-offer', matches.slice(0, 3).map(whyNot).join(' '));
}

/** What is not asked for stays as it is. Those of the same family come first. */
function sizesWith(wanted: Size, current: string, sizes: VmSize[]): VmSize[] {
  const now = named(current, sizes);
  const { cpus = now?.cpus ?? 0, memoryMb = now?.memoryMb ?? 0 } = wanted;
  const gap = (size: VmSize) => Math.abs(size.cpus / cpus - 1) + Math.abs(size.memoryMb / memoryMb - 1);
  const nearest = sizes.toSorted(
    (a, b) => gap(a) - gap(b) || distance(a.name, current) - distance(b.name, current),
  );
  const exact = nearest.filter((size) => gap(size) === 0);
  if (exact.length > 0) return exact;

  // Someone who asks for more cpus is not helped by sizes that only keep the memory.
  const asAsked = nearest.filter((size) => size.cpus === wanted.cpus || size.memoryMb === wanted.memoryMb);
  const choices = [...new Set([...asAsked, ...nearest])]
    .filter(({ isWithheld }) => !isWithheld)
    .slice(0, 4)
    .map((size) => `${size.name}: ${describeSize(size)}`);
  throw new Refusal(
    'unsupported',
    `Azure has no size with ${cpus} CPUs and ${memoryMb} MB. The nearest are ${listOf(choices)}.`,
  );
}

export function describeSize({ cpus, memoryMb }: VmSize): string {
  return `${cpus} cpus, ${memoryMb} MB`;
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
export function sizeOf(vm: Vm, { adapterState }: InventoryItem): string | undefined {
  const name = sizeNameOf(vm);
  return vm.properties.provisioningState === 'Failed' || adapterState?.failedSize === name ? undefined : name;
}
