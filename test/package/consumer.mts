// Someone else's program. scripts/check-package.sh type-checks and runs it, in a folder where only the package and its peers are.
import assert from 'node:assert/strict';
import { App, Stack } from 'aws-cdk-lib';
import { Match, Template } from 'aws-cdk-lib/assertions';
import { Vpc } from 'aws-cdk-lib/aws-ec2';
import { AccountRootPrincipal, Role } from 'aws-cdk-lib/aws-iam';
import { Tenure } from 'tenure/cdk';
import { bearer, type Deployment, TenureClient } from 'tenure/client';
import { iam } from 'tenure/client/iam';

const stack = new Stack(new App(), 'Machines');
const configFile = 'node_modules/tenure/examples/tenure.yaml';
const tenure = new Tenure(stack, 'Tenure', { configFile, vpc: new Vpc(stack, 'Vpc') });
tenure.grantCall(new Role(stack, 'Pipeline', { assumedBy: new AccountRootPrincipal() }));

const template = Template.fromStack(stack);
template.resourceCountIs('AWS::StepFunctions::StateMachine', 4);
template.resourcePropertiesCountIs('AWS::Lambda::Function', { VpcConfig: Match.anyValue() }, 5);
assert.match(JSON.stringify(template.findResources('AWS::IAM::Policy')), /execute-api:Invoke/);

assert.equal(iam().prefix, '/iam/v1');
const client = new TenureClient('http://127.0.0.1', bearer('unused'));

/** Never called. If the types were lost, these errors would be too, and the check would fail. */
export async function typesAreThere(): Promise<Deployment> {
  // @ts-expect-error There is no such action.
  await client.act('shop', { action: 'explode' });
  // @ts-expect-error A VPC is not its id.
  new Tenure(stack, 'Wrong', { configFile, vpc: 'vpc-1' });
  return client.deployment('shop');
}
