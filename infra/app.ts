// The CDK app that `cdk.json` runs. Choose the configuration with `-c config=FILE`.
import { App, Stack } from 'aws-cdk-lib';
import { readConfig } from '../files/config.ts';
import { InvalidFile } from '../files/text.ts';
import { checkDeployable, Tenure } from './tenure.ts';

export const app = new App();
try {
  const file = readConfig(String(app.node.tryGetContext('config') ?? 'tenure.yaml'));
  const errors = checkDeployable(file.value);
  if (errors.length > 0) throw file.blame(errors);

  const stack = new Stack(app, 'Tenure', { description: 'Life-cycle automation for virtual machines' });
  new Tenure(stack, 'Service', { config: file.value });
} catch (error) {
  if (!(error instanceof InvalidFile)) throw error;
  console.error(error.message);
  process.exit(2);
}
