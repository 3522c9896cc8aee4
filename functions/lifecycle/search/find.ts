// Lists deployments by reading those that match, and not the fleet.
import pLimit from 'p-limit';
import type { Deployment, Page } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { FleetOrder } from '../../../model/search.ts';
import { type DeploymentFilter, matchesOf, passes } from '../../rules/search/filter.ts';
import { nameIn, pointerPartitions, sortKeyOf } from '../../rules/search/listing.ts';
import { may } from '../../rules/teams/rights.ts';
import { policyContextReader } from '../automation/policy-context.ts';
import { seesNothingOf } from '../queries/list.ts';
import { viewOf } from '../queries/read.ts';
import type { Services } from '../services.ts';
import { allFound, pageFrom, type Paging, type Search } from '../store/paging.ts';
import { candidatesFor, pointersIn, wholeList } from './candidates.ts';
import { catchUp } from './catching-up.ts';

const AT_A_TIME = 50;
/** Up to this many are read and sorted. More are so common that walking the fleet in order soon fills a page. */
const MOST_SORTED = 300;

/** Destroyed and released deployments are listed only when asked for by status. */
export async function listDeployments(
  services: Services,
  filter: DeploymentFilter,
  order: FleetOrder,
  paging: Paging,
): Promise<Page<Deployment>> {
  if (seesNothingOf(services, filter.team)) return { items: [] };
  const { items, cursor } = await findRecords(services, filter, order, paging);
  const policyContextOf = policyContextReader(services);
  const shown = items.map(async (record) => ({
    ...(await viewOf(services, record, policyContextOf)),
    ...(filter.q && { matched: matchesOf(record, filter.q) }),
  }));
  return { items: await Promise.all(shown), cursor };
}

/** Hands each match to `take` as it is read, so that a large fleet's records are never all held at once. */
export async function fromEveryMatch<Taken>(
  services: Services,
  filter: DeploymentFilter,
  take: (record: DeploymentRecord) => Taken,
): Promise<Taken[]> {
  const taken = await pLimit(AT_A_TIME).map(await allFound(await byName(services, filter)), async (found) => {
    const record = await readMatch(services, filter, found.sortKey);
    return record ? [take(record)] : [];
  });
  return taken.flat();
}

async function findRecords(
  services: Services,
  filter: DeploymentFilter,
  order: FleetOrder,
  paging: Paging,
): Promise<Page<DeploymentRecord>> {
  // What has gone needs no attention and has no lease, so it is in the order of names.
  const search =
    order === 'name' || isForGone(filter)
      ? await byName(services, filter)
      : await inOrder(services, filter, order);
  return pageFrom(search, paging, ({ sortKey }) => readMatch(services, filter, sortKey));
}

const isForGone = ({ status }: DeploymentFilter) => status === 'destroyed' || status === 'released';

async function byName(services: Services, filter: DeploymentFilter): Promise<Search> {
  if (isForGone(filter)) return wholeList(services, 'gone', filter.team);
  const candidates = candidatesFor(services, filter);
  return candidates && (await catchUp(services)) ? candidates : wholeList(services, 'live', filter.team);
}

async function inOrder(services: Services, filter: DeploymentFilter, order: FleetOrder): Promise<Search> {
  if (await catchUp(services)) {
    const few = await candidatesFor(services, filter)?.({ limit: MOST_SORTED });
    if (!few || few.length === MOST_SORTED)
      return pointersIn(services, pointerPartitions.inOrder(order), filter.team);
  }
  const sorted = await fromEveryMatch(services, filter, (record) => ({
    key: services.store.deployments.keyOf(record.name),
    sortKey: sortKeyOf(record, order),
  }));
  sorted.sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1));
  return ({ after = '', limit }) =>
    Promise.resolve(sorted.filter(({ sortKey }) => sortKey > after).slice(0, limit));
}

async function readMatch({ store, rights }: Services, filter: DeploymentFilter, sortKey: string) {
  const record = await store.deployments.get(nameIn(sortKey));
  return record && may(rights, 'viewer', record.team) && passes(record, filter) ? record : undefined;
}
