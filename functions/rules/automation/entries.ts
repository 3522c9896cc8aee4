// The scheduled tasks that are done by a write to the record.
import type { Event } from '../../../model/api.ts';
import type { Config } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Expiry, Lease } from '../../../model/timekeeping.ts';
import { timeText } from '../../../model/wording.ts';
import { destroyTime } from '../leases/expiry.ts';
import { afterGrace, wayToExtend } from '../leases/terms.ts';
import { supersede } from '../operations/conclude.ts';
import { withEvent, withItsCommand } from '../operations/events.ts';
import { dueAt, revised, withExpiry, withLease, withNotice, withPlatformLease } from '../revise.ts';
import { busIsEnough, NO_CHANNEL, recipientsOf } from '../teams/recipients.ts';
import type { PolicyContext, ScheduledTask, ScheduledTaskOf } from './scheduled-task.ts';
import { announceRecycled, wayToRestore } from '../leases/recycling.ts';

export type Entry = Exclude<ScheduledTask, { kind: 'operation' }>;

export function enter(record: DeploymentRecord, entry: Entry, context: PolicyContext): DeploymentRecord {
  const { lease } = record.desired;
  const at = context.now;
  switch (entry.kind) {
    case 'warn':
      return warn(record, entry, at);
    case 'expire':
      if (record.desired.recycled) return announceRecycled(record, at);
      return lease ? expire(record, lease, context) : record;
    case 'announce-again':
      return lease?.expiry ? announceAgain(record, lease, lease.expiry, context) : record;
    case 'refresh':
      return revised(record, { automation: { refreshAskedAt: at } });
    case 'resend-notice':
      return withNotice(record, { sentAt: at });
    case 'report-hold': {
      if (!lease?.expiry || lease.expiry.heldBy === entry.by) return record;
      const held = withExpiry(record, { heldBy: entry.by });
      return withEvent(held, {
        type: 'lease.held',
        at,
        message: entry.reason,
        remedy: entry.remedy,
        expiresAt: lease.expiresAt,
      });
    }
  }
}

function warn(record: DeploymentRecord, warning: ScheduledTaskOf<'warn'>, at: string): DeploymentRecord {
  const { end, secondsAhead, remedy, reason } = warning;
  const warned =
    warning.of === 'tenure'
      ? revised(record, { automation: { warned: { end, secondsAhead } } })
      : withPlatformLease(record, { warnedSecondsAhead: secondsAhead });
  return withEvent(warned, {
    type: 'lease.warning',
    at,
    message: reason,
    expiresAt: end,
    ...withItsCommand(remedy),
  });
}

export function expire(
  record: DeploymentRecord,
  lease: Lease,
  { now, policy }: Pick<PolicyContext, 'now' | 'policy'>,
): DeploymentRecord {
  const { name, observed, work } = record;
  const { expiresAt } = lease;
  const remedy = wayToExtend(name, lease, policy, now);
  const message =
    `The lease of ${name} ended at ${timeText(expiresAt)}. Its machines are being powered off, and will be ` +
    `destroyed ${afterGrace(lease)}.`;
  const told = withEvent(record, {
    type: 'lease.expired',
    at: now,
    message,
    expiresAt,
    ...withItsCommand(remedy),
  });

  const hasNothingToStop = work.queue.length === 0 && !observed.latest?.machines.length;
  const notice = { sequence: told.outbox.eventCount, sentAt: now };
  return withLease(told, { expiry: { at: now, notice, stoppedAt: hasNothingToStop ? now : undefined } });
}

function announceAgain(
  record: DeploymentRecord,
  lease: Lease,
  expiry: Expiry,
  context: PolicyContext,
): DeploymentRecord {
  const [{ name }, { expiresAt }, { now, policy }] = [record, lease, context];
  const [type, remedy, what] = record.desired.recycled
    ? ['lease.recycled', wayToRestore(record), `${name} was recycled`]
    : ['lease.expired', wayToExtend(name, lease, policy, now), `The lease of ${name} ended`];
  const message =
    `${what} at ${timeText(expiresAt)}, and it will be destroyed at ` +
    `${timeText(destroyTime(record, context) ?? now)} or later. This notice is repeated because Tenure was not ` +
    `running, or was restored from a backup that may lack your changes.`;
  const told = withEvent(record, {
    type,
    at: now,
    message,
    expiresAt,
    ...withItsCommand(remedy),
  });
  return withExpiry(told, {
    firstNoticeAt: expiry.notice.deliveredAt,
    notice: { sequence: told.outbox.eventCount, sentAt: now },
  });
}

/** Notes what became of an event, if it is the notice that an expired deployment's destroy waits for. */
export function noteDelivery(
  record: DeploymentRecord,
  event: Event,
  at: string,
  failure?: string,
): DeploymentRecord {
  const notice = record.desired.lease?.expiry?.notice;
  if (record.id !== event.deploymentId || notice?.sequence !== event.sequence) return record;
  if (notice.deliveredAt || (failure && failure === notice.failure)) return record;
  return dueAt(withNotice(record, failure ? { failure } : { deliveredAt: at, failure }), at);
}

/** For an event that the bus has taken. The channels, if it has any, report for themselves. */
export function notePublished(
  record: DeploymentRecord,
  event: Event,
  config: Config,
  at: string,
): DeploymentRecord {
  if (busIsEnough(event, record.desired.lease, config)) return noteDelivery(record, event, at);
  return recipientsOf(event, config).length === 0 ? noteDelivery(record, event, at, NO_CHANNEL) : record;
}

/** Gives a deployment another lease, or none. Its warnings start afresh, and it is no longer expired. */
export function replaceLease(
  record: DeploymentRecord,
  lease: Lease | undefined,
  at: string,
): DeploymentRecord {
  const isSameEnd = lease?.expiresAt === record.desired.lease?.expiresAt;
  const replaced = revised(record, {
    desired: { lease },
    automation: { reviewAt: at, setback: undefined, ...(!isSameEnd && { warned: undefined }) },
  });
  const destroys = record.work.pending.filter(({ scheduledTask }) => scheduledTask);
  return supersede(replaced, destroys, at, 'The lease was changed before it was approved.');
}
