import type { Family } from '../functions/actions/definition.ts';
import { definitionOf } from '../functions/actions/index.ts';
import { ActionName } from '../model/actions.ts';
import { workflowOf } from '../model/workflow.ts';
import type { Definition, Rule, TaskFunctions } from './language.ts';
import { admission, endings, hooks, loop, SUCCEEDED, unlessAdmitted } from './states.ts';

const routes = ActionName.options
  .filter((action) => workflowOf(action) === 'day2')
  .map((action): Rule => ({
    Variable: '$.ticket.action',
    StringEquals: action,
    Next: definitionOf(action).family,
  }));

export function day2(functions: TaskFunctions): Definition {
  const branch = (family: Family) => loop(functions, 'Act', SUCCEEDED, family);
  return {
    Comment: 'Runs one action on a deployment. Input: {"deployment": "shop", "action": "power-off"}',
    StartAt: 'Which kind of work?',
    States: {
      'Which kind of work?': { Type: 'Choice', Choices: [unlessAdmitted, ...routes], Default: 'Record only' },
      ...admission(functions, 'day2', 'Which kind of work?'),
      ...branch('Power'),
      ...branch('Resize'),
      ...branch('Disks'),
      ...branch('Snapshots'),
      ...branch('Machines'),
      ...branch('Apply'),
      ...branch('Platform action'),
      ...branch('Import'),
      ...branch('Record only'),
      ...hooks(functions, 'Which kind of work?'),
      ...endings(functions),
    },
  };
}
