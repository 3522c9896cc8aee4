// Makes what the package ships. npm runs this before it packs, and when it installs from a git address.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const node = (...args) => execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2] });

// `npx tenure` in a checkout runs it too, and must not rebuild under a service that is running.
if (process.env.npm_command !== 'exec') {
  if (!existsSync('node_modules/typescript')) node('scripts/install.js');
  node('scripts/build.js');
  node('node_modules/typescript/bin/tsc', '--project', 'tsconfig.package.json');
}
