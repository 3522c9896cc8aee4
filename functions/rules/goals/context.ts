import type { DriftLine, WantedMachine } from '../../../model/drift.ts';
import type { Inputs } from '../../../model/fields.ts';
import type { Machine, Note, Observation, Resource } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Expectation, InventoryItem, KeptDisk } from '../../../model/records.ts';
import type { MachineSpec } from '../../../model/spec.ts';
import type { Size } from './change.ts';

export interface Acceptance {
  lines: DriftLine[];
  strangers: Resource[];
}

/** What admission looked up for a request. */
export interface Lookups {
  /** By the name of the size. */
  sizes?: Record<string, Size>;
  /** How the adapter makes each machine, by the machine's name. */
  recipes?: Record<string, Note>;
  /** By the id that the request gave. */
  keptDisks?: Record<string, KeptDisk>;
  expects?: Expectation;
  /** The adapter has said that the platform's own action deletes. */
  platformDeletes?: boolean;
  /** For an apply or a repair: the machines as they should be, and the inputs that have to change for that. */
  wishes?: MachineSpec[];
  inputs?: Inputs;
  /** The platform ids of what their plan showed that this update may delete. */
  shownAtRisk?: string[];
  /** The platform ids of what their plan showed as deleted outside, and to be replaced. */
  shownReplaced?: string[];
  /** For an accept-drift: what it takes, as that was at admission. */
  acceptance?: Acceptance;
  /** The drift that a repair was not asked to put right. */
  linesLeft?: DriftLine[];
  /** What its plan allows it to do. */
  permits?: string[];
}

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
  origin: string;
  /** Changes that a call has carried out. Only those that leave no trace are taken on trust. */
  carriedOut: Set<string>;
  waitFor?: 'address';
  /** The record is a kept disk's own. */
  isKeptDisk: boolean;
  isProtected: boolean;
  listsMachines: boolean;
  holdsOneSnapshot: boolean;
  /** The ids of the machines that an expiry stopped, and that an extension starts again. */
  toRevive: string[];
  platformLeaseHasLapsed: boolean;
  powerIsOverruled: boolean;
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
  return itemFor(context, thing)?.origin === context.origin;
}

export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
