import type { ActionName, RequestTo } from '../../model/actions.ts';
import { Refusal } from '../../model/problem.ts';
import { type DeploymentRecord, OperationHeader, type OperationRecord } from '../../model/records.ts';
import { aboutOperation, addEvent } from '../rules/events.ts';
import { checkAllowed, isVacant, statusOf } from '../rules/standing.ts';
import { extended } from '../rules/timekeeping/lease-terms.ts';
import { applyExtension } from './extension.ts';
import { openOrder } from './order.ts';
import type { Services } from './services.ts';

/** Keeps a deployment's record well inside an item's size. */
const LONGEST_QUEUE = 500;

/** After these, the names in an earlier request still mean the same machines and disks. */
const leavesNamesAlone: ActionName[] = ['refresh', 'extend-lease', 'renew-lease'];

export function nameTaken(record: DeploymentRecord): Refusal {
  const detail = `There is already a deployment "${record.name}" (${statusOf(record)}). Choose another name, or destroy it first.`;
  return new Refusal('name-taken', detail);
}

export function checkMayJoin(
  record: DeploymentRecord,
  asked: Pick<OperationRecord, 'action' | 'deletes'>,
): void {
  checkAllowed(record, asked);
  if (record.queue.length >= LONGEST_QUEUE) {
    throw new Refusal(
      'queue-full',
      `${record.name} has ${LONGEST_QUEUE} operations waiting, which is the limit.`,
    );
  }
}

/**
 * Appends a saved operation to its deployment's queue, which is what makes it happen. It is safe to
 * repeat. A refusal at this late point is written on the deployment too, so that two tries cannot differ.
 */
export function commit(services: Services, operation: OperationRecord): Promise<DeploymentRecord> {
  const { store, clock } = services;
  const { id, action, duty } = operation;

  return store.deployments.replace(operation.deployment, async (current) => {
    if (current && (await wasCommitted(services, current, id))) return current;

    const founding =
      current?.id === operation.deploymentId ? undefined : (await openOrder(services, operation)).founding;
    const record = founding && (!current || (isVacant(current) && isSettled(current))) ? founding : current;
    if (!record) throw new Error(`Operation ${id} has no deployment.`);

    if (duty) record.automaticCount = (record.automaticCount ?? 0) + 1;
    let lease;
    try {
      if (record.id !== operation.deploymentId) {
        throw founding
          ? nameTaken(record)
          : new Refusal('not-found', `${record.name} is now another deployment.`);
      }
      checkMayJoin(record, operation);
      lease = await leaseAskedFor(services, record, operation);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const outcome = {
        status: 'rejected' as const,
        endedAt: clock.now(),
        platformRequestIds: [],
        error: error.problem,
      };
      record.ended.push({ id, outcome });
      return record;
    }

    record.queue.push(OperationHeader.parse(operation));
    if (!duty && !leavesNamesAlone.includes(action)) record.lastAsked = operation.origin;
    record.secrets = operation.secrets ?? record.secrets;
    addEvent(record, {
      type: 'operation.accepted',
      at: clock.now(),
      message: `${action} was requested.`,
      ...aboutOperation(operation),
      reason: operation.reason,
    });
    if (lease) applyExtension(record, operation, lease, clock.now());
    return record;
  });
}

/** A retry only carries on with the revival. */
async function leaseAskedFor(services: Services, record: DeploymentRecord, operation: OperationRecord) {
  if (operation.action !== 'extend-lease' || operation.retryOf) return undefined;
  const request = (await openOrder(services, operation)).request as RequestTo<'extend-lease'>;
  return extended(record, request, services.config.lease, services.clock.now());
}

/** An id leaves the deployment only after its outcome is filed, so reading in this order cannot miss it. */
async function wasCommitted(
  { store }: Services,
  { queue, ended }: DeploymentRecord,
  id: string,
): Promise<boolean> {
  return [...queue, ...ended].some((entry) => entry.id === id) || !!(await store.operations.get(id))?.outcome;
}

export function isSettled({ transfers, ended, unsent }: DeploymentRecord): boolean {
  return transfers.length + ended.length + unsent.length === 0;
}
