// Stacks for other configurations than the example's.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../cleanup.ts';
import { cdkEnvironment } from './cdk-environment.js';

export function written(config) {
  const file = path.join(temporaryFolder(), 'tenure.json');
  writeFileSync(file, JSON.stringify(config, null, 2));
  return file;
}

export function synthesize(config) {
  const [file, folder] = [written(config), temporaryFolder()];
  const result = path.join(folder, 'result.json');
  execFileSync(process.execPath, ['.cache/synthesize.js', result], { env: cdkEnvironment(file, folder) });
  return JSON.parse(readFileSync(result, 'utf8'));
}
