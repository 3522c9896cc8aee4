import type { Deployment, Operation } from '../../model/api.ts';
import { Name } from '../../model/fields.ts';
import { Refusal } from '../../model/problem.ts';
import type { DeploymentRecord, OperationRecord } from '../../model/records.ts';
import { possibleActions } from '../rules/possible.ts';
import { deploymentView, operationView } from '../rules/views.ts';
import { circumstancesReader } from './circumstances.ts';
import { adapterFor, findEndpoint, type Services } from './services.ts';

export async function requireDeployment(
  { store }: Services,
  name: string,
  ifMatch?: string,
): Promise<DeploymentRecord> {
  const isName = Name.safeParse(name).success || /^disk:\w{24}$/.test(name);
  const record = isName ? await store.deployments.get(name) : undefined;
  if (!record) throw new Refusal('not-found', `There is no deployment "${name.slice(0, 80)}".`);
  checkIdentity(name, record, ifMatch);
  return record;
}

export async function viewOf(
  services: Services,
  record: DeploymentRecord,
  circumstancesOf = circumstancesReader(services),
): Promise<Deployment> {
  const isConfigured = findEndpoint(services, record.endpoint)?.platform === record.platform;
  const adapter = isConfigured ? adapterFor(services, record) : undefined;
  const actions = possibleActions(record).filter((action) =>
    adapter ? !adapter.whyUnsupported(action) : action === 'release',
  );
  return deploymentView(record, actions, await circumstancesOf(record));
}

/** Keeps a late request from hitting the next holder of a name. */
export function checkIdentity(
  name: string,
  record: DeploymentRecord | undefined,
  ifMatch: string | undefined,
): void {
  if (ifMatch === undefined || record?.id === ifMatch) return;
  throw new Refusal(
    'precondition-failed',
    `If-Match names another deployment than the one now called ${name}.`,
  );
}

export async function requireOperation({ store }: Services, id: string): Promise<OperationRecord> {
  const operation = Name.safeParse(id).success ? await store.operations.get(id) : undefined;
  if (!operation) throw new Refusal('not-found', `There is no operation "${id.slice(0, 80)}".`);
  return operation;
}

export async function showOperation(services: Services, id: string): Promise<Operation> {
  return withProgress(services, await requireOperation(services, id));
}

export async function withProgress(services: Services, operation: OperationRecord): Promise<Operation> {
  if (operation.outcome) return operationView(operation);
  const record = await services.store.deployments.get(operation.deployment);
  const isOnRecord = record && [...record.queue, ...record.ended].some(({ id }) => id === operation.id);
  // If not, its outcome was filed between the two reads, or it has not reached the queue yet.
  return isOnRecord
    ? operationView(operation, record)
    : operationView(await requireOperation(services, operation.id));
}
