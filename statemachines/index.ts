import type { Workflow } from '../model/workflow.ts';
import { stateMachine } from './fragments.ts';
import type { Definition, TaskFunctions } from './language.ts';

export const stateMachineNames: Record<Workflow, string> = {
  provision: 'Provision',
  day2: 'Day2',
  teardown: 'Teardown',
};

/** The comments are what a person sees in the console, so they say what to type. */
export function definitions(functions: TaskFunctions): Record<Workflow, Definition> {
  return {
    provision: stateMachine(
      'provision',
      'Creates a deployment. Input: a spec, such as {"name": "shop", "endpoint": "vra8", "catalog": {"item": "Linux Server"}}',
      functions,
    ),
    day2: stateMachine(
      'day2',
      'Runs one action on a deployment. Input: {"deployment": "shop", "action": "power-off"}',
      functions,
    ),
    teardown: stateMachine(
      'teardown',
      'Deletes a deployment and writes a receipt. Input: {"deployment": "shop"}',
      functions,
    ),
  };
}
