// What Tenure will do to a deployment by itself. The tick acts on this answer, and `tenure show` explains it.
import type { DeploymentRecord } from '../../../model/records.ts';
import { isAbandoned, isVacant, statusOf } from '../status/status.ts';
import { byTime, hasCome, latestOf } from '../time.ts';
import type { PolicyContext, Duty } from './duty.ts';
import { leaseDuties } from '../leases/lease.ts';
import { isPaused } from './pauses.ts';
import { renewalDuties } from '../leases/platform-lease.ts';
import { refreshDuties } from './refreshing.ts';
import { scheduleDuties } from '../schedules/schedule.ts';
import { platformLeaseWarnings } from '../leases/warnings.ts';

/** The earliest first. It takes no account of a pause that is in force. */
export function agendaOf(record: DeploymentRecord, context: PolicyContext): Duty[] {
  if (record.gone || record.keptDisk) return [];
  if (statusOf(record) === 'destroying') return platformLeaseWarnings(record, context);
  if (isVacant(record)) return record.lostCreates.length > 0 ? refreshDuties(record, context) : [];
  if (isAbandoned(record)) return refreshDuties(record, context);
  const { setback, pending, inventory } = record;
  if (inventory.length === 0 && pending.some(({ action }) => action === 'provision')) return [];
  const changes =
    record.management === 'observe'
      ? []
      : [
          ...leaseDuties(record, context),
          ...renewalDuties(record, context.now),
          ...scheduleDuties(record, context),
        ];
  return [...changes, ...platformLeaseWarnings(record, context), ...refreshDuties(record, context)]
    .map((duty) =>
      duty.kind === 'operation' && duty.key === setback?.duty
        ? { ...duty, at: latestOf(duty.at, setback.retryAt) }
        : duty,
    )
    .sort((a, b) => byTime(a.at, b.at));
}

/** A pause holds only these. What keeps machines alive, and what tells people, goes on. */
export function stopsStartsOrDeletes(duty: Duty): boolean {
  if (duty.kind !== 'operation') return duty.kind === 'expire' || duty.kind === 'announce-again';
  return duty.request.action !== 'renew-lease' && duty.request.action !== 'refresh';
}

export function dueNow(record: DeploymentRecord, context: PolicyContext): Duty[] {
  const isHeld = (duty: Duty) => isPaused(context) && stopsStartsOrDeletes(duty);
  return agendaOf(record, context).filter((duty) => hasCome(duty.at, context.now) && !isHeld(duty));
}
