// The checks that a request must pass. They change nothing on a platform, so a dry run makes the same ones.
import type { ImportRequest, Request } from '../../../model/actions.ts';
import type { PlannedChange, Trigger } from '../../../model/api.ts';
import { leasePolicyOf, teamOf } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { OperationPayload } from '../../../model/records/payload.ts';
import { invalidFields, invalidInput, Refusal } from '../../../model/problem.ts';
import { definitionOf } from '../../actions/index.ts';
import { type Change, changesIn } from '../../rules/goals/change.ts';
import { describeAcceptance } from '../../rules/drift/accept.ts';
import { isConvergence } from '../../rules/goals/index.ts';
import { describeImport } from '../../rules/inventory/import.ts';
import { revised } from '../../rules/revise.ts';
import { checkWithinLimit } from '../../rules/teams/limit.ts';
import { sizingOf } from '../../rules/teams/sizing.ts';
import { describeAccessories, describeAll, describeSpared, planLine } from '../../rules/plan/lines.ts';
import { describeUnfinished } from '../../rules/plan/unfinished.ts';
import { describeInputs, describeNewRecord } from '../../rules/plan/request-details.ts';
import { checkRole } from '../../rules/teams/rights.ts';
import { deletes } from '../../rules/status/allowed.ts';
import { isVacant, statusOf } from '../../rules/status/status.ts';
import { checkNotPast, extended } from '../../rules/leases/terms.ts';
import { validateAcceptance } from './accept-drift.ts';
import { checkNoKeptDiskWaits } from '../disks/blank-disks.ts';
import { checkMayJoin, nameTaken } from '../queue/commit.ts';
import { carryOnFrom } from './carrying-on.ts';
import { checkRetryReplacesNoMore } from './consent.ts';
import { type Convergent, validateConvergence } from './convergence.ts';
import { previewExtension, previewRestore } from './extension.ts';
import { newRecord } from './new-record.ts';
import { type Survey, survey } from '../import/survey.ts';
import { withRenameFollowed } from '../endpoints/rename.ts';
import { checkSourceIsNotProtected, lookUpKeptDisks } from '../disks/kept-disks.ts';
import { secretsOf } from '../store/payload.ts';
import { DRY_RUN, foresee, goalGiven, lookAt } from './preview.ts';
import type { Checked } from '../ports/adapter.ts';
import { checkQuota, type Growth, hasQuota } from '../teams/quotas.ts';
import { checkIdentity, requireDeployment, requireOperation } from '../queries/read.ts';
import { adapterFor, endpointOf, type Services } from '../services.ts';
import { checkSettingsAreTaken, checkSupported } from './support.ts';
import { checkKeepsHooks } from '../../rules/hooks/selection.ts';
import { leaseToRestore, withUndo } from '../../rules/leases/recycling.ts';
import { onFieldsOfFile } from '../../rules/offerings/render.ts';
import { holdToOffering, needsLookups } from '../offerings/limits.ts';
import { type Order, orderIn } from '../offerings/order.ts';

const MOST_SECRETS_REMEMBERED = 50;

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

/** Has the adapter check the request, and keeps in its payload what that finds. */
export async function checkWithPlatform(
  services: Services,
  validated: ValidatedRequest,
  trigger: Trigger,
): Promise<void> {
  const { record, payload } = validated;
  const { request, initialRecord } = payload;
  const adapter = adapterFor(services, record);
  payload.lookups.keptDisks = await lookUpKeptDisks(services, record, request);
  const preview = await foresee(services, validated);
  // What was approved must not grow by a hook's doing.
  const isApproved = teamOf(services.config, record.team).approvals.includes('provision');
  const isPriced = validated.rootOperationId === DRY_RUN && endpointOf(services, record).rates !== undefined;
  const needsSize =
    hasQuota(services, record.team) || record.offering !== undefined || isApproved || isPriced;
  await takeIn(
    services,
    validated,
    await adapter.check(request, preview && { ...preview, needsSize }),
    trigger,
  );
  // What a named size comes to is known only now.
  validated.changes = (payload.lookups.sizes && !initialRecord ? await foresee(services, validated) : preview)
    ?.changes;
  await checkNoKeptDiskWaits(services, record, preview?.isCertain ? preview.changes : []);
}

/** Puts in the payload all that carrying out an apply's or a repair's plan takes. */
export async function adoptPlan(
  services: Services,
  validated: ValidatedRequest,
  { checked }: Convergent,
  { trigger, retryOf }: Pick<OperationRequest, 'trigger' | 'retryOf'>,
): Promise<void> {
  await takeIn(services, validated, checked, trigger);
  if (retryOf) await carryOnFrom(services, validated, retryOf);
}

/** Keeps what the adapter found with the payload. */
async function takeIn(
  services: Services,
  validated: ValidatedRequest,
  checked: Checked,
  trigger: Trigger,
): Promise<void> {
  const { record, payload } = validated;
  const {
    adapterState = {},
    admissionData = {},
    secrets: marked,
    masked,
    restarts,
    deletes: alsoDeletes = false,
    ...lookups
  } = checked;
  const secrets = { ...marked, ...payload.order?.secrets };
  if (trigger === 'console') refuseSecrets(Object.keys(secrets));
  if (payload.initialRecord) payload.initialRecord = validated.record = revised(record, { adapterState });
  const earlier = await secretsOf(services, record);
  validated.addsSecrets = Object.keys(secrets).length > 0;
  Object.assign(payload, {
    admissionData,
    masked,
    secrets: [...new Set([...earlier, ...Object.values(secrets)])].slice(-MOST_SECRETS_REMEMBERED),
    lookups: { ...payload.lookups, ...lookups, ...(alsoDeletes && { platformDeletes: true }) },
  });
  validated.deletes ||= alsoDeletes;
  checkMayJoin(record, { action: payload.request.action, deletes: validated.deletes });
}

export function growthBy(validated: ValidatedRequest): Growth {
  const { team, name } = validated.record;
  return { team, deployment: name, adds: sizingOf(validated).adds };
}

/** What a dry run shows. */
export async function dryRunChanges(
  services: Services,
  validated: ValidatedRequest,
): Promise<PlannedChange[]> {
  if (!validated.record.gone && !validated.payload.importedItems)
    await checkQuota(services, growthBy(validated));
  return changesOf(services, validated);
}

/** What the request would change, going by the platform as it is now. */
export async function changesOf(services: Services, validated: ValidatedRequest): Promise<PlannedChange[]> {
  const { record, payload } = validated;
  const { request } = payload;
  if (record.gone) return [];
  if (payload.importedItems)
    return [...describeImport(record, payload.importedItems), ...(validated.importOutlook?.changes ?? [])];
  if (validated.convergent) return validated.convergent.changes;
  if (payload.lookups.acceptance) return describeAcceptance(payload.lookups.acceptance);
  if (request.action === 'release') return [planLine(record.name, 'status', null, 'released')];
  if (request.action === 'extend-lease') return previewExtension(services, record, request);
  if (request.action === 'restore') return previewRestore(services, record);
  const needs = goalGiven(services, validated, await lookAt(services, validated)).flat();
  return [
    ...(request.action === 'recycle' && !record.desired.recycled
      ? [planLine(record.name, 'status', statusOf(record), `recycled, and restorable for ${request.window}`)]
      : []),
    ...describeAll(needs),
    ...(payload.initialRecord ? describeNewRecord(record) : []),
    ...describeInputs(record.name, request, payload),
    ...describeAccessories(needs),
    ...describeUnfinished(record, request.action),
    ...describeSpared(record, request.action, needs),
  ];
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

function refuseSecrets(paths: string[]): void {
  const message =
    'This input is secure, and the execution’s history shows it. Change its value, and use the API or the CLI.';
  if (paths.length > 0) throw invalidFields(paths.map((path) => ({ path, message })));
}
