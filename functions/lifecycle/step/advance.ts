import { type Problem, Refusal } from '../../../model/problem.ts';
import { type HookStage, type Stage, stagesOf, workflowOf } from '../../../model/workflow.ts';
import { callsSharedWith } from '../../rules/operations/calls.ts';
import { withRun } from '../../rules/revise.ts';
import { isPastItsTime } from '../../rules/rollouts/course.ts';
import { checkAllowed } from '../../rules/status/allowed.ts';
import { agendaOf, dueNow, stopsStartsOrDeletes } from '../../rules/automation/agenda.ts';
import type { ScheduledTask } from '../../rules/automation/scheduled-task.ts';
import { isPaused } from '../../rules/automation/pauses.ts';
import { isHeldByFreeze, passFreeze } from '../admission/freezes.ts';
import { policyContextReader } from '../automation/policy-context.ts';
import { showOperation } from '../queries/read.ts';
import { placeInLine, takeSlot } from '../queue/slots.ts';
import { decide } from './decide.ts';
import { allowForEarlierCalls } from './effect.ts';
import { cancellation } from './endings.ts';
import { followCalls } from './follow.ts';
import { look } from './look.ts';
import { accountForLostCreates } from './lost-creates.ts';
import type { PlannedCall } from '../ports/adapter.ts';
import { reachEndpoint } from './reach.ts';
import { takeOver } from './take-over.ts';
import type { Move, StepContext } from './context.ts';
import { callAfterHooks, passBeforeHooks } from '../hooks/phases.ts';

/** Takes a stage one move on: follow the open calls, look, and decide. Calls to send are handed back. */
export async function advance(
  context: StepContext,
  stage: Stage | HookStage,
): Promise<Move | PlannedCall[] | Problem> {
  const { services, operation } = context;
  if (context.run.hooks?.isWorkDone) return stage === 'After hooks' ? callAfterHooks(context) : 'after-hooks';
  if (stage === 'After hooks') return 'before-hooks';
  if (operation.action !== 'release') await reachEndpoint(context);
  const prerequisite = context.run.begunAt ? undefined : await begin(context, stage === 'Before hooks');
  if (prerequisite) return prerequisite;
  if (stage === 'Before hooks') return 'stage-done';

  // A resumed operation starts from the top, and passes through the stages that it has done.
  const { stage: reached, cancelledAt } = context.run;
  const stages: readonly Stage[] = stagesOf[workflowOf(operation.action)];
  if (reached && stages.indexOf(stage) < stages.indexOf(reached)) return 'stage-done';
  context.apply(withRun, { stage });
  if (cancelledAt && !context.hasSentCalls) throw cancellation(context);
  if (operation.action === 'release') return 'stage-done';
  if (operation.action === 'import') return takeOver(context);

  const wait =
    (await followCalls(context)) ?? allowForEarlierCalls(context) ?? (await accountForLostCreates(context));
  if (wait) return wait;
  // What was learned is saved first, so that it is not lost if the look fails.
  await context.save();

  const decision = await decide(context, stage, await look(context));
  if (!Array.isArray(decision)) return decision;
  if (cancelledAt) throw cancellation(context);
  // The slot was given back if the operation has waited for a person.
  const place = placeInLine(context.record, operation);
  if (await takeSlot(services, place)) return decision;
  await services.store.waiters.write(place, 0);
  return context.heldUpBy('slot', `a free slot on ${place.endpoint}`);
}

/** Admission is not enough: the deployment may have been protected or extended since. This write settles it. */
async function begin(context: StepContext, isAtHooks: boolean): Promise<Move | undefined> {
  const { operation, payload } = context;
  if (operation.scheduledTask) await checkStillDue(context);
  if (operation.scheduledTask && operation.deletes) await checkOnFreshRead(context);
  checkAllowed(context.record, operation);

  const after = 'after' in payload.request ? payload.request.after : undefined;
  const earlier = after === undefined ? undefined : await showOperation(context.services, after);
  if (earlier && !earlier.done)
    return { ...context.heldUpBy('prerequisite', `operation ${earlier.id}`), for: 'person' };
  if (earlier && earlier.status !== 'succeeded') {
    throw new Refusal(
      'prerequisite-failed',
      `This request was to follow operation ${earlier.id}, which ended as ${earlier.status}.`,
    );
  }

  const shared = callsSharedWith(context.record, operation.id);
  // If its work was sent with an earlier operation's, all that is left is to read the result.
  if (shared.length === 0) await checkMayStillBegin(context);
  const heldByHooks = await passBeforeHooks(context, isAtHooks);
  if (heldByHooks) return heldByHooks;
  const platformRequestIds = shared.flatMap(({ requestId }) => requestId ?? []);
  context.apply(withRun, { begunAt: context.now, platformRequestIds });
  await context.save();
  return undefined;
}

/** While it waited for its turn, a freeze may have begun, or its rollout may have been cancelled or run out of time. */
async function checkMayStillBegin({ services, record, operation }: StepContext): Promise<void> {
  if (isHeldByFreeze(operation, record) && !operation.override) await passFreeze(services, record);
  const rollout = operation.rolloutId && (await services.store.rollouts.get(operation.rolloutId));
  if (!rollout) return;
  if (rollout.round.isCancelled)
    throw new Refusal('cancelled', `Rollout ${rollout.id} was cancelled before this began.`);
  if (isPastItsTime(rollout, services.clock.now()))
    throw new Refusal('superseded', `The time of rollout ${rollout.id} ran out before this began.`);
}

/** The last refresh can be an hour old, and someone may have started a machine or added one since. */
async function checkOnFreshRead(context: StepContext): Promise<void> {
  await look(context);
  // The teardown takes its own inventory, and one that does not begin has no receipt.
  context.apply(withRun, { first: undefined, seenSinceLastCall: false });
  await checkStillDue(context);
}

async function checkStillDue({ services, record, operation }: StepContext): Promise<void> {
  const policyContext = await policyContextReader(services)(record);
  const isIt = (task: ScheduledTask) => task.kind === 'operation' && task.key === operation.scheduledTask;
  if (dueNow(record, policyContext).some(isIt)) return;
  const isHeld =
    isPaused(policyContext) && agendaOf(record, policyContext).filter(stopsStartsOrDeletes).some(isIt);
  const why = isHeld
    ? 'Automatic actions were paused'
    : `The ${operation.trigger} no longer needed this operation`;
  throw new Refusal('superseded', `${why} before it began.`);
}
