// vRA and vCD have leases of their own, which would stop and delete a deployment behind Tenure's back.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Lease } from '../../../model/timekeeping.ts';
import { timeText } from '../../../model/wording.ts';
import { revised } from '../revise.ts';
import { addSeconds, DAY, HOUR, isBefore, secondsBetween } from '../time.ts';
import type { ScheduledTask } from '../automation/scheduled-task.ts';

/** How far ahead to renew for a deployment whose own end is not known. */
const OPEN_ENDED_SECONDS = 90 * DAY;
/** A lease that ends later than this is renewed like an open-ended one, since no platform would grant its end. */
const FURTHEST_END_SECONDS = 3650 * DAY;
/** What stood in a renewal's way may pass, and the platform may not have deleted anything yet. */
const LAST_TRIES_APART_SECONDS = 6 * HOUR;

function endsForeseeably(lease: Lease | undefined, now: string): lease is Lease {
  const left = lease && !lease.expiry ? secondsBetween(now, lease.expiresAt) : 0;
  return left > 0 && left <= FURTHEST_END_SECONDS;
}

/** Until when the platform's lease has to last: through Tenure's own, its grace, and a day to spare. */
export function platformLeaseNeeded({ desired }: DeploymentRecord, now: string): string {
  const { lease } = desired;
  return endsForeseeably(lease, now)
    ? addSeconds(lease.expiresAt, lease.graceSeconds + DAY)
    : addSeconds(now, OPEN_ENDED_SECONDS);
}

/** A platform may round down what it was asked for. */
export function lastsLongEnough(record: DeploymentRecord, now: string): boolean {
  const { endsAt = now } = record.observed.platformLease ?? {};
  return !isBefore(endsAt, addSeconds(platformLeaseNeeded(record, now), -HOUR));
}

/** At once for a new or extended lease, and from then on whenever half of what was left has gone. */
export function renewalTasks(record: DeploymentRecord, now: string): ScheduledTask[] {
  const { endpoint, observed, desired } = record;
  if (!observed.platformLease) return [];
  const { endsAt, checkedAt, isStuck, renewedFor } = observed.platformLease;
  const left = secondsBetween(checkedAt, endsAt);
  const { lease } = desired;
  if (endsForeseeably(lease, now) && lastsLongEnough(record, now)) return [];

  const isNews =
    lease && !lease.expiry && renewedFor !== lease.expiresAt && !observed.latest?.leaseHasFixedTerm;
  const wait = isStuck && left < HOUR ? LAST_TRIES_APART_SECONDS : Math.max(0, left / 2);
  return [
    {
      kind: 'operation',
      trigger: 'lease',
      key: 'renew',
      at: isNews ? checkedAt : addSeconds(checkedAt, wait),
      request: { action: 'renew-lease' },
      reason: `The lease that ${endpoint} itself has on it ends at ${timeText(endsAt)}.`,
    },
  ];
}

export function notePlatformLease(
  record: DeploymentRecord,
  endsAt: string | undefined,
  at: string,
): DeploymentRecord {
  const known = record.observed.platformLease;
  if (endsAt === known?.endsAt) return record;
  const platformLease = endsAt ? { endsAt, checkedAt: at, renewedFor: known?.renewedFor } : undefined;
  return revised(record, { observed: { platformLease } });
}
