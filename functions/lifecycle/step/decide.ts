// Given what is there, says what a stage does next.
import type { Observation } from '../../../model/observation.ts';
import { messageOf, Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records.ts';
import type { Stage } from '../../../model/workflow.ts';
import { callsRiddenBy, isBlocked } from '../../rules/operations/calls.ts';
import { type Change, isChores, maySkip, type Phase } from '../../rules/goals/change.ts';
import { checkMayChangePlatform } from '../../rules/status/allowed.ts';
import { checkWithinPlan } from '../../rules/files/plan.ts';
import { cleanUpOf, goalOf, isConvergence, onlyLooks, wholeGoalOf } from '../../rules/goals/index.ts';
import { machinesToRemove } from '../../rules/goals/removing.ts';
import { checkWithinShown } from '../../rules/plan/losses.ts';
import { checkStillAbandoned } from '../../rules/leases/expiry.ts';
import { checkNoKeptDiskWaits } from '../disks/blank-disks.ts';
import { withoutValues } from '../store/payload.ts';
import type { PlannedCall } from '../ports/adapter.ts';
import { situationOf } from './goal-context.ts';
import { doChores } from './local-changes.ts';
import { allowForLag, awaitEffect } from './effect.ts';
import { nextDuplicate } from './lost-creates.ts';
import { namedForTiming } from './pace.ts';
import { nextPass } from './passes.ts';
import { carrying, withRiders } from './riders.ts';
import type { Move, Turn } from './context.ts';

export type Decision = Move | PlannedCall[];

export async function decide(turn: Turn, stage: Stage, latest: Observation): Promise<Decision> {
  const { record, run, order, operation, adapter } = turn;
  const { request, lookups } = order;
  const situation = situationOf(record, adapter, {
    origin: operation.origin,
    lookups,
    latest,
    first: run.first,
  });
  if (request.action === 'remove-machines')
    run.removing ??= [...machinesToRemove(request.machines, situation)];
  // A failed call is dropped when its operation ends, so what it left has to be on the record by then.
  const lag = turn.ownCalls.some(mayHaveLeftSomething) ? allowForLag(turn) : undefined;
  if (lag) return lag;

  try {
    for (const call of turn.ownCalls) if (call.proof === 'task') failUnlessFallback(call);
    for (const call of callsRiddenBy(record, operation.id)) failUnlessFallback(call);
    if (operation.duty && operation.deletes) checkStillAbandoned(record);
    const goal = goalOf(stage, request, situation);
    if (isConvergence(request)) {
      checkMayChangePlatform(record, goal);
      checkWithinPlan(goal, situation, request.action === 'apply' && request.planId !== undefined);
    } else if (operation.confirmedLosses ?? operation.approvedLosses) {
      // All its stages, so that a teardown does not stop machines and then find that it may not delete them.
      checkWithinShown(operation, wholeGoalOf(request, situation));
    }
    // An operation that was ahead in the queue may have kept a disk since admission.
    if (turn.ownCalls.length === 0) await checkNoKeptDiskWaits(turn.services, record, goal.flat());
    const { phases, riders } = await withRiders(turn, goal, latest);
    const decision = await workOn(turn, phases, latest, onlyLooks(stage));
    if (decision === 'stage-done' && stage === 'Delete the rest')
      return nextPass(turn) ?? (await nextDuplicate(turn)) ?? decision;
    return Array.isArray(decision) ? decision.map((call) => carrying(call, riders)) : decision;
  } catch (error) {
    if (!(error instanceof Refusal) || !turn.ownCalls.some(({ state }) => state === 'succeeded')) throw error;
    // The first failure is the one to report, whatever becomes of putting things back.
    const cleanUp = await workOn(turn, cleanUpOf(request, situation), latest, false).catch((cause: unknown) =>
      reportFailedCleanUp(turn, cause),
    );
    if (cleanUp === 'stage-done') throw error;
    return cleanUp;
  }
}

function reportFailedCleanUp(turn: Turn, cause: unknown): 'stage-done' {
  const why = withoutValues(messageOf(cause), turn.order);
  const level = cause instanceof Refusal ? 'info' : 'error';
  turn.services.log[level]('Putting things back failed', { operationId: turn.operation.id, why });
  turn.warn({
    code: 'clean-up-failed',
    detail: `What it had stopped or detached could not be put back. ${why}`,
  });
  return 'stage-done';
}

function mayHaveLeftSomething({ state, handle, makes, madeId }: Call): boolean {
  const standsAlone = makes?.kind === 'machine' || makes?.independent === true;
  return state === 'failed' && standsAlone && handle !== undefined && madeId === undefined;
}

async function workOn(
  turn: Turn,
  phases: Phase[],
  latest: Observation,
  onlyLooking: boolean,
): Promise<Decision> {
  for (const phase of phases.filter(({ length }) => length > 0)) {
    const decision = isChores(phase)
      ? await doChores(turn, phase)
      : callsFor(turn, phase, latest, onlyLooking);
    if (decision) return decision;
  }
  return 'stage-done';
}

/** Answers nothing if the adapter passes over these changes. */
function callsFor(
  turn: Turn,
  changes: Change[],
  latest: Observation,
  onlyLooking: boolean,
): Decision | undefined {
  const { record, order, ownCalls } = turn;
  const outstanding = new Set(changes.map(({ key }) => key));
  const stillMatters = ({ covers }: Call) => covers.some((key) => outstanding.has(key));
  const failed = new Set(ownCalls.filter(({ state }) => state === 'failed').map(({ key }) => key));
  const succeeded = ownCalls.filter(({ state }) => state === 'succeeded');
  const results = new Map(succeeded.map(({ key, result = {} }) => [key, result]));
  const [{ findings }, { isUrgent }] = [order, turn.operation];
  const planned = turn.adapter.choose({ changes, latest, findings, failed, results, isUrgent });
  if (planned.length === 0 && (changes.every(maySkip) || ownCalls.some(isBlocked))) return undefined;

  for (const call of ownCalls.filter(stillMatters)) failUnlessFallback(call);
  const unknown = record.calls.find((call) => call.state === 'unknown' && stillMatters(call));
  if (unknown) throw outcomeUnknown(turn, unknown);

  // A call is never sent twice by one operation, however it ended.
  const sent = new Map(ownCalls.map((call) => [call.key, call]));
  const unsent = planned.filter(({ key }) => !sent.has(key));
  if (unsent.length > 0 && !onlyLooking) return namedForTiming(unsent, changes);
  return awaitEffect(
    turn,
    changes,
    planned.flatMap(({ key }) => sent.get(key) ?? []),
  );
}

/** A person's no is final. Trying another way would be going round them. */
function failUnlessFallback({ error, fallback, advice }: Call): void {
  const hasFallback = fallback === 'on-refusal' ? error?.code === 'platform-refused' : fallback !== undefined;
  const byAPerson = error?.code === 'approval-rejected' || error?.code === 'cancelled';
  if (error && (byAPerson || !hasFallback))
    throw Refusal.from(advice && !byAPerson ? { ...error, detail: `${error.detail} ${advice}` } : error);
}

function outcomeUnknown({ endpoint }: Turn, { summary, operationId }: Call): Refusal {
  return new Refusal(
    'outcome-unknown',
    `Tenure cannot tell whether ${endpoint.name} carried out "${summary}", and sending it twice could do harm. ` +
      `Look on the platform, then run: tenure op resolve ${operationId} made|not-made`,
  );
}
