import { Stack, Validations } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { DefinitionBody, type IStateMachine, StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import type { Construct } from 'constructs';
import type { Workflow } from '../model/workflow.ts';
import { definitions, stateMachineNames } from '../statemachines/index.ts';
import type { Functions } from './functions.ts';
import { stateMachineName } from './names.ts';

export type StateMachines = Record<Workflow, IStateMachine>;

export function addStateMachines(scope: Construct, { admit, step }: Functions): StateMachines {
  const tasks = { admit: admit.functionArn, step: step.functionArn };
  const rendered = definitions(tasks);

  function add(workflow: Workflow): StateMachine {
    const machine = new StateMachine(scope, stateMachineNames[workflow], {
      stateMachineName: stateMachineName(scope, workflow),
      definitionBody: DefinitionBody.fromString(Stack.of(scope).toJsonString(rendered[workflow])),
    });
    const called = Object.values(rendered[workflow].States).flatMap((state) =>
      state.Type === 'Task' ? state.Resource : [],
    );
    machine.addToRolePolicy(
      new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources: [...new Set(called)] }),
    );
    Validations.of(machine).acknowledge(
      {
        id: 'AwsSolutions-SF1',
        reason:
          'The history and the audit trail already record each step, and log delivery needs rights on every resource.',
      },
      {
        id: 'AwsSolutions-SF2',
        reason:
          'An execution mostly waits for a platform that X-Ray cannot see into, and tracing needs rights on every resource.',
      },
    );
    return machine;
  }
  return {
    provision: add('provision'),
    day2: add('day2'),
    teardown: add('teardown'),
    rollout: add('rollout'),
  };
}
