// Which operations can be retried, and under which id.
import type { Operation } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import type { Remedy } from '../../../model/remedy.ts';
import { digest } from '../digest.ts';
import { whyNoRetry } from '../inventory/shell.ts';
import { refusalOf } from '../status/allowed.ts';
import { revives } from '../leases/lease.ts';

type Standing = Pick<Operation, 'done' | 'status' | 'step'>;

/** An operation has at most one retry, so its id follows from the operation's and need not be stored. */
export const identityOfRetry = (id: string) => ['retry', id];
export const idOfRetry = (id: string) => digest(identityOfRetry(id));

export function refusalToRetry(
  operation: OperationRecord,
  { done, status, step }: Standing,
  record: DeploymentRecord,
): Refusal | undefined {
  const { id, action, deletes } = operation;
  const refusal = (detail: string, remedy?: Remedy) => new Refusal('wrong-state', detail, { remedy });
  if (!done) return refusal(`Operation ${id} has not ended, so it cannot be retried yet.`);
  if (status === 'succeeded') return refusal(`Operation ${id} succeeded, so there is nothing to retry.`);
  if (action === 'import')
    return refusal(`Operation ${id} imported nothing, and has let go of its name. Run the import again.`);
  if (record.id !== operation.deploymentId)
    return refusal(`The name ${operation.deployment} now belongs to another deployment.`);
  // Only the hooks that followed the work are tried again.
  if (operation.outcome?.isWorkDone) return undefined;
  if (record.gone) return refusalOf(record, operation);
  if (operation.requestDigest)
    return refusal(`The request of operation ${id} is no longer kept. Make a new request.`);
  if (revives(operation) && (status === 'rejected' || (operation.lapsesAt && !step)))
    return refusal(
      `Operation ${id} was refused, and ${action === 'restore' ? 'restored' : 'extended'} nothing. Make a new request.`,
    );
  // A retry is a person's request, so it would go ahead though the lease has been extended since.
  if (operation.scheduledTask && deletes)
    return refusal(`The lease asked for operation ${id}, and tries again if it is still due.`, {
      kind: 'destroy',
      params: { deployment: record.name },
    });
  // A name may mean another disk or machine by now.
  if (deletes && action !== 'destroy' && record.work.lastAsked !== operation.rootOperationId)
    return refusal(
      `${record.name} was changed after operation ${id}, so a retry could delete something else. Make a new request.`,
    );
  return undefined;
}

/** A provision that only a destroy leads on from is refused later, once the platform has been read. */
export function isRetryable(
  operation: OperationRecord,
  standing: Standing,
  record: DeploymentRecord,
): boolean {
  const isBeyondRepair = operation.action === 'provision' && whyNoRetry(record) !== undefined;
  return !isBeyondRepair && !refusalToRetry(operation, standing, record);
}
