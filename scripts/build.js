import { chmod, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { build } from 'esbuild';

const shared = { bundle: true, platform: 'node', format: 'esm', logLevel: 'warning' };
const lambdas = await readdir('functions/handlers/lambda');

await rm('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...shared,
    entryPoints: {
      tenure: 'cli/main.ts',
      'cdk-app': 'infra/app.ts',
      cdk: 'infra/index.ts',
      client: 'client/index.ts',
      'client-iam': 'client/iam.ts',
    },
    outdir: 'dist',
    target: 'node20',
    packages: 'external',
    // A command then loads only what it uses.
    splitting: true,
  }),
  build({
    ...shared,
    entryPoints: lambdas.map((file) => ({
      in: `functions/handlers/lambda/${file}`,
      out: `${path.parse(file).name}/index`,
    })),
    outdir: 'dist/functions',
    outExtension: { '.js': '.mjs' },
    target: 'node24',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    // Bundled CommonJS packages call require, which an ES module lacks.
    banner: {
      js: "import { createRequire as requireFor } from 'node:module'; const require = requireFor(import.meta.url);",
    },
  }),
]);
await chmod('dist/tenure.js', 0o755);
