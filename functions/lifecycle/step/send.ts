import pLimit from 'p-limit';
import type { Note } from '../../../model/observation.ts';
import { messageOf, Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records.ts';
import { markerPrefix } from '../../rules/operations/calls.ts';
import { digest } from '../../rules/digest.ts';
import { recordMade } from '../../rules/inventory/inventory.ts';
import { addSeconds } from '../../rules/time.ts';
import { type Accepted, type Adapter, OutcomeUnknown, type PlannedCall, TryLater } from '../ports/adapter.ts';
import { claimMade } from '../endpoints/claims.ts';
import { withoutValues } from '../store/payload.ts';
import { paceFor } from './pace.ts';
import type { StepContext } from './context.ts';

const AT_A_TIME = 20;
const SECONDS_TO_SEND = 10;

type Answer = Accepted | Refusal | TryLater | OutcomeUnknown;

/**
 * Saves calls, sends them, and saves the answers. Dying at any point leaves a call that the next step
 * will look for. Answers with the reason to hold off, if the platform took none of them for now.
 */
export async function sendCalls(context: StepContext, planned: PlannedCall[]): Promise<TryLater | undefined> {
  const { record, run, adapter } = context;
  const pace = await paceFor(context, planned);
  const limit = pLimit(AT_A_TIME);
  const prepared = await limit.map(planned, async (plan) => ({
    plan,
    ready: await prepare(context, plan).catch(keepRefusal),
  }));

  // If one call of a batch is refused beforehand, none is sent, so that a bad request changes nothing.
  // A schedule or an expiry has nobody to ask again, so one machine that is stuck does not hold back the rest.
  const refused = prepared.filter(({ ready }) => ready instanceof Refusal);
  const { duty, deletes } = context.operation;
  const sendsNone = refused.length > 0 && (!duty || deletes);
  // A large batch gets a second more for each round. What misses its time is planned again.
  const seconds =
    Math.min(context.endpoint.timeoutSeconds, SECONDS_TO_SEND) + Math.floor(planned.length / AT_A_TIME);
  const batch = (sendsNone ? refused : prepared).map(({ plan, ready }) =>
    ready instanceof Refusal
      ? { call: newCall(context, plan, ready, seconds) }
      : {
          call: { ...newCall(context, plan, ready.clues, seconds), expects: ready.expects },
          order: ready.order,
        },
  );
  record.calls.push(...batch.map(({ call }) => call));
  run.seenSinceLastCall = false;
  run.pace = pace;
  await context.save();
  const toSend = batch.filter(({ call }) => call.state === 'unconfirmed');
  if (toSend.length === 0) return undefined;

  const answers = await limit.map(toSend, ({ order, call }) => submit(context, adapter, order, call));
  await saveAnswers(context, new Map(toSend.map(({ call }, index) => [identityOf(call), answers[index]])));
  return answers.every((answer) => answer instanceof TryLater) ? answers[0] : undefined;
}

/** Claims are made in one order, so that of two deployments that want the same ids, one gets them all. */
async function prepare({ adapter, services, record }: StepContext, { order }: PlannedCall) {
  const ready = await adapter.prepare(order);
  for (const platformId of ready.claims?.toSorted() ?? []) await claimMade(services, record, platformId);
  return ready;
}

/** A refused login says nothing about the call, and is the step's to deal with. */
function keepRefusal(error: unknown): Refusal {
  if (error instanceof Refusal && error.problem.code !== 'login-refused') return error;
  throw error;
}

function newCall(
  context: StepContext,
  { order, way, ...intent }: PlannedCall,
  clues: Note | Refusal,
  secondsToSend: number,
): Call {
  const { now, operation, record } = context;
  return {
    ...intent,
    operationId: operation.id,
    action: operation.action,
    origin: operation.origin,
    marker: markerPrefix(record.id) + digest(operation.id, intent.key),
    savedAt: now,
    changedAt: now,
    sendBy: addSeconds(now, secondsToSend),
    ...(clues instanceof Refusal
      ? { state: 'failed', clues: {}, error: context.scrub(clues.problem) }
      : { state: 'unconfirmed', clues }),
  };
}

async function submit(context: StepContext, adapter: Adapter, order: unknown, call: Call): Promise<Answer> {
  try {
    return await adapter.submit(order, call);
  } catch (error) {
    if (error instanceof Refusal || error instanceof TryLater) return error;
    // Whatever else went wrong, the request may have arrived. The call stays unconfirmed.
    const why = withoutValues(messageOf(error), context.payload);
    const level = error instanceof OutcomeUnknown ? 'info' : 'error';
    context.services.log[level]('No answer to a call', {
      operationId: call.operationId,
      call: call.key,
      why,
    });
    return new OutcomeUnknown(why);
  }
}

const identityOf = ({ operationId, key, savedAt }: Call) => `${operationId} ${key} ${savedAt}`;

/** Not conditional on still holding the deployment: whoever holds it now needs these handles. */
async function saveAnswers(context: StepContext, answers: Map<string, Answer | undefined>): Promise<void> {
  const changedAt = context.now;
  await context.services.store.deployments.update(context.record.name, (record) => {
    for (const call of record.calls.filter(({ state }) => state === 'unconfirmed')) {
      const answer = answers.get(identityOf(call));
      if (answer instanceof TryLater) {
        record.calls = record.calls.filter((other) => other !== call);
      } else if (answer instanceof Refusal) {
        Object.assign(call, { state: 'failed', changedAt, error: context.scrub(answer.problem) });
      } else if (answer instanceof OutcomeUnknown) {
        call.noAnswer = answer.message;
      } else if (answer) {
        const { handle, result, pollAfterSeconds } = answer;
        Object.assign(call, { state: 'running', changedAt, handle, result, pollAfterSeconds });
        recordMade(record, call, answer.madeId);
      }
    }
    if (record.run && [...answers.values()].some((answer) => !(answer instanceof TryLater))) {
      record.run.obstacle = undefined;
    }
  });
}
