import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

/** Replaces one piece of text in the bundle's copy of a file. The source is not touched. */
function patching({ file, from, to }) {
  const source = readFileSync(file, 'utf8');
  if (!source.includes(from)) throw new Error(`${file} does not have the text to patch: ${from}`);
  const load = ({ path: loaded }) =>
    loaded === path.resolve(file) ? { contents: source.replace(from, to), loader: 'ts' } : undefined;
  return { name: 'patch', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, load) };
}

export async function runSimulation(args, { patch, ...spawnOptions }) {
  const outfile = `.cache/simulation-${process.pid}.mjs`;
  const plugins = patch ? [patching(patch)] : [];
  await build({
    entryPoints: ['test/simulation/main.ts'],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
    plugins,
    logLevel: 'error',
  });
  try {
    return spawnSync(process.execPath, [outfile, ...args], { encoding: 'utf8', ...spawnOptions });
  } finally {
    rmSync(outfile);
  }
}
