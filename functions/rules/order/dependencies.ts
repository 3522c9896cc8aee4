// A deployment's order, worked out for the machines that it has now.
import { secondsIn } from '../../../model/duration.ts';
import type { Machine } from '../../../model/observation.ts';
import type { OrderEntry } from '../../../model/order.ts';
import { creationKey } from '../goals/change.ts';
import { sameName } from '../goals/context.ts';
import { machinesInFile } from '../goals/select.ts';

export interface Place {
  dependsOn: Set<Machine>;
  delaySeconds: number;
  isGracefulOnly: boolean;
}

type Known = Pick<Machine, 'platformId'>;

/** Adds a stand-in for each of these names that no whole machine has yet. Its id is the key of its creation. */
export function withMachinesToMake(machines: Machine[], specs: { name: string }[]): Machine[] {
  const whole = machines.filter(({ broken }) => !broken);
  const toMake = specs.filter(({ name }) => !whole.some((machine) => sameName(machine.name, name)));
  return [
    ...whole,
    ...toMake.map(({ name }): Machine => ({
      name,
      platformId: creationKey(name),
      power: 'off',
      addresses: [],
      disks: [],
    })),
  ];
}

export class Dependencies {
  /** The first that was found, from a machine round to itself. */
  cycle?: Machine[];
  private readonly places = new Map<string, Place>();
  /** For each machine, the ids of all that it depends on, directly or through others. */
  private readonly prerequisites = new Map<string, Set<string>>();

  /** Where several entries name a machine, all of them hold. A name that matches nothing counts for nothing. */
  constructor(order: OrderEntry[], machines: Machine[]) {
    const names = new Set(order.flatMap(({ name, dependsOn = [] }) => [name, ...dependsOn]));
    const called = new Map([...names].map((name) => [name, machinesInFile(name, machines)]));
    for (const { name, dependsOn = [], startDelay = '', shutdown } of order) {
      const earlier = dependsOn.flatMap((other) => called.get(other) ?? []);
      for (const machine of called.get(name) ?? []) {
        const place = this.placeOf(machine);
        this.places.set(machine.platformId, {
          // One that depends on its own component depends on the rest of it.
          dependsOn: new Set([...place.dependsOn, ...earlier.filter((other) => other !== machine)]),
          delaySeconds: Math.max(place.delaySeconds, secondsIn(startDelay)),
          isGracefulOnly: place.isGracefulOnly || shutdown === 'graceful-only',
        });
      }
    }
    if (order.length > 0) for (const machine of machines) this.trace(machine, []);
  }

  placeOf({ platformId }: Known): Place {
    return this.places.get(platformId) ?? { dependsOn: new Set(), delaySeconds: 0, isGracefulOnly: false };
  }

  /** Those of `among` that start before it. */
  before<Other extends Known>({ platformId }: Known, among: Other[]): Other[] {
    const ids = this.prerequisites.get(platformId);
    return ids?.size ? among.filter((other) => ids.has(other.platformId)) : [];
  }

  /** Those of `among` that start after it. */
  after<Other extends Known>({ platformId }: Known, among: Other[]): Other[] {
    if (this.places.size === 0) return [];
    return among.filter((other) => this.prerequisites.get(other.platformId)?.has(platformId));
  }

  isOrderedAmong(machine: Known, among: Known[]): boolean {
    return this.before(machine, among).length + this.after(machine, among).length > 0;
  }

  /** How many machines start before it. Sorting by this gives an order in which to start. */
  rankOf({ platformId }: Known): number {
    return this.prerequisites.get(platformId)?.size ?? 0;
  }

  /** A request that makes a cycle is refused. One that a renaming makes is cut, so that machines can still be stopped. */
  private trace(machine: Machine, path: Machine[]): Set<string> {
    const known = this.prerequisites.get(machine.platformId);
    if (known) return known;
    const [ids, here] = [new Set<string>(), [...path, machine]];
    for (const other of this.placeOf(machine).dependsOn) {
      if (here.includes(other)) this.cycle ??= [...here.slice(here.indexOf(other)), other];
      else if (!ids.has(other.platformId))
        for (const id of [other.platformId, ...this.trace(other, here)]) ids.add(id);
    }
    this.prerequisites.set(machine.platformId, ids);
    return ids;
  }
}
