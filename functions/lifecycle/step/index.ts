import type { Problem } from '../../../model/problem.ts';
import { stagesOf, type StepInput, type StepResult, workflowOf } from '../../../model/workflow.ts';
import { isOpen } from '../../rules/operations/calls.ts';
import { conclude, shortfallOf } from '../../rules/operations/conclude.ts';
import { blindWait, informedWait, OVERDUE_AFTER_SECONDS, waitUntil } from '../../rules/operations/polling.ts';
import { withRun } from '../../rules/revise.ts';
import { secondsBetween } from '../../rules/time.ts';
import { hasTimedOut } from '../../rules/operations/waits.ts';
import type { TryLater } from '../ports/adapter.ts';
import { showOperation } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';
import { freeSlots } from '../queue/slots.ts';
import { startWaiting } from '../queue/start.ts';
import { resultOf, resultOfError } from './result.ts';
import { advance } from './advance.ts';
import { cancellation, lookAtWhatIsLeft, timedOut } from './endings.ts';
import { fulfil } from './fulfil.ts';
import { keepWatch } from './look.ts';
import { overtakerOf } from './overtaking.ts';
import { sendCalls } from './send.ts';
import { judgeSetback } from './setback.ts';
import { VersionConflict, StepContext, type Wait } from './context.ts';
import { planAfterHooks } from '../hooks/phases.ts';

const MOST_ROUNDS = 10;
/** How long a cancelled operation watches for its calls to stop, before it leaves them unresolved. */
const CANCEL_PATIENCE_SECONDS = 60;
const SLOT_KEPT_IDLE_SECONDS = 5 * 60;

/** Works on one stage until it is done or must wait. It is safe to run twice at once, and to die anywhere. */
export async function step(services: Services, input: StepInput): Promise<StepResult> {
  let putOff: TryLater | undefined;
  for (let rounds = 0; rounds < MOST_ROUNDS; rounds++) {
    const context = await StepContext.begin(services, input);
    if (!context) return showOperation(services, input.ticket.operationId).then(resultOf, resultOfError);
    try {
      const result = await play(context, input, putOff);
      if (result && 'next' in result) return result;
      putOff = result;
    } catch (error) {
      if (!(error instanceof VersionConflict)) throw error;
    }
  }
  return { next: 'wait', why: 'waits-for-others', ticket: input.ticket, seconds: 1 };
}

/** Answers with the step's result, or else asks for a new round, which is told why its calls were put off. */
async function play(
  context: StepContext,
  input: StepInput,
  putOff?: TryLater,
): Promise<StepResult | TryLater | undefined> {
  let move;
  try {
    if (putOff) throw putOff;
    move = await advance(context, input.stage);
    if (Array.isArray(move)) return await sendCalls(context, move);
  } catch (error) {
    move = judgeSetback(context, error);
  }

  if (move === 'again') {
    await context.save();
    await settle(context.services, context.record);
    return undefined;
  }
  if (move === 'stage-done') return finishStage(context, input);
  if (typeof move === 'string') return goToHooks(context, input, move);
  return 'code' in move ? end(context, move) : pause(context, input, move);
}

async function goToHooks(
  context: StepContext,
  { ticket }: StepInput,
  why: 'before-hooks' | 'after-hooks',
): Promise<StepResult> {
  await context.save();
  if (why === 'after-hooks') await giveSlotBack(context);
  return { next: 'wait', why, ticket, seconds: 1 };
}

async function giveSlotBack({ services, record, operation }: StepContext): Promise<void> {
  await freeSlots(services, record.endpoint, [operation.id]);
  await startWaiting(services, record.endpoint);
}

async function finishWork(context: StepContext, input: StepInput): Promise<StepResult> {
  const error = await fulfil(context);
  if (error ?? shortfallOf(context.record, context.operation, context.now)) return end(context, error);
  return planAfterHooks(context) ? goToHooks(context, input, 'after-hooks') : end(context);
}

async function finishStage(context: StepContext, input: StepInput): Promise<StepResult> {
  const { ticket, stage } = input;
  if (stage === 'After hooks') return end(context);
  if (stage === stagesOf[workflowOf(context.operation.action)].at(-1)) return finishWork(context, input);
  // Passing through a stage that an earlier attempt finished is no progress.
  if (stage === (context.run.stage ?? 'Before hooks'))
    context.apply(withRun, { attemptsWithoutProgress: 0, obstacle: undefined });
  await context.save();
  return { next: 'continue', why: 'may-go-on', ticket };
}

async function end(context: StepContext, error?: Problem): Promise<StepResult> {
  const { services, operation } = context;
  context.apply(conclude, operation, context.now, error && context.scrub(error));
  await context.save();
  await settle(services, context.record);
  return resultOf(await showOperation(services, operation.id));
}

async function giveUp(context: StepContext, lastWord: () => Problem): Promise<StepResult> {
  await lookAtWhatIsLeft(context);
  return end(context, lastWord());
}

async function pause(context: StepContext, { ticket }: StepInput, wait: Wait): Promise<StepResult> {
  const { services, now } = context;
  const patience = patienceLeft(context, now);
  if (patience <= 0) return giveUp(context, () => cancellation(context).problem);

  const waited = secondsBetween(wait.since, now);
  const waiting = {
    kind: wait.obstacle?.kind ?? (wait.for === 'person' ? 'person' : 'task'),
    seconds: waited,
  } as const;
  if (hasTimedOut(waiting)) return giveUp(context, () => timedOut(context, wait, waited));
  await keepWatch(context);
  const overtaker = context.run.cancelledAt ? undefined : await overtakerOf(context, waiting);
  if (overtaker) context.apply(withRun, { cancelledAt: now, overtakenBy: overtaker });
  noteWait(context, wait, waited);
  await context.save();

  const { record } = context;
  if (wait.for === 'person' || (wait.obstacle && waited > SLOT_KEPT_IDLE_SECONDS))
    await giveSlotBack(context);
  await settle(services, record);
  const seconds = overtaker ? 1 : Math.min(secondsToWait(context, wait, now), Math.ceil(patience));
  const isForOthers = wait.for === 'person' || wait.obstacle?.kind === 'slot';
  return { next: 'wait', why: isForOthers ? 'waits-for-others' : 'waits-for-platform', ticket, seconds };
}

function noteWait(context: StepContext, wait: Wait, waited: number): void {
  const { run, operation } = context;
  context.apply(withRun, {
    obstacle: wait.obstacle && { ...wait.obstacle, since: wait.since },
    // Time that is lost to an outage or a cancel says nothing about the work.
    pace: (wait.obstacle ?? run.cancelledAt) ? undefined : run.pace,
    attemptsWithoutProgress: 0,
    seenSinceLastCall: false,
  });
  // Nobody is watching what a lease or a schedule asked for, so a hook that holds it has to be reported.
  const isUnwatched = wait.obstacle?.kind === 'hook' && operation.scheduledTask !== undefined;
  if (
    (wait.for !== 'platform' && !isUnwatched) ||
    wait.endsAt ||
    waited <= OVERDUE_AFTER_SECONDS ||
    run.overdue
  )
    return;
  context.apply(withRun, { overdue: true });
  context.report(
    'operation.overdue',
    `${operation.action} has waited ${Math.round(waited / 60)} minutes${isUnwatched ? ` for ${wait.obstacle?.description ?? ''}` : ''}, and goes on.`,
  );
}

function secondsToWait({ run }: StepContext, wait: Wait, now: string): number {
  if (wait.endsAt) return waitUntil(secondsBetween(now, wait.endsAt));
  const waited = secondsBetween(run.cancelledAt ?? wait.since, now);
  const firstLook = run.pace?.firstLook;
  const seconds = firstLook === undefined ? blindWait(waited, wait.for) : informedWait(waited, firstLook);
  return Math.min(Math.max(seconds, wait.atLeastSeconds ?? 0), wait.atMostSeconds ?? Infinity);
}

/** How much longer an operation may wait. One that is cancelled only watches for its calls to stop. */
function patienceLeft({ run, record, ownCalls, hasSentCalls }: StepContext, now: string): number {
  // Nothing refreshes a kept disk, so only its deletion can find out whether it is still there.
  if (!run.cancelledAt || (record.kind === 'kept-disk' && hasSentCalls)) return Infinity;
  return ownCalls.some(isOpen) ? CANCEL_PATIENCE_SECONDS - secondsBetween(run.cancelledAt, now) : 0;
}
