import { Refusal } from '../../../model/problem.ts';
import type { Change, Phase } from './change.ts';
import { hasCome, isAfter } from '../time.ts';
import { starting } from './power.ts';
import type { GoalContext } from './context.ts';

/** The extension itself was made at admission. A platform starts nothing whose own lease has lapsed. */
export function reviving(context: GoalContext): Phase[] {
  const { latest, toRevive, platformLeaseHasLapsed } = context;
  const stopped = latest.machines.filter(({ platformId }) => toRevive.includes(platformId));
  return [platformLeaseHasLapsed ? renewing(context) : [], ...starting(stopped, context)];
}

/** The platform's policy may allow less than is needed, so any later end that is read back will do. */
export function renewing({ first, latest, platformLeaseNeeded: until }: GoalContext): Change[] {
  const [before, now] = [first.platformExpiresAt, latest.platformExpiresAt];
  if (!before) throw new Refusal('wrong-state', 'The platform has no lease of its own on this deployment.');
  const isRenewed = !now || isAfter(now, before) || hasCome(until, now);
  return isRenewed ? [] : [{ kind: 'renew-lease', key: 'renew-lease', until }];
}
