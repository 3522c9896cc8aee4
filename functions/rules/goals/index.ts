// A goal is what a request still needs, given what is there. It refuses a request that does not fit.
import type { Request } from '../../../model/actions.ts';
import { Refusal } from '../../../model/problem.ts';
import { type Stage, stagesOf, workflowOf } from '../../../model/workflow.ts';
import { definitionOf } from '../../actions/index.ts';
import type { Phase } from './change.ts';
import { isToBeCreated } from './building.ts';
import type { Convergence } from './converging.ts';
import { checkNothingSparedIsDeleted, checkStrangersWereShown } from './removing.ts';
import type { GoalContext } from './context.ts';

export function goalOf(stage: Stage, request: Request, context: GoalContext): Phase[] {
  checkStrangersWereShown(request, context.latest, context.listsMachines);
  return phasesOf(stage, request, context);
}

function phasesOf(stage: Stage, request: Request, context: GoalContext): Phase[] {
  const phases = definitionOf(request.action).goal(request, context, stage);
  if (workflowOf(request.action) !== 'day2') return phases;
  // Even a request that only adds may have to clear away what a failed try left.
  if (
    context.isProtected &&
    phases.flat().some(({ kind }) => kind === 'delete-machine' || kind === 'delete-disk')
  ) {
    throw new Refusal(
      'protected',
      'A machine or a disk would have to be deleted, and the deployment is protected. Unprotect it first.',
    );
  }
  checkNothingSparedIsDeleted(phases, context);
  return phases;
}

export function isConvergence(request: Request): request is Convergence {
  return request.action === 'apply' || request.action === 'repair-drift';
}

/** What is put back even when the operation fails: a machine that was stopped for a change starts again. */
export function cleanUpOf(request: Request, context: GoalContext): Phase[] {
  return definitionOf(request.action).putBack?.(request, context) ?? [];
}

/** All that can be foreseen of a request before it begins. What a recycle leads to is its destroy. */
export function wholeGoalOf(request: Request, context: GoalContext): Phase[] {
  if (request.action === 'recycle') return wholeGoalOf({ ...request, action: 'destroy' }, context);
  const stages: readonly Stage[] = stagesOf[workflowOf(request.action)];
  const isNew = request.action === 'provision' && isToBeCreated(context);
  const stage = (isNew ? undefined : stages.at(-1)) ?? 'Create';
  const duplicates = request.action === 'destroy' ? context.duplicates : [];
  return [context.latest, ...duplicates].flatMap((latest) =>
    phasesOf(stage, request, { ...context, latest }),
  );
}

/** These stages make no call. They only look, and fail the operation if anything is outstanding. */
export function onlyLooks(stage: Stage): boolean {
  return stage === 'Read back' || stage === 'Confirm absence' || stage === 'Write receipt';
}
