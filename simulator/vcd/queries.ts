// Filtering, sorting and paging, for every type of query.
import { unescape } from 'node:querystring';
import type { Entity } from './entities.ts';
import { compare, parseFilter, type Field } from './filter.ts';
import { hrefOf, mediaType, urnOf, type Linkable } from './links.ts';
import type { Call } from './protocol.ts';
import { badRequest } from './refusal.ts';
import { element, Href, type Xml } from './xml.ts';

const MAX_PAGE_SIZE = 128;

export function recordsView<Row extends Linkable>(
  c: Call,
  recordName: string,
  rows: Row[],
  ownFields: Record<string, Field<Row>>,
): Xml {
  const { type, format = 'records', filter, filterEncoded, sortAsc, sortDesc, ...paging } = c.req.query();
  if (format !== 'records') badRequest(`The format "${format}" is not supported.`);
  const shown = new Map<string, Field<Row>>([
    ['href', (row) => hrefOf(row)],
    ['name', (row) => row.name],
    ...Object.entries(ownFields),
  ]);
  function fieldNamed(name: string): Field<Row> {
    const key = /^metadata(?:@SYSTEM)?:(.+)$/s.exec(name)?.[1];
    if (key) return (row) => (row as Partial<Entity>).metadata?.get(key)?.value;
    return name === 'id' ? urnOf : (shown.get(name) ?? badRequest(`Invalid field name "${name}".`));
  }

  const isEncodedTwice = filterEncoded === 'true' && Number(c.var.version) < 35;
  const hits = rows.filter(
    filter ? parseFilter(filter, fieldNamed, isEncodedTwice ? unescape : String) : () => true,
  );
  const sortBy = sortAsc ?? sortDesc;
  if (sortBy) {
    const field = fieldNamed(sortBy);
    hits.sort((a, b) => compare(field(a), field(b)) * (sortAsc ? 1 : -1));
  }

  const page = Number(paging.page ?? 1);
  const pageSize = Math.min(Number(paging.pageSize ?? 25), MAX_PAGE_SIZE);
  if (![page, pageSize].every((number) => Number.isInteger(number) && number >= 1))
    badRequest('Invalid paging parameters.');
  const lastPage = Math.max(Math.ceil(hits.length / pageSize), 1);
  if (page > lastPage) badRequest(`Invalid page number ${page}: the last page is ${lastPage}.`);

  const pageAt = (number: number) => ({
    href: new Href(`/api/query?${new URLSearchParams({ ...c.req.query(), page: `${number}` }).toString()}`),
    type: mediaType('query.records'),
  });
  return element(
    'QueryResultRecords',
    { ...pageAt(page), name: type, page, pageSize, total: hits.length },
    page < lastPage && element('Link', { rel: 'nextPage', ...pageAt(page + 1) }),
    page > 1 && element('Link', { rel: 'previousPage', ...pageAt(page - 1) }),
    hits
      .slice((page - 1) * pageSize, page * pageSize)
      .map((row) =>
        element(recordName, Object.fromEntries([...shown].map(([name, field]) => [name, field(row)]))),
      ),
  );
}
