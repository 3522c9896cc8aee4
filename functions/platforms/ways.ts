// For choosing calls: a change can have several ways of being brought about, the best first.
import type { ActionName } from '../../model/actions.ts';
import type { Support } from '../../model/manifest.ts';
import { Refusal } from '../../model/problem.ts';
import type { PlannedCall } from '../lifecycle/ports/adapter.ts';
import { actionBehind, type Change, keysOf } from '../rules/goals/change.ts';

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

type KindsBeyond<Offered extends ActionName> = {
  [Kind in Change['kind']]: (typeof actionBehind)[Kind] extends Offered ? never : Kind;
}[Change['kind']];

/** For a chooser's `default`. It compiles only if every kind of change that the offered actions need has its case. */
export function unsupported<Offered extends ActionName>(
  { instead }: Support<Offered>,
  kind: NoInfer<KindsBeyond<Offered>>,
): Refusal {
  const action = actionBehind[kind];
  return new Refusal('unsupported', instead[action] ?? `This platform has no ${action}.`);
}
