// An approver's yes or no.
import type { Operation, Plan } from '../../../model/api.ts';
import { problem, Refusal } from '../../../model/problem.ts';
import type { DeploymentRecord, OperationRecord } from '../../../model/records.ts';
import { definitionOf } from '../../actions/index.ts';
import { endLapsed, startLeaseAfresh } from '../../rules/teams/approvals.ts';
import { conclude } from '../../rules/operations/conclude.ts';
import { addEvent } from '../../rules/operations/events.ts';
import { planChanged } from '../../rules/files/plan.ts';
import { checkLosesNoMore, lossesIn } from '../../rules/plan/losses.ts';
import { strangersIn } from '../../rules/inventory/strangers.ts';
import { isAfter } from '../../rules/time.ts';
import { checkRole } from '../../rules/teams/rights.ts';
import { checkMayQueue, commit, enqueue } from '../queue/commit.ts';
import { checkFollowsNothingPending, reserveFor } from '../teams/checks.ts';
import { openPayload, sealPayload } from '../store/payload.ts';
import { foresee } from './preview.ts';
import { requireOperation, showOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';
import { planAgain } from './shown.ts';

export interface Ruling {
  operationId: string;
  approver: { name: string; principal: string };
  reason?: string;
  planId?: string;
}

/** What an approval would now let go ahead. */
export async function previewApproval(services: Services, { operationId }: Ruling): Promise<Plan> {
  const operation = await requireOperation(services, operationId);
  checkRole(services.rights, 'approver', operation.team);
  const record = await commit(services, operation);
  if (!record.pending.some(({ id }) => id === operationId)) throw await notWaiting(services, operationId);
  return (await planAgain(services, record, operation)).plan;
}

/** If the deployment no longer allows it, the approval is refused and the request goes on waiting. */
export function approve(services: Services, ruling: Ruling): Promise<Operation> {
  const { principal } = ruling.approver;
  return rule(services, ruling, 'approved', async (record, operation, at) => {
    const waiting = record.pending.find(({ id }) => id === operation.id);
    if (operation.requestedBy === principal)
      throw new Refusal('forbidden', 'Nobody approves their own request. Ask another approver.');
    if (waiting?.approvedBy === principal)
      throw new Refusal('forbidden', 'You have approved it already. It needs a second approver.');
    // Nobody knows who started an execution, so the first approver may be the one who asked.
    const needsSecond = operation.trigger === 'console' && !waiting?.approvedBy;
    const lease = await checkMayQueue(services, record, operation);
    await bindToPlan(services, record, operation, ruling.planId, !waiting?.approvedBy);
    if (waiting && needsSecond) {
      waiting.approvedBy = principal;
      return;
    }

    record.pending = record.pending.filter((other) => other !== waiting);
    if (operation.action === 'provision' && record.inventory.length === 0) startLeaseAfresh(record, at);
    await checkAgain(services, record, operation);
    enqueue(record, operation, lease, at);
    record.reviewAt = at;
  });
}

/** With a `planId`, the approval is of the present plan. Without, it is of the plan at the request. */
async function bindToPlan(
  services: Services,
  record: DeploymentRecord,
  operation: OperationRecord,
  planId: string | undefined,
  isFirstApprover: boolean,
): Promise<void> {
  const { id, deploymentId, confirmedLosses, approvedLosses } = operation;
  // Format 1 kept no plan with a request, so only a deployment that nobody has touched since is sure to be the same.
  if (!planId && operation.deletes && !approvedLosses && (await hasChangedSince(services, record, operation)))
    throw planChanged('Nothing was approved.');
  if (!planId && !operation.deletes) return;
  const { plan, validated } = await planAgain(services, record, operation);
  if (planId && planId !== plan.planId) throw planChanged('Nothing was approved.');
  checkLosesNoMore(
    deploymentId,
    plan.changes,
    confirmedLosses,
    `${operation.actor} confirmed less. Reject it, so that it can be asked for anew.`,
  );
  if (!planId || !isFirstApprover) {
    const advice = isFirstApprover
      ? 'Look at the present plan, and approve that.'
      : 'The first approver saw less. Reject it.';
    checkLosesNoMore(deploymentId, plan.changes, approvedLosses, advice);
    return;
  }

  const { payload, convergent } = validated;
  const isBoundByRequester = 'planId' in payload.request && payload.request.planId !== undefined;
  if (convergent && !isBoundByRequester) payload.lookups.permits = convergent.checked.permits;
  const sealed = convergent && !isBoundByRequester ? await sealPayload(services, payload) : operation.order;
  await services.store.operations.update(id, (latest) => {
    latest.order = sealed;
    if (latest.deletes) latest.approvedLosses = lossesIn(deploymentId, plan.changes);
  });
}

async function hasChangedSince(
  services: Services,
  record: DeploymentRecord,
  { createdAt }: OperationRecord,
): Promise<boolean> {
  if (strangersIn(record).length > 0) return true;
  const last =
    record.lastAsked === undefined ? undefined : await services.store.operations.get(record.lastAsked);
  return last !== undefined && (!last.outcome || isAfter(last.outcome.endedAt, createdAt));
}

/** Days may have gone by, in which the deployment has shrunk and others have taken the room. */
async function checkAgain(services: Services, record: DeploymentRecord, operation: OperationRecord) {
  const { id, action, origin, deletes } = operation;
  const payload = await openPayload(services, operation);
  await checkFollowsNothingPending(services, payload.request);
  if (!definitionOf(action).namesEndState) return;
  const validated = { record, payload, origin, deletes };
  await reserveFor(services, id, { ...validated, changes: (await foresee(services, validated))?.changes });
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

  if (!wasPending) throw await notWaiting(services, operationId);
  return showOperation(services, operationId);
}

async function notWaiting(services: Services, operationId: string): Promise<Refusal> {
  const { waitingFor, status, error } = await showOperation(services, operationId);
  const state = waitingFor ? `It waits for ${waitingFor}.` : `It is ${status}.`;
  return new Refusal(
    'wrong-state',
    `Operation ${operationId} is not waiting for one of its team’s approvers. ${error?.detail ?? state}`,
  );
}
