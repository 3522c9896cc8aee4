import type { Workflow } from '../model/workflow.ts';
import { day2 } from './day2.ts';
import type { Definition, TaskFunctions } from './language.ts';
import { provision } from './provision.ts';
import { rollout } from './rollout.ts';
import { teardown } from './teardown.ts';

export const stateMachineNames: Record<Workflow, string> = {
  provision: 'Provision',
  day2: 'Day2',
  teardown: 'Teardown',
  rollout: 'Rollout',
};

export function definitions(functions: TaskFunctions): Record<Workflow, Definition> {
  return {
    provision: provision(functions),
    day2: day2(functions),
    teardown: teardown(functions),
    rollout: rollout(functions),
  };
}
