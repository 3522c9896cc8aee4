// The duties that are done by a write to the record.
import type { Event } from '../../../model/api.ts';
import type { Config } from '../../../model/config.ts';
import { problem } from '../../../model/problem.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import type { Expiry, Lease } from '../../../model/timekeeping.ts';
import { timeText } from '../../../model/wording.ts';
import { conclude } from '../operations/conclude.ts';
import { addEvent } from '../operations/events.ts';
import { busIsEnough, NO_CHANNEL, recipientsOf } from '../teams/recipients.ts';
import type { PolicyContext, Duty } from './duty.ts';
import { destroyTime } from '../leases/expiry.ts';
import { adviceToExtend, afterGrace, commandToExtend } from '../leases/terms.ts';

export type Entry = Exclude<Duty, { kind: 'operation' }>;

export function enter(record: DeploymentRecord, entry: Entry, context: PolicyContext): void {
  const { lease } = record;
  const at = context.now;
  if (entry.kind === 'warn') {
    const { end, secondsAhead, command, reason } = entry;
    if (entry.of === 'tenure') record.warned = { end, secondsAhead };
    else if (record.platformLease) record.platformLease.warnedSecondsAhead = secondsAhead;
    addEvent(record, { type: 'lease.warning', at, message: reason, expiresAt: end, command });
  } else if (entry.kind === 'expire' && lease) {
    expire(record, lease, context);
  } else if (entry.kind === 'announce-again' && lease?.expiry) {
    announceAgain(record, lease, lease.expiry, context);
  } else if (entry.kind === 'refresh') {
    record.refreshAskedAt = at;
  } else if (entry.kind === 'resend-notice' && lease?.expiry) {
    lease.expiry.notice.sentAt = at;
  } else if (entry.kind === 'report-hold' && lease?.expiry && lease.expiry.heldBy !== entry.by) {
    lease.expiry.heldBy = entry.by;
    addEvent(record, { type: 'lease.held', at, message: entry.reason, expiresAt: lease.expiresAt });
  }
}

function expire(record: DeploymentRecord, lease: Lease, { now, policy }: PolicyContext): void {
  const { name, observed, queue } = record;
  const { expiresAt } = lease;
  const command = commandToExtend(name, lease, policy, now);
  const message =
    `The lease of ${name} ended at ${timeText(expiresAt)}. Its machines are being powered off, and will be ` +
    `destroyed ${afterGrace(lease)}. ${adviceToExtend(command)}`;
  addEvent(record, { type: 'lease.expired', at: now, message, expiresAt, command });

  const hasNothingToStop = queue.length === 0 && !observed?.machines.length;
  lease.expiry = {
    at: now,
    notice: { sequence: record.eventCount, sentAt: now },
    stoppedAt: hasNothingToStop ? now : undefined,
  };
}

function announceAgain(record: DeploymentRecord, lease: Lease, expiry: Expiry, context: PolicyContext): void {
  const [{ name }, { expiresAt }, { now, policy }] = [record, lease, context];
  const command = commandToExtend(name, lease, policy, now);
  const message =
    `The lease of ${name} ended at ${timeText(expiresAt)}, and it will be destroyed at ` +
    `${timeText(destroyTime(record, context) ?? now)} or later. This notice is repeated because Tenure was not ` +
    `running, or was restored from a backup that may lack your changes. ${adviceToExtend(command)}`;
  addEvent(record, { type: 'lease.expired', at: now, message, expiresAt, command });
  expiry.firstNoticeAt = expiry.notice.deliveredAt;
  expiry.notice = { sequence: record.eventCount, sentAt: now };
}

/** Notes what became of an event, if it is the notice that an expired deployment's destroy waits for. */
export function noteDelivery(record: DeploymentRecord, event: Event, at: string, failure?: string): void {
  const notice = record.lease?.expiry?.notice;
  if (record.id !== event.deploymentId || notice?.sequence !== event.sequence) return;
  if (notice.deliveredAt || (failure && failure === notice.failure)) return;
  Object.assign(notice, failure ? { failure } : { deliveredAt: at, failure });
  record.reviewAt = at;
}

/** For an event that the bus has taken. The channels, if it has any, report for themselves. */
export function notePublished(record: DeploymentRecord, event: Event, config: Config, at: string): void {
  if (busIsEnough(event, record.lease, config)) noteDelivery(record, event, at);
  else if (recipientsOf(event, config).length === 0) noteDelivery(record, event, at, NO_CHANNEL);
}

/** Gives a deployment another lease, or none. Its warnings start afresh, and it is no longer expired. */
export function replaceLease(record: DeploymentRecord, lease: Lease | undefined, at: string): void {
  const isSameEnd = lease?.expiresAt === record.lease?.expiresAt;
  Object.assign(record, { lease, reviewAt: at, setback: undefined }, !isSameEnd && { warned: undefined });
  for (const destroy of record.pending.filter(({ duty }) => duty))
    conclude(record, destroy, at, problem('superseded', 'The lease was changed before it was approved.'));
}
