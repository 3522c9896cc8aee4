import { spawnSync } from 'node:child_process';
import { cp, readdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { readConfig } from '../files/config.ts';
import { Environment } from '../model/environment.ts';
import { temporaryFolder } from './folder.ts';
import { type Measurement, type Row, times } from './measurement.ts';
import { median } from './statistics.ts';

const ROUNDS = 15;

/** Nothing is inherited. NODE_EXTRA_CA_CERTS, for one, slows every start of Node and so would flatter each ratio. */
const env = {
  ...Object.fromEntries(Object.keys(Environment.shape).map((name) => [name, 'unused'])),
  AWS_REGION: 'us-east-1',
  AWS_ACCESS_KEY_ID: 'dummy',
  AWS_SECRET_ACCESS_KEY: 'dummy',
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
};

function runMs(args: string[]): number {
  const began = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr.slice(-2000)}`);
  return performance.now() - began;
}

/** Each run has a bare one just before it, so that a busy moment slows both. */
function timesBareNode(...args: string[]): number {
  const pairs = Array.from({ length: ROUNDS }, () => ({ bare: runMs(['-e', '0']), ours: runMs(args) }));
  return median(pairs.map(({ bare, ours }) => ours / bare));
}

/** A copy with the configuration beside it, as the stack deploys it. */
async function importing(name: string, config: object): Promise<number> {
  const folder = temporaryFolder();
  await cp(path.join('dist/functions', name), folder, { recursive: true });
  await writeFile(path.join(folder, 'config.json'), JSON.stringify(config));
  return timesBareNode(path.join(folder, 'index.mjs'));
}

export const startUp: Measurement = {
  name: 'start-up',
  title: `a new process against a bare node -e 0, median of ${ROUNDS}`,
  async measure() {
    const config = readConfig('examples/tenure.yaml').value;
    const rows: Row[] = [];
    for (const name of await readdir('dist/functions'))
      rows.push({ what: `Importing ${name}`, measured: times(await importing(name, config)) });
    return [
      ...rows,
      { what: 'tenure --help', measured: times(timesBareNode('dist/tenure.js', '--help')) },
      { what: 'A bare start', measured: `${Math.round(median([1, 2, 3].map(() => runMs(['-e', '0']))))} ms` },
    ];
  },
};
