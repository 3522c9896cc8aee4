// From a lease's end to its destroy: what is due, when, and what holds it back.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Remedy } from '../../../model/remedy.ts';
import type { Expiry, Lease } from '../../../model/timekeeping.ts';
import { listOf, timeText } from '../../../model/wording.ts';
import { strangersIn } from '../inventory/strangers.ts';
import { addSeconds, DAY, hasCome, HOUR, isBefore, latestOf } from '../time.ts';
import type { PolicyContext, ScheduledTask, ScheduledTaskOf } from '../automation/scheduled-task.ts';
import { afterUnpaused } from '../automation/pauses.ts';

export function expiryTasks(
  record: DeploymentRecord,
  lease: Lease,
  expiry: Expiry,
  context: PolicyContext,
): ScheduledTask[] {
  const [{ expiresAt }, { recycled }] = [lease, record.desired];
  const { sequence, sentAt, deliveredAt } = expiry.notice;
  const operation = (action: 'power-off' | 'destroy', at: string): ScheduledTask => ({
    kind: 'operation',
    trigger: 'lease',
    key: `${action} ${expiresAt}`,
    at,
    request: action === 'destroy' ? { action, keepDisks: recycled?.keepDisks } : { action },
    reason: recycled
      ? `${recycled.by} asked to destroy the deployment at ${timeText(expiresAt)}.`
      : `The lease ended at ${timeText(expiresAt)}.`,
  });

  const tasks: ScheduledTask[] = [];
  if (!stoppedSince(record)) tasks.push(operation('power-off', expiresAt));
  if (!deliveredAt)
    tasks.push({
      kind: 'resend-notice',
      sequence,
      at: addSeconds(sentAt, HOUR),
      reason: 'Nobody has been told.',
    });
  const hold = holdOn(record, context);
  if (hold && hold.by !== expiry.heldBy) tasks.push(hold);
  const destroyAt = destroyTime(record, context);
  if (!destroyAt || record.work.pending.some(({ scheduledTask }) => scheduledTask)) return tasks;
  const again: ScheduledTask = { kind: 'announce-again', at: context.now, reason: 'Tenure was not running.' };
  return [...tasks, mustAnnounceAgain(record, context) ? again : operation('destroy', destroyAt)];
}

/** Someone can start an expired machine on the platform itself, and would then lose it in use. */
function stoppedSince({ desired, observed }: DeploymentRecord): string | undefined {
  return observed.latest?.machines.some(({ power }) => power === 'on')
    ? undefined
    : desired.lease?.expiry?.stoppedAt;
}

/** A lease's destroy can wait long for its platform after it has begun, and people go on working there. */
export function checkStillAbandoned(record: DeploymentRecord): void {
  const strangers = strangersIn(record).map(({ name }) => name);
  if (strangers.length > 0)
    throw new Refusal(
      'superseded',
      `The deployment now holds ${listOf(strangers)}, which Tenure did not make.`,
    );
  // A duplicate runs because nothing has ever stopped it.
  if (!stoppedSince(record) && !record.work.run?.isOnDuplicate)
    throw new Refusal('superseded', 'Someone has started a machine on the platform.');
}

function extensionAwaitingApproval({ work }: DeploymentRecord) {
  return work.pending.find(({ action }) => action === 'extend-lease' || action === 'restore');
}

/** Grace counts from when the machines were really stopped and the notice really delivered, and not while paused. */
function graceOf(record: DeploymentRecord, { pauses }: PolicyContext) {
  const { expiry, graceSeconds = 0 } = record.desired.lease ?? {};
  const [stoppedAt, toldAt] = [stoppedSince(record), expiry?.firstNoticeAt ?? expiry?.notice.deliveredAt];
  if (!stoppedAt || !toldAt) return undefined;
  const from = latestOf(stoppedAt, toldAt);
  const until = afterUnpaused(from, graceSeconds, pauses);
  return until === undefined ? undefined : { from, until };
}

/**
 * While Tenure was down nobody could extend, and a table that was restored has forgotten who did. So a destroy
 * that falls due within a day of an outage is announced again, though only once, or it might never come.
 */
function mustAnnounceAgain(record: DeploymentRecord, context: PolicyContext): boolean {
  const { resumedAt } = context;
  const grace = graceOf(record, context);
  if (!grace || record.desired.lease?.expiry?.firstNoticeAt) return false;
  return isBefore(grace.from, resumedAt) && hasCome(grace.until, addSeconds(resumedAt, DAY));
}

export function secondsAfterRepeatedNotice({ graceSeconds }: Lease): number {
  return Math.min(DAY, graceSeconds);
}

/** Nothing, while something holds the destroy. */
export function destroyTime(record: DeploymentRecord, context: PolicyContext): string | undefined {
  const { lease } = record.desired;
  const [grace, deliveredAt] = [graceOf(record, context), lease?.expiry?.notice.deliveredAt];
  if (!lease || !grace || !deliveredAt || record.desired.protected || extensionAwaitingApproval(record))
    return undefined;

  if (strangersIn(record).length > 0) return undefined;

  const toldAt = mustAnnounceAgain(record, context) ? context.now : deliveredAt;
  const afterNotice = afterUnpaused(toldAt, secondsAfterRepeatedNotice(lease), context.pauses);
  return afterNotice && latestOf(grace.until, afterNotice);
}

const subjectOf = ({ name, desired }: DeploymentRecord) =>
  `${name} ${desired.recycled ? 'is recycled' : 'has expired'}`;

/** What keeps an expired deployment from being destroyed, and from when that is worth saying. */
export function holdOn(
  record: DeploymentRecord,
  context: PolicyContext,
): ScheduledTaskOf<'report-hold'> | undefined {
  const { name, work } = record;
  const { lease } = record.desired;
  const { setback } = record.automation;
  if (!lease?.expiry) return undefined;
  const { now } = context;
  const { notice, heldBy } = lease.expiry;
  const stoppedAt = stoppedSince(record);
  const hold = (by: ScheduledTaskOf<'report-hold'>['by'], why: string, remedy?: Remedy) =>
    ({
      kind: 'report-hold',
      by,
      at: now,
      remedy,
      reason: `${subjectOf(record)}, and is not destroyed while ${why}`,
    }) as const;

  if (record.desired.protected)
    return hold('protection', 'it is protected.', { kind: 'unprotect', params: { deployment: name } });
  const strangers = strangersIn(record).map((stranger) => stranger.name);
  if (strangers.length > 0)
    return hold('strangers', `it holds ${listOf(strangers)}, which Tenure did not make.`, {
      kind: 'adopt',
      params: { deployment: name },
    });
  const asked =
    extensionAwaitingApproval(record) ?? record.work.pending.find(({ scheduledTask }) => scheduledTask);
  if (asked) {
    const what = asked.scheduledTask ? 'that' : asked.action === 'restore' ? 'a restore' : 'an extension';
    return hold('approval', `${what} waits for an approver.`, {
      kind: 'approve',
      params: { operationId: asked.id },
    });
  }
  if (!notice.deliveredAt && notice.failure)
    return hold('notice', `the notice of that cannot be delivered. ${notice.failure}`);
  if (!stoppedAt && setback)
    return hold('running', `its machines cannot be stopped. ${setback.detail}`, setback.remedy);
  if (!stoppedAt && lease.expiry.wasRestarted)
    return hold(
      'running',
      'it runs. It was started from outside, so it is stopped again and its grace starts afresh.',
    );
  // Nothing has failed, and yet it is not done.
  const at = addSeconds(lease.expiry.at, 2 * HOUR);
  if (!notice.deliveredAt) {
    const lateAt = lease.expiry.firstNoticeAt ? addSeconds(notice.sentAt, HOUR / 2) : at;
    return { ...hold('notice', 'the notice of that has not been delivered.'), at: lateAt };
  }
  if (!stoppedAt) return { ...hold('running', 'its machines have not been stopped.'), at };
  const isStillInLine =
    heldBy === 'rate' && !setback && !work.queue.some(({ action }) => action === 'destroy');
  return isStillInLine ? holdByRate(record, context) : undefined;
}

export function holdByRate(
  record: DeploymentRecord,
  { now, policy }: PolicyContext,
): ScheduledTaskOf<'report-hold'> {
  const reason = `${subjectOf(record)}, and waits its turn: leases destroy at most ${policy.maxDestroysPerHour} deployments an hour.`;
  return { kind: 'report-hold', by: 'rate', at: now, reason };
}
