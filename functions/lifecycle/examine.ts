// The checks that a request must pass. They change nothing, so a dry run makes the same ones.
import type { Request } from '../../model/actions.ts';
import type { PlannedChange, Trigger } from '../../model/api.ts';
import { absent, type Observation } from '../../model/observation.ts';
import { invalidFields, invalidInput, Refusal } from '../../model/problem.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import { isChores, type Phase } from '../rules/change.ts';
import { wholeGoalOf } from '../rules/goals/index.ts';
import { checkWithinLimit } from '../rules/limit.ts';
import { needsSnapshots } from '../rules/goals/snapshots.ts';
import { withInventory } from '../rules/inventory.ts';
import { describeAll, planLine } from '../rules/plan.ts';
import { deletes, isVacant } from '../rules/standing.ts';
import { checkNotPast, extended } from '../rules/timekeeping/lease-terms.ts';
import { checkNoKeptDiskWaits } from './blank-disks.ts';
import { checkMayJoin, nameTaken } from './commit.ts';
import { previewExtension } from './extension.ts';
import { newRecord } from './founding.ts';
import { checkSourceIsNotProtected, lookUpKeptDisks } from './kept-disks.ts';
import type { Order } from './order.ts';
import type { Outlook } from './ports/adapter.ts';
import { checkIdentity, requireDeployment, requireOperation } from './read.ts';
import { adapterFor, type Services } from './services.ts';
import { situationOf } from './situation.ts';

const MOST_SECRETS_REMEMBERED = 50;

export interface Application {
  deployment: string;
  request: Request;
  actor: string;
  /** Who owns what it makes, if not the actor. */
  owner?: string;
  trigger: Trigger;
  /** The id that the deployment must have. */
  ifMatch?: string;
  /** Applications with the same identity are one request, made again. */
  identity?: string[];
  retryOf?: string;
  /** For automatic work: what called for it. */
  duty?: string;
}

export interface Examined {
  record: DeploymentRecord;
  order: Order;
  /** The first operation in its line of retries. */
  origin: string;
  deletes: boolean;
  addsSecrets?: boolean;
}

export async function examine(
  services: Services,
  application: Application,
  operationId: string,
): Promise<Examined> {
  const { request, retryOf, trigger } = application;
  const founding =
    request.action === 'provision' && !retryOf
      ? await newRecord(services, request.spec, application.owner ?? application.actor, operationId)
      : undefined;
  if (founding) await checkNameIsVacant(services, application);
  const record = founding ?? (await requireDeployment(services, application.deployment, application.ifMatch));
  const order: Order = { request, lookups: {}, findings: {}, secrets: [], founding };
  const origin = retryOf ? (await requireOperation(services, retryOf)).origin : operationId;
  const examined: Examined = { record, order, origin, deletes: deletes(request) };

  checkMayJoin(record, { action: request.action, deletes: examined.deletes });
  if ('after' in request && request.after) await checkPrerequisite(services, request.after);
  const now = services.clock.now();
  if ('holdUntil' in request && request.holdUntil && !retryOf)
    checkNotPast('holdUntil', request.holdUntil, now);
  if (request.action === 'extend-lease' && !retryOf) extended(record, request, services.config.lease, now);
  // These are accepted whatever state the platform is in, and the tick never calls one.
  if (request.action === 'release' || request.action === 'extend-lease' || record.gone || application.duty)
    return examined;

  const adapter = adapterFor(services, record);
  const reason = adapter.whyUnsupported(request.action);
  if (reason) throw new Refusal('unsupported', reason);
  checkWithinLimit(record, request);
  if (examined.deletes) await checkSourceIsNotProtected(services, record);
  order.lookups.keptDisks = await lookUpKeptDisks(services, record, request);

  const outlook = await foresee(services, examined);
  const {
    note,
    findings = {},
    secrets = {},
    masked,
    deletes: alsoDeletes,
    ...lookups
  } = await adapter.check(request, outlook);
  if (trigger === 'console') refuseSecrets(Object.keys(secrets));
  if (founding) founding.note = note ?? {};
  const earlier = record.secrets ? (JSON.parse(await services.sealer.open(record.secrets)) as string[]) : [];
  examined.addsSecrets = Object.keys(secrets).length > 0;
  Object.assign(order, {
    findings,
    masked,
    secrets: [...new Set([...earlier, ...Object.values(secrets)])].slice(-MOST_SECRETS_REMEMBERED),
    lookups: { ...order.lookups, ...lookups },
  });
  examined.deletes ||= alsoDeletes ?? false;

  checkMayJoin(record, { action: request.action, deletes: examined.deletes });
  // What a named size comes to is known only now.
  if (lookups.sizes && !founding) await foresee(services, examined);
  await checkNoKeptDiskWaits(services, record.name, outlook?.isCertain ? outlook.changes : []);
  return examined;
}

/** What the request would change, going by the platform as it is now. */
export async function preview(services: Services, examined: Examined): Promise<PlannedChange[]> {
  const { record, order } = examined;
  if (record.gone) return [];
  if (order.request.action === 'release') return [planLine(record.name, 'status', null, 'released')];
  if (order.request.action === 'extend-lease') return previewExtension(services, record, order.request);
  return describeAll(goalGiven(services, examined, await lookAt(services, examined)).flat());
}

async function checkNameIsVacant({ store }: Services, { deployment, ifMatch }: Application): Promise<void> {
  const current = await store.deployments.get(deployment);
  checkIdentity(deployment, current, ifMatch);
  if (current && !isVacant(current)) throw nameTaken(current);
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

function goalGiven(services: Services, { record, order, origin }: Examined, latest: Observation): Phase[] {
  return wholeGoalOf(
    order.request,
    situationOf(record, adapterFor(services, record), { origin, lookups: order.lookups, latest }),
  );
}

/** Refuses now what would fail at the first step. The record may be stale, so the platform has the last word. */
async function foresee(services: Services, examined: Examined): Promise<Outlook | undefined> {
  const { queue, observed, inventory } = examined.record;
  if (!observed && inventory.length + queue.length > 0) return undefined;
  // Operations ahead of this one may change what is there.
  const isCertain = queue.length === 0;
  const given = (seen: Observation) => ({
    seen,
    isCertain,
    changes: goalGiven(services, examined, seen).flatMap((phase) => (isChores(phase) ? [] : phase)),
  });
  try {
    return given(observed ?? absent);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return isCertain ? given(await lookAt(services, examined)) : undefined;
  }
}

async function lookAt(services: Services, { record, order }: Examined): Promise<Observation> {
  if (record.inventory.length === 0) return absent;
  const seen = await adapterFor(services, record).observe({
    snapshots: needsSnapshots(order.request.action),
  });
  return withInventory(seen, record);
}
