// The checks that a request must pass. They change nothing, so a dry run makes the same ones.
import type { Request } from '../../model/actions.ts';
import type { PlannedChange, Trigger } from '../../model/api.ts';
import { absent, type Observation } from '../../model/observation.ts';
import { invalidFields, invalidInput, Refusal } from '../../model/problem.ts';
import type { DeploymentRecord } from '../../model/records.ts';
import type { DeploymentSpec } from '../../model/spec.ts';
import { suggest } from '../../model/wording.ts';
import { digest } from '../rules/digest.ts';
import { planFor } from '../rules/goals/index.ts';
import { withLabels } from '../rules/inventory.ts';
import { isVacant } from '../rules/standing.ts';
import { checkMayJoin, nameTaken } from './commit.ts';
import type { Order } from './order.ts';
import type { Checked } from './ports/adapter.ts';
import { checkIdentity, requireDeployment, requireOperation } from './read.ts';
import { adapterFor, findEndpoint, type Services } from './services.ts';

const ONLY_TEAM = 'default';

export interface Application {
  deployment: string;
  request: Request;
  actor: string;
  trigger: Trigger;
  /** The id that the deployment must have. */
  ifMatch?: string;
  /** Applications with the same identity are one request, made again. */
  identity?: string[];
  retryOf?: string;
}

export interface Examined {
  record: DeploymentRecord;
  order: Order;
}

export async function examine(
  services: Services,
  application: Application,
  operationId: string,
): Promise<Examined> {
  const { request, retryOf } = application;
  if (request.action === 'provision' && !retryOf) {
    return examineNew(services, application, request.spec, operationId);
  }

  const record = await requireDeployment(services, application.deployment, application.ifMatch);
  checkMayJoin(record, request.action);
  if ('after' in request && request.after) await checkPrerequisite(services, request.after);
  if (request.action === 'release' || record.gone) return { record, order: orderFor(application, {}) };

  await checkFits(services, record, request);
  return { record, order: orderFor(application, await adapterFor(services, record).check(request)) };
}

/** What the request would change, going by the platform as it is now. */
export async function preview(
  services: Services,
  { record, order: { request } }: Examined,
): Promise<PlannedChange[]> {
  if (record.gone) return [];
  if (request.action === 'release') {
    return [
      { target: record.name, field: 'status', from: null, to: 'released', restarts: false, losesData: false },
    ];
  }
  return planFor(request, await lookAt(services, record));
}

async function examineNew(
  services: Services,
  application: Application,
  spec: DeploymentSpec,
  operationId: string,
): Promise<Examined> {
  const record = newRecord(services, spec, application.actor, operationId);
  const current = await services.store.deployments.get(spec.name);
  checkIdentity(spec.name, current, application.ifMatch);
  if (current && !isVacant(current)) throw nameTaken(current);

  const checked = await adapterFor(services, record).check(application.request);
  record.note = checked.note ?? {};
  return { record, order: { ...orderFor(application, checked), founding: record } };
}

function newRecord(
  services: Services,
  spec: DeploymentSpec,
  owner: string,
  provisionId: string,
): DeploymentRecord {
  const endpoint = findEndpoint(services, spec.endpoint);
  if (!endpoint) {
    const advice = suggest(
      spec.endpoint,
      services.config.endpoints.map(({ name }) => name),
    );
    throw invalidInput({ path: 'endpoint', message: `There is no endpoint "${spec.endpoint}". ${advice}` });
  }
  const placement = spec.placement ?? endpoint.placement;
  if (!placement) {
    throw invalidInput({
      path: 'placement',
      message: `Required, since the endpoint ${endpoint.name} has no default.`,
    });
  }
  if (spec.team && spec.team !== ONLY_TEAM) {
    throw invalidInput({
      path: 'team',
      message: `There is no team "${spec.team}". The only one is "${ONLY_TEAM}".`,
    });
  }
  return {
    name: spec.name,
    id: digest('deployment', provisionId),
    endpoint: endpoint.name,
    platform: endpoint.platform,
    placement,
    team: ONLY_TEAM,
    owner,
    tags: spec.tags ?? {},
    protected: spec.protected ?? false,
    createdAt: services.clock.now(),
    provisionId,
    note: {},
    whole: false,
    inventory: [],
    labels: {},
    queue: [],
    calls: [],
    ended: [],
    unsent: [],
    eventCount: 0,
  };
}

function orderFor({ request, trigger }: Application, { findings = {}, secrets = {} }: Checked): Order {
  if (trigger === 'console' && Object.keys(secrets).length > 0) {
    const message =
      'This input is secure, and the execution’s history shows it. Change its value, and use the API or the CLI.';
    throw invalidFields(Object.keys(secrets).map((path) => ({ path, message })));
  }
  return { request, findings, secrets: Object.values(secrets) };
}

async function checkPrerequisite(services: Services, id: string): Promise<void> {
  try {
    await requireOperation(services, id);
  } catch (error) {
    throw error instanceof Refusal ? invalidInput({ path: 'after', message: error.message }) : error;
  }
}

/** Refuses now what would fail at the first step. The record may be stale, so the platform has the last word. */
async function checkFits(services: Services, record: DeploymentRecord, request: Request): Promise<void> {
  // Operations ahead of this one may change what is there.
  if (record.queue.length > 0 || !record.observed) return;
  try {
    planFor(request, record.observed);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    planFor(request, await lookAt(services, record));
  }
}

async function lookAt(services: Services, record: DeploymentRecord): Promise<Observation> {
  if (record.inventory.length === 0) return absent;
  return withLabels(await adapterFor(services, record).observe(), record);
}
