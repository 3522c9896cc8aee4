// An estate that Tenure has never seen is taken over with the three commands of docs/guides/onboarding.md.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { patiently } from '../cli/import/throttling.ts';
import { bearer, TenureClient } from '../client/index.ts';
import { sharedNetwork } from '../simulator/azure/seed.ts';
import { fillIn } from '../test/import/sheets.ts';
import { deploying, nic, server } from '../test/support/azure.ts';
import { temporaryFolder } from './folder.ts';
import { withLocal, withSimulator } from './local-service.ts';
import { atLeast, count, seconds } from './measurement.ts';
import { sum } from './statistics.ts';

const DEPLOYMENTS = 500;
const subnets = { web: 'external', app: 'internal', db: 'mgmt' };
const MACHINES = Object.keys(subnets);

const sources = [
  () => ({ endpoint: 'vra8', catalog: { item: 'Web Farm', inputs: { count: MACHINES.length } } }),
  () => ({ endpoint: 'vra7', catalog: { item: 'Three Tier' } }),
  () => ({ endpoint: 'vcd', machines: MACHINES.map((name) => ({ name, image: 'Linux/ubuntu' })) }),
  // One subnet has too few addresses for them all.
  (name) =>
    deploying(
      MACHINES.flatMap((machine) => [
        nic(`${name}-${machine}-nic`, `${sharedNetwork.id}/subnets/${subnets[machine]}`),
        server(`${name}-${machine}`)[1],
      ]),
    ),
];

/** Another installation makes them, and is then thrown away. */
async function buildEstate({ url, token }) {
  const client = new TenureClient(url, bearer(token));
  const specs = Array.from({ length: DEPLOYMENTS }, (_, index) => ({
    ...sources[index % sources.length](`app-${index}`),
    name: `app-${index}`,
  }));
  await pLimit(8).map(specs, async (spec) => {
    let operation = await patiently({ terminal: { pause: setTimeout } }, () => client.provision(spec));
    while (!operation.done) {
      await setTimeout(500);
      operation = await client.operation(operation.id);
    }
    if (operation.error) throw new Error(`${spec.name} failed: ${operation.error.detail}`);
  });
}

async function takeOver({ url, token }) {
  const client = new TenureClient(url, bearer(token));
  const rules = [{ days: 'mon-fri', start: '07:00', stop: '19:00' }];
  await client.putSchedule('office-hours', { timeZone: 'UTC', rules });
  const sheet = path.join(temporaryFolder(), 'estate.csv');
  async function timed(what, ...args) {
    const startedAt = performance.now();
    const options = { env: { TENURE_URL: url, TENURE_TOKEN: token }, maxBuffer: 2 ** 26 };
    await promisify(execFile)(process.execPath, ['dist/tenure.js', ...args], options);
    return { what, measured: seconds(performance.now() - startedAt) };
  }

  const rows = [await timed('discover --out', 'discover', '--out', sheet)];
  const cells = { lease: '90d', schedule: 'office-hours', management: 'full' };
  fillIn(sheet, (_, index) => ({ ...cells, owner: `owner-${index % 40}@example.com` }));
  rows.push(await timed('import --dry-run', 'import', sheet, '--dry-run'));
  rows.push(await timed('import --yes', 'import', sheet, '--yes'));

  const taken = (await client.deployments()).filter(
    ({ status, management, owner, lease, schedule }) =>
      status === 'ready' &&
      management === 'full' &&
      owner.startsWith('owner-') &&
      lease.expiresAt &&
      schedule,
  );
  const machines = sum(taken.map((deployment) => deployment.machines.length));
  return [
    ...rows,
    atLeast('Deployments that are owned, leased and scheduled', taken.length, DEPLOYMENTS, count),
    atLeast('Their machines', machines, DEPLOYMENTS * MACHINES.length, count),
  ];
}

export const onboarding = {
  name: 'onboarding',
  title: `${DEPLOYMENTS} deployments on four platforms, from unknown to owned, leased and scheduled`,
  measure: () =>
    withSimulator(async (configFile) => {
      await withLocal(configFile, buildEstate);
      return withLocal(configFile, takeOver);
    }),
};
