// Bringing a deployment to what its file says, or back to its desired state. Only a plan can tell whether these delete.
import { Refusal } from '../../model/problem.ts';
import { isAbout } from '../rules/drift/accept.ts';
import { wantFile, wantRepairedDisks } from '../rules/drift/asked.ts';
import { describeDrift, driftOf } from '../rules/drift/compare.ts';
import { converging, restoring } from '../rules/goals/converging.ts';
import type { GoalContext } from '../rules/goals/context.ts';
import { type ActionDefinition, type Admission, everything, nothing, type Success } from './definition.ts';
import { actionsOfConvergence } from './equivalents.ts';

const convergence = {
  family: 'Apply',
  deletes: false,
  namesEndState: true,
  amountsTo: (_: unknown, admission: Admission) => actionsOfConvergence(admission),
  addsAtMost: nothing,
  goal: converging,
  putBack: (_: unknown, context: GoalContext) => restoring(context),
} as const;

function noteChangedInputs({ record, operation, lookups }: Success): void {
  if (lookups.inputs) record.inputsChangedBy.push(operation.id);
}

export const apply: ActionDefinition<'apply'> = {
  ...convergence,
  // A file's own settings can be applied to what is expired or only observed. Its plan is checked for the rest.
  touchesPlatform: false,
  mayStartMachines: false,
  changes: everything,
  isAvailable: () => false,
  afterSuccess({ spec }, success) {
    noteChangedInputs(success);
    wantFile(success.record, spec);
  },
};

export const repairDrift: ActionDefinition<'repair-drift'> = {
  ...convergence,
  touchesPlatform: true,
  mayStartMachines: true,
  changes: ['machines'],
  isAvailable: ({ exists, record }) => exists && record.drift.length > 0,
  afterSuccess(_, success) {
    const { record, lookups } = success;
    const { linesLeft = [] } = lookups;
    noteChangedInputs(success);
    wantRepairedDisks(record, linesLeft);
    const left = driftOf(record).find((line) => !linesLeft.some((other) => isAbout(other, line)));
    if (left) throw new Refusal('no-effect', `On reading back, ${describeDrift(left)}`);
  },
};
