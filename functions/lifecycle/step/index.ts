import type { Problem } from '../../../model/problem.ts';
import { stagesOf, type StepInput, type Verdict, workflowOf } from '../../../model/workflow.ts';
import { isOpen } from '../../rules/operations/calls.ts';
import { conclude } from '../../rules/operations/conclude.ts';
import { blindWait, informedWait, OVERDUE_AFTER_SECONDS } from '../../rules/operations/polling.ts';
import { secondsBetween } from '../../rules/time.ts';
import { hasTimedOut, overtakerOf } from '../../rules/operations/waits.ts';
import type { TryLater } from '../ports/adapter.ts';
import { showOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';
import { freeSlots } from '../queue/slots.ts';
import { startWaiting } from '../queue/start.ts';
import { verdictOn, verdictOnError } from './result.ts';
import { advance } from './advance.ts';
import { cancellation, lookAtWhatIsLeft, timedOut } from './endings.ts';
import { fulfil } from './fulfil.ts';
import { sendCalls } from './send.ts';
import { judgeSetback } from './setback.ts';
import { Overtaken, Turn, type Wait } from './context.ts';

const MOST_TURNS = 10;
/** How long a cancelled operation watches for its calls to stop, before it leaves them unresolved. */
const CANCEL_PATIENCE_SECONDS = 60;
const SLOT_KEPT_IDLE_SECONDS = 5 * 60;

/** Works on one stage until it is done or must wait. It is safe to run twice at once, and to die anywhere. */
export async function step(services: Services, input: StepInput): Promise<Verdict> {
  let putOff: TryLater | undefined;
  for (let turns = 0; turns < MOST_TURNS; turns++) {
    const turn = await Turn.begin(services, input);
    if (!turn) return showOperation(services, input.ticket.operationId).then(verdictOn, verdictOnError);
    try {
      const result = await play(turn, input, putOff);
      if (result && 'next' in result) return result;
      putOff = result;
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
    }
  }
  return { next: 'wait', why: 'waits-for-others', ticket: input.ticket, seconds: 1 };
}

/** Answers with a verdict, or else asks for a new turn, which is told why its calls were put off. */
async function play(
  turn: Turn,
  input: StepInput,
  putOff?: TryLater,
): Promise<Verdict | TryLater | undefined> {
  let move;
  try {
    if (putOff) throw putOff;
    move = await advance(turn, input.stage);
    if (Array.isArray(move)) return await sendCalls(turn, move);
  } catch (error) {
    move = judgeSetback(turn, error);
  }

  if (move === 'again') {
    await turn.save();
    await settle(turn.services, turn.record);
    return undefined;
  }
  if (move === 'stage-done') return finishStage(turn, input);
  return 'code' in move ? end(turn, move) : pause(turn, input, move);
}

async function finishStage(turn: Turn, { ticket, stage }: StepInput): Promise<Verdict> {
  if (stage === stagesOf[workflowOf(turn.operation.action)].at(-1)) return end(turn, fulfil(turn));
  // Passing through a stage that an earlier attempt finished is no progress.
  if (stage === turn.run.stage) Object.assign(turn.run, { attemptsWithoutProgress: 0, obstacle: undefined });
  await turn.save();
  return { next: 'continue', why: 'may-go-on', ticket };
}

async function end(turn: Turn, error?: Problem): Promise<Verdict> {
  const { services, record, operation } = turn;
  conclude(record, operation, turn.now, error && turn.scrub(error));
  await turn.save();
  await settle(services, record);
  return verdictOn(await showOperation(services, operation.id));
}

async function giveUp(turn: Turn, lastWord: () => Problem): Promise<Verdict> {
  await lookAtWhatIsLeft(turn);
  return end(turn, lastWord());
}

async function pause(turn: Turn, { ticket }: StepInput, wait: Wait): Promise<Verdict> {
  const { services, record, run, operation, now } = turn;
  const patience = patienceLeft(turn, now);
  if (patience <= 0) return giveUp(turn, () => cancellation(turn).problem);

  const waited = secondsBetween(wait.since, now);
  const waiting = {
    kind: wait.obstacle?.kind ?? (wait.for === 'person' ? 'person' : 'task'),
    seconds: waited,
  } as const;
  if (hasTimedOut(waiting)) return giveUp(turn, () => timedOut(turn, wait, waited));
  const overtaker = run.cancelledAt ? undefined : overtakerOf(record, waiting);
  if (overtaker) Object.assign(run, { cancelledAt: now, overtakenBy: overtaker });
  run.obstacle = wait.obstacle && { ...wait.obstacle, since: wait.since };
  // Time that is lost to an outage or a cancel says nothing about the work.
  if (wait.obstacle ?? run.cancelledAt) run.pace = undefined;
  run.attemptsWithoutProgress = 0;
  run.seenSinceLastCall = false;
  if (wait.for === 'platform' && waited > OVERDUE_AFTER_SECONDS && !run.overdue) {
    run.overdue = true;
    turn.report(
      'operation.overdue',
      `${operation.action} has waited ${Math.round(waited / 60)} minutes, and goes on.`,
    );
  }
  await turn.save();

  if (wait.for === 'person' || (wait.obstacle && waited > SLOT_KEPT_IDLE_SECONDS)) {
    await freeSlots(services, record.endpoint, [operation.id]);
    await startWaiting(services, record.endpoint);
  }
  await settle(services, record);
  const seconds = overtaker ? 1 : Math.min(secondsToWait(turn, wait, now), Math.ceil(patience));
  const isForOthers = wait.for === 'person' || wait.obstacle?.kind === 'slot';
  return { next: 'wait', why: isForOthers ? 'waits-for-others' : 'waits-for-platform', ticket, seconds };
}

function secondsToWait({ run }: Turn, wait: Wait, now: string): number {
  const waited = secondsBetween(run.cancelledAt ?? wait.since, now);
  const firstLook = run.pace?.firstLook;
  const seconds = firstLook === undefined ? blindWait(waited, wait.for) : informedWait(waited, firstLook);
  return Math.max(seconds, wait.atLeastSeconds ?? 0);
}

/** How much longer an operation may wait. One that is cancelled only watches for its calls to stop. */
function patienceLeft({ run, record, ownCalls, hasSentCalls }: Turn, now: string): number {
  // Nothing refreshes a kept disk, so only its deletion can find out whether it is still there.
  if (!run.cancelledAt || (record.keptDisk && hasSentCalls)) return Infinity;
  return ownCalls.some(isOpen) ? CANCEL_PATIENCE_SECONDS - secondsBetween(run.cancelledAt, now) : 0;
}
