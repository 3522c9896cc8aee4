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

/** One page of what an index names. `load` reads each candidate, and answers nothing to leave it out. */
export async function pageOf<Item>(
  { store }: Services,
  { index, pk, descending }: Omit<Source, 'after'>,
  { limit, cursor }: Paging,
  load: (key: Key) => Promise<Item | undefined>,
): Promise<Page<Item>> {
  const items: Item[] = [];
  let after = cursor;
  for (let read = 0; read < MOST_READ_FOR_A_PAGE; read += limit) {
    const found = await store.search(index, pk, { after, descending, limit: limit + 1 });
    const batch = found.slice(0, limit);
    const loaded = await Promise.all(batch.map(({ key }) => load(key)));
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

interface Source {
  index: IndexName;
  pk: string;
  /** Start beyond this sort key. */
  after?: string;
  descending?: boolean;
}

export async function allKeys({ store }: Services, { index, pk, descending, after }: Source): Promise<Key[]> {
  const keys: Key[] = [];
  do {
    const page = await store.search(index, pk, { after, descending, limit: KEYS_AT_A_TIME });
    keys.push(...page.map(({ key }) => key));
    after = page[KEYS_AT_A_TIME - 1]?.sortKey;
  } while (after);
  return keys;
}
