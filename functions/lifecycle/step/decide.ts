// Given what is there, says what a stage does next.
import { secondsIn } from '../../../model/duration.ts';
import type { Observation } from '../../../model/observation.ts';
import { messageOf, Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import { sentence } from '../../../model/wording.ts';
import type { Stage } from '../../../model/workflow.ts';
import { withAttempts, withDisks } from '../../rules/files/made-from.ts';
import {
  callsSharedWith,
  goesOnPastFailures,
  hasNoOtherWay,
  isBlocked,
  wasStoppedByAPerson,
} from '../../rules/operations/calls.ts';
import { type Change, changesIn, isLocal, maySkip, ofKind, type Phase } from '../../rules/goals/change.ts';
import { withoutValues } from '../../rules/operations/redaction.ts';
import { withRun } from '../../rules/revise.ts';
import { checkMayChangePlatform } from '../../rules/status/allowed.ts';
import { checkWithinPlan } from '../../rules/files/plan.ts';
import { cleanUpOf, goalOf, isConvergence, onlyLooks, wholeGoalOf } from '../../rules/goals/index.ts';
import { machinesToRemove } from '../../rules/goals/removing.ts';
import { consequencesIn } from '../../rules/goals/sequence.ts';
import { wantOrder } from '../../rules/order/entries.ts';
import { checkWithinShown } from '../../rules/plan/losses.ts';
import { checkStillAbandoned } from '../../rules/leases/expiry.ts';
import { checkNoKeptDiskWaits } from '../disks/blank-disks.ts';
import type { PlannedCall } from '../ports/adapter.ts';
import { changeDesiredSpec } from '../store/desired-spec.ts';
import { goalContextOf } from './goal-context.ts';
import { makeLocalChanges } from './local-changes.ts';
import { allowForLag, awaitEffect } from './effect.ts';
import { nextDuplicate } from './lost-creates.ts';
import { namedForTiming } from './pace.ts';
import { nextPass } from './passes.ts';
import { type BatchedOperation, carrying, withBatchedOperations } from './batching.ts';
import type { Move, StepContext } from './context.ts';
import { storedAsAsked } from '../../rules/hooks/settings.ts';

export type Decision = Move | PlannedCall[];

export async function decide(context: StepContext, stage: Stage, latest: Observation): Promise<Decision> {
  const { record, run, payload, operation } = context;
  const { request, lookups } = payload;
  const goalContext = goalContextOf(record, {
    rootOperationId: operation.rootOperationId,
    lookups,
    latest,
    first: run.first,
  });
  if (request.action === 'remove-machines' && !run.removing)
    context.apply(withRun, { removing: [...machinesToRemove(request.machines, goalContext)] });
  // A failed call is dropped when its operation ends, so what it left has to be on the record by then.
  const lag = context.ownCalls.some(mayHaveLeftSomething) ? allowForLag(context) : undefined;
  if (lag) return lag;

  try {
    if (run.failure) throw Refusal.from(run.failure);
    for (const call of context.ownCalls) if (call.proof === 'task') failUnlessFallback(call);
    for (const call of callsSharedWith(record, operation.id)) failUnlessFallback(call);
    if (operation.scheduledTask && operation.deletes) checkStillAbandoned(record);
    const goal = goalOf(stage, request, goalContext);
    if (isConvergence(request)) {
      checkMayChangePlatform(record, goal);
      checkWithinPlan(goal, goalContext, request.action === 'apply' && request.planId !== undefined);
    } else if (operation.confirmedLosses ?? operation.approvedLosses) {
      // All its stages, so that a teardown does not stop machines and then find that it may not delete them.
      checkWithinShown(record, operation, wholeGoalOf(request, goalContext));
    }
    // An operation that was ahead in the queue may have kept a disk since admission.
    if (context.ownCalls.length === 0) await checkNoKeptDiskWaits(context.services, record, goal.flat());
    const { phases, batchedOperations } = await withBatchedOperations(context, goal, latest);
    const decision = await workOn(context, phases, latest, onlyLooks(stage));
    if (decision === 'stage-done' && stage === 'Delete the rest')
      return nextPass(context) ?? (await nextDuplicate(context)) ?? decision;
    if (!Array.isArray(decision)) return decision;
    await storeSpecs(context, changesIn(phases), batchedOperations);
    return decision.map((call) => carrying(call, batchedOperations));
  } catch (cause) {
    if (!(cause instanceof Refusal)) throw cause;
    const error = run.failure
      ? cause
      : withConsequences(cause, () => consequencesIn(goalOf(stage, request, goalContext), goalContext));
    if (!context.ownCalls.some(({ state }) => state === 'succeeded')) throw error;
    // The first failure is the one to report, whatever becomes of putting things back.
    const cleanUp = await workOn(context, cleanUpOf(request, goalContext), latest, false).catch(
      (cause: unknown) => reportFailedCleanUp(context, cause),
    );
    if (cleanUp === 'stage-done') throw error;
    if (Array.isArray(cleanUp)) context.apply(withRun, { failure: context.scrub(error.problem) });
    return cleanUp;
  }
}

/** A goal that cannot be worked out has nothing to add. */
function withConsequences(error: Refusal, consequences: () => string[]): Refusal {
  try {
    const more = consequences();
    return more.length > 0
      ? Refusal.from({ ...error.problem, detail: [sentence(error.problem.detail), ...more].join(' ') })
      : error;
  } catch (cause) {
    if (cause instanceof Refusal) return error;
    throw cause;
  }
}

/** It is saved with the calls, so that whatever they make has its spec, however the operation ends. */
async function storeSpecs(context: StepContext, changes: Change[], batch: BatchedOperation[]): Promise<void> {
  const makesMachines = changes.some(({ kind }) => kind === 'create' || kind === 'create-machine');
  if (!makesMachines && !changes.some(({ kind }) => kind === 'add-disk')) return;
  context.apply(
    wantOrder,
    ofKind(changes, 'create-machine').map(({ spec }) => spec),
  );
  const { services, record, operation } = context;
  const rootOf = ({ key }: Change) =>
    (batch.find(({ covers }) => covers.includes(key)) ?? operation).rootOperationId;
  context.record = await changeDesiredSpec(services, record, (stored) =>
    withDisks(
      makesMachines
        ? storedAsAsked(
            withAttempts(stored, record, changes, rootOf),
            context.payload,
            operation.rootOperationId,
          )
        : stored,
      changes,
    ),
  );
}

function reportFailedCleanUp(context: StepContext, cause: unknown): 'stage-done' {
  const why = withoutValues(messageOf(cause), context.payload);
  const level = cause instanceof Refusal ? 'info' : 'error';
  context.services.log[level]('Putting things back failed', { operationId: context.operation.id, why });
  context.warn({
    code: 'clean-up-failed',
    detail: `What the operation had stopped or detached could not be put back. ${why}`,
  });
  return 'stage-done';
}

function mayHaveLeftSomething({ state, handle, makes, madeId }: Call): boolean {
  const standsAlone = makes?.kind === 'machine' || makes?.independent === true;
  return state === 'failed' && standsAlone && handle !== undefined && madeId === undefined;
}

async function workOn(
  context: StepContext,
  phases: Phase[],
  latest: Observation,
  onlyLooking: boolean,
): Promise<Decision> {
  for (const phase of phases.filter(({ length }) => length > 0)) {
    const decision = isLocal(phase)
      ? await makeLocalChanges(context, phase)
      : callsFor(context, worthTrying(context, phase), latest, onlyLooking);
    if (decision) return decision;
  }
  return 'stage-done';
}

/** A failure ends a schedule's or an expiry's operation only once the other machines have had their turn. */
function worthTrying({ operation, ownCalls }: StepContext, changes: Change[]): Change[] {
  if (!goesOnPastFailures(operation)) return changes;
  const failed = new Set(ownCalls.filter(hasNoOtherWay).flatMap(({ covers }) => covers));
  const rest = changes.filter(({ key }) => !failed.has(key));
  return rest.length > 0 ? rest : changes;
}

/** Answers nothing if the adapter passes over these changes. */
function callsFor(
  context: StepContext,
  changes: Change[],
  latest: Observation,
  onlyLooking: boolean,
): Decision | undefined {
  const { record, payload, ownCalls } = context;
  const outstanding = new Set(changes.map(({ key }) => key));
  const stillMatters = ({ covers }: Call) => covers.some((key) => outstanding.has(key));
  const failed = new Set(ownCalls.filter(({ state }) => state === 'failed').map(({ key }) => key));
  const succeeded = ownCalls.filter(({ state }) => state === 'succeeded');
  const results = new Map(succeeded.map(({ key, result = {} }) => [key, result]));
  const [{ admissionData }, { isUrgent }] = [payload, context.operation];
  const planned = context.adapter.choose({ changes, latest, admissionData, failed, results, isUrgent });
  if (planned.length === 0 && (changes.every(maySkip) || ownCalls.some(isBlocked))) return undefined;

  for (const call of ownCalls.filter(stillMatters)) failUnlessFallback(call);
  const unknown = record.work.calls.find((call) => call.state === 'unknown' && stillMatters(call));
  if (unknown) throw outcomeUnknown(context, unknown);

  // A call is never sent twice by one operation, however it ended.
  const sent = new Map(ownCalls.map((call) => [call.key, call]));
  const unsent = planned.filter(({ key }) => !sent.has(key));
  if (unsent.length > 0 && !onlyLooking) return namedForTiming(withExpiries(unsent, changes), changes);
  return awaitEffect(
    context,
    changes,
    planned.flatMap(({ key }) => sent.get(key) ?? []),
  );
}

/** An expiry is saved with the call, so that it holds for what that call makes, however the operation ends. */
function withExpiries(calls: PlannedCall[], changes: Change[]): PlannedCall[] {
  const expiries = new Map(ofKind(changes, 'snapshot').map(({ key, expiresIn }) => [key, expiresIn]));
  return calls.map((call) => {
    const [expiresIn] = call.covers.flatMap((key) => expiries.get(key) ?? []);
    return expiresIn && call.makes
      ? { ...call, makes: { ...call.makes, keepForSeconds: secondsIn(expiresIn) } }
      : call;
  });
}

/** A person's no is final. Trying another way would be going round them. */
function failUnlessFallback(call: Call): void {
  const { error, advice, remedy } = call;
  if (!error) return;
  if (wasStoppedByAPerson(call)) throw Refusal.from(error);
  if (hasNoOtherWay(call))
    throw Refusal.from(advice ? { ...error, detail: `${error.detail} ${advice}`, remedy } : error);
}

function outcomeUnknown({ endpoint }: StepContext, { summary, operationId }: Call): Refusal {
  return new Refusal(
    'outcome-unknown',
    `Tenure cannot tell whether ${endpoint.name} carried out "${summary}", and sending it twice could do harm.`,
    { remedy: { kind: 'resolve', params: { operationId } } },
  );
}
