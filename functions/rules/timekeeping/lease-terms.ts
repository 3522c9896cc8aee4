// Giving and extending a lease, within the policy's limits.
import type { RequestTo } from '../../../model/actions.ts';
import { secondsIn } from '../../../model/duration.ts';
import type { LeasePolicy, LeaseSpec } from '../../../model/lease.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import type { Lease } from '../../../model/timekeeping.ts';
import { timeText } from '../../../model/wording.ts';
import { isOpen } from '../calls.ts';
import { addSeconds, latestOf } from '../time.ts';

export function newLease({ term, grace }: LeaseSpec, policy: LeasePolicy, now: string): Lease {
  const expiresAt = addSeconds(now, secondsIn(term));
  return { since: now, setAt: now, expiresAt, graceSeconds: secondsIn(grace ?? policy.grace) };
}

/** The lease that a new deployment gets, if any. */
export function firstLease(
  asked: LeaseSpec | undefined,
  policy: LeasePolicy,
  now: string,
): Lease | undefined {
  const spec = asked ?? (policy.default === undefined ? undefined : { term: policy.default });
  return spec && withinLimits(newLease(spec, policy, now), policy, now);
}

export function extended(
  record: DeploymentRecord,
  { by = '', until }: RequestTo<'extend-lease'>,
  policy: LeasePolicy,
  now: string,
): Lease {
  const { name, lease } = record;
  if (!lease) throw new Refusal('wrong-state', `${name} has no lease, so there is nothing to extend.`);
  checkNothingIsBeingDeleted(record);
  if (until) checkNotPast('until', until, now);
  if (until && timeText(until) < timeText(lease.expiresAt)) {
    const message = `The lease already runs until ${timeText(lease.expiresAt)}. Only an administrator can shorten it.`;
    throw invalidInput({ path: 'until', message });
  }
  const expiresAt = latestOf(
    lease.expiresAt,
    until ?? addSeconds(latestOf(lease.expiresAt, now), secondsIn(by)),
  );
  return withinLimits({ ...lease, setAt: now, expiresAt, expiry: undefined }, policy, now);
}

/** A destroy that was cancelled or gave up can leave its call running, and an extension could not beat that. */
function checkNothingIsBeingDeleted({ name, endpoint, calls }: DeploymentRecord): void {
  const deletion = calls.find(
    (call) =>
      call.action === 'destroy' && isOpen(call) && call.covers.some((key) => key.startsWith('delete')),
  );
  if (deletion)
    throw new Refusal(
      'wrong-state',
      `It may be too late: "${deletion.summary}" may still be running on ${endpoint}. To see how it ended, run: tenure refresh ${name}`,
    );
}

/** The tighter of the policy's limits on a lease's end. */
export function limitOn({ since }: Lease, { maxTerm, maxTotal }: LeasePolicy, now: string) {
  const limits: { latest: string; why: string }[] = [];
  if (maxTerm)
    limits.push({
      latest: addSeconds(now, secondsIn(maxTerm)),
      why: `may reach at most ${maxTerm} ahead (maxTerm)`,
    });
  if (maxTotal)
    limits.push({
      latest: addSeconds(since, secondsIn(maxTotal)),
      why: `may last ${maxTotal} in all (maxTotal)`,
    });
  return limits.sort((a, b) => a.latest.localeCompare(b.latest))[0];
}

function withinLimits(lease: Lease, policy: LeasePolicy, now: string): Lease {
  const limit = limitOn(lease, policy, now);
  if (!limit || lease.expiresAt <= limit.latest) return lease;
  throw new Refusal(
    'lease-limit',
    `A lease ${limit.why}, so the latest date allowed is ${timeText(limit.latest)}. An administrator can give more.`,
  );
}

export function checkNotPast(path: string, time: string, now: string): void {
  if (time <= now)
    throw invalidInput({ path, message: `${timeText(time)} is in the past. It is now ${timeText(now)}.` });
}
