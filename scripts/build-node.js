// The bundles that Node runs: the Lambda functions, the command line, and what other projects import.
import { chmod, readdir } from 'node:fs/promises';
import path from 'node:path';
import { build } from 'esbuild';

const shared = { bundle: true, splitting: true, platform: 'node', format: 'esm', logLevel: 'warning' };

const withPackages = {
  // A package's path ends up in the bundle, which must be the same where node_modules is a link.
  preserveSymlinks: true,
  mainFields: ['module', 'main'],
  // Bundled CommonJS packages call require, which an ES module lacks.
  banner: {
    js: "import { createRequire as requireFor } from 'node:module'; const require = requireFor(import.meta.url);",
  },
};

function buildFunction(file) {
  const { name } = path.parse(file);
  return build({
    ...shared,
    ...withPackages,
    entryPoints: [{ in: `functions/handlers/lambda/${file}`, out: 'index' }],
    outdir: `dist/functions/${name}`,
    outExtension: { '.js': '.mjs' },
    target: 'node24',
    // Names stay, for the stack traces in the logs.
    minifyWhitespace: true,
    minifySyntax: true,
  });
}

/**
 * All else is in the bundle, so that the package need not depend on it, and each command loads only its own part.
 * `level` is a native module, and `open` runs a script from its own folder.
 */
const NOT_IN_CLI = ['level', 'open'];

async function buildCommandLine() {
  await build({
    ...shared,
    ...withPackages,
    entryPoints: [{ in: 'cli/main.ts', out: 'tenure' }],
    outdir: 'dist',
    target: 'node20',
    minifyWhitespace: true,
    external: NOT_IN_CLI,
  });
  await chmod('dist/tenure.js', 0o755);
}

/** What these import is what `dependencies` in package.json lists. */
function buildLibraries() {
  return build({
    ...shared,
    entryPoints: {
      'cdk-app': 'infra/app.ts',
      cdk: 'infra/index.ts',
      client: 'client/index.ts',
      'client-iam': 'client/iam.ts',
    },
    outdir: 'dist',
    target: 'node20',
    packages: 'external',
  });
}

export async function buildForNode() {
  const functions = await readdir('functions/handlers/lambda');
  await Promise.all([buildCommandLine(), buildLibraries(), ...functions.map(buildFunction)]);
}
