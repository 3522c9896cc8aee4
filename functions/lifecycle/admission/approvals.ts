// An approver's yes or no.
import type { Operation, Plan } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { NeedsConsent, problem, Refusal } from '../../../model/problem.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import { definitionOf } from '../../actions/index.ts';
import { dueAt, revised } from '../../rules/revise.ts';
import { endLapsed, startLeaseAfresh } from '../../rules/teams/approvals.ts';
import { conclude } from '../../rules/operations/conclude.ts';
import { withEvent } from '../../rules/operations/events.ts';
import { planChanged } from '../../rules/files/plan.ts';
import { checkLosesNoMore, lossesIn } from '../../rules/plan/losses.ts';
import { strangersIn } from '../../rules/inventory/strangers.ts';
import { isAfter } from '../../rules/time.ts';
import { checkRole } from '../../rules/teams/rights.ts';
import { checkMayQueue, commit, enqueue } from '../queue/commit.ts';
import { changesIn } from '../../rules/goals/change.ts';
import { checkFollowsNothingPending, costInPlan, reserveFor } from '../teams/checks.ts';
import { sizedAgain } from '../teams/sizing-again.ts';
import { decryptPayload, encryptPayload } from '../store/payload.ts';
import { requireOperation, showOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';
import { checkConsent } from './consent.ts';
import { isHeldByFreeze, passFreeze } from './freezes.ts';
import { foresee } from './preview.ts';
import { planAgain } from './shown.ts';
import { adoptPlan } from './platform-check.ts';
import type { ValidatedRequest } from './validate.ts';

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
  if (!record.work.pending.some(({ id }) => id === operationId))
    throw await notWaiting(services, operationId);
  const { plan, validated } = await planAgain(services, record, operation);
  const changes = validated.convergent
    ? changesIn(validated.convergent.goal)
    : (await foresee(services, validated))?.changes;
  return { ...plan, ...costInPlan(services, { ...validated, changes }) };
}

/** If the deployment no longer allows it, the approval is refused and the request goes on waiting. */
export function approve(services: Services, ruling: Ruling): Promise<Operation> {
  const { principal } = ruling.approver;
  return rule(services, ruling, 'approved', async (record, operation, at) => {
    const { pending } = record.work;
    const waiting = pending.find(({ id }) => id === operation.id);
    if (operation.requestedBy === principal)
      throw new Refusal('forbidden', 'Nobody approves their own request. Ask another approver.');
    if (waiting?.approvedBy === principal)
      throw new Refusal('forbidden', 'You have approved this request already. It needs a second approver.');
    const override = operation.override ?? (await overrideOfApprover(services, record, operation));
    const lease = await checkMayQueue(services, record, operation);
    await bindToPlan(services, record, operation, ruling.planId, !waiting?.approvedBy);
    // Nobody knows who started an execution, so the first approver may be the one who asked.
    if (operation.trigger === 'console' && !waiting?.approvedBy) {
      const noted = pending.map((other) => (other === waiting ? { ...other, approvedBy: principal } : other));
      return revised(record, { work: { pending: noted } });
    }

    let next = revised(record, { work: { pending: pending.filter((other) => other !== waiting) } });
    if (operation.action === 'provision' && next.observed.inventory.length === 0)
      next = startLeaseAfresh(next, at);
    await checkAgain(services, next, operation);
    return dueAt(enqueue(services, next, { ...operation, override }, lease, at), at);
  });
}

/** It is saved on the operation, which meets the freeze again as it begins. */
async function overrideOfApprover(services: Services, record: DeploymentRecord, operation: OperationRecord) {
  const override = isHeldByFreeze(operation) ? await passFreeze(services, record) : undefined;
  if (override) await services.store.operations.update(operation.id, (latest) => ({ ...latest, override }));
  return override;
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
    record,
    plan.changes,
    confirmedLosses,
    `${operation.actor} confirmed less. Reject it, so that it can be requested again.`,
  );
  if (!planId || !isFirstApprover) {
    const advice = isFirstApprover
      ? 'Look at the present plan, and approve that.'
      : 'The first approver saw a plan that lost less. Reject the request.';
    checkLosesNoMore(record, plan.changes, approvedLosses, advice);
    return;
  }

  const { payload, convergent } = validated;
  const isBoundByRequester = 'planId' in payload.request && payload.request.planId !== undefined;
  let encrypted = operation.payload;
  if (convergent && !isBoundByRequester) {
    checkRequesterConsented(services, validated, operation);
    await adoptPlan(services, validated, convergent, operation);
    encrypted = await encryptPayload(services, id, payload);
  }
  await services.store.operations.update(id, (latest) => ({
    ...latest,
    payload: encrypted,
    ...(latest.deletes && { approvedLosses: lossesIn(deploymentId, plan.changes) }),
  }));
}

/** An approver's yes does not stand in for a consent that the request lacks. */
function checkRequesterConsented(
  services: Services,
  validated: ValidatedRequest,
  { actor }: OperationRecord,
): void {
  try {
    checkConsent(services, validated);
  } catch (error) {
    if (!(error instanceof NeedsConsent)) throw error;
    throw new Refusal(
      'plan-changed',
      `Things have changed since the request, and ${actor} did not consent to what it would now do. Reject it, so that it can be requested again.`,
    );
  }
}

async function hasChangedSince(
  services: Services,
  record: DeploymentRecord,
  { createdAt }: OperationRecord,
): Promise<boolean> {
  if (strangersIn(record).length > 0) return true;
  const last =
    record.work.lastAsked === undefined
      ? undefined
      : await services.store.operations.get(record.work.lastAsked);
  return last !== undefined && (!last.outcome || isAfter(last.outcome.endedAt, createdAt));
}

/** Days may have gone by, in which the deployment has shrunk and others have taken the room. */
async function checkAgain(services: Services, record: DeploymentRecord, operation: OperationRecord) {
  const { id, action, rootOperationId, deletes } = operation;
  const payload = await decryptPayload(services, operation);
  await checkFollowsNothingPending(services, payload.request);
  if (definitionOf(action).namesEndState)
    await reserveFor(services, id, await sizedAgain(services, { record, payload, rootOperationId, deletes }));
}

export function reject(services: Services, ruling: Ruling): Promise<Operation> {
  const { approver, reason } = ruling;
  const rejection = problem(
    'approval-rejected',
    `${approver.name} rejected it${reason ? `: ${reason}` : '.'}`,
  );
  return rule(services, ruling, 'declined', (record, operation, at) =>
    conclude(record, operation, at, rejection),
  );
}

async function rule(
  services: Services,
  { operationId, approver, reason }: Ruling,
  verdict: 'approved' | 'declined',
  carryOut: (
    record: DeploymentRecord,
    operation: OperationRecord,
    at: string,
  ) => Promise<DeploymentRecord> | DeploymentRecord,
): Promise<Operation> {
  const { store, clock, rights } = services;
  const operation = await requireOperation(services, operationId);
  checkRole(rights, 'approver', operation.team);
  await commit(services, operation);

  let wasPending = false as boolean;
  const saved = await store.deployments.update(operation.deployment, (stored) => {
    const at = clock.now();
    const record = endLapsed(stored, at);
    wasPending = record.work.pending.some(({ id }) => id === operationId);
    if (!wasPending) return record;
    const { action } = operation;
    const ruled = withEvent(record, {
      type: `operation.${verdict}`,
      at,
      message: `${approver.name} ${verdict} ${action}.`,
      operationId,
      action,
      actor: approver.name,
      trigger: 'api',
      reason,
    });
    return carryOut(ruled, operation, at);
  });
  await settle(services, saved);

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
