// When a platform's listing can stand in for a read of one deployment. It only ever confirms that nothing has changed.
import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import type { Glimpse } from '../../../model/observation.ts';
import { digest } from '../digest.ts';
import { DAY, secondsBetween } from '../time.ts';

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
  return (
    listed !== undefined &&
    glimpse?.digest === listed &&
    Math.abs(secondsBetween(glimpse.readAt, now)) < READ_BY_ID_EVERY_SECONDS
  );
}
