// The checks that a request must pass. They change nothing on a platform, so a dry run makes the same ones.
import type { ImportRequest, Request } from '../../../model/actions.ts';
import type { PlannedChange, Trigger } from '../../../model/api.ts';
import { leasePolicyOf } from '../../../model/config.ts';
import { invalidFields, invalidInput, Refusal } from '../../../model/problem.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { type Change, changesIn } from '../../rules/goals/change.ts';
import { describeAcceptance } from '../../rules/drift/accept.ts';
import { isConvergence } from '../../rules/goals/index.ts';
import { describeImport } from '../../rules/inventory/import.ts';
import { checkWithinLimit, growthOf } from '../../rules/teams/limit.ts';
import { describeAll, describeSpared, planLine } from '../../rules/plan/lines.ts';
import { describeInputs, describeNewRecord } from '../../rules/plan/request-details.ts';
import { checkRole } from '../../rules/teams/rights.ts';
import { deletes } from '../../rules/status/allowed.ts';
import { isVacant } from '../../rules/status/status.ts';
import { checkNotPast, extended } from '../../rules/leases/terms.ts';
import { examineAcceptance } from './accept-drift.ts';
import { checkNoKeptDiskWaits } from '../disks/blank-disks.ts';
import { checkMayJoin, nameTaken } from '../queue/commit.ts';
import { checkRetryReplacesNoMore } from './consent.ts';
import { type Convergent, examineConvergence } from './convergence.ts';
import { previewExtension } from './extension.ts';
import { newRecord } from './new-record.ts';
import { survey } from '../import/survey.ts';
import { withRenameFollowed } from '../endpoints/rename.ts';
import { checkSourceIsNotProtected, lookUpKeptDisks } from '../disks/kept-disks.ts';
import type { Order } from '../store/payload.ts';
import { DRY_RUN, foresee, goalGiven, lookAt } from './preview.ts';
import type { Checked } from '../ports/adapter.ts';
import { checkQuota, type Growth } from '../teams/quotas.ts';
import { checkIdentity, requireDeployment, requireOperation } from '../queries/read.ts';
import { secretsOf } from './desired-spec.ts';
import { adapterFor, type Services } from '../services.ts';

const MOST_SECRETS_REMEMBERED = 50;

export interface Application {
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
  /** Applications with the same identity are one request, made again. */
  identity?: string[];
  retryOf?: string;
  /** For automatic work: what called for it. */
  duty?: string;
  /** For a retry: the plan that was confirmed for it or, without one, what was confirmed for the try before. */
  planId?: string;
  confirmedLosses?: string[];
}

export interface Examined {
  record: DeploymentRecord;
  order: Order;
  /** The first operation in its line of retries. */
  origin: string;
  deletes: boolean;
  addsSecrets?: boolean;
  convergent?: Convergent;
  /** What it would change, if that can be told now. */
  changes?: Change[];
}

export async function examine(
  services: Services,
  application: Application,
  operationId: string,
): Promise<Examined> {
  const { request, retryOf, trigger } = application;
  if (request.action === 'import') return examineImport(services, application, request, operationId);
  const founding =
    request.action === 'provision' && !retryOf
      ? await newRecord(services, request.spec, application.owner ?? application.actor, operationId)
      : undefined;
  if (founding) await checkNameIsVacant(services, application);
  const stored = founding ?? (await requireDeployment(services, application.deployment, application.ifMatch));
  checkRole(services.rights, 'operator', stored.team);
  // The tick calls no platform. Its operations follow a renamed endpoint at their first step.
  const record = application.duty ? stored : await withRenameFollowed(services, stored);
  const order: Order = { request, lookups: {}, findings: {}, secrets: [], founding };
  const origin = retryOf ? (await requireOperation(services, retryOf)).origin : operationId;
  const examined: Examined = { record, order, origin, deletes: deletes(request) };

  checkMayJoin(record, { action: request.action, deletes: examined.deletes });
  if ('after' in request && request.after) await checkPrerequisite(services, request.after);
  const now = services.clock.now();
  if ('holdUntil' in request && request.holdUntil && !retryOf)
    checkNotPast('holdUntil', request.holdUntil, now);
  if (request.action === 'extend-lease' && !retryOf)
    extended(record, request, leasePolicyOf(services.config, record.team), now);
  // These are accepted whatever state the platform is in, and the tick never calls one.
  if (request.action === 'release' || request.action === 'extend-lease' || record.gone || application.duty)
    return examined;

  const adapter = adapterFor(services, record);
  const reason = adapter.whyUnsupported(request.action);
  if (reason) throw new Refusal('unsupported', reason);
  checkWithinLimit(record, request);
  if (examined.deletes) await checkSourceIsNotProtected(services, record);

  const isDryRun = operationId === DRY_RUN;
  if (request.action === 'accept-drift')
    order.lookups.acceptance = await examineAcceptance(services, examined, request, { isDryRun, retryOf });
  if (isConvergence(request)) {
    examined.convergent = await examineConvergence(services, examined, request, { reportsLosses: !isDryRun });
    if (retryOf && !isDryRun && !application.planId)
      await checkRetryReplacesNoMore(services, examined, retryOf);
    examined.changes = changesIn(examined.convergent.goal);
    await takeIn(services, examined, examined.convergent.checked, trigger);
    return examined;
  }

  order.lookups.keptDisks = await lookUpKeptDisks(services, record, request);
  const outlook = await foresee(services, examined);
  await takeIn(services, examined, await adapter.check(request, outlook), trigger);
  // What a named size comes to is known only now.
  examined.changes = (order.lookups.sizes && !founding ? await foresee(services, examined) : outlook)
    ?.changes;
  await checkNoKeptDiskWaits(services, record, outlook?.isCertain ? outlook.changes : []);
  return examined;
}

/** Keeps what the adapter found with the order. */
async function takeIn(
  services: Services,
  examined: Examined,
  checked: Checked,
  trigger: Trigger,
): Promise<void> {
  const { record, order } = examined;
  const { note, findings = {}, secrets = {}, masked, deletes: alsoDeletes = false, ...lookups } = checked;
  if (trigger === 'console') refuseSecrets(Object.keys(secrets));
  if (order.founding) order.founding.note = note ?? {};
  const earlier = await secretsOf(services, record);
  examined.addsSecrets = Object.keys(secrets).length > 0;
  Object.assign(order, {
    findings,
    masked,
    secrets: [...new Set([...earlier, ...Object.values(secrets)])].slice(-MOST_SECRETS_REMEMBERED),
    lookups: { ...order.lookups, ...lookups },
  });
  examined.deletes ||= alsoDeletes;
  checkMayJoin(record, { action: order.request.action, deletes: examined.deletes });
}

export function growthBy({ record, order, changes }: Examined): Growth {
  return {
    team: record.team,
    deployment: record.name,
    adds: growthOf(record, order.request, order.lookups, changes),
  };
}

/** What a dry run shows. */
export async function preview(services: Services, examined: Examined): Promise<PlannedChange[]> {
  if (!examined.record.gone && !examined.order.takes) await checkQuota(services, growthBy(examined));
  return changesOf(services, examined);
}

/** What the request would change, going by the platform as it is now. */
export async function changesOf(services: Services, examined: Examined): Promise<PlannedChange[]> {
  const { record, order } = examined;
  const { request } = order;
  if (record.gone) return [];
  if (order.takes) return describeImport(record, order.takes);
  if (examined.convergent) return examined.convergent.changes;
  if (order.lookups.acceptance) return describeAcceptance(order.lookups.acceptance);
  if (request.action === 'release') return [planLine(record.name, 'status', null, 'released')];
  if (request.action === 'extend-lease') return previewExtension(services, record, request);
  const needs = goalGiven(services, examined, await lookAt(services, examined)).flat();
  return [
    ...describeAll(needs),
    ...(order.founding ? describeNewRecord(record) : []),
    ...describeInputs(record.name, request, order),
    ...describeSpared(record, request.action, needs),
  ];
}

async function examineImport(
  services: Services,
  application: Application,
  request: ImportRequest,
  operationId: string,
): Promise<Examined> {
  const { deployment: name, actor, owner = actor } = application;
  const { founding, takes } = await survey(services, request, { name, owner, operationId });
  await checkNameIsVacant(services, application);
  const order: Order = { request, lookups: {}, findings: {}, secrets: [], founding, takes };
  return { record: founding, order, origin: operationId, deletes: false };
}

async function checkNameIsVacant(services: Services, { deployment, ifMatch }: Application): Promise<void> {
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
