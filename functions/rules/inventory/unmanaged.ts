// What a platform's listing of machines says about the deployment that holds them.
import type { Facts } from '../../../model/import.ts';
import type { Machine } from '../../../model/observation.ts';

export type ListedMachine = Pick<Machine, 'power' | 'cpus' | 'memoryMb'>;

/** A total that left a machine out would pass for the whole, so a figure is known only if it is known of all. */
export function factsOfMachines(machines: ListedMachine[] | undefined): Partial<Facts> {
  if (!machines) return {};
  const total = (figure: 'cpus' | 'memoryMb') =>
    machines.every((machine) => machine[figure] !== undefined)
      ? machines.reduce((sum, machine) => sum + (machine[figure] ?? 0), 0)
      : undefined;
  const powers = new Set(machines.map(({ power }) => power));
  const [power] = powers;
  return {
    machines: machines.length,
    cpus: total('cpus'),
    memoryMb: total('memoryMb'),
    power: power === 'unknown' || powers.has('unknown') ? undefined : powers.size > 1 ? 'mixed' : power,
  };
}

/** For listings that have every deployment's machines together. */
export function byHolder<Item>(items: Item[], holderOf: (item: Item) => string | null | undefined) {
  const held = new Map<string | null | undefined, Item[]>();
  for (const item of items) {
    const siblings = held.get(holderOf(item)) ?? [];
    siblings.push(item);
    held.set(holderOf(item), siblings);
  }
  return (holder: string): Item[] => held.get(holder) ?? [];
}
