// A deployment's lease and schedule, as the API shows them.
import type { Deployment } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { formatDuration } from '../../../model/duration.ts';
import { canBeFreed, unlessSuspended } from '../goals/power.ts';
import { wasNeverMade } from '../status/status.ts';
import { addSeconds, hasCome, isAfter, latestOf } from '../time.ts';
import { agendaOf } from './agenda.ts';
import type { PolicyContext, ScheduledTaskOf } from './scheduled-task.ts';
import { destroyTime, holdOn } from '../leases/expiry.ts';
import { limitOn } from '../leases/terms.ts';
import { afterUnpaused, isPaused } from './pauses.ts';
import { whyOff } from './why-off.ts';

export type Timekeeping = Pick<Deployment, 'lease' | 'schedule' | 'holdUntil' | 'paused' | 'whyOff' | 'next'>;

export function explainTimekeeping(record: DeploymentRecord, context: PolicyContext): Timekeeping {
  const { now, policy } = context;
  const { gone, desired, observed } = record;
  // What was never made has no lease to run out or to extend.
  const lease = wasNeverMade(record) ? undefined : record.desired.lease;
  const hold = gone ? undefined : holdOn(record, context);
  const held = hold && hasCome(hold.at, now) ? hold : undefined;
  // Its notice is out a moment after the operation that recycled it, whose caller wants to know the date.
  const windowEnd =
    !gone && desired.recycled && desired.management === 'full' && lease && !held && !isPaused(context)
      ? addSeconds(lease.expiresAt, lease.graceSeconds)
      : null;
  return {
    lease: {
      expiresAt: lease?.expiresAt ?? null,
      destroyAt: destroyTime(record, context) ?? windowEnd,
      platformExpiresAt: observed.latest?.platformExpiresAt ?? null,
      grace: lease ? formatDuration(lease.graceSeconds) : null,
      extendableUntil: (lease && !desired.recycled ? limitOn(lease, policy, now)?.latest : null) ?? null,
      heldBecause: held?.reason ?? null,
      remedy: held?.remedy,
    },
    schedule: desired.schedule?.name ?? null,
    holdUntil: desired.schedule?.holdUntil ?? null,
    paused: !gone && isPaused(context),
    whyOff: whyOff(record),
    next: whatIsNext(record, context),
  };
}

/** The next thing that its machines will notice. */
function whatIsNext(record: DeploymentRecord, context: PolicyContext): Deployment['next'] {
  const next = firstAfterPause(record, context);
  const then = next && isAfter(next.at, context.now) && { ...context, now: next.at };
  // It may fall in a pause that is booked.
  return then && isPaused(then) ? whatIsNext(record, then) : next;
}

function firstAfterPause(record: DeploymentRecord, context: PolicyContext): Deployment['next'] {
  const { desired, observed } = record;
  const resumesAt = afterUnpaused(context.now, 0, context.pauses);
  if (!resumesAt) return null;
  const then = { ...context, now: resumesAt };
  const isAllOff =
    !!observed.latest?.machines.length &&
    unlessSuspended(observed.latest.machines).every(({ power }) => power === 'off');

  for (const task of agendaOf(record, then)) {
    const at = isPaused(context) ? latestOf(task.at, resumesAt) : task.at;
    const { reason } = task;
    if (task.kind === 'operation' && changesSomething(record, task))
      return { at, action: task.request.action, reason };
    if (task.kind === 'announce-again') return destroyAt(destroyTime(record, then));
    if (task.kind !== 'expire' || !desired.lease) continue;
    if (!isAllOff) return { at, action: 'power-off', reason };
    return record.desired.protected ? null : destroyAt(addSeconds(at, desired.lease.graceSeconds));
  }
  return null;
}

function destroyAt(at: string | undefined): Deployment['next'] {
  return at ? { at, action: 'destroy', reason: 'The lease and its grace end.' } : null;
}

function changesSomething(
  { observed }: DeploymentRecord,
  { request }: ScheduledTaskOf<'operation'>,
): boolean {
  if (request.action !== 'power-on' && request.action !== 'power-off') return request.action === 'destroy';
  const named = request.machines && new Set(request.machines);
  const all = observed.latest?.machines ?? [];
  return (request.action === 'power-off' ? unlessSuspended(all) : all).some(
    (machine) =>
      (named?.has(machine.platformId) ?? true) &&
      (`power-${machine.power}` !== request.action || canBeFreed(machine)),
  );
}
