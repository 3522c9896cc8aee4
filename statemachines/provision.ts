import type { Definition, TaskFunctions } from './language.ts';
import { admission, endings, hooks, loop, SUCCEEDED, unlessAdmitted } from './states.ts';

export const provision = (functions: TaskFunctions): Definition => ({
  Comment:
    'Creates a deployment. Input: a spec, such as {"name": "shop", "endpoint": "vra8", "catalog": {"item": "Linux Server"}}',
  StartAt: 'Admitted?',
  States: {
    'Admitted?': { Type: 'Choice', Choices: [unlessAdmitted], Default: 'Create' },
    ...admission(functions, 'provision', 'Create'),
    ...loop(functions, 'Create', 'Configure'),
    ...loop(functions, 'Configure', 'Start'),
    ...loop(functions, 'Start', 'Read back'),
    ...loop(functions, 'Read back', SUCCEEDED),
    ...hooks(functions, 'Create'),
    ...endings(functions),
  },
});
