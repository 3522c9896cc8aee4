// A lease is active, then warned, then expired, and is destroyed after its grace.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { PolicyContext, ScheduledTask } from '../automation/scheduled-task.ts';
import { expiryTasks } from './expiry.ts';
import { wantedOff } from '../schedules/schedule.ts';
import { hasCome } from '../time.ts';
import { leaseWarnings } from './warnings.ts';
import type { ActionName } from '../../../model/actions.ts';

export function leaseTasks(record: DeploymentRecord, context: PolicyContext): ScheduledTask[] {
  const { lease } = record.desired;
  if (lease?.expiry) return expiryTasks(record, lease, lease.expiry, context);
  const expiring: ScheduledTask[] = lease
    ? [{ kind: 'expire', at: lease.expiresAt, reason: 'The lease ends.' }]
    : [];
  return [...expiring, ...leaseWarnings(record, context), ...revival(record, context)];
}

/** These take effect at admission, and their operation starts what was stopped. */
export const revives = ({ action }: { action: ActionName }) =>
  action === 'extend-lease' || action === 'restore';

/** An extension does this itself. The task is for one that failed, and for a lease that an administrator set. */
function revival(record: DeploymentRecord, { now }: PolicyContext): ScheduledTask[] {
  if (record.desired.lease && hasCome(record.desired.lease.expiresAt, now)) return [];
  const machines = machinesToRevive(record);
  if (machines.length === 0 || record.work.queue.some(revives)) return [];
  const [request, reason] = [
    { action: 'power-on' as const, machines },
    'The deployment had expired or was recycled, and is in use again.',
  ];
  return [{ kind: 'operation', trigger: 'lease', key: 'revive', at: now, request, reason }];
}

/** Those that an expiry stopped and, for an extension, those that the platform's lease did. */
export function machinesToRevive(record: DeploymentRecord): string[] {
  const { desired, observed, work } = record;
  const { stoppedByLease = [] } = record.automation;
  const { powerChanges = {} } = observed;
  if (desired.lease?.expiry) return [];
  const isExtending = desired.management === 'full' && work.queue.some(revives);
  const [stopped, standby] = [new Set(stoppedByLease), wantedOff(record)];
  return (observed.latest?.machines ?? [])
    .map(({ platformId }) => platformId)
    .filter((id) => stopped.has(id) || (isExtending && powerChanges[id]?.cause === 'platform-lease'))
    .filter((id) => !standby.has(id));
}
