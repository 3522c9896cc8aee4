// A lease is active, then warned, then expired, and is destroyed after its grace.
import type { DeploymentRecord } from '../../../model/records.ts';
import type { PolicyContext, Duty } from '../automation/duty.ts';
import { expiredDuties } from './expiry.ts';
import { wantedOff } from '../schedules/schedule.ts';
import { hasCome } from '../time.ts';
import { leaseWarnings } from './warnings.ts';

export function leaseDuties(record: DeploymentRecord, context: PolicyContext): Duty[] {
  const { lease } = record;
  if (lease?.expiry) return expiredDuties(record, lease, lease.expiry, context);
  const expiring: Duty[] = lease ? [{ kind: 'expire', at: lease.expiresAt, reason: 'Its lease ends.' }] : [];
  return [...expiring, ...leaseWarnings(record, context), ...revival(record, context)];
}

/** An extension does this itself. The duty is for one that failed, and for a lease that an administrator set. */
function revival(record: DeploymentRecord, { now }: PolicyContext): Duty[] {
  if (record.lease && hasCome(record.lease.expiresAt, now)) return [];
  const machines = machinesToRevive(record);
  if (machines.length === 0 || record.queue.some(({ action }) => action === 'extend-lease')) return [];
  const [request, reason] = [
    { action: 'power-on' as const, machines },
    'It had expired, and its lease was changed.',
  ];
  return [{ kind: 'operation', trigger: 'lease', key: 'revive', at: now, request, reason }];
}

/** Those that an expiry stopped and, for an extension, those that the platform's lease did. */
export function machinesToRevive(record: DeploymentRecord): string[] {
  const { lease, stoppedByLease = [], observed, powerChanges = {}, queue, management } = record;
  if (lease?.expiry) return [];
  const isExtending = management === 'full' && queue.some(({ action }) => action === 'extend-lease');
  const [stopped, standby] = [new Set(stoppedByLease), wantedOff(record)];
  return (observed?.machines ?? [])
    .map(({ platformId }) => platformId)
    .filter((id) => stopped.has(id) || (isExtending && powerChanges[id]?.cause === 'platform-lease'))
    .filter((id) => !standby.has(id));
}
