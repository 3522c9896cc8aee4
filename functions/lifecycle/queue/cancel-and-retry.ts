// What people can do about an operation: cancel it or retry it.
import type { Request } from '../../../model/actions.ts';
import type { Operation } from '../../../model/api.ts';
import { problem, Refusal } from '../../../model/problem.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import { callsSharedWith } from '../../rules/operations/calls.ts';
import { conclude } from '../../rules/operations/conclude.ts';
import { withEvent } from '../../rules/operations/events.ts';
import { identityOfRetry, idOfRetry, refusalToRetry } from '../../rules/operations/retries.ts';
import { withRun } from '../../rules/revise.ts';
import { checkRole } from '../../rules/teams/rights.ts';
import { openOperations } from '../../rules/status/status.ts';
import { commit } from './commit.ts';
import type { OperationRequest } from '../admission/validate.ts';
import { decryptPayload } from '../store/payload.ts';
import { requireDeployment, requireOperation, showOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { settle } from './settle.ts';
import { launch, nextAttempt } from './start.ts';
import { requestAsAsked } from '../../rules/hooks/settings.ts';

/** An operation that has not begun ends at once. A running one makes no new call, and stops its open ones. */
export async function cancel(services: Services, id: string, actor: string): Promise<Operation> {
  const operation = await requireOperation(services, id);
  checkRole(services.rights, 'operator', operation.team);
  const { done, status } = await showOperation(services, id);
  if (done && status !== 'cancelled')
    throw new Refusal('wrong-state', `Operation ${id} has already ended: it ${status}.`);

  await commit(services, operation);
  const at = services.clock.now();
  const record = await services.store.deployments.update(operation.deployment, (record) => {
    if (!openOperations(record).some((open) => open.id === id)) return record;
    const run = record.work.queue[0]?.id === id ? record.work.run : undefined;
    if (run?.cancelledAt) return record;
    const [shared] = callsSharedWith(record, id);
    if (shared)
      throw new Refusal(
        'wrong-state',
        `It is too late to cancel: operation ${shared.operationId} has already sent "${shared.summary}" for this one.`,
      );

    const asked = withEvent(record, {
      type: 'operation.cancel-requested',
      at,
      message: 'Cancelling was requested.',
      operationId: id,
      actor,
      trigger: 'api',
    });
    if (!run?.begunAt)
      return conclude(asked, operation, at, problem('cancelled', `${actor} cancelled it before it began.`));
    // Its execution may be asleep for minutes, in which an approver could still say yes.
    return nextAttempt(withRun(asked, { cancelledAt: at }));
  });
  await settle(services, record);
  if (record.work.queue[0]?.id === id) await launch(services, record);
  return showOperation(services, id);
}

/** A new operation that carries on from a failed one. Retrying the same one twice gives the same retry. */
export async function retryOf(services: Services, askedId: string, actor: string): Promise<OperationRequest> {
  const line = await lineOfRetries(services, askedId);
  // The retries that failed for want of a resolution would otherwise stand in for the one that is asked for now.
  const operation = line.findLast(({ resolution }) => resolution) ?? line[0];
  const { id } = operation;
  const record = await requireDeployment(services, operation.deployment);
  // It may have moved to another team since.
  checkRole(services.rights, 'operator', record.team);
  const refusal = refusalToRetry(operation, await showOperation(services, id), record);
  if (refusal) throw refusal;
  const asked = await requestToRepeat(services, operation);
  // What is left of a plan has another id.
  const request = 'planId' in asked ? { ...asked, planId: undefined } : asked;
  const { deployment, deploymentId: ifMatch, confirmedLosses } = operation;
  return {
    deployment,
    ifMatch,
    request,
    actor,
    trigger: 'api',
    identity: identityOfRetry(id),
    retryOf: id,
    confirmedLosses,
  };
}

async function requestToRepeat(services: Services, operation: OperationRecord): Promise<Request> {
  if (operation.outcome?.isWorkDone) return { action: 'run-hooks' };
  const payload = await decryptPayload(services, operation);
  // What was confirmed as a destroy that can be undone stays one, whatever has become of the setting.
  return operation.action === 'recycle' ? payload.request : requestAsAsked(payload);
}

/** An operation, its retry, that one's retry, and so on. */
export async function lineOfRetries(
  services: Services,
  id: string,
): Promise<[OperationRecord, ...OperationRecord[]]> {
  const operation = await requireOperation(services, id);
  const retry = await services.store.operations.get(idOfRetry(id));
  return retry ? [operation, ...(await lineOfRetries(services, retry.id))] : [operation];
}
