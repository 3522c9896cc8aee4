// An estate that Tenure has never seen is taken over with the three commands of docs/guides/onboarding.md.
import path from 'node:path';
import pLimit from 'p-limit';
import { run } from '../../cli/program.ts';
import { Terminal } from '../../cli/terminal.ts';
import { sharedNetwork } from '../../simulator/azure/seed.ts';
import { fillIn } from '../../test/import/sheets.ts';
import { deploying, nic, server } from '../../test/support/azure.ts';
import { temporaryFolder } from '../folder.ts';
import { atLeast, atMost, count, seconds } from '../measurement.ts';
import { sum } from '../statistics.ts';
import { FLEET_SIZE, Site } from './site.ts';

/** One of Azure's subnets has too few addresses for them all. */
const subnets = { web: 'external', app: 'internal', db: 'mgmt' };
const MACHINES = Object.keys(subnets);

const sources = {
  vra8: () => ({ catalog: { item: 'Web Farm', inputs: { count: MACHINES.length } } }),
  vra7: () => ({ catalog: { item: 'Three Tier' } }),
  vcd: () => ({ machines: MACHINES.map((name) => ({ name, image: 'Linux/ubuntu' })) }),
  azure: (name) =>
    deploying(
      MACHINES.flatMap((machine) => [
        nic(`${name}-${machine}-nic`, `${sharedNetwork.id}/subnets/${subnets[machine]}`),
        server(`${name}-${machine}`)[1],
      ]),
    ),
};
const endpoints = Object.keys(sources);

function buildEstate(site) {
  site.tasksTake(0);
  const indexes = Array.from({ length: FLEET_SIZE }, (_, index) => index);
  return pLimit(4).map(indexes, async (index) => {
    const [name, endpoint] = [`app-${index}`, endpoints[index % endpoints.length]];
    const { id } = await site.request('POST', '/deployments', { ...sources[endpoint](name), name, endpoint });
    await site.until(() => site.ended.has(id));
  });
}

async function timed(site, what, ...args) {
  const { clock, world } = site;
  const [startedAt, requestsBefore] = [clock.time, world.journal.requests.length];
  let printed = '';
  const stream = { write: (text) => (printed += text) };
  const env = {
    TENURE_URL: 'https://tenure.example.com',
    TENURE_TOKEN: 'any',
    XDG_STATE_HOME: temporaryFolder(),
  };
  const terminal = new Terminal(stream, stream, env);
  terminal.pause = (milliseconds) => clock.sleep(milliseconds);
  if ((await run(args, terminal)) !== 0) throw new Error(`${what} failed: ${printed.slice(-3000)}`);
  const requests = world.journal.requests.length - requestsBefore;
  return { what, measured: `${seconds(clock.time - startedAt)}, ${requests} requests to platforms` };
}

async function takeOver(site) {
  const rules = [{ days: 'mon-fri', start: '07:00', stop: '19:00' }];
  await site.request('PUT', '/schedules/office-hours', { timeZone: 'UTC', rules });
  const sheet = path.join(temporaryFolder(), 'estate.csv');
  const tasksBefore = site.world.journal.tasks.length;

  const rows = [await timed(site, 'discover --out', 'discover', '--out', sheet)];
  const cells = { lease: '90d', schedule: 'office-hours', management: 'full' };
  fillIn(sheet, (_, index) => ({ ...cells, owner: `owner-${index % 40}@example.com` }));
  rows.push(await timed(site, 'import --dry-run', 'import', sheet, '--dry-run'));
  rows.push(await timed(site, 'import --yes', 'import', sheet, '--yes'));

  const fleet = [];
  for (const endpoint of endpoints)
    fleet.push(...(await site.request('GET', `/deployments?limit=200&endpoint=${endpoint}`)).items);
  const taken = fleet.filter(
    ({ status, management, owner, lease, schedule }) =>
      status === 'ready' &&
      management === 'full' &&
      owner.startsWith('owner-') &&
      lease.expiresAt &&
      schedule,
  );
  return [
    ...rows,
    atLeast('Deployments that are owned, leased and scheduled', taken.length, FLEET_SIZE, count),
    atLeast(
      'Their machines',
      sum(taken.map(({ machines }) => machines.length)),
      FLEET_SIZE * MACHINES.length,
      count,
    ),
    atMost('Tasks started on the platforms', site.world.journal.tasks.length - tasksBefore, 0, count),
  ];
}

export const onboarding = {
  name: 'onboarding',
  title: `${FLEET_SIZE} deployments on four platforms, from unknown to owned, leased and scheduled, on a virtual clock`,
  async measure() {
    const site = new Site(endpoints);
    await site.play(() => buildEstate(site));
    site.install();
    // The command line's requests go straight to the API's function.
    const { fetch } = globalThis;
    globalThis.fetch = async ({ pathname, search }, { method, body }) => {
      const answer = await site.invokeApi(method, pathname + search, body);
      return new Response(answer.body, { status: answer.statusCode, headers: answer.headers });
    };
    return site.play(() => takeOver(site)).finally(() => (globalThis.fetch = fetch));
  },
};
