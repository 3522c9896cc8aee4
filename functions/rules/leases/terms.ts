// Giving and extending a lease, within the policy's limits.
import type { RequestTo } from '../../../model/actions.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { formatDuration, secondsIn } from '../../../model/duration.ts';
import { Moment } from '../../../model/fields.ts';
import type { LeasePolicy, LeaseSpec } from '../../../model/lease.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { Remedy } from '../../../model/remedy.ts';
import type { Lease } from '../../../model/timekeeping.ts';
import { timeText } from '../../../model/wording.ts';
import { isOpen } from '../operations/calls.ts';
import {
  addSeconds,
  byTime,
  DAY,
  hasCome,
  isAfter,
  isBefore,
  latestOf,
  MINUTE,
  secondsBetween,
} from '../time.ts';

export function newLease({ term, grace }: LeaseSpec, policy: LeasePolicy, now: string): Lease {
  const expiresAt = addSeconds(now, secondsIn(term));
  return { since: now, setAt: now, expiresAt, graceSeconds: secondsIn(grace ?? policy.grace) };
}

/** The lease that a new deployment gets, if any. */
export function firstLease(
  asked: LeaseSpec | null | undefined,
  policy: LeasePolicy,
  now: string,
  isAdmin: boolean,
): Lease | undefined {
  if (!isAdmin) checkOperatorMayAsk(asked, policy);
  if (asked) return withinLimits(newLease(asked, policy, now), policy, now);
  if (asked === null || policy.default === undefined) return undefined;
  return { ...newLease({ term: policy.default }, policy, now), isDefault: true };
}

/** A long grace would keep a deployment's disks and its quota as long as a long lease would. */
function checkOperatorMayAsk(asked: LeaseSpec | null | undefined, { grace }: LeasePolicy): void {
  if (asked === null)
    throw invalidInput({
      path: 'lease',
      message: 'Only an administrator can ask for no lease. Give a term, such as 14d.',
    });
  if (!asked?.grace || secondsIn(asked.grace) <= secondsIn(grace)) return;
  const message = `Must be between 0m and the policy’s ${grace}. An administrator can give more.`;
  throw new Refusal('lease-limit', `lease.grace: ${message}`, { errors: [{ path: 'lease.grace', message }] });
}

export function extended(
  record: DeploymentRecord,
  { by = '', until, term }: RequestTo<'extend-lease'>,
  policy: LeasePolicy,
  now: string,
): Lease {
  const { name } = record;
  const { lease } = record.desired;
  if (!lease) throw new Refusal('wrong-state', `${name} has no lease, so there is nothing to extend.`);
  checkNothingIsBeingDeleted(record);
  if (until) checkNotPast('until', until, now);
  if (until && isBefore(until, timeText(lease.expiresAt))) {
    const message = `The lease already runs until ${timeText(lease.expiresAt)}. Only an administrator can shorten it.`;
    throw invalidInput({ path: 'until', message });
  }
  const expiresAt = latestOf(
    lease.expiresAt,
    until ??
      (term ? addSeconds(now, secondsIn(term)) : addSeconds(latestOf(lease.expiresAt, now), secondsIn(by))),
  );
  if (by && !Moment.safeParse(expiresAt).success)
    throw invalidInput({ path: 'by', message: 'The lease must end by 2199-12-31.' });
  return withinLimits(
    { ...lease, setAt: now, expiresAt, expiry: undefined, isDefault: undefined },
    policy,
    now,
    by ? latestOf(lease.expiresAt, now) : now,
  );
}

/** A destroy that was cancelled or gave up can leave its call running, and an extension could not beat that. */
export function checkNothingIsBeingDeleted({ name, endpoint, work }: DeploymentRecord): void {
  const deletion = work.calls.find(
    (call) =>
      call.action === 'destroy' && isOpen(call) && call.covers.some((key) => key.startsWith('delete')),
  );
  if (deletion)
    throw new Refusal(
      'wrong-state',
      `This request may be too late: "${deletion.summary}" may still be running on ${endpoint}.`,
      { remedy: { kind: 'refresh', params: { deployment: name } } },
    );
}

/** The tighter of the policy's limits on a lease's end. */
export function limitOn({ since }: Lease, { maxTerm, maxTotal }: LeasePolicy, now: string) {
  const limits: { latest: string; why: string }[] = [];
  if (maxTerm)
    limits.push({
      latest: addSeconds(now, secondsIn(maxTerm)),
      why: `may reach at most ${maxTerm} ahead`,
    });
  if (maxTotal)
    limits.push({
      latest: addSeconds(since, secondsIn(maxTotal)),
      why: `may last ${maxTotal} in all`,
    });
  return limits.sort((a, b) => byTime(a.latest, b.latest))[0];
}

/** `from` is where the request's duration is counted from. */
function withinLimits(lease: Lease, policy: LeasePolicy, now: string, from = now): Lease {
  const limit = limitOn(lease, policy, now);
  if (!limit || !isAfter(lease.expiresAt, limit.latest)) return lease;
  const minutesLeft = Math.floor(secondsBetween(from, limit.latest) / MINUTE);
  const params = { until: limit.latest, longest: formatDuration(Math.max(0, minutesLeft) * MINUTE) };
  throw new Refusal(
    'lease-limit',
    `A lease ${limit.why}, so the latest date allowed is ${timeText(limit.latest)}. An administrator can give more.`,
    { remedy: minutesLeft > 0 ? { kind: 'shorten-lease', params } : undefined },
  );
}

export function checkNotPast(path: string, time: string, now: string): void {
  if (hasCome(time, now))
    throw invalidInput({ path, message: `${timeText(time)} is in the past. It is now ${timeText(now)}.` });
}

export function afterGrace({ graceSeconds }: Lease): string {
  return graceSeconds > 0 ? `after a grace of ${formatDuration(graceSeconds)}` : 'at once';
}

/** An extension that the policy will accept or, if there is none, a new lease. */
export function wayToExtend(deployment: string, lease: Lease, policy: LeasePolicy, now: string): Remedy {
  const from = latestOf(lease.expiresAt, now);
  const latest = limitOn(lease, policy, now)?.latest;
  if (!latest || !isAfter(addSeconds(from, 7 * DAY), latest))
    return { kind: 'extend-lease', params: { deployment, by: '7d' } };
  const isWorthIt = secondsBetween(from, latest) >= 60;
  return isWorthIt
    ? { kind: 'extend-lease', params: { deployment, until: latest } }
    : { kind: 'set-lease', params: { deployment, term: '7d' } };
}
