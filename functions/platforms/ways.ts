// For choosing calls: a change can have several ways of being brought about, the best first.
import type { PlannedCall } from '../lifecycle/ports/adapter.ts';
import { type Change, keysOf } from '../rules/goals/change.ts';

/** A call for one change. Unless `more` says otherwise, it is safe to repeat and is proved by reading back. */
export function callFor<const Order>(
  change: Change,
  way: string,
  summary: string,
  order: Order,
  more: Partial<Omit<PlannedCall, 'order'>> = {},
): PlannedCall<Order> {
  return {
    key: `${change.key} by ${way}`,
    summary,
    covers: keysOf(change),
    repeatable: true,
    proof: 'read-back',
    order,
    way,
    ...more,
  };
}

/** For what leaves nothing to read back. */
export const onceOnly = { repeatable: false, proof: 'task' } as const;

/** The first way that has not failed. */
export function bestOf<Order>(ways: PlannedCall<Order>[], failed: Set<string>): PlannedCall<Order>[] {
  const way = ways.find(({ key }) => !failed.has(key)) ?? ways.at(-1);
  return way ? [{ ...(way !== ways.at(-1) && { fallback: 'on-failure' }), ...way }] : [];
}
