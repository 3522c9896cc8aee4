import type { Deployment, DeploymentStatus, Event, KeptDiskView, Operation, Page } from '../../model/api.ts';
import { keptDiskView } from '../rules/views.ts';
import { circumstancesReader } from './circumstances.ts';
import { pageOf, type Paging } from './paging.ts';
import { requireDeployment, viewOf, withProgress } from './read.ts';
import type { Services } from './services.ts';
import { partitions, trailKey } from './store.ts';

export interface DeploymentFilter {
  team?: string;
  endpoint?: string;
  status?: DeploymentStatus;
  tags: [key: string, value: string][];
}

/** By name. Destroyed and released deployments are listed only when asked for by status. */
export function listDeployments(
  services: Services,
  filter: DeploymentFilter,
  paging: Paging,
): Promise<Page<Deployment>> {
  const gone = filter.status === 'destroyed' || filter.status === 'released';
  const source = { index: 'list' as const, pk: partitions.deployments(gone ? 'gone' : 'live') };
  const circumstancesOf = circumstancesReader(services);
  return pageOf(services, source, paging, async (key) => {
    const record = (await services.store.deployments.readAt(key))?.value;
    if (!record || Boolean(record.gone) !== gone) return undefined;
    const deployment = await viewOf(services, record, circumstancesOf);
    const matches =
      (['team', 'endpoint', 'status'] as const).every(
        (field) => !filter[field] || filter[field] === deployment[field],
      ) && filter.tags.every(([tag, value]) => deployment.tags[tag] === value);
    return matches ? deployment : undefined;
  });
}

export function listKeptDisks(
  services: Services,
  filter: { team?: string; endpoint?: string; deployment?: string },
  paging: Paging,
): Promise<Page<KeptDiskView>> {
  const source = filter.deployment
    ? { index: 'history' as const, pk: partitions.keptDisksFrom(filter.deployment) }
    : { index: 'list' as const, pk: partitions.keptDisks };
  return pageOf(services, source, paging, async (key) => {
    const record = (await services.store.deployments.readAt(key))?.value;
    const disk = record && keptDiskView(record);
    const matches = (['team', 'endpoint'] as const).every(
      (field) => !filter[field] || filter[field] === disk?.[field],
    );
    return matches ? disk : undefined;
  });
}

/** Newest first. */
export async function listOperations(
  services: Services,
  filter: { deployment?: string; status?: Operation['status'] },
  paging: Paging,
): Promise<Page<Operation>> {
  const record =
    filter.deployment === undefined ? undefined : await requireDeployment(services, filter.deployment);
  const source = record
    ? { index: 'history' as const, pk: partitions.operationsOf(record.id) }
    : { index: 'list' as const, pk: partitions.operations };
  return pageOf(services, { ...source, descending: true }, paging, async (key) => {
    const stored = await services.store.operations.readAt(key);
    const operation = stored && (await withProgress(services, stored.value));
    return !filter.status || operation?.status === filter.status ? operation : undefined;
  });
}

/** Oldest first, including those that have not been copied to the trail yet. */
export async function listEvents(
  services: Services,
  name: string,
  { limit, cursor }: Paging,
): Promise<Page<Event>> {
  const { id, unsent } = await requireDeployment(services, name);
  const filed = await services.store.trail.under(partitions.trailOf(id), { limit: limit + 1, after: cursor });
  const later = unsent.filter(({ sequence }) => trailKey(sequence) > (cursor ?? ''));
  const events = [...new Map([...filed, ...later].map((event) => [event.id, event])).values()];
  const items = events.sort((a, b) => a.sequence - b.sequence).slice(0, limit);
  const last = events.length > limit ? items.at(-1) : undefined;
  return { items, ...(last && { cursor: trailKey(last.sequence) }) };
}
