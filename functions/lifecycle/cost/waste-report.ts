// The waste report comes in pages: the deployments, then the kept disks, and then what each endpoint has unmanaged.
import pLimit from 'p-limit';
import type { Page } from '../../../model/api.ts';
import type { Endpoint } from '../../../model/config.ts';
import { invalidInput, Refusal } from '../../../model/problem.ts';
import type { Waste, WasteReport } from '../../../model/reports.ts';
import { whyUnsupported } from '../../platforms/manifests.ts';
import { ratesOf } from '../../rules/cost/prices.ts';
import { unmanagedWaste, wasteIn } from '../../rules/cost/waste.ts';
import { may } from '../../rules/teams/rights.ts';
import { secondsBetween } from '../../rules/time.ts';
import { listUnmanaged } from '../import/discover.ts';
import { TryLater } from '../ports/adapter.ts';
import { seesNothingOf, visiblePartOf } from '../queries/list.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';
import { checkTeamExists } from '../teams/membership.ts';

const AT_A_TIME = 25;
const MOST_READ_AT_ONCE = 1000;
/** A page is cut once it has this many items, or has taken this long. */
const ENOUGH_ITEMS = 4000;
const ENOUGH_SECONDS = 5;
/** With the time before it, this is within the API's 29 seconds. */
const ENDPOINT_PATIENCE_MS = 20_000;

type Part = Page<Waste> & Partial<Pick<WasteReport, 'unread'>>;
type Source = [name: string, read: (after?: string) => Promise<Part>];

/** A cursor is the name of a source and, after a slash, where in it to go on. */
export async function reportWaste(
  services: Services,
  { team, cursor }: { team?: string; cursor?: string },
): Promise<WasteReport> {
  const { clock } = services;
  const report: WasteReport = { items: [], unread: [] };
  if (seesNothingOf(services, team)) {
    if (team) checkTeamExists(services, team);
    return report;
  }
  const sources = sourcesOf(services, team);
  const [, first = 'deployments', after] = /^([^/]*)\/?(.+)?$/.exec(cursor ?? 'deployments') ?? [];
  const position = sources.findIndex(([name]) => name === first);
  if (position < 0) throw invalidInput({ path: 'cursor', message: 'Must be the cursor of the page before.' });

  const began = clock.now();
  for (const [name, read] of sources.slice(position)) {
    if (report.items.length >= ENOUGH_ITEMS || secondsBetween(began, clock.now()) > ENOUGH_SECONDS)
      return { ...report, cursor: name };
    const { items, unread = [], cursor: next } = await read(name === first ? after : undefined);
    report.items.push(...items);
    report.unread.push(...unread);
    if (next) return { ...report, cursor: `${name}/${next}` };
  }
  // A team that has left the configuration can still have deployments.
  if (team && !cursor && report.items.length === 0) checkTeamExists(services, team);
  return report;
}

function sourcesOf(services: Services, team: string | undefined): Source[] {
  // What is unmanaged is no team's, and only administrators may discover it.
  const endpoints = services.rights.isAdmin && !team ? services.config.endpoints : [];
  return [
    ['deployments', (after) => fromRecords(services, partitions.deployments('live'), team, after)],
    ['disks', (after) => fromRecords(services, partitions.keptDisks, team, after)],
    ...endpoints.map((endpoint): Source => [
      `unmanaged:${endpoint.name}`,
      (after) => fromEndpoint(services, endpoint, after),
    ]),
  ];
}

async function fromRecords(
  services: Services,
  partition: string,
  team?: string,
  after?: string,
): Promise<Part> {
  const { store, config, clock, rights } = services;
  const found = await visiblePartOf(services, partition, team)({ after, limit: MOST_READ_AT_ONCE });
  const findings = await pLimit(AT_A_TIME).map(found, async ({ key }) => {
    const record = (await store.deployments.readAt(key))?.value;
    if (!record || !may(rights, 'viewer', record.team) || record.team !== (team ?? record.team)) return [];
    const canRemoveMachines = !whyUnsupported(record, 'remove-machines');
    return wasteIn(record, { now: clock.now(), rates: ratesOf(config, record.endpoint), canRemoveMachines });
  });
  const items: Waste[] = [];
  for (const [position, some] of findings.entries()) {
    items.push(...some);
    if (items.length >= ENOUGH_ITEMS) return { items, cursor: found[position]?.sortKey };
  }
  return { items, cursor: found[MOST_READ_AT_ONCE - 1]?.sortKey };
}

/** An endpoint that is down costs the report only its own part. */
async function fromEndpoint(services: Services, endpoint: Endpoint, cursor?: string): Promise<Part> {
  const unread = (reason: string): Part => ({ items: [], unread: [{ endpoint: endpoint.name, reason }] });
  const tooSlow = new Promise<Part>((resolve) =>
    AbortSignal.timeout(ENDPOINT_PATIENCE_MS).addEventListener('abort', () =>
      resolve(unread(`The endpoint did not answer within ${ENDPOINT_PATIENCE_MS / 1000} seconds.`)),
    ),
  );
  const listing = listUnmanaged(services, endpoint.name, undefined, { limit: 200, cursor }).then(
    (page) => ({ ...page, items: page.items.map((thing) => unmanagedWaste(thing, endpoint)) }),
    (error: unknown) => {
      if (error instanceof Refusal || error instanceof TryLater) return unread(error.message);
      throw error;
    },
  );
  return Promise.race([listing, tooSlow]);
}
