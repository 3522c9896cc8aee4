// With an undo window, a destroy recycles: it stops the machines, and puts an ended lease in the place of the deployment's own.
// That lease's grace is the window, so the real destroy has every safeguard of an expiry.
import type { Request, RequestTo } from '../../../model/actions.ts';
import { type Config, teamOf } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { formatDuration, secondsIn } from '../../../model/duration.ts';
import { Refusal } from '../../../model/problem.ts';
import type { Remedy } from '../../../model/remedy.ts';
import type { Lease } from '../../../model/timekeeping.ts';
import { withEvent, withItsCommand } from '../operations/events.ts';
import { revised, withLease } from '../revise.ts';
import { statusOf } from '../status/status.ts';
import { DAY, hasCome } from '../time.ts';
import { checkNothingIsBeingDeleted } from './terms.ts';

/** How long a destroy of it could be undone. What is half built or half gone is not worth keeping. */
export function undoWindowOf(config: Config, record: DeploymentRecord): string | undefined {
  const { undoWindow = config.undoWindow ?? '0m' } = teamOf(config, record.team);
  const status = statusOf(record);
  if (record.kind === 'kept-disk' || !record.whole) return undefined;
  // A script that repeats its destroy must not use up the window, even if the setting has gone since.
  if (status === 'recycled') return formatDuration(record.desired.lease?.graceSeconds ?? 0);
  return (status === 'ready' || status === 'expired') && secondsIn(undoWindow) > 0 ? undoWindow : undefined;
}

/** What a person's request comes to. Disks that the first destroy was to keep are kept by a later one too. */
export function withUndo(config: Config, record: DeploymentRecord, request: Request): Request {
  if (request.action !== 'destroy') return request;
  const destroy = record.desired.recycled?.keepDisks
    ? { ...request, keepDisks: request.keepDisks ?? true }
    : request;
  const window = request.now ? undefined : undoWindowOf(config, record);
  return window ? { ...destroy, action: 'recycle', window } : destroy;
}

export const wayToRestore = ({ name }: DeploymentRecord): Remedy => ({
  kind: 'restore',
  params: { deployment: name },
});

export function refusalOfRecycled(
  record: DeploymentRecord,
  code: 'wrong-state' | 'name-taken' = 'wrong-state',
): Refusal {
  const detail = `${record.name} is recycled, and keeps its name until it is restored or destroyed for good.`;
  return new Refusal(code, detail, {
    remedy: { kind: 'restore-or-destroy', params: { deployment: record.name } },
  });
}

/** For a record whose machines have just been read back as stopped. */
export function recycled(
  record: DeploymentRecord,
  { window, keepDisks }: RequestTo<'recycle'>,
  by: string,
  now: string,
): DeploymentRecord {
  const { desired, automation, observed, work } = record;
  if (desired.recycled)
    return revised(record, {
      desired: {
        recycled: { ...desired.recycled, keepDisks: keepDisks === true || desired.recycled.keepDisks },
      },
    });

  // A destroy that failed may have stopped some of them.
  const wereOn = (work.run?.first?.machines ?? []).filter(
    ({ platformId, power }) => power === 'on' || observed.powerChanges?.[platformId]?.action === 'recycle',
  );
  const graceSeconds = observed.latest?.exists ? secondsIn(window) : 0;
  const next = revised(record, {
    desired: {
      recycled: { by, keepDisks, formerLease: desired.lease },
      lease: { since: now, setAt: now, expiresAt: now, graceSeconds },
    },
    automation: {
      stoppedByLease: [
        ...new Set([...(automation.stoppedByLease ?? []), ...wereOn.map(({ platformId }) => platformId)]),
      ],
      setback: undefined,
    },
  });
  return announceRecycled(next, now, now);
}

/** The notice that the real destroy waits for. */
export function announceRecycled(
  record: DeploymentRecord,
  now: string,
  stoppedAt?: string,
): DeploymentRecord {
  const { recycled: { by = '' } = {}, lease: { graceSeconds = 0 } = {} } = record.desired;
  const told = withEvent(record, {
    type: 'lease.recycled',
    at: now,
    message: `${by} asked to destroy ${record.name}. Its machines are stopped, and it is destroyed for good after ${formatDuration(graceSeconds)}.`,
    ...withItsCommand(wayToRestore(record)),
  });
  return withLease(told, {
    expiry: { at: now, stoppedAt, notice: { sequence: told.outbox.eventCount, sentAt: now } },
  });
}

/** A lease that has ended meanwhile expires afresh, with at least a day to extend it in. */
export function leaseToRestore(record: DeploymentRecord, now: string): Lease | undefined {
  if (record.work.queue.some(({ action }) => action === 'recycle'))
    throw new Refusal(
      'wrong-state',
      `${record.name} is being recycled. Cancel that, or ask again once it has ended.`,
    );
  if (!record.desired.recycled)
    throw new Refusal('wrong-state', `${record.name} is not recycled, so there is nothing to restore.`);
  checkNothingIsBeingDeleted(record);
  if (statusOf(record) === 'missing')
    throw new Refusal(
      'wrong-state',
      `${record.name} has gone from its platform, so there is nothing to restore.`,
    );
  const { formerLease: lease } = record.desired.recycled;
  return lease && hasCome(lease.expiresAt, now)
    ? { ...lease, expiry: undefined, graceSeconds: Math.max(lease.graceSeconds, DAY) }
    : lease;
}
