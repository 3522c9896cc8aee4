// For choosing calls: a change can have several ways of being brought about, the best first.
import type { PlannedCall } from '../lifecycle/ports/adapter.ts';
import { type Change, keysOf } from '../rules/goals/change.ts';

/** A call for one change. Unless `more` says otherwise, it is safe to repeat and is proved by reading back. */
export function callFor<const PlatformRequest>(
  change: Change,
  way: string,
  summary: string,
  request: PlatformRequest,
  more: Partial<Omit<PlannedCall, 'request'>> = {},
): PlannedCall<PlatformRequest> {
  return {
    key: `${change.key} by ${way}`,
    summary,
    covers: keysOf(change),
    repeatable: true,
    proof: 'read-back',
    request,
    way,
    ...more,
  };
}

/** For what leaves nothing to read back. */
export const onceOnly = { repeatable: false, proof: 'task' } as const;

/** The first way that has not failed. */
export function bestOf<PlatformRequest>(
  ways: PlannedCall<PlatformRequest>[],
  failed: Set<string>,
): PlannedCall<PlatformRequest>[] {
  const way = ways.find(({ key }) => !failed.has(key)) ?? ways.at(-1);
  return way ? [{ ...(way !== ways.at(-1) && { fallback: 'on-failure' }), ...way }] : [];
}
