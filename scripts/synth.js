// Runs `cdk synth` offline. Given credentials, the CDK would ask AWS whose account they are, and given none,
// it would look for some at the instance metadata address.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { devNull } from 'node:os';

const cdk = createRequire(import.meta.url).resolve('aws-cdk/bin/cdk');
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(AWS|AMAZON)_/.test(name))),
  AWS_SHARED_CREDENTIALS_FILE: devNull,
  AWS_CONFIG_FILE: devNull,
  AWS_EC2_METADATA_DISABLED: 'true',
  CDK_DISABLE_CLI_TELEMETRY: 'true',
  CDK_DISABLE_VERSION_CHECK: 'true',
};
const { status } = spawnSync(process.execPath, [cdk, 'synth', ...process.argv.slice(2)], {
  env,
  stdio: 'inherit',
});
process.exit(status ?? 1);
