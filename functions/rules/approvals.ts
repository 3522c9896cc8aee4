// A request that needs an approval waits beside the queue, and joins it once it has one.
import type { ActionName, Request } from '../../model/actions.ts';
import { problem } from '../../model/problem.ts';
import type { DeploymentRecord, OperationHeader } from '../../model/records.ts';
import type { MachineSpec } from '../../model/spec.ts';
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

/** A plan goes by what is there now. What is ahead in the queue may leave these to do besides. */
function actionsToRestore({ power, cpus, memoryMb, size, disks = [] }: MachineSpec): ActionName[] {
  return [
    ...(power ? [`power-${power}` as const] : []),
    ...((cpus ?? memoryMb ?? size) ? ['resize' as const] : []),
    ...(disks.length > 0 ? (['add-disk', 'grow-disk'] as const) : []),
  ];
}

interface Particulars {
  isAutomatic: boolean;
  /** Of an apply or a repair: what it would change, and the machines as they should be. */
  parts: Change[];
  wishes: MachineSpec[];
}

/** Of what is automatic only a lease's destroy waits: nobody would approve every evening's power-off. */
export function needsApproval(
  { approvals }: Team,
  { keptDisk, queue }: DeploymentRecord,
  request: Request,
  { isAutomatic, parts, wishes }: Particulars,
): boolean {
  const { action } = request;
  if (isAutomatic && action !== 'destroy') return false;
  const asked = new Set([action, ...parts.map(actionOf)]);
  if (action === 'destroy' && keptDisk) asked.add('remove-disk');
  if (action === 'snapshot' && request.replace) asked.add('delete-snapshot');
  if (queue.some((ahead) => !ahead.duty && ahead.action !== 'refresh'))
    for (const possible of wishes.flatMap(actionsToRestore)) asked.add(possible);
  return approvals.some((listed) => asked.has(listed));
}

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
