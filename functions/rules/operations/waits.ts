// Every wait ends, and what stops or deletes machines does not queue for ever behind what only waits.
import type { Request } from '../../../model/actions.ts';
import type { Trigger } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Call } from '../../../model/records/call.ts';
import type { Obstacle, OperationHeader } from '../../../model/records/operation.ts';
import { definitionOf } from '../../actions/index.ts';
import { statusOf } from '../status/status.ts';
import { isOpen } from './calls.ts';
import { OVERDUE_AFTER_SECONDS } from './polling.ts';
import { addSeconds, DAY, hasCome, HOUR, MINUTE, secondsBetween } from '../time.ts';

/** One that is asked to follow another operation never is. */
export function isUrgent(request: Request, trigger: Trigger): boolean {
  if ('after' in request && request.after) return false;
  return definitionOf(request.action).isUrgent?.(request, trigger) ?? false;
}

/** The open calls that the holder has to see the end of before it goes on. */
export function awaitedCalls({ work }: DeploymentRecord, holder: OperationHeader, now: string): Call[] {
  // A refresh reports on what others left open, and does not wait for it.
  if (holder.action === 'refresh' || holder.action === 'run-hooks') return [];
  const mayPass = holder.isUrgent ?? holder.action === 'renew-lease';
  const isStuck = (call: Call) =>
    call.operationId !== holder.id && secondsBetween(call.changedAt, now) > OVERDUE_AFTER_SECONDS;
  return work.calls.filter((call) => isOpen(call) && call.state !== 'unknown' && !(mayPass && isStuck(call)));
}

type WaitKind = Obstacle['kind'] | 'task' | 'person';

/** How long an operation waits for each kind of thing before it fails. The rest end by rules of their own. */
const deadlines: Partial<Record<WaitKind, number>> = {
  address: 2 * HOUR,
  busy: DAY,
  task: 2 * DAY,
  person: 30 * DAY,
  prerequisite: 30 * DAY,
};

/** After how long a wait counts as no work, so that something urgent may end it. */
const idleAfter: Partial<Record<WaitKind, number>> = {
  address: 0,
  'start-delay': 0,
  busy: 5 * MINUTE,
  task: OVERDUE_AFTER_SECONDS,
  person: 0,
  prerequisite: 0,
  hook: 0,
};

export interface Waiting {
  kind: WaitKind;
  seconds: number;
}

export function hasTimedOut({ kind, seconds }: Waiting): boolean {
  return seconds > (deadlines[kind] ?? Infinity);
}

export function taskHasTimedOut({ changedAt }: Call, now: string): boolean {
  return hasTimedOut({ kind: 'task', seconds: secondsBetween(changedAt, now) });
}

/** The queued operations that the holder has to make way for, if they are still called for. */
export function overtakersOf(
  record: DeploymentRecord,
  { kind, seconds }: Waiting,
  now: string,
): OperationHeader[] {
  const [holder, ...behind] = record.work.queue;
  if (!holder || statusOf(record) === 'destroying' || seconds < (idleAfter[kind] ?? Infinity)) return [];
  return behind.filter(({ isUrgent, action, scheduledTask }) => {
    if (action === 'renew-lease') {
      const from = renewalOvertakesFrom(record);
      return holder.action !== action && from !== undefined && hasCome(from, now);
    }
    // One stop gives way to another only if that is a person's, since an expiry's would be asked for again at once.
    return (
      isUrgent && holder.action !== 'destroy' && (!holder.isUrgent || action === 'destroy' || !scheduledTask)
    );
  });
}

/** A renewal lets others wait for as long as it safely can, and disturbs nobody if the platform grants no more. */
export function renewalOvertakesFrom({ observed }: DeploymentRecord): string | undefined {
  const { platformLease } = observed;
  if (!platformLease || platformLease.isStuck) return undefined;
  const { checkedAt, endsAt } = platformLease;
  return addSeconds(endsAt, -Math.min(DAY, secondsBetween(checkedAt, endsAt) / 4));
}
