import { infiniteQueryOptions, queryOptions, useQueries } from '@tanstack/react-query';
import type { Deployment, DeploymentFilter } from '../../client/index.ts';
import { api, cache } from './api.ts';
import { isBusy } from './queries.ts';

export const ROWS_ON_A_PAGE = 50;
const AT_REST_MS = 15_000;
const WHILE_BUSY_MS = 3000;

export const summaryQuery = queryOptions({ queryKey: ['summary'], queryFn: () => api.summary() });

/** The service searches and sorts. Only the pages that someone has turned to are read. */
export const fleetQuery = (filter: DeploymentFilter) =>
  infiniteQueryOptions({
    queryKey: ['fleet', filter],
    queryFn: ({ pageParam }) => api.deploymentPage(filter, pageParam, ROWS_ON_A_PAGE),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ cursor }) => cursor,
    refetchInterval: ({ state: { data } }) => AT_REST_MS * (data?.pages.length ?? 1),
  });

type Pages = { pages: { items: Deployment[] }[] };

/** Reads one deployment again, and puts it in the lists that have it. */
export async function rereadInFleet(name: string): Promise<Deployment> {
  const fresh = await api.deployment(name);
  const renewed = (old: Deployment) => (old.id === fresh.id ? { ...fresh, matched: old.matched } : old);
  cache.setQueriesData<Pages>(
    { queryKey: ['fleet'] },
    (list) =>
      list && { ...list, pages: list.pages.map((page) => ({ ...page, items: page.items.map(renewed) })) },
  );
  if (!isBusy(fresh)) void cache.invalidateQueries(summaryQuery, { cancelRefetch: false });
  return fresh;
}

/** Keeps the rows that are changing up to date, without reading the list again for them. */
export function useWatchOnBusy(shown: Deployment[]): void {
  useQueries({
    queries: shown.filter(isBusy).map(({ name }) => ({
      queryKey: ['fleet-row', name],
      queryFn: () => rereadInFleet(name),
      refetchInterval: WHILE_BUSY_MS,
    })),
  });
}
