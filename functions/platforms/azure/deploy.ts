// Running a template: the PUT, finding it again, and following it to its end.
import type { Inputs } from '../../../model/fields.ts';
import { invalidInput, type Problem, problem } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import { listOf, suggest } from '../../../model/wording.ts';
import type { Accepted, Progress, Subject } from '../../lifecycle/ports/adapter.ts';
import { secondsBetween } from '../../rules/time.ts';
import type { ArmApi } from './api.ts';
import { explain } from './errors.ts';
import { idIn, nameOf, typeOf, types } from './ids.ts';
import { ledgerFrom } from './ledger.ts';
import { type DeployKeys, type DeployRequest, requestIdOf } from './requests.ts';
import { askAfter, checkOverwrites } from './ownership.ts';
import { type Walk, walkOperations } from './walk.ts';
import { propertiesOf } from './what-if.ts';
import { Deployment, isFinal, isSuccess } from './wire.ts';

const MARKER_TAG = 'tenure-call';
/** What was being made when a deployment stopped may still appear. Its operation may also never end. */
const STRAGGLER_SECONDS = 10 * 60;

/** Every try has the same name, since templates hash it into the names of what they make. */
export function deploymentIdOf(api: ArmApi, { id, name, placement }: Subject): string {
  return idIn(api.groupId(placement), types.deployment, `${name.slice(0, 39)}-${id}`);
}

export async function prepareDeploy(api: ArmApi, request: DeployRequest) {
  const { id, forecast, owned, borrow } = request;
  checkNamedMachines(request);
  const { existing, unreadable } = await askAfter(
    api,
    forecast.creates.filter((each) => !owned.includes(each)),
  );
  const borrowed = checkOverwrites([...forecast.overwrites, ...existing], owned, borrow);
  const others = new Set([...borrowed, ...unreadable]);
  const ours = [...forecast.creates, ...forecast.overwrites].filter((each) => !others.has(each));
  return {
    request,
    recoveryKeys: { id, ours, borrowed, unreadable },
    claims: ours,
  };
}

function checkNamedMachines({ forecast: { creates, overwrites }, named }: DeployRequest): void {
  const machines = [...creates, ...overwrites].filter((id) => typeOf(id) === types.machine).map(nameOf);
  named.forEach(({ name, path }) => {
    if (machines.includes(name.toLowerCase())) return;
    const message = `The template makes no machine "${name}". ${suggest(name, machines)}`;
    throw invalidInput({ path, message });
  });
}

export async function deploy(api: ArmApi, request: DeployRequest, call: Call): Promise<Accepted> {
  const { id } = request;
  const body = { properties: propertiesOf(request), tags: { [MARKER_TAG]: call.marker } };
  const response = await api.write(
    { method: 'PUT', id, body },
    { sendBy: call.sendBy, requestId: requestIdOf(call) },
  );
  return { handle: id, madeId: id, pollAfterSeconds: api.http.retryAfter(response) };
}

/** The record of this very call, and not of an earlier try. */
async function recordOf(api: ArmApi, id: string, { marker }: Call): Promise<Deployment | undefined> {
  const record = await api.get(id, Deployment);
  return record?.tags?.[MARKER_TAG] === marker ? record : undefined;
}

export async function findDeploy(
  api: ArmApi,
  { id }: DeployKeys,
  call: Call,
): Promise<Accepted | 'not-there'> {
  return (await recordOf(api, id, call)) ? { handle: id, madeId: id } : 'not-there';
}

export async function followDeploy(
  api: ArmApi,
  subject: Subject,
  recoveryKeys: DeployKeys,
  call: Call,
): Promise<Progress> {
  const record = await recordOf(api, recoveryKeys.id, call);
  if (!record) {
    // A new record can be slow to show. One that stays away was deleted, and its operations with it.
    const isLost = call.missedAt && secondsBetween(call.missedAt, api.http.now) > api.endpoint.settleSeconds;
    const lost = isLost
      ? await ledgerFrom(api, subject, recoveryKeys, { targets: [], isComplete: false }, call.savedAt)
      : undefined;
    return { state: 'unseen', ledger: lost?.ledger };
  }
  const { provisioningState: platformStatus, correlationId: requestId, timestamp } = record.properties;
  const running = { state: 'running', platformStatus, requestId } as const;
  if (!isFinal(platformStatus)) return running;

  const endedAgo = secondsBetween(timestamp ?? call.changedAt, api.http.now);
  const walk = await walkOperations(api, recoveryKeys.id, record);
  if (walk.targets.some(({ state }) => !isFinal(state)) && endedAgo < STRAGGLER_SECONDS) {
    // A cancelled operation does not wait for these, and has to say what has been built.
    const built = { targets: walk.targets.filter(({ state }) => isSuccess(state)), isComplete: true };
    return call.stopAsked
      ? { ...running, ledger: (await ledgerFrom(api, subject, recoveryKeys, built, call.savedAt)).ledger }
      : running;
  }
  const { ledger, unseen } = await ledgerFrom(api, subject, recoveryKeys, walk, call.savedAt);
  if (unseen.length > 0 && endedAgo < api.endpoint.settleSeconds) return running;

  const error = isSuccess(platformStatus)
    ? flawOf(api.endpoint.name, recoveryKeys, walk, unseen)
    : failureOf(api.endpoint.name, record, walk);
  return error
    ? { ...running, ledger, state: 'failed', error }
    : { ...running, ledger, state: 'succeeded', outputs: outputsOf(record) };
}

/** Azure's success is Tenure's only if every machine is there, and accounted for. */
function flawOf(
  endpoint: string,
  { ours, borrowed }: DeployKeys,
  walk: Walk,
  unseen: string[],
): Problem | undefined {
  const machinesAmong = (ids: string[]) => ids.filter((id) => typeOf(id) === types.machine).map(nameOf);
  const foreseen = new Set([...ours, ...borrowed]);
  const missing = machinesAmong(unseen);
  const unforeseen = machinesAmong(walk.targets.map(({ id }) => id).filter((id) => !foreseen.has(id)));
  const opening = `${endpoint} reported success for the deployment, but`;
  if (missing.length > 0) return problem('no-effect', `${opening} has no machine ${listOf(missing)}.`);
  if (unforeseen.length > 0)
    return problem(
      'platform-failed',
      `${opening} it wrote ${listOf(unforeseen)}, which its what-if had not foreseen. That may have been there before, so Tenure never deletes it. Review it.`,
    );
  return walk.isComplete
    ? undefined
    : problem('platform-failed', `${opening} no longer says all that it made.`);
}

function failureOf(endpoint: string, { properties }: Deployment, { errors: details = [] }: Walk): Problem {
  if (/^canceled$/i.test(properties.provisioningState))
    return problem('cancelled', `The deployment was cancelled on ${endpoint}.`);
  // The record's own error may only say to look at the operations.
  return problem(
    'platform-failed',
    `The deployment failed on ${endpoint}: ${explain(details.length > 0 ? { details } : properties.error)}`,
  );
}

/** A secure output comes without its value. */
function outputsOf({ properties }: Deployment): Inputs {
  const entries = Object.entries(properties.outputs ?? {});
  return Object.fromEntries(
    entries.flatMap(([name, { value }]) => (value === undefined ? [] : [[name, value]])),
  );
}
