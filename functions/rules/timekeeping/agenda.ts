// What Tenure will do to a deployment by itself. The tick acts on this answer, and `tenure show` explains it.
import type { DeploymentRecord } from '../../../model/records.ts';
import { isVacant, statusOf } from '../standing.ts';
import { latestOf } from '../time.ts';
import type { Circumstances, Duty } from './duty.ts';
import { leaseDuties } from './lease.ts';
import { isInForce } from './pauses.ts';
import { renewalDuties } from './platform-lease.ts';
import { refreshDuties } from './refreshing.ts';
import { scheduleDuties } from './schedule.ts';

/** The earliest first. It takes no account of a pause that is in force, which holds back all of it. */
export function agendaOf(record: DeploymentRecord, circumstances: Circumstances): Duty[] {
  if (record.gone || record.keptDisk || isVacant(record) || statusOf(record) === 'destroying') return [];
  const { setback, pending, inventory } = record;
  if (inventory.length === 0 && pending.some(({ action }) => action === 'provision')) return [];
  const changes =
    record.management === 'observe'
      ? []
      : [
          ...leaseDuties(record, circumstances),
          ...renewalDuties(record, circumstances.now),
          ...scheduleDuties(record, circumstances),
        ];
  return [...changes, ...refreshDuties(record, circumstances)]
    .map((duty) =>
      duty.kind === 'operation' && duty.key === setback?.duty
        ? { ...duty, at: latestOf(duty.at, setback.retryAt) }
        : duty,
    )
    .sort((a, b) => a.at.localeCompare(b.at));
}

export function isPaused({ pauses, now }: Circumstances): boolean {
  return pauses.some((pause) => isInForce(pause, now));
}

export function dueNow(record: DeploymentRecord, circumstances: Circumstances): Duty[] {
  return isPaused(circumstances)
    ? []
    : agendaOf(record, circumstances).filter(({ at }) => at <= circumstances.now);
}
