// An extension is made by the write that queues it. That is the item that a destroy has to write to begin, so
// one that is accepted always wins.
import type { RequestTo } from '../../../model/actions.ts';
import type { PlannedChange } from '../../../model/api.ts';
import { leasePolicyOf } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/deployment-record.ts';
import type { OperationRecord } from '../../../model/records.ts';
import type { Lease } from '../../../model/timekeeping.ts';
import { timeText } from '../../../model/wording.ts';
import { conclude } from '../../rules/operations/conclude.ts';
import { aboutOperation, withEvent } from '../../rules/operations/events.ts';
import { planLine } from '../../rules/plan/lines.ts';
import { revised } from '../../rules/revise.ts';
import { hasCome } from '../../rules/time.ts';
import { replaceLease } from '../../rules/automation/entries.ts';
import { extended } from '../../rules/leases/terms.ts';
import { machinesToRevive } from '../../rules/leases/lease.ts';
import type { Services } from '../services.ts';

/** The operation stays in the queue only if it has machines to start, or hooks to tell. */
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
  const revived = new Set(machinesToRevive(revised(record, { desired: { lease } })));
  return [
    planLine(record.name, 'lease.expiresAt', record.desired.lease?.expiresAt, lease.expiresAt),
    ...(record.observed.latest?.machines ?? [])
      .filter(({ platformId, power }) => revived.has(platformId) && power !== 'on')
      .map(({ name, power }) => planLine(name, 'power', power, 'on')),
  ];
}
