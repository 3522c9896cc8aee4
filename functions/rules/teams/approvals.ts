// A request that needs an approval waits beside the queue, and joins it once it has one.
import { problem } from '../../../model/problem.ts';
import type { DeploymentRecord, OperationHeader } from '../../../model/records.ts';
import { timeText } from '../../../model/wording.ts';
import { conclude } from '../operations/conclude.ts';
import { aboutOperation, addEvent } from '../operations/events.ts';
import { addSeconds, hasCome, secondsBetween } from '../time.ts';

export function awaitApproval(
  record: DeploymentRecord,
  operation: OperationHeader & { lapsesAt: string },
  { at, reason, details }: { at: string; reason?: string; details: string },
): void {
  const { id, action, actor, lapsesAt } = operation;
  record.pending.push(operation);
  addEvent(record, {
    type: 'operation.awaiting-approval',
    at,
    message: `${actor} asks for ${action} of ${record.name}${details && ` (${details})`}. It lapses at ${timeText(lapsesAt)}, unless an approver runs: tenure op approve ${id}`,
    command: `tenure op approve ${id}`,
    ...aboutOperation(operation),
    reason,
  });
}

export function endLapsed(record: DeploymentRecord, now: string): void {
  for (const operation of record.pending.filter(({ lapsesAt }) => hasCome(lapsesAt, now))) {
    const detail = `Nobody had approved it by ${timeText(operation.lapsesAt)}.`;
    conclude(record, operation, now, problem('approval-lapsed', detail));
  }
}

/** A lease's clock does not run while its deployment waits to be allowed to exist. */
export function startLeaseAfresh({ lease }: DeploymentRecord, now: string): void {
  if (!lease) return;
  const term = secondsBetween(lease.setAt, lease.expiresAt);
  Object.assign(lease, { since: now, setAt: now, expiresAt: addSeconds(now, term) });
}
