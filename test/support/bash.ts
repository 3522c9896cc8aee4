// Runs the docs' shell scripts as a reader would: in Bash, with the built command, against a started Tenure.
import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { temporaryFolder } from './cleanup.ts';

/** Each script runs in the same folder, which has examples/, and must succeed at every line. */
export function bashFor(tenure) {
  const [folder, bin] = [temporaryFolder(), temporaryFolder()];
  symlinkSync(path.resolve('examples'), path.join(folder, 'examples'));
  symlinkSync(path.resolve('dist/tenure.js'), path.join(bin, 'tenure'));
  const environment = {
    PATH: `${bin}:${process.env.PATH}`,
    HOME: bin,
    TENURE_URL: tenure.service.url,
    TENURE_TOKEN: tenure.service.token,
    // Terraform would look for an update.
    CHECKPOINT_DISABLE: '1',
  };

  async function run(script, env = {}) {
    // In a checkout, that is the same program.
    const lines = script.replaceAll('npx tenure ', 'tenure ');
    let isOver = false;
    const running = promisify(execFile)('bash', ['-eo', 'pipefail', '-c', lines], {
      cwd: folder,
      env: { ...environment, ...env },
    });
    void running.catch(() => undefined).then(() => (isOver = true));
    while (!isOver) {
      await tenure.idle();
      if (tenure.clock.nextWake < Infinity) tenure.clock.jumpTo(tenure.clock.nextWake);
      else await setTimeout(20);
    }
    return (await running).stdout;
  }
  return { run, fileOf: (name) => path.join(folder, name) };
}
