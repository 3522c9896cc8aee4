// An approver's yes or no.
import type { Operation } from '../../model/api.ts';
import { problem, Refusal } from '../../model/problem.ts';
import type { DeploymentRecord, OperationRecord } from '../../model/records.ts';
import { endLapsed, startLeaseAfresh } from '../rules/approvals.ts';
import { conclude } from '../rules/conclude.ts';
import { addEvent } from '../rules/events.ts';
import { checkRole } from '../rules/rights.ts';
import { namesEndState } from '../rules/usage.ts';
import { checkMayQueue, commit, enqueue } from './commit.ts';
import { checkFollowsNothingPending, reserveFor } from './entry.ts';
import { openOrder } from './order.ts';
import { foresee } from './outlook.ts';
import { requireOperation, showOperation } from './read.ts';
import type { Services } from './services.ts';
import { settle } from './settle.ts';

export interface Ruling {
  operationId: string;
  approver: { name: string; principal: string };
  reason?: string;
}

/** If the deployment no longer allows it, the approval is refused and the request goes on waiting. */
export function approve(services: Services, ruling: Ruling): Promise<Operation> {
  return rule(services, ruling, 'approved', async (record, operation, at) => {
    if (operation.requestedBy === ruling.approver.principal)
      throw new Refusal('forbidden', 'Nobody approves their own request. Ask another approver.');
    record.pending = record.pending.filter(({ id }) => id !== operation.id);
    if (operation.action === 'provision' && record.inventory.length === 0) startLeaseAfresh(record, at);
    const lease = await checkMayQueue(services, record, operation);
    await checkAgain(services, record, operation);
    enqueue(record, operation, lease, at);
    record.reviewAt = at;
  });
}

/** Days may have gone by, in which the deployment has shrunk and others have taken the room. */
async function checkAgain(services: Services, record: DeploymentRecord, operation: OperationRecord) {
  const { id, action, origin, deletes } = operation;
  const order = await openOrder(services, operation);
  await checkFollowsNothingPending(services, order.request);
  if (!namesEndState(action)) return;
  const examined = { record, order, origin, deletes };
  await reserveFor(services, id, { ...examined, changes: (await foresee(services, examined))?.changes });
}

export function reject(services: Services, ruling: Ruling): Promise<Operation> {
  const { approver, reason } = ruling;
  return rule(services, ruling, 'declined', (record, operation, at) => {
    conclude(
      record,
      operation,
      at,
      problem('approval-rejected', `${approver.name} rejected it${reason ? `: ${reason}` : '.'}`),
    );
  });
}

async function rule(
  services: Services,
  { operationId, approver, reason }: Ruling,
  verdict: 'approved' | 'declined',
  carryOut: (record: DeploymentRecord, operation: OperationRecord, at: string) => Promise<void> | void,
): Promise<Operation> {
  const { store, clock, rights } = services;
  const operation = await requireOperation(services, operationId);
  checkRole(rights, 'approver', operation.team);
  await commit(services, operation);

  let wasPending = false as boolean;
  const record = await store.deployments.replace(operation.deployment, async (record) => {
    if (!record) return undefined;
    const at = clock.now();
    endLapsed(record, at);
    wasPending = record.pending.some(({ id }) => id === operationId);
    if (!wasPending) return record;
    const { action } = operation;
    const message = `${approver.name} ${verdict} ${action}.`;
    addEvent(record, {
      type: `operation.${verdict}`,
      at,
      message,
      operationId,
      action,
      actor: approver.name,
      trigger: 'api',
      reason,
    });
    await carryOut(record, operation, at);
    return record;
  });
  if (record) await settle(services, record);

  const latest = await showOperation(services, operationId);
  if (wasPending) return latest;
  const state = latest.waitingFor ? `It waits for ${latest.waitingFor}.` : `It is ${latest.status}.`;
  throw new Refusal(
    'wrong-state',
    `Operation ${operationId} is not waiting for one of its team’s approvers. ${latest.error?.detail ?? state}`,
  );
}
