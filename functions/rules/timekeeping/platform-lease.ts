// vRA and vCD have leases of their own, which would stop and delete a deployment behind Tenure's back.
import type { DeploymentRecord } from '../../../model/records.ts';
import { timeText } from '../../../model/wording.ts';
import { addSeconds, DAY, HOUR, secondsBetween } from '../time.ts';
import type { Duty } from './duty.ts';

/** How far ahead to renew for a deployment whose own end is not known. */
const OPEN_ENDED_SECONDS = 90 * DAY;

/** Until when the platform's lease has to last: through Tenure's own, its grace, and a day to spare. */
export function platformLeaseNeeded({ lease }: DeploymentRecord, now: string): string {
  return lease && !lease.expiry && lease.expiresAt > now
    ? addSeconds(lease.expiresAt, lease.graceSeconds + DAY)
    : addSeconds(now, OPEN_ENDED_SECONDS);
}

/** A platform may round down what it was asked for. */
export function lastsLongEnough(record: DeploymentRecord, now: string): boolean {
  return (record.platformLease?.endsAt ?? '') >= addSeconds(platformLeaseNeeded(record, now), -HOUR);
}

/** At once for a new or extended lease, and from then on whenever half of what was left has gone. */
export function renewalDuties(record: DeploymentRecord, now: string): Duty[] {
  const { platformLease, lease, observed, endpoint } = record;
  if (!platformLease) return [];
  const { endsAt, checkedAt, isStuck, renewedFor } = platformLease;
  const left = secondsBetween(checkedAt, endsAt);
  const isActive = lease && !lease.expiry;
  if (isActive && lease.expiresAt > now && lastsLongEnough(record, now)) return [];

  const isNews = isActive && renewedFor !== lease.expiresAt && !observed?.leaseHasFixedTerm;
  if (isStuck && left < HOUR && !isNews) return [];
  return [
    {
      kind: 'operation',
      trigger: 'lease',
      key: 'renew',
      at: isNews ? checkedAt : addSeconds(checkedAt, Math.max(0, left / 2)),
      request: { action: 'renew-lease' },
      reason: `The lease that ${endpoint} itself has on it ends at ${timeText(endsAt)}.`,
    },
  ];
}

export function notePlatformLease(record: DeploymentRecord, endsAt: string | undefined, at: string): void {
  const { platformLease } = record;
  if (endsAt === platformLease?.endsAt) return;
  record.platformLease = endsAt
    ? { endsAt, checkedAt: at, renewedFor: platformLease?.renewedFor }
    : undefined;
}
