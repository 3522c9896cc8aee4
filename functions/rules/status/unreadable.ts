import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { remedyOf } from '../../../model/problem.ts';
import { timeText } from '../../../model/wording.ts';
import { withEvent } from '../operations/events.ts';
import { OutOfReach } from '../inventory/installation.ts';
import { revised } from '../revise.ts';
import { earliestOf, HOUR, secondsBetween } from '../time.ts';

/** Tells people once that a deployment cannot be read: after an hour of failures, or at once if only they can mend it. */
export function noteUnreadable(
  record: DeploymentRecord,
  at: string,
  cause: unknown,
  reason: string,
): DeploymentRecord {
  const { unreadable, stale } = record.observed;
  const since = earliestOf(at, unreadable?.since, stale?.since);
  const wasReported = unreadable?.isReported ?? false;
  const isLasting = cause instanceof OutOfReach || secondsBetween(since, at) >= HOUR;
  const noted = revised(record, {
    observed: { unreadable: { since, isReported: wasReported || isLasting } },
  });
  if (wasReported || !isLasting) return noted;
  return withEvent(noted, {
    type: 'deployment.unreadable',
    at,
    message:
      `Tenure has been unable to read ${record.name} since ${timeText(since)}, and until it can, it does not stop ` +
      `or start it, or renew a lease that the platform has on it. ${reason}`,
    remedy: remedyOf(cause),
  });
}

/** Not knowing is never gone: what was last observed stays. */
export function noteStale(
  record: DeploymentRecord,
  at: string,
  cause: unknown,
  reason: string,
): DeploymentRecord {
  const { stale } = record.observed;
  const remedy = remedyOf(cause);
  const noted = revised(record, { observed: { stale: { since: stale?.since ?? at, reason, remedy } } });
  const message = `${record.name} could not be read. ${reason}`;
  return stale ? noted : withEvent(noted, { type: 'deployment.stale', at, message, remedy });
}
