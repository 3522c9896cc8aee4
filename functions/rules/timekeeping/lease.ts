// A lease is active, then warned, then expired, and is destroyed after its grace.
import { formatDuration, secondsIn } from '../../../model/duration.ts';
import type { LeasePolicy } from '../../../model/lease.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import type { Expiry, Lease } from '../../../model/timekeeping.ts';
import { timeText } from '../../../model/wording.ts';
import { addSeconds, DAY, HOUR, latestOf, secondsBetween } from '../time.ts';
import type { Circumstances, Duty, DutyOf } from './duty.ts';
import { limitOn } from './lease-terms.ts';
import { afterUnpaused } from './pauses.ts';

export function leaseDuties(record: DeploymentRecord, circumstances: Circumstances): Duty[] {
  const { lease } = record;
  if (lease?.expiry) return expiredDuties(record, lease, lease.expiry, circumstances);
  const expiring: Duty[] = lease ? [{ kind: 'expire', at: lease.expiresAt, reason: 'Its lease ends.' }] : [];
  return [...expiring, ...warning(record, circumstances), ...revival(record, circumstances)];
}

/** The next warning or, if several have been missed, only the most urgent. */
function warning(record: DeploymentRecord, { now, policy }: Circumstances): Duty[] {
  const threat = firstThreat(record, policy, now);
  if (!threat || (record.lease && record.lease.expiresAt <= now)) return [];
  const { end, knownSince, ...wording } = threat;
  const alreadyGiven = record.warned?.end === end ? record.warned.secondsAhead : Infinity;

  const leads = policy.warnings.map(secondsIn).sort((a, b) => a - b);
  // Someone who has just asked for two days needs no warning that less than three are left.
  const open = leads
    .filter(
      (ahead) => ahead < alreadyGiven && (ahead === leads[0] || ahead < secondsBetween(knownSince, end)),
    )
    .map((secondsAhead) => ({ secondsAhead, at: addSeconds(end, -secondsAhead) }));
  const next = open.find(({ at }) => at <= now) ?? open.at(-1);
  return next ? [{ kind: 'warn', end, ...next, ...wording }] : [];
}

/** Whichever lease ends first. The platform's counts only once it has refused to move. */
function firstThreat(record: DeploymentRecord, policy: LeasePolicy, now: string) {
  const { name, endpoint, lease, platformLease, createdAt } = record;
  if (platformLease?.isStuck && (!lease || platformLease.endsAt < lease.expiresAt)) {
    const [end, command] = [platformLease.endsAt, `tenure lease renew ${name}`];
    const reason =
      `The lease that ${endpoint} itself has on ${name} ends at ${timeText(end)}, and Tenure could not renew it. ` +
      `${endpoint} will then stop the machines, and may delete them. Ask its administrator, and then run: ${command}`;
    if (end > now) return { end, knownSince: createdAt, command, reason };
  }
  if (!lease) return undefined;
  const command = commandToExtend(name, lease, policy, now);
  const reason =
    `The lease of ${name} ends at ${timeText(lease.expiresAt)}. Its machines are then powered off, and ` +
    `destroyed ${afterGrace(lease)}. ${adviceToExtend(command)}`;
  return { end: lease.expiresAt, knownSince: lease.setAt, command, reason };
}

export function afterGrace({ graceSeconds }: Lease): string {
  return graceSeconds > 0 ? `after a grace of ${formatDuration(graceSeconds)}` : 'at once';
}

/** One that the policy will accept. */
export function commandToExtend(name: string, lease: Lease, policy: LeasePolicy, now: string): string {
  const from = latestOf(lease.expiresAt, now);
  const latest = limitOn(lease, policy, now)?.latest;
  if (!latest || addSeconds(from, 7 * DAY) <= latest) return `tenure lease extend ${name} --by 7d`;
  const isWorthIt = secondsBetween(from, latest) >= 60;
  return isWorthIt
    ? `tenure lease extend ${name} --until ${timeText(latest)}`
    : `tenure lease set ${name} 7d`;
}

export function adviceToExtend(command: string): string {
  return command.startsWith('tenure lease set')
    ? `It is at the policy’s limit, so to keep it an administrator has to run: ${command}`
    : `To keep it, run: ${command}`;
}

/** An extension does this itself. The duty is for one that failed, and for a lease that an administrator set. */
function revival(record: DeploymentRecord, { now }: Circumstances): Duty[] {
  const machines = machinesToRevive(record);
  if (machines.length === 0 || record.queue.some(({ action }) => action === 'extend-lease')) return [];
  const [request, reason] = [
    { action: 'power-on' as const, machines },
    'It had expired, and its lease was changed.',
  ];
  return [{ kind: 'operation', trigger: 'lease', key: 'revive', at: now, request, reason }];
}

export function machinesToRevive({ lease, stoppedByLease = [], observed }: DeploymentRecord): string[] {
  const present = new Set(observed?.machines.map(({ platformId }) => platformId));
  return lease?.expiry ? [] : stoppedByLease.filter((id) => present.has(id));
}

function expiredDuties(
  record: DeploymentRecord,
  lease: Lease,
  expiry: Expiry,
  circumstances: Circumstances,
): Duty[] {
  const { expiresAt } = lease;
  const { sequence, sentAt, deliveredAt } = expiry.notice;
  const operation = (action: 'power-off' | 'destroy', at: string): Duty => ({
    kind: 'operation',
    trigger: 'lease',
    key: `${action} ${expiresAt}`,
    at,
    request: { action },
    reason: `Its lease ended at ${timeText(expiresAt)}.`,
  });

  const duties: Duty[] = [];
  if (!stoppedSince(record)) duties.push(operation('power-off', expiresAt));
  if (!deliveredAt)
    duties.push({
      kind: 'resend-notice',
      sequence,
      at: addSeconds(sentAt, HOUR),
      reason: 'Nobody has been told.',
    });
  const hold = holdOn(record, circumstances);
  if (hold && hold.by !== expiry.heldBy) duties.push(hold);
  const destroyAt = destroyTime(record, circumstances);
  if (destroyAt && !record.pending.some(({ duty }) => duty)) duties.push(operation('destroy', destroyAt));
  return duties;
}

/** Someone can start an expired machine on the platform itself, and would then lose it in use. */
function stoppedSince({ lease, observed }: DeploymentRecord): string | undefined {
  return observed?.machines.some(({ power }) => power === 'on') ? undefined : lease?.expiry?.stoppedAt;
}

function extensionAwaitingApproval({ pending }: DeploymentRecord) {
  return pending.find(({ action }) => action === 'extend-lease');
}

/** Grace counts from when the machines were really stopped and the notice really delivered, and not while paused. */
export function destroyTime(record: DeploymentRecord, { pauses }: Circumstances): string | undefined {
  const { lease } = record;
  const [stoppedAt, deliveredAt] = [stoppedSince(record), lease?.expiry?.notice.deliveredAt];
  if (!lease || !stoppedAt || !deliveredAt) return undefined;
  if (record.protected || extensionAwaitingApproval(record)) return undefined;
  return afterUnpaused(latestOf(stoppedAt, deliveredAt), lease.graceSeconds, pauses);
}

/** What keeps an expired deployment from being destroyed, and from when that is worth saying. */
export function holdOn(
  record: DeploymentRecord,
  circumstances: Circumstances,
): DutyOf<'report-hold'> | undefined {
  const { name, lease, setback, queue } = record;
  if (!lease?.expiry) return undefined;
  const { now } = circumstances;
  const { notice, heldBy } = lease.expiry;
  const stoppedAt = stoppedSince(record);
  const hold = (by: DutyOf<'report-hold'>['by'], why: string, at = now) =>
    ({
      kind: 'report-hold',
      by,
      at,
      reason: `${name} has expired, and is not destroyed while ${why}`,
    }) as const;

  if (record.protected)
    return hold('protection', `it is protected. To let it go, run: tenure unprotect ${name}`);
  const asked = extensionAwaitingApproval(record) ?? record.pending.find(({ duty }) => duty);
  if (asked) {
    const what = asked.duty ? 'that' : 'an extension';
    return hold('approval', `${what} waits for an approver, who can run: tenure op approve ${asked.id}`);
  }
  if (!notice.deliveredAt && notice.failure)
    return hold('notice', `the notice of that cannot be delivered. ${notice.failure}`);
  if (!stoppedAt && setback) return hold('running', `its machines cannot be stopped. ${setback.detail}`);
  if (!stoppedAt && lease.expiry.stoppedAt)
    return hold(
      'running',
      'it runs. It was started from outside, so it is stopped again and its grace starts afresh.',
    );
  // Nothing has failed, and yet it is not done.
  const at = addSeconds(lease.expiry.at, 2 * HOUR);
  if (!notice.deliveredAt) return hold('notice', 'the notice of that has not been delivered.', at);
  if (!stoppedAt) return hold('running', 'its machines have not been stopped.', at);
  const isStillInLine = heldBy === 'rate' && !setback && !queue.some(({ action }) => action === 'destroy');
  return isStillInLine ? holdByRate(record, circumstances) : undefined;
}

export function holdByRate(
  { name }: DeploymentRecord,
  { now, policy }: Circumstances,
): DutyOf<'report-hold'> {
  const reason = `${name} has expired, and waits its turn: leases destroy at most ${policy.maxDestroysPerHour} deployments an hour.`;
  return { kind: 'report-hold', by: 'rate', at: now, reason };
}
