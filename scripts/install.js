// Installs the packages when the lockfile has changed, so that `npm start` works on a fresh clone.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const stamp = 'node_modules/.tenure-lockfile';
const lockfile = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== lockfile) {
  console.error('Installing packages…');
  // Every native part ships prebuilt in its package, so no install script has to run.
  execSync('npm ci --include=dev --ignore-scripts --loglevel=error', { stdio: ['ignore', 2, 2] });
  writeFileSync(stamp, lockfile);
}
