// An administrator's word on a call whose outcome Tenure could not learn.
import type { Resolution } from '../../../model/actions.ts';
import type { Operation } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { absent, resourcesIn } from '../../../model/observation.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import type { OperationRecord } from '../../../model/records/operation.ts';
import { listOf } from '../../../model/wording.ts';
import { withCall, withoutCall } from '../../rules/operations/calls.ts';
import { withEvent } from '../../rules/operations/events.ts';
import { recordMade } from '../../rules/inventory/inventory.ts';
import { revised } from '../../rules/revise.ts';
import { unresolvedCalls } from '../../rules/status/status.ts';
import { taskHasTimedOut } from '../../rules/operations/waits.ts';
import { claim } from '../endpoints/claims.ts';
import { lineOfRetries } from './cancel-and-retry.ts';
import { type Adapter, MayBeHidden } from '../ports/adapter.ts';
import { requireDeployment, requireOperation, showOperation } from '../queries/read.ts';
import { adapterFor, type Services } from '../services.ts';
import { settle } from './settle.ts';

export async function resolve(
  services: Services,
  id: string,
  resolution: Resolution,
  actor: string,
): Promise<Operation> {
  const operation = await requireOperation(services, id);
  const current = await requireDeployment(services, operation.deployment);
  const { outcome, platformId, reason } = resolution;
  const picked = pickCall(current, operation, resolution);
  await checkPlatformCannotTell(services, current, picked);
  if (outcome === 'made') await checkMade(services, current, picked, platformId);

  const at = services.clock.now();
  const record = await services.store.deployments.update(operation.deployment, (record) => {
    const call = pickCall(record, operation, resolution);
    const resolved = outcome === 'made' ? asMade(record, call, platformId, at) : withoutCall(record, call);
    const message = `"${call.summary}" was resolved as ${outcome}.`;
    return withEvent(resolved, {
      type: 'operation.resolved',
      at,
      message,
      operationId: id,
      actor,
      trigger: 'api',
      reason,
    });
  });
  await settle(services, record);

  // Every try that the call has stopped shows that it is settled, once the last such call is.
  const isSettled = !unresolvedCalls(record).some(
    ({ rootOperationId }) => rootOperationId === picked.rootOperationId,
  );
  const lines = await Promise.all([picked.operationId, id].map((first) => lineOfRetries(services, first)));
  for (const stopped of isSettled ? lines.flat().filter((each) => each.outcome?.error) : [])
    await services.store.operations.update(stopped.id, (latest) => ({
      ...latest,
      resolution: { outcome, actor, at },
    }));
  return showOperation(services, id);
}

function asMade(
  record: DeploymentRecord,
  call: Call,
  platformId: string | undefined,
  at: string,
): DeploymentRecord {
  const made = recordMade(withCall(record, call, { state: 'succeeded', changedAt: at }), call, platformId);
  // What was last seen is from before this was known.
  return made.observed.latest?.exists === false ? revised(made, { observed: { latest: undefined } }) : made;
}

/** A later operation that failed on an earlier one's call can be resolved too. */
function pickCall(
  record: DeploymentRecord,
  { id, rootOperationId, deploymentId, outcome }: OperationRecord,
  resolution: Resolution,
): Call {
  const all = record.id === deploymentId ? unresolvedCalls(record) : [];
  const own = all.filter((call) => call.rootOperationId === rootOperationId);
  const { detail = '', remedy } = outcome?.error ?? {};
  // A destroy that left something behind names the operation only in its detail, as every error of 0.1.0 does.
  const named = all.filter(({ operationId }) =>
    remedy?.kind === 'resolve' ? remedy.params.operationId === operationId : detail.includes(operationId),
  );
  const calls = own.length > 0 ? own : named;
  if (calls.length === 0)
    throw new Refusal('wrong-state', `Operation ${id} has no call whose outcome is unknown.`);
  const [call, another] = calls.filter(({ key }) => key === (resolution.call ?? key));
  if (call && !another) return call;
  throw invalidInput({ path: 'call', message: `Must be one of ${listOf(calls.map(({ key }) => key))}.` });
}

/** A person's word would replace the platform's own account, and with it the list of all that the call made. */
async function checkPlatformCannotTell(
  services: Services,
  record: DeploymentRecord,
  call: Call,
): Promise<void> {
  const { state, summary } = call;
  if (call.handle !== undefined && state === 'unknown') return;
  const adapter = adapterFor(services, record);
  const handle = call.handle ?? (await findHandle(adapter, call));
  if (handle === undefined) return;
  const progress = await adapter.follow({ ...call, handle });
  const remedy = { kind: 'refresh', params: { deployment: record.name } } as const;
  // What it goes on to make would be forgotten.
  const isAtWork = progress.state === 'running' || progress.state === 'awaiting-person';
  if (isAtWork && !taskHasTimedOut(call, services.clock.now()))
    throw new Refusal(
      'wrong-state',
      `"${summary}" is still running on ${record.endpoint}. Wait for it or end it there.`,
      { remedy },
    );
  if (progress.state !== 'succeeded' && progress.state !== 'failed') return;
  throw new Refusal('wrong-state', `${record.endpoint} can now tell how "${summary}" ended.`, { remedy });
}

async function findHandle(adapter: Adapter, call: Call): Promise<string | undefined> {
  const found = await adapter.find(call).catch((error: unknown) => {
    // A platform that will not be searched cannot tell.
    if (!(error instanceof Refusal)) throw error;
  });
  return typeof found === 'object' ? found.handle : undefined;
}

/** A mistyped id would make Tenure delete a stranger's server, so the object must exist and be nobody's. */
async function checkMade(
  services: Services,
  record: DeploymentRecord,
  call: Call,
  platformId?: string,
): Promise<void> {
  if (!call.makes) return;
  const { kind, name } = call.makes;
  if (!platformId)
    throw invalidInput({ path: 'platformId', message: `Required: the id of the ${kind} "${name}".` });

  const supposed = recordMade(record, call, platformId);
  const seen = await adapterFor(services, supposed)
    .observe({ snapshots: true })
    .catch((error: unknown) => {
      if (error instanceof MayBeHidden) return absent;
      throw error;
    });
  const found = resourcesIn(seen).find((each) => each.platformId === platformId);
  if (found?.kind !== kind) {
    throw invalidInput({
      path: 'platformId',
      message: `${record.endpoint} has no such ${kind} for ${record.name}.`,
    });
  }
  if (!found.name.toLowerCase().includes(name.toLowerCase())) {
    throw invalidInput({
      path: 'platformId',
      message: `That is the ${kind} "${found.name}", not "${name}".`,
    });
  }
  await claim(services, record, platformId);
}
