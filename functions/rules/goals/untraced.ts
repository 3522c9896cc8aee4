import type { Change, LocalChange, Phase } from './change.ts';
import { digest } from '../digest.ts';
import type { GoalContext } from './context.ts';

/** For changes whose result cannot be told in advance: the record should still show it, if it shows at all. */
export function untraced(
  changes: Change[],
  { first, latest, expects }: GoalContext,
  { mayAddMachines = false } = {},
): Phase[] {
  const isSame = digest(first.machines) === digest(latest.machines);
  // Any other difference may be someone else's work, with a machine of ours still to show.
  const before = new Set(first.machines.map(({ platformId }) => platformId));
  const hasShown = mayAddMachines
    ? latest.machines.some(({ platformId }) => !before.has(platformId))
    : !isSame;
  const isRequired = !!expects?.aNewMachine || (isSame && !!expects?.aDifference);
  const awaitSign: LocalChange = { kind: 'await-sign', key: 'sign', isRequired };
  return [changes, hasShown ? [] : [awaitSign]];
}
