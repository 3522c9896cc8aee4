// Bringing a deployment to what its file says, or back to its desired state. Only a plan can tell whether these delete.
import type { Lookups } from '../../model/records/payload.ts';
import { Refusal } from '../../model/problem.ts';
import { isAbout } from '../rules/drift/accept.ts';
import { wantFile, wantRepairedDisks } from '../rules/drift/asked.ts';
import { describeDrift, driftOf } from '../rules/drift/compare.ts';
import { converging, restoring } from '../rules/goals/converging.ts';
import type { GoalContext } from '../rules/goals/context.ts';
import { fieldDetails } from '../rules/plan/details.ts';
import { type ActionDefinition, type Admission, everything, nothing } from './definition.ts';
import { actionsOfConvergence } from './equivalents.ts';

const convergence = {
  family: 'Apply',
  deletes: false,
  namesEndState: true,
  amountsTo: (_: unknown, admission: Admission) => actionsOfConvergence(admission),
  addsAtMost: nothing,
  details: (_: unknown, { permits, inputs }: Lookups) => [...new Set(permits), ...fieldDetails({ inputs })],
  goal: converging,
  inputsChanged: (_: unknown, { inputs }: Lookups) => inputs,
  putBack: (_: unknown, context: GoalContext) => restoring(context),
} as const;

export const apply: ActionDefinition<'apply'> = {
  ...convergence,
  // A file's own settings can be applied to what is expired or only observed. Its plan is checked for the rest.
  touchesPlatform: false,
  mayStartMachines: false,
  changes: everything,
  isAvailable: () => false,
  afterSuccess: ({ spec }, { record }) => wantFile(record, spec),
};

export const repairDrift: ActionDefinition<'repair-drift'> = {
  ...convergence,
  touchesPlatform: true,
  mayStartMachines: true,
  changes: ['machines'],
  isAvailable: ({ exists, record }) => exists && record.observed.drift.length > 0,
  afterSuccess: (_, { record, lookups }) => wantRepairedDisks(record, lookups.linesLeft ?? []),
  checkResult({ record, lookups }) {
    const { linesLeft = [] } = lookups;
    const left = driftOf(record).find((line) => !linesLeft.some((other) => isAbout(other, line)));
    if (left)
      throw new Refusal('no-effect', `A difference is left after the changes. ${describeDrift(left)}`);
  },
};
