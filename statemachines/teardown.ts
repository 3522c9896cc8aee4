import type { Definition, TaskFunctions } from './language.ts';
import { admission, endings, hooks, loop, SUCCEEDED, unlessAdmitted } from './states.ts';

export const teardown = (functions: TaskFunctions): Definition => ({
  Comment: 'Deletes a deployment and writes a receipt. Input: {"deployment": "shop"}',
  StartAt: 'Admitted?',
  States: {
    'Admitted?': { Type: 'Choice', Choices: [unlessAdmitted], Default: 'Take inventory' },
    ...admission(functions, 'teardown', 'Take inventory'),
    ...loop(functions, 'Take inventory', 'Stop'),
    ...loop(functions, 'Stop', 'Detach kept disks'),
    ...loop(functions, 'Detach kept disks', 'Delete machines'),
    ...loop(functions, 'Delete machines', 'Delete the rest'),
    ...loop(functions, 'Delete the rest', 'Confirm absence'),
    ...loop(functions, 'Confirm absence', 'Write receipt'),
    ...loop(functions, 'Write receipt', SUCCEEDED),
    ...hooks(functions, 'Take inventory'),
    ...endings(functions),
  },
});
