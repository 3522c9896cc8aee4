// The templates against CloudFormation's own schemas, by cfn-lint.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'yaml';
import { temporaryFolder } from '../support/cleanup.ts';
import { cdkEnvironment } from '../support/stack/cdk-environment.js';
import { written } from '../support/stack/synthesized.ts';

const run = promisify(execFile);
const consoleDomain = {
  name: 'vms.example.com',
  certificate: 'arn:aws:acm:us-east-1:123456789012:certificate/ours',
};

test.each(['tenure', 'private'])(
  'cfn-lint finds nothing in the stack of examples/%s.yaml, with a name for its console',
  async (name) => {
    const [config, folder] = [parse(readFileSync(`examples/${name}.yaml`, 'utf8')), temporaryFolder()];
    const file = written({ ...config, aws: { ...config.aws, consoleDomain } });
    await run(process.execPath, ['dist/cdk-app.js'], { env: cdkEnvironment(file, folder) });

    const python = path.join(process.env.TENURE_MOTO_BIN, 'python');
    const { stdout } = await run(python, ['test/moto/lint.py', path.join(folder, 'Tenure.template.json')], {
      env: { HOME: folder },
    });

    expect(stdout.split('\n').filter(Boolean)).toEqual([]);
  },
);
