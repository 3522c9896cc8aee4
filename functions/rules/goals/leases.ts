import { Refusal } from '../../../model/problem.ts';
import type { Change } from '../change.ts';
import { powerChanges } from './power.ts';
import type { Situation } from './situation.ts';

/** The extension itself was made at admission. */
export function reviving(situation: Situation): Change[] {
  const stopped = new Set(situation.toRevive);
  return powerChanges(
    situation.latest.machines.filter(({ platformId }) => stopped.has(platformId)),
    'on',
    situation,
  );
}

/** The platform's policy may allow less than is needed, so any later end that is read back will do. */
export function renewing({ first, latest, platformLeaseNeeded: until }: Situation): Change[] {
  const [before, now] = [first.platformExpiresAt, latest.platformExpiresAt];
  if (!before) throw new Refusal('wrong-state', 'The platform has no lease of its own on this deployment.');
  return !now || now > before || now >= until ? [] : [{ kind: 'renew-lease', key: 'renew-lease', until }];
}
