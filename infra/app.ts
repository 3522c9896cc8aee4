// The CDK app that `cdk.json` runs. Choose the configuration with `-c config=FILE`.
import { App, Stack } from 'aws-cdk-lib';
import { InvalidFile } from '../files/text.ts';
import { readDeployable } from './deployable.ts';
import { Tenure } from './tenure.ts';

export const app = new App();
try {
  const configFile = String(app.node.tryGetContext('config') ?? 'tenure.yaml');
  const name = readDeployable(configFile).aws?.stackName ?? 'Tenure';
  const stack = new Stack(app, name, { description: 'Life-cycle automation for virtual machines' });
  new Tenure(stack, 'Service', { configFile });
} catch (error) {
  if (!(error instanceof InvalidFile)) throw error;
  console.error(error.message);
  process.exit(2);
}
