import pLimit from 'p-limit';
import type { Note } from '../../../model/observation.ts';
import { messageOf, Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records.ts';
import { digest } from '../../rules/digest.ts';
import { recordMade } from '../../rules/inventory.ts';
import { addSeconds } from '../../rules/time.ts';
import { type Accepted, OutcomeUnknown, type PlannedCall, TryLater } from '../ports/adapter.ts';
import type { Turn } from './turn.ts';

/** All of one batch leave at once, so that they can share a short `sendBy`. */
export const MOST_CALLS_AT_ONCE = 50;
const PREPARED_AT_A_TIME = 10;
const LONGEST_TIME_TO_SEND_SECONDS = 10;

type Answer = Accepted | Refusal | TryLater | undefined;

/**
 * Saves calls, sends them, and saves the answers. Dying at any point leaves a call that the next step
 * will look for. Answers with the reason to hold off, if the platform took none of them for now.
 */
export async function sendCalls(turn: Turn, planned: PlannedCall[]): Promise<TryLater | undefined> {
  const { record, run, adapter } = turn;
  const limit = pLimit(PREPARED_AT_A_TIME);
  const prepared = await Promise.all(
    planned.map((plan) =>
      limit(async () => ({ plan, clues: await adapter.prepare(plan.order).catch(keepRefusal) })),
    ),
  );

  // If one call of a batch is refused beforehand, none is sent, so that a bad request changes nothing.
  const refused = prepared.filter(({ clues }) => clues instanceof Refusal);
  const batch = (refused.length > 0 ? refused : prepared).map(({ plan, clues }) => ({
    order: plan.order,
    call: newCall(turn, plan, clues),
  }));
  record.calls.push(...batch.map(({ call }) => call));
  run.seenSinceLastCall = false;
  await turn.save();
  if (refused.length > 0) return undefined;

  const answers = await Promise.all(batch.map(({ order, call }) => submit(turn, order, call)));
  await saveAnswers(turn, new Map(batch.map(({ call }, index) => [identityOf(call), answers[index]])));
  return answers.every((answer) => answer instanceof TryLater) ? answers[0] : undefined;
}

/** A refused login says nothing about the call, and is the step's to deal with. */
function keepRefusal(error: unknown): Refusal {
  if (error instanceof Refusal && error.problem.code !== 'login-refused') return error;
  throw error;
}

function newCall(turn: Turn, { order, ...intent }: PlannedCall, clues: Note | Refusal): Call {
  const { now, operation, record, endpoint } = turn;
  return {
    ...intent,
    operationId: operation.id,
    origin: operation.origin,
    marker: `tenure-${digest(record.id, operation.origin, intent.key)}`,
    savedAt: now,
    changedAt: now,
    sendBy: addSeconds(now, Math.min(endpoint.timeoutSeconds, LONGEST_TIME_TO_SEND_SECONDS)),
    ...(clues instanceof Refusal
      ? { state: 'failed', clues: {}, error: turn.scrub(clues.problem) }
      : { state: 'unconfirmed', clues }),
  };
}

async function submit(turn: Turn, order: unknown, call: Call): Promise<Answer> {
  try {
    return await turn.adapter.submit(order, call);
  } catch (error) {
    if (error instanceof Refusal || error instanceof TryLater) return error;
    // Whatever else went wrong, the request may have arrived. The call stays unconfirmed.
    const level = error instanceof OutcomeUnknown ? 'info' : 'error';
    turn.services.log[level]('No answer to a call', {
      operationId: call.operationId,
      call: call.key,
      why: messageOf(error),
    });
    return undefined;
  }
}

const identityOf = ({ operationId, key, savedAt }: Call) => `${operationId} ${key} ${savedAt}`;

/** Not conditional on still holding the deployment: whoever holds it now needs these handles. */
async function saveAnswers(turn: Turn, answers: Map<string, Answer>): Promise<void> {
  const changedAt = turn.now;
  await turn.services.store.deployments.update(turn.record.name, (record) => {
    for (const call of record.calls.filter(({ state }) => state === 'unconfirmed')) {
      const answer = answers.get(identityOf(call));
      if (answer instanceof TryLater) {
        record.calls = record.calls.filter((other) => other !== call);
      } else if (answer instanceof Refusal) {
        Object.assign(call, { state: 'failed', changedAt, error: turn.scrub(answer.problem) });
      } else if (answer) {
        Object.assign(call, { state: 'running', changedAt, handle: answer.handle });
        recordMade(record, call, answer.madeId);
      }
    }
    if (record.run && [...answers.values()].some((answer) => !(answer instanceof TryLater))) {
      record.run.obstacle = undefined;
    }
  });
}
