import type { Context } from 'hono';
import { compare, fieldOf, type Fields, parseFilter } from './filter.ts';
import { refuse } from './protocol.ts';
import type { Json } from './records.ts';
import type { Vra } from './state.ts';

interface Listing<Item> {
  items: Item[];
  fieldsOf: (item: Item) => Fields;
  show: (item: Item) => Json;
}

/** Filters, sorts and cuts a list as the query asks. Pages count from 1. */
export function page<Item>(vra: Vra, c: Context, { items, fieldsOf, show }: Listing<Item>): Response {
  const { $filter, $orderby, page: asked = '1', limit = '20' } = c.req.query();
  const [number, size] = [Number(asked), Math.min(Number(limit), vra.switches.maxPageSize)];
  if (!(number >= 1 && size >= 1)) refuse(400, 'Invalid paging parameters.');

  const matches = $filter ? parseFilter($filter) : () => true;
  const chosen = items.filter((item) => matches(fieldsOf(item)));
  const [path, direction] = $orderby?.split(' ') ?? [];
  if (path) chosen.sort((a, b) => compare(fieldOf(fieldsOf(a), path), fieldOf(fieldsOf(b), path)));
  if (direction === 'desc') chosen.reverse();

  const offset = (number - 1) * size;
  const content = chosen.slice(offset, offset + size);
  // With nothing to sort by, the database is free to order each page's query differently.
  const [repeated, mayOverlap] = [chosen[offset - 1], !path && vra.switches.unsortedPagesOverlap];
  if (mayOverlap && repeated && content.length > 0 && vra.world.random() < 0.5) content[0] = repeated;

  const totalElements = chosen.length;
  return c.json({
    links: [],
    content: (path ? content : vra.world.shuffled(content)).map(show),
    metadata: { size, totalElements, totalPages: Math.ceil(totalElements / size), number, offset },
  });
}
