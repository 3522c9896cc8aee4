import type { Page } from '../../../model/api.ts';
import type { IndexName, Key } from '../ports/infrastructure.ts';
import type { Services } from '../services.ts';

/** A page stops after this many reads even if a filter has left it short. Its cursor says so. */
const MOST_READ_FOR_A_PAGE = 500;
const KEYS_AT_A_TIME = 1000;

export interface Paging {
  limit: number;
  cursor?: string;
}

interface Source {
  index: IndexName;
  pk: string;
  /** Start beyond this sort key. */
  after?: string;
  descending?: boolean;
}

export interface Found {
  key: Key;
  sortKey: string;
}

/** Fewer than `limit` means that there are no more. */
export type Search = (range: { after?: string; limit: number }) => Promise<Found[]>;

export function searchOf({ store }: Services, { index, pk, descending, after: start }: Source): Search {
  return ({ after = start, limit }) => store.search(index, pk, { after, descending, limit });
}

/** All that any of them finds, in ascending order. */
export function union(searches: Search[]): Search {
  return async (range) => {
    const all = (await Promise.all(searches.map((search) => search(range)))).flat();
    return [...new Map(all.map((found) => [found.sortKey, found])).values()]
      .sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1))
      .slice(0, range.limit);
  };
}

/** One page of what a search names. `load` reads each candidate, and answers nothing to leave it out. */
export async function pageFrom<Item>(
  search: Search,
  { limit, cursor }: Paging,
  load: (found: Found) => Promise<Item | undefined>,
): Promise<Page<Item>> {
  const items: Item[] = [];
  let after = cursor;
  for (let read = 0; read < MOST_READ_FOR_A_PAGE; read += limit) {
    const found = await search({ after, limit: limit + 1 });
    const batch = found.slice(0, limit);
    const loaded = await Promise.all(batch.map(load));
    for (const [position, item] of loaded.entries()) {
      if (items.length === limit) return { items, cursor: after };
      if (item) items.push(item);
      after = batch[position]?.sortKey;
    }
    if (found.length <= limit) return { items };
    if (items.length === limit) break;
  }
  return { items, cursor: after };
}

export function pageOf<Item>(
  services: Services,
  source: Source,
  paging: Paging,
  load: (key: Key) => Promise<Item | undefined>,
): Promise<Page<Item>> {
  return pageFrom(searchOf(services, source), paging, ({ key }) => load(key));
}

export async function allFound(search: Search): Promise<Found[]> {
  const all: Found[] = [];
  let after: string | undefined;
  do {
    const page = await search({ after, limit: KEYS_AT_A_TIME });
    all.push(...page);
    after = page[KEYS_AT_A_TIME - 1]?.sortKey;
  } while (after);
  return all;
}

export async function allKeys(services: Services, source: Source): Promise<Key[]> {
  return (await allFound(searchOf(services, source))).map(({ key }) => key);
}
