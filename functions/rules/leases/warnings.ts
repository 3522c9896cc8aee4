// The warnings before a lease ends, whether it is Tenure's or the platform's.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { secondsIn } from '../../../model/duration.ts';
import { timeText } from '../../../model/wording.ts';
import { renewalOvertakesFrom } from '../operations/waits.ts';
import { addSeconds, hasCome, HOUR, isAfter, isBefore, latestOf, secondsBetween } from '../time.ts';
import type { PolicyContext, ScheduledTask } from '../automation/scheduled-task.ts';
import { destroyTime } from './expiry.ts';
import { afterGrace, wayToExtend } from './terms.ts';
import { isPaused } from '../automation/pauses.ts';
import { renewalTasks } from './platform-lease.ts';

export function leaseWarnings(
  { name, automation, desired }: DeploymentRecord,
  context: PolicyContext,
): ScheduledTask[] {
  const { lease } = desired;
  if (!lease) return [];
  const { now, policy } = context;
  const { expiresAt: end, setAt } = lease;
  const remedy = wayToExtend(name, lease, policy, now);
  const reason =
    `The lease of ${name} ends at ${timeText(end)}. Its machines are then powered off, and ` +
    `destroyed ${afterGrace(lease)}.`;
  const next = nextWarning(
    end,
    setAt,
    automation.warned?.end === end ? automation.warned.secondsAhead : undefined,
    context,
  );
  return next ? [{ kind: 'warn', of: 'tenure', end, remedy, reason, ...next }] : [];
}

/** Given where Tenure may not renew the platform's lease, cannot, or is late in doing so. */
export function platformLeaseWarnings(record: DeploymentRecord, context: PolicyContext): ScheduledTask[] {
  const { name, endpoint, createdAt, desired } = record;
  const { platformLease } = record.observed;
  if (!platformLease || ownLeaseActsFirst(record, platformLease.endsAt, context)) return [];
  const { endsAt: end, isStuck, warnedSecondsAhead } = platformLease;
  const next = nextWarning(end, createdAt, warnedSecondsAhead, context);
  if (!next) return [];

  const isObserved = desired.management === 'observe';
  const [renewal] = isObserved || isStuck ? [] : renewalTasks(record, context.now);
  if (!isObserved && !isStuck && !renewal) return [];
  const at = latestOf(
    next.at,
    renewal && addSeconds(latestOf(renewal.at, firstChanceToRenew(record, context)), HOUR),
  );
  if (!isBefore(at, end)) return [];

  const remedy = { kind: isObserved ? 'manage' : 'renew-lease', params: { deployment: name } } as const;
  const [why, advice] = isObserved
    ? ['Tenure renews nothing that it only observes', 'Renew it there, or let Tenure do so']
    : ['Tenure could not renew it', 'Ask its administrator'];
  const reason =
    `The lease that ${endpoint} itself has on ${name} ends at ${timeText(end)}, and ${why}. ` +
    `${endpoint} will then stop the machines, and may delete them. ${advice}.`;
  return [{ kind: 'warn', of: 'platform', end, remedy, reason, ...next, at }];
}

/** A renewal is not late while it has only waited for Tenure to run again, or for its time to overtake. */
function firstChanceToRenew(record: DeploymentRecord, { now }: PolicyContext): string {
  const { work } = record;
  const { queue } = work;
  if (work.run?.begunAt && (queue[0]?.action === 'renew-lease' || queue[0]?.action === 'destroy'))
    return work.run.begunAt;
  const queued = queue.find(({ action }) => action === 'renew-lease');
  return queued ? latestOf(queued.createdAt, renewalOvertakesFrom(record)) : now;
}

function ownLeaseActsFirst(record: DeploymentRecord, end: string, context: PolicyContext): boolean {
  const { desired } = record;
  const { lease } = desired;
  if (!lease || desired.management === 'observe' || isPaused(context)) return false;
  const actsAt = lease.expiry ? destroyTime(record, context) : lease.expiresAt;
  return actsAt !== undefined && !isAfter(actsAt, end);
}

/** The next warning or, if several have been missed, only the most urgent. */
function nextWarning(
  end: string,
  knownSince: string,
  given: number | undefined,
  { now, policy }: PolicyContext,
) {
  if (hasCome(end, now)) return undefined;
  const leads = policy.warnings.map(secondsIn).sort((a, b) => a - b);
  // Someone who has just asked for two days needs no warning that less than three are left.
  const open = leads
    .filter(
      (ahead) =>
        ahead < (given ?? Infinity) && (ahead === leads[0] || ahead < secondsBetween(knownSince, end)),
    )
    .map((secondsAhead) => ({ secondsAhead, at: addSeconds(end, -secondsAhead) }));
  return open.find(({ at }) => hasCome(at, now)) ?? open.at(-1);
}
