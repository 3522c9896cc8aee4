// An operation's hooks: those that can hold it before it begins, and those that are told once its work is done.
import type { HookCall } from '../../../model/records/hooks.ts';
import type { ConfiguredHook } from '../../../model/hooks.ts';
import { problem, type Problem, Refusal } from '../../../model/problem.ts';
import { digest } from '../../rules/digest.ts';
import { type Change, changesIn, ofKind } from '../../rules/goals/change.ts';
import { sameName } from '../../rules/goals/context.ts';
import { isConvergence, wholeGoalOf } from '../../rules/goals/index.ts';
import { hooksOf, nextHookCall, takenUp, withHooks, withoutHookCalls } from '../../rules/hooks/calls.ts';
import { announced, departureOf, makingWayFor, reported, watched } from '../../rules/hooks/departures.ts';
import { hookedActions, hooksFor, pointsOf, setsMachines } from '../../rules/hooks/selection.ts';
import { machinesIn } from '../../rules/hooks/settings.ts';
import { withRun } from '../../rules/revise.ts';
import type { Move, StepContext } from '../step/context.ts';
import { cancellation } from '../step/endings.ts';
import { goalContextOf } from '../step/goal-context.ts';
import { look } from '../step/look.ts';
import { advanceCall } from './call.ts';

/** What the request is about to change, where that decides which hooks it meets or which machines they are told of. */
async function foresee(context: StepContext): Promise<Change[]> {
  const { request, lookups } = context.payload;
  if (!isConvergence(request) && request.action !== 'remove-machines') return [];
  const latest = await look(context);
  // What the operation is about is still settled by the look that it begins with.
  context.apply(withRun, { first: undefined, seenSinceLastCall: false });
  const { rootOperationId } = context.operation;
  return changesIn(wholeGoalOf(request, goalContextOf(context.record, { rootOperationId, lookups, latest })));
}

/** Saves the calls that come before the operation. */
async function plan(context: StepContext, hooks: ConfiguredHook[]): Promise<void> {
  const { operation, payload } = context;
  const changes = hooks.length > 0 ? await foresee(context) : [];
  context.apply(watched, hooks);
  const { id, observed } = context.record;
  const actions = hookedActions(context.record, payload.request, context.now, changes);
  const toMake = machinesIn(payload)
    .map(({ name }) => name)
    .filter((name) => !observed.latest?.machines.some((machine) => sameName(machine.name, name)));
  const toRemove = ofKind(changes, 'delete-machine').map(({ machine }) => machine.name);

  const points = pointsOf(hooks, 'before', actions);
  const handsOut = points.some(({ point }) => setsMachines(point));
  if (handsOut) context.apply(makingWayFor, toMake);
  const calls = points.map(({ hook: { key }, point }): HookCall => {
    const isPartial =
      ['before-destroy', 'before-remove-machines'].includes(point) && operation.action !== 'destroy';
    // While nothing has been given back, a retry asks the same question again, so that nothing is handed out twice.
    const occasion = setsMachines(point)
      ? [operation.rootOperationId, hooksOf(context.record).reports]
      : operation.id;
    const machines = setsMachines(point) ? toMake : isPartial ? toRemove : undefined;
    return {
      id: digest(id, key, point, occasion),
      hook: key,
      point,
      operationId: operation.id,
      machines,
      state: 'due',
      attempts: 0,
    };
  });
  if (handsOut) {
    // What is still owed for an earlier machine would otherwise give back its namesake's address.
    context.apply(takenUp, operation.id, ({ departed }) => departed !== undefined);
    context.apply(announced, toMake);
  }
  if (calls.length > 0) context.apply(withHooks, { calls: [...hooksOf(context.record).calls, ...calls] });
  context.apply(withRun, { hooks: { actions } });
}

/** Answers with nothing once the operation may begin. Hooks are called only from their own state. */
export async function passBeforeHooks(
  context: StepContext,
  isInTheirState: boolean,
): Promise<Move | undefined> {
  const { services, record, operation } = context;
  const hooks = record.gone || operation.action === 'run-hooks' ? [] : hooksFor(services.config, record);
  if (!context.run.hooks && (hooks.length > 0 || record.hooks)) await plan(context, hooks);
  const call = nextHookCall(context.record, operation.id);
  if (!call) return isInTheirState ? 'stage-done' : undefined;
  if (context.run.cancelledAt) throw cancellation(context);
  if (!isInTheirState) return 'before-hooks';

  const move = await advanceCall(context, call);
  if (move === 'again' || !('code' in move)) return move;
  throw Refusal.from(move);
}

/** For an operation that has done its work. Saves the calls that follow it, and answers whether there are any. */
export function planAfterHooks(context: StepContext): boolean {
  const { services, operation, run } = context;
  const { id, action, trigger, deletes } = operation;
  const hooks = context.record.gone ? [] : hooksFor(services.config, context.record);
  if (hooks.length === 0 && !context.record.hooks) return false;

  if (action !== 'release' && !context.record.gone) {
    context.apply(watched, hooks);
    if (deletes || action === 'run-hooks')
      context.record = reported(context.record, departureOf(context.record, action === 'destroy'));
  }
  // What went wrong after an older change is news that may be stale, so only a person sends that again.
  if (action === 'run-hooks')
    context.apply(takenUp, id, ({ departed }) => trigger !== 'hook' || departed !== undefined);
  else if (deletes) context.apply(takenUp, id, ({ departed }) => departed !== undefined);

  const actions = run.hooks?.actions ?? [action];
  for (const {
    hook: { key },
    point,
  } of pointsOf(hooks, 'after', actions)) {
    context.apply(withoutHookCalls, (older) => older.hook === key && older.point === point);
    const call: HookCall = {
      id: digest(context.record.id, key, point, id),
      hook: key,
      point,
      operationId: id,
      state: 'due',
      attempts: 0,
    };
    context.apply(withHooks, { calls: [...hooksOf(context.record).calls, call] });
  }
  if (!nextHookCall(context.record, id)) return false;
  context.apply(withRun, { hooks: { actions, isWorkDone: true } });
  return true;
}

/** One that fails does not keep the others from being told. Answers with the first failure once all have had their turn. */
export async function callAfterHooks(context: StepContext): Promise<Move | Problem> {
  const { record, run, operation } = context;
  const call = nextHookCall(record, operation.id);
  if (!call) return run.hooks?.failure ?? 'stage-done';
  if (run.cancelledAt)
    return withWorkDone(
      context,
      problem(
        'hook-failed',
        `The operation stopped waiting for the hook ${call.hook}${run.overtakenBy ? `, to make way for ${run.overtakenBy}` : ''}.`,
      ),
    );

  const move = await advanceCall(context, call);
  if (move === 'again') return move;
  if ('code' in move) {
    context.apply(withRun, {
      hooks: { actions: [], ...run.hooks, failure: run.hooks?.failure ?? withWorkDone(context, move) },
    });
    return 'again';
  }
  // The call stays as it is, and is taken up again when the others have had their turn.
  const isInTheWay = operation.trigger === 'hook' && record.work.queue.length > 1;
  return isInTheWay
    ? problem('superseded', 'The operation made way for other work, and goes on afterwards.')
    : move;
}

function withWorkDone(
  { operation: { id, action } }: StepContext,
  { code, detail, errors }: Problem,
): Problem {
  const lead = action === 'run-hooks' ? '' : `The ${action} itself is done. `;
  return problem(code, lead + detail, { errors, remedy: { kind: 'retry', params: { operationId: id } } });
}
