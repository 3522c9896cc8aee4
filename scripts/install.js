// Installs the packages unless the lockfile's are there already, so that `npm start` works on a fresh clone.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {});

// npm writes this at the end of every install, whoever ran it.
const installed = packagesIn('node_modules/.package-lock.json');

function isInPlace([folder, { version, optional }]) {
  // Most optional packages are for other systems.
  return folder in installed ? installed[folder].version === version : folder === '' || optional;
}

if (!Object.entries(packagesIn('package-lock.json')).every(isInPlace)) {
  console.error('Installing packages…');
  // Every native part ships prebuilt in its package, so no install script has to run.
  execSync('npm ci --include=dev --ignore-scripts --loglevel=error', { stdio: ['ignore', 2, 2] });
}
