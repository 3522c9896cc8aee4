// An extension or a restore is made by the write that queues it. That is the item that a destroy has to write to begin, so
// one that is accepted always wins.
import type { RequestTo } from '../../../model/actions.ts';
import type { PlannedChange } from '../../../model/api.ts';
import { type Config, leasePolicyOf } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import type { Lease } from '../../../model/timekeeping.ts';
import { timeText } from '../../../model/wording.ts';
import { conclude } from '../../rules/operations/conclude.ts';
import { aboutOperation, withEvent } from '../../rules/operations/events.ts';
import { planLine } from '../../rules/plan/lines.ts';
import { revised } from '../../rules/revise.ts';
import { hasCome } from '../../rules/time.ts';
import { expire, replaceLease } from '../../rules/automation/entries.ts';
import { extended } from '../../rules/leases/terms.ts';
import { machinesToRevive } from '../../rules/leases/lease.ts';
import type { Services } from '../services.ts';
import { leaseToRestore } from '../../rules/leases/recycling.ts';

export function applyExtension(
  record: DeploymentRecord,
  operation: OperationRecord,
  lease: Lease,
  at: string,
): DeploymentRecord {
  const { expiresAt } = lease;
  const message = `The lease of ${record.name} now ends at ${timeText(expiresAt)}.`;
  const next = withEvent(replaceLease(record, lease, at), {
    type: 'lease.extended',
    at,
    message,
    expiresAt,
    ...aboutOperation(operation),
  });
  return revivedOrConcluded(next, operation, at);
}

export function applyRestore(
  config: Config,
  record: DeploymentRecord,
  operation: OperationRecord,
  lease: Lease | undefined,
  at: string,
): DeploymentRecord {
  const hasEnded = lease && hasCome(lease.expiresAt, at);
  const message = `${record.name} was restored.${hasEnded ? ' Its lease has ended, so its machines stay off until that is extended.' : ''}`;
  const restored = revised(replaceLease(record, lease, at), { desired: { recycled: undefined } });
  const next = withEvent(restored, {
    type: 'lease.restored',
    at,
    message,
    expiresAt: lease?.expiresAt,
    ...aboutOperation(operation),
  });
  const policy = leasePolicyOf(config, record.team);
  return revivedOrConcluded(hasEnded ? expire(next, lease, { now: at, policy }) : next, operation, at);
}

/** The operation stays in the queue only if it has machines to start, or hooks to tell. */
function revivedOrConcluded(
  next: DeploymentRecord,
  operation: OperationRecord,
  at: string,
): DeploymentRecord {
  const { desired, observed, work } = next;
  const isBeingStopped = work.queue[0]?.trigger === 'lease' && work.run?.begunAt !== undefined;
  // The platform may have stopped them since the last look.
  const hasLapsedThere =
    desired.management === 'full' && !!observed.platformLease && hasCome(observed.platformLease.endsAt, at);
  const hasWork = isBeingStopped || hasLapsedThere || machinesToRevive(next).length > 0;
  return hasWork || operation.hasHooks ? next : conclude(next, operation, at);
}

export function previewExtension(
  { config, clock }: Services,
  record: DeploymentRecord,
  request: RequestTo<'extend-lease'>,
): PlannedChange[] {
  const lease = extended(record, request, leasePolicyOf(config, record.team), clock.now());
  return describeRevival(record, lease);
}

export function previewRestore({ clock }: Services, record: DeploymentRecord): PlannedChange[] {
  const lease = leaseToRestore(record, clock.now());
  return lease && hasCome(lease.expiresAt, clock.now())
    ? [planLine(record.name, 'status', 'recycled', 'expired')]
    : [planLine(record.name, 'status', 'recycled', 'ready'), ...describeRevival(record, lease)];
}

function describeRevival(record: DeploymentRecord, lease: Lease | undefined): PlannedChange[] {
  const revived = new Set(machinesToRevive(revised(record, { desired: { lease } })));
  return [
    planLine(record.name, 'lease.expiresAt', record.desired.lease?.expiresAt, lease?.expiresAt ?? null),
    ...(record.observed.latest?.machines ?? [])
      .filter(({ platformId, power }) => revived.has(platformId) && power !== 'on')
      .map(({ name, power }) => planLine(name, 'power', power, 'on')),
  ];
}
