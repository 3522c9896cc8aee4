import type { WantedMachine } from '../../../model/drift.ts';
import type { Machine, Observation } from '../../../model/observation.ts';
import type { OrderEntry } from '../../../model/order.ts';
import type { Lookups } from '../../../model/records/payload.ts';
import { Refusal } from '../../../model/problem.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';

export interface GoalContext extends Lookups {
  /** What was there when the operation began. */
  first: Observation;
  latest: Observation;
  /** The extra deployments that a create made, which a teardown deletes after this one. */
  duplicates: Observation[];
  inventory: InventoryItem[];
  /** The same, by platform id. */
  items: Map<string, InventoryItem>;
  removed: InventoryItem[];
  /** The first operation in its line of retries. */
  rootOperationId: string;
  /** Changes that a call has carried out. Only those that leave no trace are taken on trust. */
  carriedOut: Set<string>;
  /** Changes that this try has made a call for, whatever came of it. */
  tried: Set<string>;
  /** Changes whose last way has been tried to its end. */
  exhausted: Set<string>;
  order: OrderEntry[];
  /** When each machine was last known to start, by its platform id. */
  runsSince: Map<string, string>;
  /** When `latest` was read. */
  seenAt: string;
  startsNewMachines: boolean;
  waitFor?: 'address';
  /** The record is a kept disk's own. */
  isKeptDisk: boolean;
  isProtected: boolean;
  /** It was built to the end, and no teardown has taken a part of it since. */
  isWhole: boolean;
  listsMachines: boolean;
  holdsOneSnapshot: boolean;
  /** The ids of the machines that an expiry stopped, and that an extension starts again. */
  toRevive: string[];
  platformLeaseHasLapsed: boolean;
  powerIsOverruled: boolean;
  /** A lease or a schedule has asked for it. */
  isAutomatic: boolean;
  declared: Map<string, string[]>;
  wanted: WantedMachine[];
  nestsInputs: boolean;
  platformLeaseNeeded: string;
}

/** Machines that were picked at the start, as they are now. */
export function asTheyAreNow(picked: Machine[], { latest }: GoalContext): Machine[] {
  const present = new Map(latest.machines.map((machine) => [machine.platformId, machine]));
  return picked.map(({ name, platformId }) => {
    const machine = present.get(platformId);
    if (machine) return machine;
    throw new Refusal('missing', `The machine ${name} was deleted on the platform during the operation.`);
  });
}

export function itemFor(
  { items }: GoalContext,
  { platformId }: { platformId: string },
): InventoryItem | undefined {
  return items.get(platformId);
}

/** Whether this operation made it, in this run or an earlier try. */
export function isOwnWork(context: GoalContext, thing: { platformId: string }): boolean {
  return itemFor(context, thing)?.rootOperationId === context.rootOperationId;
}

export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
