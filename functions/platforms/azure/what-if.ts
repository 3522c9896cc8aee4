// Asks Azure what a template would do. It can take minutes, so before a deployment it is a call of its own.
import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import { type Accepted, type Progress, TryLater } from '../../lifecycle/ports/adapter.ts';
import { parseJson } from '../http.ts';
import type { ArmApi } from './api.ts';
import { codesIn, explain } from './errors.ts';
import { nameOf, typeOf, types } from './ids.ts';
import type { Forecast, TemplateRun } from './requests.ts';
import { Id, isSuccess } from './wire.ts';

const Change = z.object({
  resourceId: Id.nullish(),
  changeType: z.string(),
  unsupportedReason: z.string().nullish(),
  /** The resource as it would be, if full payloads were asked for. */
  after: z.unknown().optional(),
});
export type Change = z.infer<typeof Change>;

const Answer = z.object({
  status: z.string(),
  properties: z
    .object({
      changes: z.array(Change).nullish(),
      potentialChanges: z.array(Change).nullish(),
      diagnostics: z.array(z.object({ code: z.string(), message: z.string() })).nullish(),
    })
    .nullish(),
});

const ANSWERED = 'answered';
const FIRST_PAUSE_MS = 250;
/** The gateway gives a whole request 29 seconds. */
const PATIENCE_MS = 16_000;
const WAY_ROUND =
  'Give a module only what is known beforehand, such as a name or a resourceId(), and let it look the rest up itself.';

/** Complete mode would delete all else in the group, and is never sent. */
export function propertiesOf({ template, parameters }: TemplateRun) {
  return { mode: 'Incremental', template, parameters };
}

function send(api: ArmApi, run: TemplateRun, resultFormat: 'ResourceIdOnly' | 'FullResourcePayloads') {
  const properties = { ...propertiesOf(run), whatIfSettings: { resultFormat } };
  return api.write({ method: 'POST', id: run.id, action: 'whatIf', body: { properties } });
}

/** For admission, which cannot wait long. Answers nothing if Azure takes longer, or cannot tell all. */
export async function resourcesToWrite(api: ArmApi, run: TemplateRun): Promise<Change[] | undefined> {
  try {
    let response = await send(api, run, 'FullResourcePayloads');
    const handle = api.ownPath(response.headers.location);
    for (let [waitedMs, pauseMs] = [0, FIRST_PAUSE_MS]; response.status === 202; pauseMs *= 2) {
      const nextMs = Math.max(pauseMs, 1000 * (api.http.retryAfter(response) ?? 0));
      waitedMs += nextMs;
      if (!handle || waitedMs > PATIENCE_MS) return undefined;
      await api.http.pause(nextMs);
      response = await api.poll(handle);
    }
    return writtenIn(api, response.body);
  } catch (error) {
    if (error instanceof Refusal || error instanceof TryLater) return undefined;
    throw error;
  }
}

export async function askWhatIf(api: ArmApi, run: TemplateRun): Promise<Accepted> {
  const response = await send(api, run, 'ResourceIdOnly');
  if (response.status === 202) {
    const handle = api.ownPath(response.headers.location);
    if (handle) return { handle, pollAfterSeconds: api.http.retryAfter(response) };
    throw refusalOf(
      api,
      'The what-if’s answer is at an address that is not the endpoint’s, so it was not read.',
    );
  }
  return { handle: ANSWERED, result: forecastIn(api, response.body) };
}

export async function followWhatIf(api: ArmApi, handle: string): Promise<Progress> {
  if (handle === ANSWERED) return { state: 'succeeded' };
  const response = await api.poll(handle);
  const { status, body } = response;
  if (status === 202)
    return {
      state: 'running',
      platformStatus: 'Previewing',
      pollAfterSeconds: api.http.retryAfter(response),
    };
  if (status === 404) return { state: 'unseen' };
  try {
    return { state: 'succeeded', result: forecastIn(api, body) };
  } catch (error) {
    if (error instanceof Refusal) return { state: 'failed', error: error.problem };
    throw error;
  }
}

function forecastIn(api: ArmApi, body: string): Forecast {
  const written = writtenIn(api, body);
  const idsOf = (isNew: boolean) =>
    written.flatMap(({ changeType, resourceId }) =>
      resourceId && (changeType === 'Create') === isNew ? [resourceId] : [],
    );
  return { creates: idsOf(true), overwrites: idsOf(false) };
}

/** What a forecast leaves out could be overwritten unseen, so only a complete one is taken. */
function writtenIn(api: ArmApi, body: string): Change[] {
  const parsed = parseJson(body);
  const answer = Answer.safeParse(parsed).data;
  // Taken for "no changes", an answer without the list would make all that the template writes someone else's.
  const isGarbled = answer
    ? isSuccess(answer.status) && !answer.properties?.changes
    : codesIn(parsed).length === 0;
  if (isGarbled)
    throw new TryLater('unavailable', `${api.endpoint.url} did not answer a what-if as Azure does.`);
  if (!answer || !isSuccess(answer.status))
    throw new Refusal('platform-refused', `${api.endpoint.name} refused the template: ${explain(parsed)}`);

  const changes = [...(answer.properties?.changes ?? []), ...(answer.properties?.potentialChanges ?? [])];
  const skipped = answer.properties?.diagnostics?.find(({ code }) =>
    /ShortCircuit|Skipped|Limit/i.test(code),
  );
  if (skipped) throw refusalOf(api, `${explain(skipped)} ${WAY_ROUND}`);
  const unknown = changes.find(({ changeType, resourceId }) => changeType === 'Unsupported' || !resourceId);
  if (unknown)
    throw refusalOf(api, explain({ code: unknown.changeType, message: unknown.unsupportedReason }));

  const isModule = ({ resourceId }: Change) => typeOf(resourceId ?? '') === types.deployment;
  const unexpanded = changes.find((change) => isModule(change) && change.changeType === 'Ignore');
  if (unexpanded)
    throw refusalOf(
      api,
      `What-if stopped before the module "${nameOf(unexpanded.resourceId ?? '')}". It looks into 500 at most, for 5 minutes. Split the template.`,
    );

  // A nested deployment is only history, and overwriting its record harms nothing.
  return changes.filter((change) => !isModule(change) && change.changeType !== 'Ignore');
}

function refusalOf({ endpoint }: ArmApi, why: string): Refusal {
  return new Refusal(
    'unsupported',
    `${endpoint.name} cannot tell all that the template would change, so it is not deployed. ${why}`,
  );
}
