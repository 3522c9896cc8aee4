// A request that needs an approval waits beside the queue, and joins it once it has one.
import type { ActionName, Request } from '../../model/actions.ts';
import { problem } from '../../model/problem.ts';
import type { DeploymentRecord, OperationHeader } from '../../model/records.ts';
import type { Team } from '../../model/teams.ts';
import { timeText } from '../../model/wording.ts';
import type { Change } from './change.ts';
import { conclude } from './conclude.ts';
import { aboutOperation, addEvent } from './events.ts';

/** The action that a change amounts to when a file or a repair makes it. */
function actionOf(change: Change): ActionName | undefined {
  if (change.kind === 'power') return change.to === 'on' ? 'power-on' : 'power-off';
  const actions: Partial<Record<Change['kind'], ActionName>> = {
    'create-machine': 'add-machines',
    'delete-machine': 'remove-machines',
    'delete-disk': 'remove-disk',
    resize: 'resize',
    'add-disk': 'add-disk',
    'attach-disk': 'attach-disk',
    'detach-disk': 'detach-disk',
    'grow-disk': 'grow-disk',
    'update-inputs': 'update-inputs',
  };
  return actions[change.kind];
}

/** Of what is automatic only a lease's destroy waits: nobody would approve every evening's power-off. */
export function needsApproval(
  { approvals }: Team,
  { action }: Request,
  { isAutomatic, parts }: { isAutomatic: boolean; parts: Change[] },
): boolean {
  if (isAutomatic && action !== 'destroy') return false;
  const asked = new Set([action, ...parts.map(actionOf)]);
  return approvals.some((listed) => asked.has(listed));
}

export function awaitApproval(
  record: DeploymentRecord,
  operation: OperationHeader & { lapsesAt: string },
  { at, reason }: { at: string; reason?: string },
): void {
  const { id, action, actor, lapsesAt } = operation;
  record.pending.push(operation);
  addEvent(record, {
    type: 'operation.awaiting-approval',
    at,
    message: `${actor} asks for ${action} of ${record.name}. It lapses at ${timeText(lapsesAt)}, unless an approver runs: tenure op approve ${id}`,
    command: `tenure op approve ${id}`,
    ...aboutOperation(operation),
    reason,
  });
}

export function endLapsed(record: DeploymentRecord, now: string): void {
  for (const operation of record.pending.filter(({ lapsesAt }) => lapsesAt <= now)) {
    const detail = `Nobody had approved it by ${timeText(operation.lapsesAt)}.`;
    conclude(record, operation, now, problem('approval-lapsed', detail));
  }
}

/** A lease's clock does not run while its deployment waits to be allowed to exist. */
export function startLeaseAfresh({ lease }: DeploymentRecord, now: string): void {
  if (!lease) return;
  const term = Date.parse(lease.expiresAt) - Date.parse(lease.setAt);
  Object.assign(lease, { since: now, setAt: now, expiresAt: new Date(Date.parse(now) + term).toISOString() });
}
