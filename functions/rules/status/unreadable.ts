import type { DeploymentRecord } from '../../../model/records.ts';
import { timeText } from '../../../model/wording.ts';
import { addEvent } from '../operations/events.ts';
import { OutOfReach } from '../inventory/installation.ts';
import { earliestOf, HOUR, secondsBetween } from '../time.ts';

/** Tells people once that a deployment cannot be read: after an hour of failures, or at once if only they can mend it. */
export function noteUnreadable(record: DeploymentRecord, at: string, cause: unknown, reason: string): void {
  const since = earliestOf(at, record.unreadable?.since, record.stale?.since);
  const wasReported = record.unreadable?.isReported ?? false;
  const isLasting = cause instanceof OutOfReach || secondsBetween(since, at) >= HOUR;
  record.unreadable = { since, isReported: wasReported || isLasting };
  if (wasReported || !isLasting) return;
  addEvent(record, {
    type: 'deployment.unreadable',
    at,
    message:
      `Tenure has been unable to read ${record.name} since ${timeText(since)}, and until it can, it does not stop ` +
      `or start it, or renew a lease that the platform has on it. ${reason}`,
  });
}

/** Not knowing is never gone: what was last observed stays. */
export function noteStale(record: DeploymentRecord, at: string, reason: string): void {
  if (!record.stale)
    addEvent(record, {
      type: 'deployment.stale',
      at,
      message: `${record.name} could not be read. ${reason}`,
    });
  record.stale = { since: record.stale?.since ?? at, reason };
}
