import type { Operation, Plan } from '../../../model/api.ts';
import { teamOf } from '../../../model/config.ts';
import { secondsIn } from '../../../model/duration.ts';
import { Refusal } from '../../../model/problem.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import { digest } from '../../rules/digest.ts';
import { isSettled } from '../../rules/status/status.ts';
import { detailsOf } from '../../rules/plan/request-details.ts';
import { addSeconds } from '../../rules/time.ts';
import { isUrgent } from '../../rules/operations/waits.ts';
import { commit } from '../queue/commit.ts';
import { checkConsent, planOf } from './consent.ts';
import { isHeldByFreeze, passFreeze } from './freezes.ts';
import { checkFollowsNothingPending, outlookOf, reserveFor, type Wait, waitOf } from '../teams/checks.ts';
import { dryRunChanges } from './planned-changes.ts';
import { type OperationRequest, validateRequest, type ValidatedRequest } from './validate.ts';
import { encryptPayload, encryptSecrets, isRequestOf } from '../store/payload.ts';
import { showOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';
import { lossesShown } from './shown.ts';
import { checkMayFollow } from '../teams/membership.ts';
import { hookedActions, hooksAhead } from '../../rules/hooks/selection.ts';

/**
 * The only door to a change. It checks the request, saves it and queues it, and never waits for the work.
 * `execution` is one that a person started, which then carries the operation if it can start at once.
 * `validated` spares a caller that has just validated it, under its operation's id, a second reading of the platform.
 */
export async function admit(
  services: Services,
  operationRequest: OperationRequest,
  { execution, validated }: { execution?: string; validated?: ValidatedRequest } = {},
): Promise<Operation> {
  const id = operationIdOf(services, operationRequest);
  const operation =
    (await findRepeat(services, id, operationRequest)) ??
    (await save(services, id, operationRequest, validated));

  const record = await commit(services, operation);
  // A destroy that has become a recycle is not for the Teardown state machine.
  const mayCarry = execution && operation.action === operationRequest.request.action;
  await settle(services, record, mayCarry ? { operationId: id, execution } : undefined);

  const lateRefusal = record.outbox.ended.find((ended) => ended.id === id)?.outcome;
  if (lateRefusal?.error && !lateRefusal.stage && lateRefusal.status === 'rejected') {
    throw Refusal.from(lateRefusal.error);
  }
  return showOperation(services, id);
}

export function operationIdOf(services: Services, { identity }: Pick<OperationRequest, 'identity'>): string {
  return digest(identity ?? services.randomId());
}

export async function dryRun(services: Services, operationRequest: OperationRequest): Promise<Plan> {
  const validated = await validateRequest(services, operationRequest, 'dry-run');
  await checkForFreeze(services, operationRequest, validated);
  const waits = await checkForTeam(services, operationRequest, validated);
  return {
    ...planOf(validated, await dryRunChanges(services, validated)),
    ...outlookOf(services, validated, waits),
    ...hooksInPlan(services, validated),
  };
}

export function hooksInPlan(
  { config, clock }: Services,
  { record, payload, changes }: ValidatedRequest,
): Pick<Plan, 'hooks'> {
  const hooks = hooksAhead(config, record, hookedActions(record, payload.request, clock.now(), changes));
  return hooks.length > 0 ? { hooks } : {};
}

async function checkForFreeze(
  services: Services,
  { request, scheduledTask }: OperationRequest,
  { record }: ValidatedRequest,
) {
  const isHeld = isHeldByFreeze({ action: request.action, scheduledTask }, record);
  return isHeld ? passFreeze(services, record) : undefined;
}

/** Answers whether it has to wait for an approver. */
async function checkForTeam(
  services: Services,
  { scheduledTask }: OperationRequest,
  validated: ValidatedRequest,
): Promise<Wait | undefined> {
  const { record, payload } = validated;
  const { request } = payload;
  if ('spec' in request) await checkMayFollow(services, record.team, request.spec.schedule ?? undefined);
  const waits = waitOf(services, validated, scheduledTask !== undefined);
  if (!waits) await checkFollowsNothingPending(services, request);
  return waits;
}

async function findRepeat(services: Services, id: string, operationRequest: OperationRequest) {
  const first = operationRequest.identity && (await services.store.operations.get(id));
  if (!first) return undefined;

  const sameTarget = first.deployment.toLowerCase() === operationRequest.deployment.toLowerCase();
  if (sameTarget && (await isRequestOf(services, first, operationRequest.request))) return first;
  const detail = `This Idempotency-Key was used for a different request, operation ${id}. Use a new key.`;
  throw new Refusal('idempotency-key-reused', detail);
}

async function save(
  services: Services,
  id: string,
  operationRequest: OperationRequest,
  validated?: ValidatedRequest,
): Promise<OperationRecord> {
  const { store } = services;
  let failure: unknown;
  try {
    const operation = await draft(
      services,
      id,
      operationRequest,
      validated ?? (await validateRequest(services, operationRequest, id)),
    );
    if (await store.operations.write(operation, 0)) return operation;
  } catch (error) {
    failure = error;
  }
  // A twin of this request may have got in first. Its work is then no reason to refuse this one.
  const twin = await findRepeat(services, id, { identity: [], ...operationRequest });
  if (twin) return twin;
  throw failure;
}

async function draft(
  services: Services,
  id: string,
  operationRequest: OperationRequest,
  validated: ValidatedRequest,
): Promise<OperationRecord> {
  const { store, clock, config } = services;
  const { request, actor, principal = actor, trigger, retryOf, scheduledTask } = operationRequest;
  const { record, payload, deletes, rootOperationId, addsSecrets } = validated;
  const override = await checkForFreeze(services, operationRequest, validated);
  checkConsent(services, validated);
  const waits = await checkForTeam(services, operationRequest, validated);
  const shown = await lossesShown(services, operationRequest, validated, waits !== undefined);

  // A name passes to a new deployment only when its last holder has nothing left to send.
  const lastHolder = payload.initialRecord && (await store.deployments.get(record.name));
  if (lastHolder && !isSettled(lastHolder)) await settle(services, lastHolder);

  await reserveFor(services, id, validated);
  const team = teamOf(config, record.team);

  return {
    id,
    action: payload.request.action,
    actor,
    trigger,
    createdAt: clock.now(),
    deletes,
    scheduledTask,
    rolloutId: operationRequest.rolloutId,
    isUrgent: isUrgent(request, trigger) || undefined,
    holdUntil: 'holdUntil' in request ? request.holdUntil : undefined,
    deployment: record.name,
    deploymentId: record.id,
    team: record.team,
    requestedBy: principal,
    lapsesAt: waits ? addSeconds(clock.now(), secondsIn(team.approvalsLapseAfter)) : undefined,
    details: (waits && detailsOf(record, payload.request, payload, waits.why)) || undefined,
    isUnsized: waits?.why ? true : undefined,
    reason: 'reason' in request ? request.reason : operationRequest.reason,
    retryOf,
    rootOperationId,
    override,
    hasHooks: hooksInPlan(services, validated).hooks && true,
    ...shown,
    payload: await encryptPayload(services, id, payload),
    secrets: addsSecrets ? await encryptSecrets(services, record, payload.secrets) : undefined,
  };
}
