import type { ActionName } from '../model/actions.ts';
import type { Definition, Rule, TaskFunctions } from './language.ts';
import { admission, endings, loop, SUCCEEDED, unlessAdmitted } from './states.ts';

const families: Record<string, ActionName[]> = {
  Power: ['power-on', 'power-off', 'reboot', 'reset', 'suspend'],
  Resize: ['resize'],
  Disks: ['add-disk', 'grow-disk', 'detach-disk', 'attach-disk', 'remove-disk'],
  Snapshots: ['snapshot', 'revert-snapshot', 'delete-snapshot'],
  Machines: ['add-machines', 'remove-machines'],
  Apply: ['apply', 'repair-drift'],
  'Platform action': ['run', 'update-inputs', 'renew-lease', 'extend-lease'],
  Import: ['import'],
};

const routes = Object.entries(families).flatMap(([family, actions]) =>
  actions.map((action): Rule => ({ Variable: '$.ticket.action', StringEquals: action, Next: family })),
);

export function day2(functions: TaskFunctions): Definition {
  const branch = (family: string) => loop(functions, 'Act', SUCCEEDED, family);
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
      ...endings(functions),
    },
  };
}
