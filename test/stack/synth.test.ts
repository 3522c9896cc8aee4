import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../support/cleanup.ts';
import { cdkEnvironment } from '../support/stack/cdk-environment.js';

test('credentials in a file or a variable are refused at synth, since a function has neither', () => {
  const folder = temporaryFolder();
  const [config, outdir] = [path.join(folder, 'tenure.json'), path.join(folder, 'cdk.out')];
  const endpoint = (credentials) => ({ platform: 'vra8', url: 'https://vra.example.com', credentials });
  const endpoints = {
    filed: endpoint({ file: 'vra.json' }),
    exported: endpoint({ env: 'VRA' }),
    proper: endpoint({ secret: 'tenure/vra8' }),
  };
  writeFileSync(config, JSON.stringify({ endpoints }));

  const { status, stderr } = spawnSync(process.execPath, ['dist/cdk-app.js'], {
    env: cdkEnvironment(config, outdir),
    encoding: 'utf8',
  });

  expect(status).toBe(2);
  expect(stderr).toContain('On AWS this must be { secret: NAME }');
  expect(stderr.match(/endpoints\.\w+\.credentials/g).sort()).toEqual([
    'endpoints.exported.credentials',
    'endpoints.filed.credentials',
  ]);
  expect(existsSync(path.join(outdir, 'Tenure.template.json'))).toBe(false);
});
