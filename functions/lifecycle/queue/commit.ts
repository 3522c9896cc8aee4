import type { RequestTo } from '../../../model/actions.ts';
import { leasePolicyOf } from '../../../model/config.ts';
import { Refusal } from '../../../model/problem.ts';
import { type DeploymentRecord, OperationHeader, type OperationRecord } from '../../../model/records.ts';
import type { Lease } from '../../../model/timekeeping.ts';
import { definitionOf } from '../../actions/index.ts';
import { awaitApproval } from '../../rules/teams/approvals.ts';
import { emptyRecord } from '../../rules/inventory/custody.ts';
import { aboutOperation, addEvent } from '../../rules/operations/events.ts';
import { may } from '../../rules/teams/rights.ts';
import { checkAllowed } from '../../rules/status/allowed.ts';
import { isVacant, openOperations, statusOf } from '../../rules/status/status.ts';
import { extended } from '../../rules/leases/terms.ts';
import { applyExtension } from '../admission/extension.ts';
import { openPayload } from '../store/payload.ts';
import type { Services } from '../services.ts';

/** Keeps a deployment's record well inside an item's size. */
const LONGEST_QUEUE = 500;
const MOST_PENDING = 50;
const FORMER_IDS_KEPT = 20;

export function nameTaken({ rights }: Services, record: DeploymentRecord): Refusal {
  const detail = may(rights, 'viewer', record.team)
    ? `There is already a deployment "${record.name}" (${statusOf(record)}). Choose another name, or destroy it first.`
    : `The name "${record.name}" is in use. Choose another.`;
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

/** These are counted apart from the queue, so that they cannot fill it. A lease asks only once. */
function checkMayWait({ name, pending }: DeploymentRecord, { lapsesAt, duty }: OperationRecord): void {
  if (!lapsesAt || duty || pending.length < MOST_PENDING) return;
  const detail = `${name} has ${MOST_PENDING} requests that wait for an approver, which is the limit.`;
  throw new Refusal('queue-full', detail);
}

/**
 * Appends a saved operation to its deployment's queue, or to those that wait for an approver. It is safe
 * to repeat. A refusal at this late point is written on the deployment too, so that two tries cannot differ.
 */
export function commit(services: Services, operation: OperationRecord): Promise<DeploymentRecord> {
  const { store, clock } = services;
  const { id, duty } = operation;

  return store.deployments.replace(operation.deployment, async (current) => {
    if (current && (await wasCommitted(services, current, id))) return current;

    const sealed =
      current?.id === operation.deploymentId ? undefined : (await openPayload(services, operation)).founding;
    // An earlier release may have sealed it, without the lists that a record has gained since.
    const founding = sealed && { ...emptyRecord(), ...sealed };
    const record = founding && (!current || (isVacant(current) && isSettled(current))) ? founding : current;
    if (!record) throw new Error(`Operation ${id} has no deployment.`);

    if (record === founding && current) {
      record.formerIds = [current.id, ...(current.formerIds ?? [])].slice(0, FORMER_IDS_KEPT);
      // What an earlier try under this name sent may still turn up.
      if (current.endpoint === record.endpoint) record.lostCreates = current.lostCreates;
    }
    if (duty) record.automaticCount = (record.automaticCount ?? 0) + 1;
    const at = clock.now();
    let lease;
    try {
      if (record.id !== operation.deploymentId) {
        throw founding
          ? nameTaken(services, record)
          : new Refusal('not-found', `${record.name} is now another deployment.`);
      }
      if (record.team !== operation.team)
        throw new Refusal('wrong-state', `${record.name} has just moved to another team.`);
      checkMayWait(record, operation);
      lease = await checkMayQueue(services, record, operation);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const outcome = {
        status: 'rejected' as const,
        endedAt: at,
        platformRequestIds: [],
        error: error.problem,
      };
      record.ended.push({ id, outcome });
      return record;
    }

    const { lapsesAt, reason, details = '' } = operation;
    if (lapsesAt && !record.gone) {
      awaitApproval(record, { ...OperationHeader.parse(operation), lapsesAt }, { at, reason, details });
    } else enqueue(record, operation, lease, at);
    return record;
  });
}

/** Answers with the lease that it asks for, if it is an extension. A retry only carries on with the revival. */
export async function checkMayQueue(
  services: Services,
  record: DeploymentRecord,
  operation: OperationRecord,
): Promise<Lease | undefined> {
  checkMayJoin(record, operation);
  if (operation.action !== 'extend-lease' || operation.retryOf) return undefined;
  const request = (await openPayload(services, operation)).request as RequestTo<'extend-lease'>;
  return extended(record, request, leasePolicyOf(services.config, record.team), services.clock.now());
}

export function enqueue(
  record: DeploymentRecord,
  operation: OperationRecord,
  lease: Lease | undefined,
  at: string,
): void {
  const { action, duty, origin, reason } = operation;
  record.queue.push(OperationHeader.parse(operation));
  // A person who joins the queue moves its holder up the line.
  record.inLineUntil = undefined;
  if (!duty && !definitionOf(action).isRoutine) record.lastAsked = origin;
  record.secrets = operation.secrets ?? record.secrets;
  addEvent(record, {
    type: 'operation.accepted',
    at,
    message: `${action} was requested.`,
    ...aboutOperation(operation),
    reason,
  });
  if (lease) applyExtension(record, operation, lease, at);
}

/** An id leaves the deployment only after its outcome is filed, so reading in this order cannot miss it. */
async function wasCommitted({ store }: Services, record: DeploymentRecord, id: string): Promise<boolean> {
  return (
    [...openOperations(record), ...record.ended].some((entry) => entry.id === id) ||
    !!(await store.operations.get(id))?.outcome
  );
}

export function isSettled({ transfers, ended, unsent }: DeploymentRecord): boolean {
  return transfers.length + ended.length + unsent.length === 0;
}
