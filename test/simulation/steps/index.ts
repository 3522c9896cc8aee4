import { approvalSteps } from './approvals.ts';
import { askingSteps } from './asking.ts';
import { daySteps } from './days.ts';
import { executionSteps } from './executions.ts';
import { fileSteps } from './files.ts';
import { importSteps } from './imports.ts';
import { interveningSteps } from './intervening.ts';
import { nameSteps } from './names.ts';
import { outsiderSteps } from './outsiders.ts';
import { rolloutSteps } from './rollouts.ts';
import { teamSteps } from './teams.ts';
import { timekeepingSteps } from './timekeeping.ts';

/**
 * Every kind of step that a history can have.
 * - `weight` is how often it is drawn, 1 unless given.
 * - `draw({ chance, serial, deployment })` gives the step's own fields as plain data, or nothing to pass.
 * - `play(step, stage)` does it. The next step does not wait for it, unless the kind `isAwaited`.
 */
export const stepKinds = {
  ...askingSteps,
  ...interveningSteps,
  ...executionSteps,
  ...outsiderSteps,
  ...approvalSteps,
  ...timekeepingSteps,
  ...daySteps,
  ...teamSteps,
  ...fileSteps,
  ...importSteps,
  ...nameSteps,
  ...rolloutSteps,
};
