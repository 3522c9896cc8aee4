import { type Stage, stagesOf, type Workflow } from '../model/workflow.ts';
import type { Definition, Retrier, State, TaskFunctions } from './language.ts';

/** The functions' own limit. A task is given a little longer, so that the function's error is the one seen. */
export const TASK_FUNCTION_SECONDS = 600;

/**
 * Any failure may be retried, Lambda's throttling and timeouts included, because a step looks for a saved call
 * before it sends one. When these run out the execution fails, and the tick starts the next attempt.
 */
const retryAnything: Retrier = {
  ErrorEquals: ['States.ALL'],
  IntervalSeconds: 2,
  BackoffRate: 2,
  MaxAttempts: 6,
};

function task(functionArn: string, parameters: Record<string, string>, next: string): State {
  return {
    Type: 'Task',
    Resource: functionArn,
    Parameters: { ...parameters, 'execution.$': '$$.Execution.Name' },
    TimeoutSeconds: TASK_FUNCTION_SECONDS + 10,
    Retry: [retryAnything],
    Next: next,
  };
}

/** Goes where a function's verdict says. Whatever the stage, the operation may have ended. */
function choice(routes: { continue?: string; wait?: string }): State {
  const targets = Object.entries({ ...routes, fail: 'Failed' });
  return {
    Type: 'Choice',
    Choices: targets.map(([verdict, Next]) => ({ Variable: '$.next', StringEquals: verdict, Next })),
    Default: 'Finished',
  };
}

/** Act, wait, check: the loop that every stage is. */
function actWaitCheck(stage: Stage, next: Stage | undefined, stepArn: string): Record<string, State> {
  const [check, wait] = [`${stage}: done?`, `${stage}: wait`];
  return {
    [stage]: task(stepArn, { stage, 'ticket.$': '$.ticket' }, check),
    [check]: choice({ wait, ...(next && { continue: next }) }),
    [wait]: { Type: 'Wait', SecondsPath: '$.seconds', Next: stage },
  };
}

/** Tenure starts an execution with a ticket. A person starts one with a request, which must be admitted. */
function entrance(workflow: Workflow, firstStage: Stage, admitArn: string): Record<string, State> {
  return {
    'Started by Tenure?': {
      Type: 'Choice',
      Choices: [{ Variable: '$.ticket.operationId', IsPresent: true, Next: firstStage }],
      Default: 'Admit',
    },
    Admit: task(
      admitArn,
      { workflow, 'input.$': '$', 'startedAt.$': '$$.Execution.StartTime' },
      'First in line?',
    ),
    'First in line?': choice({ continue: firstStage }),
  };
}

export function stateMachine(workflow: Workflow, comment: string, functions: TaskFunctions): Definition {
  const stages: readonly [Stage, ...Stage[]] = stagesOf[workflow];
  const loops = stages.flatMap((stage, index) =>
    Object.entries(actWaitCheck(stage, stages[index + 1], functions.step)),
  );
  return {
    Comment: comment,
    StartAt: 'Started by Tenure?',
    States: {
      ...entrance(workflow, stages[0], functions.admit),
      ...Object.fromEntries(loops),
      Finished: {
        Type: 'Succeed',
        Comment: 'The output is the operation. With done: false, it goes on in another execution.',
        OutputPath: '$.operation',
      },
      Failed: { Type: 'Fail', ErrorPath: '$.code', CausePath: '$.detail' },
    },
  };
}
