import type { Deployment, Operation } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Name } from '../../../model/fields.ts';
import { Refusal } from '../../../model/problem.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import { whyUnsupported } from '../../platforms/manifests.ts';
import { idOfRetry, isRetryable } from '../../rules/operations/retries.ts';
import { possibleActions } from '../../rules/status/allowed.ts';
import { may } from '../../rules/teams/rights.ts';
import { versionOf } from '../../rules/settings.ts';
import { openOperations } from '../../rules/status/status.ts';
import { deploymentView, operationView } from '../../rules/status/views.ts';
import { policyContextReader } from '../automation/policy-context.ts';
import { findEndpoint, type Services } from '../services.ts';
import { undoWindowOf } from '../../rules/leases/recycling.ts';

export function noSuchDeployment(name: string): Refusal {
  return new Refusal('not-found', `There is no deployment "${name.slice(0, 80)}".`);
}

export async function requireDeployment(
  { store, rights }: Services,
  name: string,
  ifMatch?: string,
): Promise<DeploymentRecord> {
  const isName = Name.safeParse(name).success || /^disk:\w{24}$/.test(name);
  const record = isName ? await store.deployments.get(name) : undefined;
  if (!record || !may(rights, 'viewer', record.team)) throw noSuchDeployment(name);
  checkIdentity(name, record, ifMatch);
  return record;
}

export async function viewOf(
  services: Services,
  record: DeploymentRecord,
  policyContextOf = policyContextReader(services),
): Promise<Deployment> {
  const isConfigured = findEndpoint(services, record.endpoint)?.platform === record.platform;
  const possible = may(services.rights, 'operator', record.team) ? possibleActions(record) : [];
  const actions = possible.filter((action) =>
    isConfigured ? !whyUnsupported(record, action) : action === 'release' || action === 'run-hooks',
  );
  const undoWindow = undoWindowOf(services.config, record) ?? null;
  return { ...deploymentView(record, actions, await policyContextOf(record)), undoWindow };
}

/** Keeps a late request from hitting the next holder of a name or, given a version, undoing another person's change. */
export function checkIdentity(
  name: string,
  record: DeploymentRecord | undefined,
  ifMatch: string | undefined,
): void {
  if (ifMatch === undefined || record?.id === ifMatch || (record && versionOf(record) === ifMatch)) return;
  throw new Refusal(
    'precondition-failed',
    `If-Match is neither the id nor the version of ${name}. It has been changed or replaced since it was read, so read it again.`,
  );
}

export async function requireOperation(services: Services, id: string): Promise<OperationRecord> {
  const operation = Name.safeParse(id).success ? await services.store.operations.get(id) : undefined;
  if (!operation || !(await maySee(services, operation)))
    throw new Refusal('not-found', `There is no operation "${id.slice(0, 80)}".`);
  return operation;
}

/** A deployment takes its history with it to another team, and the team that asked keeps sight of what it asked. */
export async function maySee({ store, rights }: Services, operation: OperationRecord): Promise<boolean> {
  if (may(rights, 'viewer', operation.team)) return true;
  const record = await store.deployments.get(operation.deployment);
  return record?.id === operation.deploymentId && may(rights, 'viewer', record.team);
}

export async function showOperation(services: Services, id: string): Promise<Operation> {
  return operationAsShown(services, await requireOperation(services, id));
}

export async function operationAsShown(services: Services, operation: OperationRecord): Promise<Operation> {
  const view = await withProgress(services, operation);
  // Only one that did not succeed can have a retry, so no other costs these reads.
  if (!view.error) return view;
  const [record, retry] = await Promise.all([
    services.store.deployments.get(operation.deployment),
    services.store.operations.get(idOfRetry(operation.id)),
  ]);
  return {
    ...view,
    retryable: !!record && isRetryable(operation, view, record),
    retriedBy: retry?.id ?? null,
  };
}

async function withProgress(services: Services, operation: OperationRecord): Promise<Operation> {
  if (operation.outcome) return operationView(operation);
  const record = await services.store.deployments.get(operation.deployment);
  const isOnRecord =
    record && [...openOperations(record), ...record.outbox.ended].some(({ id }) => id === operation.id);
  // If not, its outcome was filed between the two reads, or it has not reached the queue yet.
  return isOnRecord
    ? operationView(operation, record)
    : operationView(await requireOperation(services, operation.id));
}
