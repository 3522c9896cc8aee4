// Takes one call of one hook a move on: sends it, waits for it, or takes in its answer.
import { allHooks } from '../../../model/config.ts';
import { secondsIn } from '../../../model/duration.ts';
import type { HookCall } from '../../../model/records/hooks.ts';
import { type ConfiguredHook, HookAnswer, type HookMessage } from '../../../model/hooks.ts';
import { messageOf, problem, type Problem, Refusal } from '../../../model/problem.ts';
import { inputsIn } from '../../../model/spec.ts';
import { sentence } from '../../../model/wording.ts';
import { meaningOf, quoted } from '../../rules/hooks/answers.ts';
import {
  hooksOf,
  isBeforeCall,
  nameOfHook,
  withHookCall,
  withHooks,
  withoutHookCalls,
} from '../../rules/hooks/calls.ts';
import { setsMachines } from '../../rules/hooks/selection.ts';
import { machinesIn } from '../../rules/hooks/settings.ts';
import { subjectOfCall } from '../../rules/hooks/subject.ts';
import { aboutOperation, withEvent } from '../../rules/operations/events.ts';
import { withoutSecretInputs } from '../../rules/operations/redaction.ts';
import { addSeconds, hasCome, HOUR, MINUTE, secondsAskedFor, secondsBetween } from '../../rules/time.ts';
import { signingSecretFor } from '../notices/channels.ts';
import type { StepContext, Wait } from '../step/context.ts';
import { callbackUrlOf, withoutCallbackSecret } from './callback.ts';
import { takeSettings } from './take-settings.ts';

/** A problem means that the hook has failed, and that this stops the operation. */
type CallMove = 'again' | Wait | Problem;

export async function advanceCall(context: StepContext, call: HookCall): Promise<CallMove> {
  const { services, record, now } = context;
  const { [call.hook]: skippedUntil, ...otherSkips } = hooksOf(record).skips ?? {};
  if (skippedUntil && !hasCome(skippedUntil, now)) {
    context.apply(withHooks, { skips: otherSkips });
    return done(context, call, 'hook.skipped', 'was skipped, as an administrator had asked');
  }
  const hook = allHooks(services.config).find(({ key }) => key === call.hook);
  if (!hook)
    return failed(
      context,
      call,
      undefined,
      failure(
        call,
        'is owed this call, and is no longer in the configuration. Put it back, or have an administrator skip it.',
      ),
    );
  if (call.answer) {
    const answer: unknown = JSON.parse(await services.encryptor.decrypt(call.answer, `hook#${call.id}`));
    return takeAnswer(context, call, hook, () => HookAnswer.parse(answer));
  }
  if (!call.since) {
    context.apply(withHookCall, call, { since: now });
    return 'again';
  }

  const secondsLeft = secondsBetween(now, addSeconds(call.since, secondsIn(hook.timeout)));
  // After an outage of Tenure's own, a hook that has never been tried is not the one that failed.
  if (secondsLeft <= 0 && call.attempts > 0) {
    const why =
      call.state === 'waiting' ? 'did not call back' : `could not be reached (${call.trouble ?? ''})`;
    return failed(context, call, hook, failure(call, `${why} within ${hook.timeout}.`));
  }
  if (call.state === 'due' && hasCome(call.retryAt ?? now, now)) return attempt(context, call, hook);

  const wait = { since: call.since, for: 'person' as const };
  const awaiting = (what: string) => ({
    kind: 'hook' as const,
    description: `the hook ${hook.name} ${what}`,
  });
  if (call.state === 'waiting')
    return { ...wait, obstacle: awaiting('to call back'), atMostSeconds: Math.ceil(secondsLeft) };
  const seconds = Math.max(1, Math.ceil(Math.min(secondsLeft, secondsBetween(now, call.retryAt ?? now))));
  const obstacle = awaiting(call.trouble ? `to answer (${call.trouble})` : 'to be called');
  return { ...wait, obstacle, atLeastSeconds: seconds, atMostSeconds: seconds };
}

async function messageFor(
  { services, record, operation, payload }: StepContext,
  call: HookCall,
): Promise<HookMessage> {
  const { id, action, actor, trigger, reason } = operation;
  const { request } = payload;
  const inputs =
    'spec' in request ? inputsIn(request.spec) : 'inputs' in request ? request.inputs : undefined;
  return {
    id: call.id,
    hook: nameOfHook(call),
    point: call.point,
    operation: {
      id,
      action,
      actor,
      trigger,
      reason,
      inputs: inputs && withoutSecretInputs(inputs, payload.secrets),
    },
    deployment: subjectOfCall(record, call, setsMachines(call.point) ? machinesIn(payload) : undefined),
    callbackUrl: await callbackUrlOf(services, record.name, call),
  };
}

async function attempt(context: StepContext, call: HookCall, hook: ConfiguredHook): Promise<CallMove> {
  const { services } = context;
  const attempts = call.attempts + 1;
  function tryAgain(trouble: string, retryAfter?: string): 'again' {
    const seconds = Math.max(
      Math.min(2 ** attempts, MINUTE),
      secondsAskedFor(retryAfter, context.now, HOUR) ?? 0,
    );
    context.apply(withHookCall, call, {
      attempts,
      trouble: quoted(trouble),
      retryAt: addSeconds(context.now, seconds),
    });
    return 'again';
  }

  const message = await messageFor(context, call);
  let reply;
  try {
    reply = await services.hooks.call(hook, message, () => signingSecretFor(services, hook.webhook ?? ''));
  } catch (error) {
    return tryAgain(messageOf(error));
  }
  if (reply.status === 202) {
    context.apply(withHookCall, call, { attempts, state: 'waiting', trouble: undefined });
    tell(context, 'hook.waiting', `The hook ${hook.name} (${call.point}) will answer later.`);
    return 'again';
  }
  const body = reply.body && (await withoutCallbackSecret(services, call, reply.body));
  const meaning = meaningOf({ ...reply, body });
  if ('trouble' in meaning) return tryAgain(meaning.trouble, reply.retryAfter);
  return takeAnswer(context, call, hook, () => meaning.read(setsMachines(call.point)));
}

async function takeAnswer(
  context: StepContext,
  call: HookCall,
  hook: ConfiguredHook,
  read: () => HookAnswer,
): Promise<CallMove> {
  let set: string[] = [];
  try {
    const answer = read();
    if (answer.outcome === 'stop')
      return failed(
        context,
        call,
        hook,
        problem(
          'hook-refused',
          sentence(`The hook ${hook.name} refused: ${quoted(answer.detail) || 'it gave no reason'}`),
        ),
      );
    if (setsMachines(call.point)) set = await takeSettings(context, call, answer);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { code, detail, errors } = error.problem;
    if (code === 'invalid-input')
      return failed(context, call, hook, {
        ...failure(call, `gave an answer that is not valid. ${detail}`),
        errors,
      });
    return { ...error.problem, detail: `With what the hook ${hook.name} set: ${detail}` };
  }
  return done(
    context,
    call,
    'hook.succeeded',
    set.length > 0 ? `set ${set.join(', ').slice(0, 10_000)}` : 'has accepted the call',
  );
}

const failure = (call: HookCall, what: string) =>
  problem('hook-failed', `The hook ${nameOfHook(call)} ${what}`);

function tell(context: StepContext, type: string, message: string, more = {}): void {
  context.apply(withEvent, { type, at: context.now, message, ...aboutOperation(context.operation), ...more });
}

function done(context: StepContext, call: HookCall, type: string, what: string): 'again' {
  context.apply(withoutHookCalls, ({ id }) => id === call.id);
  tell(context, type, `The hook ${nameOfHook(call)} (${call.point}) ${what}.`);
  return 'again';
}

/** What gives something back stays owed, even where the operation goes on without it. */
function failed(
  context: StepContext,
  call: HookCall,
  hook: ConfiguredHook | undefined,
  cause: Problem,
): CallMove {
  const { record, operation } = context;
  const remedy = { kind: 'skip-hook' as const, params: { deployment: record.name, hook: nameOfHook(call) } };
  const error = context.scrub({ ...cause, remedy });
  const isVeto = cause.code === 'hook-refused' && isBeforeCall(call);
  const goesOn = hook?.onFailure === 'continue' && !isVeto;
  if (goesOn && !call.departed) context.apply(withoutHookCalls, ({ id }) => id === call.id);
  else
    context.apply(withHookCall, call, {
      state: 'failed',
      answer: undefined,
      failure: {
        operationId: operation.id,
        action: operation.action,
        at: context.now,
        detail: error.detail.slice(0, 500),
      },
    });
  if (goesOn) context.warn({ code: 'hook-failed', detail: error.detail });
  // People hear of it once, and not of each automatic try that follows.
  if (!isBeforeCall(call) && (operation.trigger !== 'hook' || !call.failure)) {
    const again = { kind: 'run-hooks', params: { deployment: record.name } };
    tell(context, 'hook.failed', `${error.detail} The call was for ${call.point}.`, {
      code: error.code,
      remedy: goesOn && !call.departed ? undefined : again,
    });
  }
  return goesOn ? 'again' : error;
}
