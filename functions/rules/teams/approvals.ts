// A request that needs an approval waits beside the queue, and joins it once it has one.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { problem } from '../../../model/problem.ts';
import type { OperationHeader } from '../../../model/records/operation.ts';
import { timeText } from '../../../model/wording.ts';
import { conclude } from '../operations/conclude.ts';
import { aboutOperation, withEvent, withItsCommand } from '../operations/events.ts';
import { revised, withLease } from '../revise.ts';
import { addSeconds, hasCome, secondsBetween } from '../time.ts';

export function awaitApproval(
  record: DeploymentRecord,
  operation: OperationHeader & { lapsesAt: string },
  { at, reason, details }: { at: string; reason?: string; details: string },
): DeploymentRecord {
  const { id, action, actor, lapsesAt } = operation;
  const waiting = revised(record, { work: { pending: [...record.work.pending, operation] } });
  return withEvent(waiting, {
    type: 'operation.awaiting-approval',
    at,
    message: `${actor} asks for ${action} of ${record.name}${details && ` (${details})`}. It lapses at ${timeText(lapsesAt)} unless it is approved.`,
    ...withItsCommand({ kind: 'approve', params: { operationId: id } }),
    ...aboutOperation(operation),
    reason,
  });
}

export function endLapsed(record: DeploymentRecord, now: string): DeploymentRecord {
  const lapsed = record.work.pending.find(({ lapsesAt }) => hasCome(lapsesAt, now));
  if (!lapsed) return record;
  const detail = `Nobody had approved the request by ${timeText(lapsed.lapsesAt)}.`;
  return endLapsed(conclude(record, lapsed, now, problem('approval-lapsed', detail)), now);
}

/** A lease's clock does not run while its deployment waits to be allowed to exist, or for a retry to make it. */
export function startLeaseAfresh(record: DeploymentRecord, now: string): DeploymentRecord {
  const { lease } = record.desired;
  if (!lease) return record;
  const term = secondsBetween(lease.setAt, lease.expiresAt);
  return withLease(record, { since: now, setAt: now, expiresAt: addSeconds(now, term), expiry: undefined });
}
