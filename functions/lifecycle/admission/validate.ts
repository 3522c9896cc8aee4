// The checks that a request must pass. They change nothing on a platform, so a dry run makes the same ones.
import type { ImportRequest, Request } from '../../../model/actions.ts';
import type { Trigger } from '../../../model/api.ts';
import { leasePolicyOf } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { OperationPayload } from '../../../model/records/payload.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import { definitionOf } from '../../actions/index.ts';
import { type Change, changesIn } from '../../rules/goals/change.ts';
import { isConvergence } from '../../rules/goals/index.ts';
import { checkWithinLimit } from '../../rules/teams/limit.ts';
import { checkRole } from '../../rules/teams/rights.ts';
import { deletes } from '../../rules/status/allowed.ts';
import { isVacant } from '../../rules/status/status.ts';
import { checkNotPast, extended } from '../../rules/leases/terms.ts';
import { validateAcceptance } from './accept-drift.ts';
import { checkMayJoin, nameTaken } from '../queue/commit.ts';
import { checkRetryReplacesNoMore } from './consent.ts';
import { type Convergent, validateConvergence } from './convergence.ts';
import { newRecord } from './new-record.ts';
import { type Survey, survey } from '../import/survey.ts';
import { withRenameFollowed } from '../endpoints/rename.ts';
import { checkSourceIsNotProtected } from '../disks/kept-disks.ts';
import { DRY_RUN } from './preview.ts';
import { checkIdentity, requireDeployment, requireOperation } from '../queries/read.ts';
import { endpointOf, type Services } from '../services.ts';
import { checkSettingsAreTaken, checkSupported } from './support.ts';
import { checkKeepsHooks } from '../../rules/hooks/selection.ts';
import { leaseToRestore, withUndo } from '../../rules/leases/recycling.ts';
import { onFieldsOfFile } from '../../rules/offerings/render.ts';
import { holdToOffering, needsLookups } from '../offerings/limits.ts';
import { type Order, orderIn } from '../offerings/order.ts';
import { adoptPlan, checkWithPlatform } from './platform-check.ts';

export interface OperationRequest {
  deployment: string;
  request: Request;
  actor: string;
  /** Tells the actor from others, if the name does not. */
  principal?: string;
  /** Who owns what it makes, if not the actor. */
  owner?: string;
  trigger: Trigger;
  /** For a request that has no such field of its own. */
  reason?: string;
  /** The id that the deployment must have. */
  ifMatch?: string;
  /** Requests with the same identity are one request, made again. */
  identity?: string[];
  retryOf?: string;
  /** For automatic work: what called for it. */
  scheduledTask?: string;
  rolloutId?: string;
  /** For a retry: the plan that was confirmed for it or, without one, what was confirmed for the try before. */
  planId?: string;
  confirmedLosses?: string[];
}

export interface ValidatedRequest {
  importOutlook?: Survey['outlook'];
  record: DeploymentRecord;
  payload: OperationPayload;
  /** The first operation in its line of retries. */
  rootOperationId: string;
  deletes: boolean;
  addsSecrets?: boolean;
  convergent?: Convergent;
  /** What it would change, if that can be told now. */
  changes?: Change[];
}

export async function validateRequest(
  services: Services,
  operationRequest: OperationRequest,
  operationId: string,
): Promise<ValidatedRequest> {
  const order = await orderIn(services, operationRequest);
  if (!order) return validateInFull(services, operationRequest, operationId);
  try {
    return await validateInFull(
      services,
      { ...operationRequest, request: order.request },
      operationId,
      order,
    );
  } catch (error) {
    throw onFieldsOfFile(error, order.offering, order.asked.spec);
  }
}

/** The request says everything by now. `order` is where that came from. */
async function validateInFull(
  services: Services,
  operationRequest: OperationRequest,
  operationId: string,
  order?: Order,
): Promise<ValidatedRequest> {
  const { request: asked, retryOf, trigger, scheduledTask } = operationRequest;
  if (asked.action === 'import') return validateImport(services, operationRequest, asked, operationId);
  const initialRecord =
    asked.action === 'provision' && !retryOf
      ? await newRecord(
          services,
          asked.spec,
          operationRequest.owner ?? operationRequest.actor,
          operationId,
          order,
        )
      : undefined;
  if (initialRecord) await checkNameIsVacant(services, operationRequest);
  const stored =
    initialRecord ??
    (await requireDeployment(services, operationRequest.deployment, operationRequest.ifMatch));
  checkRole(services.rights, 'operator', stored.team);
  // The tick calls no platform. Its operations follow a renamed endpoint at their first step.
  const record = scheduledTask ? stored : await withRenameFollowed(services, stored);
  const request = scheduledTask ? asked : withUndo(services.config, record, asked);
  const payload: OperationPayload = {
    request,
    lookups: { declaredSize: order?.declaredSize },
    order: order && { asked: order.asked, inputs: order.inputs, secrets: order.secrets },
    admissionData: {},
    secrets: [],
    initialRecord,
  };
  if (request !== asked) payload.asked = { request: asked };
  const rootOperationId = retryOf ? (await requireOperation(services, retryOf)).rootOperationId : operationId;
  // A snapshot that expires was taken to be deleted, so protection does not keep it.
  const isGuarded = deletes(request) && trigger !== 'snapshot-expiry';
  const validated: ValidatedRequest = { record, payload, rootOperationId, deletes: isGuarded };

  checkMayJoin(record, { action: request.action, deletes: validated.deletes, scheduledTask });
  if (request.action === 'release') checkKeepsHooks(services.config, services.rights, record);
  if ('after' in request && request.after) await checkPrerequisite(services, request.after);
  const now = services.clock.now();
  if ('holdUntil' in request && request.holdUntil && !retryOf)
    checkNotPast('holdUntil', request.holdUntil, now);
  if (request.action === 'extend-lease' && !retryOf)
    extended(record, request, leasePolicyOf(services.config, record.team), now);
  if (request.action === 'restore' && !retryOf) leaseToRestore(record, now);
  // The tick never calls a platform.
  if (definitionOf(request.action).skipsPlatformCheck || record.gone || scheduledTask) return validated;

  endpointOf(services, record);
  checkSupported(record, request.action);
  checkSettingsAreTaken(record, request);
  checkWithinLimit(record, request);
  if (!needsLookups(validated)) await holdToOffering(services, validated);
  if (validated.deletes) await checkSourceIsNotProtected(services, record);

  const isDryRun = operationId === DRY_RUN;
  if (request.action === 'accept-drift')
    payload.lookups.acceptance = await validateAcceptance(services, validated, request, {
      isDryRun,
      retryOf,
    });
  if (isConvergence(request)) {
    validated.convergent = await validateConvergence(services, validated, request, {
      reportsLosses: !isDryRun,
    });
    if (retryOf && !isDryRun && !operationRequest.planId)
      await checkRetryReplacesNoMore(services, validated, retryOf);
    validated.changes = changesIn(validated.convergent.goal);
    await adoptPlan(services, validated, validated.convergent, operationRequest);
    if (needsLookups(validated)) await holdToOffering(services, validated);
    return validated;
  }

  await checkWithPlatform(services, validated, trigger);
  if (needsLookups(validated)) await holdToOffering(services, validated);
  return validated;
}

async function validateImport(
  services: Services,
  operationRequest: OperationRequest,
  request: ImportRequest,
  operationId: string,
): Promise<ValidatedRequest> {
  const { deployment: name, actor, owner: caller = actor } = operationRequest;
  const { initialRecord, importedItems, outlook } = await survey(services, request, {
    name,
    caller,
    operationId,
  });
  await checkNameIsVacant(services, operationRequest);
  const payload: OperationPayload = {
    request,
    lookups: {},
    admissionData: {},
    secrets: [],
    initialRecord,
    importedItems,
  };
  return {
    record: initialRecord,
    payload,
    rootOperationId: operationId,
    deletes: false,
    importOutlook: outlook,
  };
}

async function checkNameIsVacant(
  services: Services,
  { deployment, ifMatch }: OperationRequest,
): Promise<void> {
  const current = await services.store.deployments.get(deployment);
  checkIdentity(deployment, current, ifMatch);
  if (current && !isVacant(current)) throw nameTaken(services, current);
}

async function checkPrerequisite(services: Services, id: string): Promise<void> {
  try {
    await requireOperation(services, id);
  } catch (error) {
    throw error instanceof Refusal ? invalidInput({ path: 'after', message: error.message }) : error;
  }
}
