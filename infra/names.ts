import { ArnFormat, Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { Workflow } from '../model/workflow.ts';
import { stateMachineNames } from '../statemachines/index.ts';

export function nameIn(scope: Construct, name: string): string {
  return `${Stack.of(scope).stackName}-${name}`;
}

export function arnIn(scope: Construct, service: string, resource: string, resourceName: string): string {
  return Stack.of(scope).formatArn({
    service,
    resource,
    resourceName,
    arnFormat: ArnFormat.COLON_RESOURCE_NAME,
  });
}

export function stateMachineName(scope: Construct, workflow: Workflow): string {
  return nameIn(scope, stateMachineNames[workflow]);
}

/** Built from the name: the functions start the machines that call them, and a reference would be a cycle. */
export function stateMachineArn(scope: Construct, workflow: Workflow): string {
  return arnIn(scope, 'states', 'stateMachine', stateMachineName(scope, workflow));
}
