import type { RequestTo } from '../../../model/actions.ts';
import { leasePolicyOf } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Refusal } from '../../../model/problem.ts';
import { OperationHeader, type OperationRecord } from '../../../model/records/operation.ts';
import type { Lease } from '../../../model/timekeeping.ts';
import { definitionOf } from '../../actions/index.ts';
import { withOverrideNoted } from '../../rules/automation/freezes.ts';
import { withOutcome } from '../../rules/operations/conclude.ts';
import { revised } from '../../rules/revise.ts';
import { awaitApproval, startLeaseAfresh } from '../../rules/teams/approvals.ts';
import { aboutOperation, withEvent } from '../../rules/operations/events.ts';
import { inheritingReadings } from '../../rules/cost/meter.ts';
import { may } from '../../rules/teams/rights.ts';
import { checkAllowed } from '../../rules/status/allowed.ts';
import { isSettled, isVacant, openOperations, statusOf, wasNeverMade } from '../../rules/status/status.ts';
import { extended } from '../../rules/leases/terms.ts';
import { applyExtension, applyRestore } from '../admission/extension.ts';
import { decryptPayload } from '../store/payload.ts';
import type { Services } from '../services.ts';
import { inheritingCalls, isBeingReportedGone } from '../../rules/hooks/departures.ts';
import { revives } from '../../rules/leases/lease.ts';
import { leaseToRestore, refusalOfRecycled } from '../../rules/leases/recycling.ts';

/** Keeps a deployment's record well inside an item's size. */
const LONGEST_QUEUE = 500;
const MOST_PENDING = 50;
const FORMER_IDS_KEPT = 20;

export function nameTaken({ rights }: Services, record: DeploymentRecord): Refusal {
  if (isBeingReportedGone(record))
    return new Refusal(
      'name-taken',
      `Hooks are being told that the last "${record.name}" has gone. Ask again once they have answered.`,
    );
  if (record.desired.recycled && !record.gone && may(rights, 'viewer', record.team))
    return refusalOfRecycled(record, 'name-taken');
  const detail = may(rights, 'viewer', record.team)
    ? `There is already a deployment "${record.name}" (${statusOf(record)}). Choose another name, or destroy it first.`
    : `The name "${record.name}" is in use. Choose another.`;
  return new Refusal('name-taken', detail);
}

export function checkMayJoin(
  record: DeploymentRecord,
  asked: Pick<OperationRecord, 'action' | 'deletes' | 'scheduledTask'>,
): void {
  checkAllowed(record, asked);
  if (record.work.queue.length >= LONGEST_QUEUE) {
    throw new Refusal(
      'queue-full',
      `${record.name} has ${LONGEST_QUEUE} operations waiting, which is the limit.`,
    );
  }
}

/** These are counted apart from the queue, so that they cannot fill it. A lease asks only once. */
function checkMayWait({ name, work }: DeploymentRecord, { lapsesAt, scheduledTask }: OperationRecord): void {
  if (!lapsesAt || scheduledTask || work.pending.length < MOST_PENDING) return;
  const detail = `${name} has ${MOST_PENDING} requests that wait for an approver, which is the limit.`;
  throw new Refusal('queue-full', detail);
}

/**
 * Appends a saved operation to its deployment's queue, or to those that wait for an approver. It is safe
 * to repeat. A refusal at this late point is written on the deployment too, so that two tries cannot differ.
 */
export function commit(services: Services, operation: OperationRecord): Promise<DeploymentRecord> {
  const { id, deploymentId, scheduledTask, lapsesAt, reason, details = '' } = operation;

  return services.store.deployments.replace(operation.deployment, async (current) => {
    if (current && (await wasCommitted(services, current, id))) return current;

    const { initialRecord } = current?.id === deploymentId ? {} : await decryptPayload(services, operation);
    let record = initialRecord ? withNameTaken(initialRecord, current) : current;
    if (!record) throw new Error(`Operation ${id} has no deployment.`);
    if (scheduledTask)
      record = revised(record, {
        automation: { automaticCount: (record.automation.automaticCount ?? 0) + 1 },
      });

    const at = services.clock.now();
    let lease;
    try {
      if (record.id !== deploymentId) {
        throw initialRecord
          ? nameTaken(services, record)
          : new Refusal('not-found', `${record.name} is now another deployment.`);
      }
      if (record.team !== operation.team)
        throw new Refusal('wrong-state', `${record.name} has just moved to another team.`);
      checkMayWait(record, operation);
      lease = await checkMayQueue(services, record, operation);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return withOutcome(record, id, {
        status: 'rejected',
        endedAt: at,
        platformRequestIds: [],
        error: error.problem,
      });
    }

    return lapsesAt && !record.gone
      ? awaitApproval(record, { ...OperationHeader.parse(operation), lapsesAt }, { at, reason, details })
      : enqueue(services, record, operation, lease, at);
  });
}

/** A new record takes its name if the last holder is done with it. Otherwise that one stays. */
function withNameTaken(record: DeploymentRecord, holder: DeploymentRecord | undefined): DeploymentRecord {
  if (!holder) return record;
  if (!isVacant(holder) || !isSettled({ ...holder, meter: undefined })) return holder;
  return revised(inheritingReadings(inheritingCalls(record, holder), holder), {
    formerIds: [holder.id, ...(holder.formerIds ?? [])].slice(0, FORMER_IDS_KEPT),
    // What an earlier try under this name sent may still turn up.
    work: { lostCreates: holder.endpoint === record.endpoint ? holder.work.lostCreates : [] },
  });
}

/** Answers with the lease that an extension asks for, or that a restore brings back. A retry only carries on with the revival. */
export async function checkMayQueue(
  services: Services,
  record: DeploymentRecord,
  operation: OperationRecord,
): Promise<Lease | undefined> {
  checkMayJoin(record, operation);
  if (!revives(operation) || operation.retryOf) return undefined;
  if (operation.action === 'restore') return leaseToRestore(record, services.clock.now());
  const request = (await decryptPayload(services, operation)).request as RequestTo<'extend-lease'>;
  return extended(record, request, leasePolicyOf(services.config, record.team), services.clock.now());
}

export function enqueue(
  { config }: Services,
  record: DeploymentRecord,
  operation: OperationRecord,
  lease: Lease | undefined,
  at: string,
): DeploymentRecord {
  const { action, scheduledTask, rootOperationId, reason, secrets = record.desired.secrets } = operation;
  const isPersonsChange = !scheduledTask && !definitionOf(action).isRoutine;
  const buildsAnew = action === 'provision' && operation.retryOf !== undefined && wasNeverMade(record);
  const queued = revised(buildsAnew ? startLeaseAfresh(record, at) : record, {
    desired: { secrets },
    work: {
      queue: [...record.work.queue, OperationHeader.parse(operation)],
      // A person who joins the queue moves its holder up the line.
      inLineUntil: undefined,
      ...(isPersonsChange && { lastAsked: rootOperationId }),
    },
  });
  const accepted = withEvent(queued, {
    type: 'operation.accepted',
    at,
    message: `${action} was requested.`,
    ...aboutOperation(operation),
    reason,
  });
  const noted = withOverrideNoted(accepted, operation.override, at, operation.id);
  if (action === 'restore' && !operation.retryOf) return applyRestore(config, noted, operation, lease, at);
  return lease ? applyExtension(noted, operation, lease, at) : noted;
}

/** An id leaves the deployment only after its outcome is filed, so reading in this order cannot miss it. */
async function wasCommitted({ store }: Services, record: DeploymentRecord, id: string): Promise<boolean> {
  return (
    [...openOperations(record), ...record.outbox.ended].some((entry) => entry.id === id) ||
    !!(await store.operations.get(id))?.outcome
  );
}
