import pLimit from 'p-limit';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { AdapterData } from '../../../model/observation.ts';
import { messageOf, Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import {
  goesOnPastFailures,
  isSameCall,
  markerPrefix,
  withCall,
  withoutCall,
} from '../../rules/operations/calls.ts';
import { digest } from '../../rules/digest.ts';
import { recordMade } from '../../rules/inventory/inventory.ts';
import { withoutValues } from '../../rules/operations/redaction.ts';
import { revised, withRun } from '../../rules/revise.ts';
import { addSeconds } from '../../rules/time.ts';
import { type Accepted, type Adapter, OutcomeUnknown, type PlannedCall, TryLater } from '../ports/adapter.ts';
import { claimMade } from '../endpoints/claims.ts';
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
  const { adapter } = context;
  const pace = await paceFor(context, planned);
  const limit = pLimit(AT_A_TIME);
  const prepared = await limit.map(planned, async (plan) => ({
    plan,
    ready: await prepare(context, plan).catch(keepRefusal),
  }));

  // If one call of a batch is refused beforehand, none is sent, so that a bad request changes nothing.
  const refused = prepared.filter(({ ready }) => ready instanceof Refusal);
  const sendsNone = refused.length > 0 && !goesOnPastFailures(context.operation);
  // A large batch gets a second more for each round. What misses its time is planned again.
  const seconds =
    Math.min(context.endpoint.timeoutSeconds, SECONDS_TO_SEND) + Math.floor(planned.length / AT_A_TIME);
  const batch = (sendsNone ? refused : prepared).map(({ plan, ready }) =>
    ready instanceof Refusal
      ? { call: newCall(context, plan, ready, seconds) }
      : {
          call: { ...newCall(context, plan, ready.recoveryKeys, seconds), expects: ready.expects },
          request: ready.request,
        },
  );
  context.apply(revised, {
    work: { calls: [...context.record.work.calls, ...batch.map(({ call }) => call)] },
  });
  context.apply(withRun, { seenSinceLastCall: false, pace });
  await context.save();
  const toSend = batch.filter(({ call }) => call.state === 'unconfirmed');
  if (toSend.length === 0) return undefined;

  const answers = await limit.map(toSend, async ({ request, call }) => ({
    call,
    answer: await submit(context, adapter, request, call),
  }));
  await saveAnswers(context, answers);
  const putOff = answers.map(({ answer }) => answer).filter((answer) => answer instanceof TryLater);
  return putOff.length === answers.length ? putOff[0] : undefined;
}

/** Claims are made in one order, so that of two deployments that want the same ids, one gets them all. */
async function prepare({ adapter, services, record }: StepContext, { request }: PlannedCall) {
  const ready = await adapter.prepare(request);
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
  { request, way, ...intent }: PlannedCall,
  recoveryKeys: AdapterData | Refusal,
  secondsToSend: number,
): Call {
  const { now, operation, record } = context;
  return {
    ...intent,
    operationId: operation.id,
    action: operation.action,
    rootOperationId: operation.rootOperationId,
    marker: markerPrefix(record.id) + digest(operation.id, intent.key),
    savedAt: now,
    changedAt: now,
    sendBy: addSeconds(now, secondsToSend),
    ...(recoveryKeys instanceof Refusal
      ? { state: 'failed', recoveryKeys: {}, error: context.scrub(recoveryKeys.problem) }
      : { state: 'unconfirmed', recoveryKeys }),
  };
}

async function submit(context: StepContext, adapter: Adapter, request: unknown, call: Call): Promise<Answer> {
  try {
    return await adapter.submit(request, call);
  } catch (error) {
    if (error instanceof Refusal) return Refusal.from(context.scrub(error.problem));
    if (error instanceof TryLater) return error;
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

/** Not conditional on still holding the deployment: whoever holds it now needs these handles. */
async function saveAnswers(context: StepContext, answers: { call: Call; answer: Answer }[]): Promise<void> {
  const at = context.now;
  const wasTakenUp = answers.some(({ answer }) => !(answer instanceof TryLater));
  await context.services.store.deployments.update(context.record.name, (record) =>
    answers.reduce(
      (next, { call, answer }) => withAnswer(next, call, answer, at),
      wasTakenUp ? withRun(record, { obstacle: undefined }) : record,
    ),
  );
}

function withAnswer(
  record: DeploymentRecord,
  call: Call,
  answer: Answer,
  changedAt: string,
): DeploymentRecord {
  // Another step may have found the call, or given it up, meanwhile.
  if (!record.work.calls.some((other) => isSameCall(other, call) && other.state === 'unconfirmed'))
    return record;
  if (answer instanceof TryLater) return withoutCall(record, call);
  if (answer instanceof Refusal)
    return withCall(record, call, { state: 'failed', changedAt, error: answer.problem });
  if (answer instanceof OutcomeUnknown) return withCall(record, call, { noAnswer: answer.message });
  const { handle, result, pollAfterSeconds, madeId } = answer;
  return recordMade(
    withCall(record, call, { state: 'running', changedAt, handle, result, pollAfterSeconds }),
    call,
    madeId,
  );
}
