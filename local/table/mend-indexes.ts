import type { Database } from './database.ts';
import { DYNALITE_MARK, END, indexRows, itemKey, ITEMS, type Row } from './keys.ts';

const AT_A_TIME = 200;

/**
 * For a table that version 0.1.0 wrote. It changed an item's index rows before the item, so its crash could lose a
 * row that the item still needs. Rows that are left over do no harm, since an index only names candidates.
 */
export async function mendIndexes(database: Database): Promise<void> {
  if (!(await database.get(DYNALITE_MARK))) return;
  let last: Row | undefined;
  do {
    const items = await database.range({
      gt: last ? itemKey(last) : ITEMS,
      lt: ITEMS + END,
      limit: AT_A_TIME,
    });
    for (const [key, value] of items.flatMap(indexRows))
      await database.change(key, (current) => (current ? [] : [{ type: 'put', key, value }]));
    last = items.at(-1);
  } while (last);
}
