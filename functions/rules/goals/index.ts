import type { Request } from '../../../model/actions.ts';
import type { PlannedChange } from '../../../model/api.ts';
import type { Observation } from '../../../model/observation.ts';
import { type Stage, stagesOf, workflowOf } from '../../../model/workflow.ts';
import { type Change, describeChange } from '../change.ts';
import { day2Changes } from './day2.ts';
import { provisionChanges } from './provision.ts';
import type { Situation } from './situation.ts';
import { teardownChanges } from './teardown.ts';

/** What a stage still has to bring about. It refuses a request that does not fit what is there. */
export function changesFor(stage: Stage, request: Request, situation: Situation): Change[] {
  if (request.action === 'provision') return provisionChanges(stage, request.spec, situation);
  if (request.action === 'destroy') return teardownChanges(stage, situation);
  return day2Changes(request, situation);
}

/** These stages make no call. They only look, and fail the operation if anything is outstanding. */
export function onlyLooks(stage: Stage): boolean {
  return stage === 'Read back' || stage === 'Confirm absence';
}

/** An adapter may pass over these stages, when a later one does their work anyway. */
export function mayBeSkipped(stage: Stage): boolean {
  return stage === 'Stop' || stage === 'Delete machines';
}

/** What a request would change, starting from `observed`. */
export function planFor(request: Request, observed: Observation): PlannedChange[] {
  if (request.action === 'provision' && !observed.exists) return plannedCreation(request);
  const situation = { first: observed, latest: observed, carriedOut: new Set<string>() };
  const changes = stagesOf[workflowOf(request.action)]
    .flatMap((stage) => changesFor(stage, request, situation))
    .filter(({ kind }) => kind !== 'stop-to-delete');
  return [...new Map(changes.map((change) => [change.key, change])).values()].map(describeChange);
}

/** The machines do not exist yet, so what will be done to them is told from the spec. */
function plannedCreation({ spec }: Extract<Request, { action: 'provision' }>): PlannedChange[] {
  const setting = (target: string, field: string, to: string | number): PlannedChange => ({
    target,
    field,
    from: null,
    to,
    restarts: false,
    losesData: false,
  });
  return [
    describeChange({ kind: 'create', key: 'create', spec }),
    ...(spec.machines ?? []).flatMap(({ name, power, disks = [] }) => [
      ...disks.map((disk) => setting(name, `disks.${disk.name}.sizeGb`, disk.sizeGb)),
      ...(power ? [setting(name, 'power', power)] : []),
    ]),
  ];
}
