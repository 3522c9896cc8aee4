// A goal is what a request still needs, given what is there. It refuses a request that does not fit.
import type { Request } from '../../../model/actions.ts';
import { Refusal } from '../../../model/problem.ts';
import { type Stage, stagesOf, workflowOf } from '../../../model/workflow.ts';
import type { Phase } from '../change.ts';
import { isToBeCreated, provisioning } from './building.ts';
import { type Convergence, converging, restoring } from './converging.ts';
import { day2Goal, restoration } from './day2.ts';
import { checkNothingSparedIsDeleted, checkStrangersWereShown, tearingDown } from './removing.ts';
import type { Situation } from './situation.ts';

export function goalOf(stage: Stage, request: Request, situation: Situation): Phase[] {
  checkStrangersWereShown(request, situation.latest, situation.listsMachines);
  return phasesOf(stage, request, situation);
}

function phasesOf(stage: Stage, request: Request, situation: Situation): Phase[] {
  if (request.action === 'provision') return provisioning(stage, request.spec, situation);
  if (request.action === 'import') return [];
  if (request.action === 'destroy') return tearingDown(stage, request.keepDisks ?? false, situation);
  const phases = isConvergence(request)
    ? converging(request, situation)
    : [...day2Goal(request, situation), ...restoration(request, situation)];
  // Even a request that only adds may have to clear away what a failed try left.
  if (
    situation.isProtected &&
    phases.flat().some(({ kind }) => kind === 'delete-machine' || kind === 'delete-disk')
  ) {
    throw new Refusal(
      'protected',
      'A machine or a disk would have to be deleted, and the deployment is protected. Unprotect it first.',
    );
  }
  checkNothingSparedIsDeleted(phases, situation);
  return phases;
}

export function isConvergence(request: Request): request is Convergence {
  return request.action === 'apply' || request.action === 'repair-drift';
}

/** What is put back even when the operation fails: a machine that was stopped for a change starts again. */
export function cleanUpOf(request: Request, situation: Situation): Phase[] {
  if (isConvergence(request)) return restoring(situation);
  return request.action === 'provision' || request.action === 'import' || request.action === 'destroy'
    ? []
    : restoration(request, situation);
}

/** All that can be foreseen of a request before it begins. */
export function wholeGoalOf(request: Request, situation: Situation): Phase[] {
  const stages: readonly Stage[] = stagesOf[workflowOf(request.action)];
  const isNew = request.action === 'provision' && isToBeCreated(situation);
  const stage = (isNew ? undefined : stages.at(-1)) ?? 'Create';
  const duplicates = request.action === 'destroy' ? situation.duplicates : [];
  return [situation.latest, ...duplicates].flatMap((latest) =>
    phasesOf(stage, request, { ...situation, latest }),
  );
}

/** These stages make no call. They only look, and fail the operation if anything is outstanding. */
export function onlyLooks(stage: Stage): boolean {
  return stage === 'Read back' || stage === 'Confirm absence' || stage === 'Write receipt';
}
