// What a request does to the monthly cost. Every machine is priced as if it ran all month, so power changes nothing.
import type { Machine } from '../../../model/observation.ts';
import type { Rates } from '../../../model/rates.ts';
import type { CostChange } from '../../../model/reports.ts';
import { type Change, ofKind } from '../goals/change.ts';
import { growthFrom, type Part } from '../teams/growth.ts';
import type { Sized } from '../teams/sizing.ts';
import { withKnownSize } from './given-sizes.ts';
import { computeOf, gbOf } from './load.ts';
import { monthlyPrice, priceOfSize, rounded } from './prices.ts';

/** Nothing, if the cost stays as it is. */
export function costChangeOf({ record, payload, changes = [] }: Sized, rates: Rates): CostChange | undefined {
  const { action } = payload.request;
  const priceOf = (machines: Machine[], diskGb = 0) =>
    monthlyPrice(rates, computeOf(machines.map((machine) => withKnownSize(record, machine))), diskGb);

  // Growth counts only what rises, so a change of size is priced apart.
  const added = growthFrom(
    changes.filter(({ kind }) => kind !== 'resize' && kind !== 'revert'),
    payload.lookups,
  );
  const amounts = [
    ...added.map(({ size, machines = 0, cpus = 0, memoryMb = 0, diskGb }) =>
      monthlyPrice(rates, [{ size, machines, cpus, memoryMb }], diskGb),
    ),
    ...ofKind(changes, 'resize').map(({ machine, to }) => {
      const known = withKnownSize(record, machine);
      const { cpus = known.cpus, memoryMb = known.memoryMb, name: size } = to;
      return priceOf([{ ...machine, size, cpus, memoryMb }]) - priceOf([machine]);
    }),
    ...ofKind(changes, 'revert').map(({ machine, to }) => {
      if (!to) return 0;
      const size = to.cpus === machine.cpus && to.memoryMb === machine.memoryMb ? machine.size : undefined;
      return (
        priceOf([{ ...machine, size, cpus: to.cpus, memoryMb: to.memoryMb }], gbOf(to.disks)) -
        priceOf([machine], gbOf(machine.disks))
      );
    }),
    -priceOf(
      // Of what is recycled, only the disks still cost anything.
      record.desired.recycled ? [] : ofKind(changes, 'delete-machine').map(({ machine }) => machine),
      record.keptDisk && action === 'destroy' ? record.keptDisk.sizeGb : gbDeletedBy(changes),
    ),
    action === 'restore' ? priceOf(record.observed.latest?.machines ?? []) : 0,
  ];
  const monthlyChange = rounded(amounts.reduce((sum, amount) => sum + amount, 0));
  const isUnsized = (machine: Machine) => withKnownSize(record, machine).cpus === undefined;
  const isPartial =
    [...ofKind(changes, 'resize'), ...ofKind(changes, 'delete-machine')].some(({ machine }) =>
      isUnsized(machine),
    ) ||
    added.some((part) => lacksAPrice(part, rates)) ||
    changes.some((change) => change.kind === 'update-inputs' || (change.kind === 'revert' && !change.to));
  return monthlyChange === 0 && !isPartial
    ? undefined
    : { currency: rates.currency, monthlyChange, isPartial };
}

function lacksAPrice({ unknown = [], size }: Part, rates: Rates): boolean {
  const isPricedBySize = priceOfSize(rates, size) !== undefined;
  return unknown.some((measure) => {
    if (measure === 'diskGb') return rates.diskGbMonth > 0;
    return measure === 'machines' || !isPricedBySize;
  });
}

/** A disk that is taken off its machine first stays, unless it is also deleted by name. */
function gbDeletedBy(changes: Change[]): number {
  const staying = ofKind(changes, 'detach-disk').filter(({ disk }) => !disk.mustDetach || disk.keep);
  const disks = [
    ...ofKind(changes, 'delete-machine')
      .flatMap(({ machine }) => machine.disks)
      .filter(({ platformId }) => !staying.some(({ disk }) => disk.platformId === platformId)),
    ...ofKind(changes, 'delete-disk').map(({ disk }) => disk),
  ];
  return gbOf([...new Map(disks.map((disk) => [disk.platformId, disk])).values()]);
}
