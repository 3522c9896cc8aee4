// When a platform's listing can stand in for a read of one deployment. It only ever confirms that nothing has changed.
import type { Deployment } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Glimpse } from '../../../model/observation.ts';
import { digest } from '../digest.ts';
import { DAY, isBefore, secondsBetween } from '../time.ts';

/** A listing leaves some things out, such as a machine's networks. */
const READ_BY_ID_EVERY_SECONDS = DAY;

/** Nothing, unless the listing covers all that the deployment has. `address` is where the listing came from. */
export function digestOfGlimpse(
  { observed, work }: DeploymentRecord,
  glimpse: Glimpse | undefined,
  address: string,
): string | undefined {
  const { latest, stale, duplicates } = observed;
  if (!glimpse || !latest || stale || latest.platformExpiresAt !== glimpse.platformExpiresAt)
    return undefined;
  const snapshots = latest.machines.flatMap((machine) => machine.snapshots ?? []);
  const unlisted = [...snapshots, ...latest.looseDisks, ...duplicates, ...work.lostCreates];
  return unlisted.length > 0 ? undefined : digest(address, glimpse.facts);
}

export function isAsLastRead(
  { observed }: DeploymentRecord,
  listed: string | undefined,
  now: string,
): boolean {
  const { glimpse } = observed;
  if (listed === undefined || glimpse?.digest !== listed) return false;
  // A read that is dated in the future was stamped by a wrong clock, so its age is not known.
  const age = secondsBetween(glimpse.readAt, now);
  return age >= 0 && age < READ_BY_ID_EVERY_SECONDS;
}

/** The record's own time moves on with a listing, but what the listing leaves out is as old as the read by id. */
export function readTimesOf({
  observed: { at, glimpse },
}: DeploymentRecord): Pick<Deployment, 'observedAt' | 'confirmedAt'> {
  return at && glimpse && isBefore(glimpse.readAt, at)
    ? { observedAt: glimpse.readAt, confirmedAt: at }
    : { observedAt: at ?? null, confirmedAt: null };
}
