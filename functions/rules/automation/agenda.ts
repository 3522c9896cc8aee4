// What Tenure will do to a deployment by itself. The tick acts on this answer, and `tenure show` explains it.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { isAbandoned, isVacant, statusOf } from '../status/status.ts';
import { byTime, hasCome, latestOf } from '../time.ts';
import type { PolicyContext, ScheduledTask } from './scheduled-task.ts';
import { leaseTasks } from '../leases/lease.ts';
import { isPaused } from './pauses.ts';
import { renewalTasks } from '../leases/platform-lease.ts';
import { refreshTasks } from './refreshing.ts';
import { scheduleTasks } from '../schedules/schedule.ts';
import { snapshotExpiryTasks } from './snapshot-expiry.ts';
import { platformLeaseWarnings } from '../leases/warnings.ts';
import { hookTasks } from '../hooks/departures.ts';

/** The earliest first. It takes no account of a pause that is in force. */
export function agendaOf(record: DeploymentRecord, context: PolicyContext): ScheduledTask[] {
  return [...hookTasks(record), ...timekeepingTasks(record, context)].sort((a, b) => byTime(a.at, b.at));
}

function timekeepingTasks(record: DeploymentRecord, context: PolicyContext): ScheduledTask[] {
  if (record.gone || record.kind === 'kept-disk') return [];
  if (statusOf(record) === 'destroying') return platformLeaseWarnings(record, context);
  if (isVacant(record)) return record.work.lostCreates.length > 0 ? refreshTasks(record, context) : [];
  if (isAbandoned(record)) return refreshTasks(record, context);
  const { automation, work, observed } = record;
  if (observed.inventory.length === 0 && work.pending.some(({ action }) => action === 'provision')) return [];
  const changes =
    record.desired.management === 'observe'
      ? []
      : [
          ...leaseTasks(record, context),
          ...renewalTasks(record, context.now),
          ...scheduleTasks(record, context),
          ...snapshotExpiryTasks(record),
        ];
  return [...changes, ...platformLeaseWarnings(record, context), ...refreshTasks(record, context)].map(
    (task) =>
      task.kind === 'operation' && task.key === automation.setback?.scheduledTask
        ? { ...task, at: latestOf(task.at, automation.setback.retryAt) }
        : task,
  );
}

/** A pause holds only these. What keeps machines alive, and what tells people, goes on. */
export function stopsStartsOrDeletes(task: ScheduledTask): boolean {
  if (task.kind !== 'operation') return task.kind === 'expire' || task.kind === 'announce-again';
  return !['renew-lease', 'refresh', 'run-hooks'].includes(task.request.action);
}

export function dueNow(record: DeploymentRecord, context: PolicyContext): ScheduledTask[] {
  const isHeld = (task: ScheduledTask) => isPaused(context) && stopsStartsOrDeletes(task);
  return agendaOf(record, context).filter((task) => hasCome(task.at, context.now) && !isHeld(task));
}
