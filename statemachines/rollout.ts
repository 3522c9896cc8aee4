import type { RolloutResult } from '../model/workflow.ts';
import type { Definition, Rule, State, TaskFunctions } from './language.ts';
import { fail, task } from './states.ts';

const WORK = 'Work on the batch';

const because = (reason: RolloutResult['why'], Next: string): Rule => ({
  Variable: '$.why',
  StringEquals: reason,
  Next,
});
const wait: State = { Type: 'Wait', SecondsPath: '$.seconds', Next: WORK };
const succeed = (Comment: string): State => ({ Type: 'Succeed', Comment, OutputPath: '$.rollout' });

/** The members and their progress stay in the table, so no payload grows with the rollout. */
export function rollout({ admit }: TaskFunctions): Definition {
  return {
    Comment:
      'Runs a list of actions over many deployments, a batch at a time. Start it with: tenure rollout start FILE',
    StartAt: WORK,
    States: {
      [WORK]: task(admit, { 'rollout.$': '$' }, 'What next?'),
      'What next?': {
        Type: 'Choice',
        Choices: [
          because('may-go-on', WORK),
          because('waits-for-start', 'Wait for the start time'),
          because('waits-for-batch', 'Wait for the operations'),
          because('waits-for-pause', 'Pause between batches'),
          because('waits-for-freeze', 'Wait for a freeze to end'),
          because('succeeded', 'Succeeded'),
          because('handed-over', 'Handed over'),
          because('halted', 'Halted'),
          because('cancelled', 'Cancelled'),
        ],
        Default: 'Failed',
      },
      'Wait for the start time': wait,
      'Wait for the operations': wait,
      'Pause between batches': wait,
      'Wait for a freeze to end': wait,
      Succeeded: succeed('Every step succeeded on every deployment.'),
      'Handed over': succeed('The rollout has not ended. It goes on in another execution.'),
      Halted: fail('More deployments failed than it allows, or it ran too late. The rest were not begun.'),
      Cancelled: fail('Someone cancelled it.'),
      Failed: fail('It came to every deployment, and some failed.'),
    },
  };
}
