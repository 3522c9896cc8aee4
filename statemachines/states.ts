// The groups of states that the three workflows are made of.
import type { HookStage, Reason, Stage, Workflow } from '../model/workflow.ts';
import type { Rule, State, States, TaskFunctions } from './language.ts';

/** The functions' own limit. A task is given a little longer, so that the function's error is the one seen. */
export const TASK_FUNCTION_SECONDS = 600;

export const SUCCEEDED = 'Succeeded';
export const WHY_STOPPED = 'Why did it stop?';
const RECORD_CAUSE = 'Record the cause';

type Task = Extract<State, { Type: 'Task' }>;

const because = (reason: Reason, Next: string): Rule => ({ Variable: '$.why', StringEquals: reason, Next });

export function task(functionArn: string, parameters: Task['Parameters'], next: string): Task {
  return {
    Type: 'Task',
    Resource: functionArn,
    Parameters: { ...parameters, 'execution.$': '$$.Execution.Name' },
    TimeoutSeconds: TASK_FUNCTION_SECONDS + 10,
    // Any failure may be retried, Lambda's throttling and timeouts included, because a step looks for a saved call
    // before it sends one.
    Retry: [{ ErrorEquals: ['States.ALL'], IntervalSeconds: 2, BackoffRate: 2, MaxAttempts: 6 }],
    Next: next,
  };
}

/** Tenure starts an execution with a ticket. A person starts one with a request, which has to be admitted first. */
export const unlessAdmitted: Rule = { Not: { Variable: '$.ticket.action', IsPresent: true }, Next: 'Admit' };

export function admission({ admit }: TaskFunctions, workflow: Workflow, then: string): States {
  const parameters = { workflow, 'input.$': '$', 'startedAt.$': '$$.Execution.StartTime' };
  return {
    Admit: task(admit, parameters, 'First in line?'),
    'First in line?': { Type: 'Choice', Choices: [because('may-go-on', then)], Default: WHY_STOPPED },
  };
}

/** Works on a stage, and waits and looks again until it is done. The states are named after it, or after `name`. */
export function loop(
  { step }: TaskFunctions,
  stage: Stage | HookStage,
  then: string,
  name: string = stage,
): States {
  const [isDone, forPlatform, forOthers] = [
    `${name}: done?`,
    `${name}: wait for the platform`,
    `${name}: wait for ${stage.endsWith('hooks') ? 'a hook' : 'a person or an operation'}`,
  ];
  return {
    [name]: {
      ...task(step, { stage, 'ticket.$': '$.ticket' }, isDone),
      Catch: [{ ErrorEquals: ['States.ALL'], ResultPath: '$.failure', Next: RECORD_CAUSE }],
    },
    [isDone]: {
      Type: 'Choice',
      Choices: [
        because(then === SUCCEEDED ? 'succeeded' : 'may-go-on', then),
        because('waits-for-platform', forPlatform),
        because('waits-for-others', forOthers),
      ],
      Default: WHY_STOPPED,
    },
    [forPlatform]: { Type: 'Wait', SecondsPath: '$.seconds', Next: name },
    [forOthers]: { Type: 'Wait', SecondsPath: '$.seconds', Next: name },
  };
}

export const fail = (Comment: string): State => ({
  Type: 'Fail',
  Comment,
  ErrorPath: '$.code',
  CausePath: '$.detail',
});

/** An operation that has no hooks never enters these. `first` is where its work begins. */
export function hooks(functions: TaskFunctions, first: string): States {
  return { ...loop(functions, 'Before hooks', first), ...loop(functions, 'After hooks', SUCCEEDED) };
}

export function endings({ step }: TaskFunctions): States {
  const succeed = (Comment: string): State => ({ Type: 'Succeed', Comment, OutputPath: '$.operation' });
  return {
    [WHY_STOPPED]: {
      Type: 'Choice',
      Choices: [
        because('before-hooks', 'Before hooks'),
        because('after-hooks', 'After hooks'),
        because('succeeded', SUCCEEDED),
        because('handed-over', 'Handed over'),
        because('cancelled', 'Cancelled'),
        because('needs-a-person', 'Needs a person'),
      ],
      Default: 'Failed',
    },
    [RECORD_CAUSE]: task(step, { 'ticket.$': '$.ticket', 'failure.$': '$.failure' }, 'Interrupted'),
    [SUCCEEDED]: succeed('The result was read back. The output is the operation.'),
    'Handed over': succeed(
      'The operation has not ended. It is queued, awaits approval, or goes on in another execution.',
    ),
    Cancelled: fail('It was cancelled, or was no longer called for.'),
    'Needs a person': fail('Someone has to look at the platform. The cause says what for.'),
    Failed: fail('It was refused, or the platform did not do it.'),
    Interrupted: fail(
      'The function kept failing. The operation goes on in a new execution, within a minute.',
    ),
  };
}
