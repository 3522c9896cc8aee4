// How vRA's services read requests and shape errors and pages.
import type { Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import * as z from 'zod';
import type { Json } from './records.ts';
import type { Vra } from './state.ts';

export interface Caller {
  Variables: { user: string };
}
export type Routes = Hono<Caller>;

export function refuse(statusCode: ContentfulStatusCode, message: string): never {
  throw new HTTPException(statusCode, {
    message,
    res: Response.json({ message, statusCode }, { status: statusCode }),
  });
}

export async function bodyOf(c: Context): Promise<Json> {
  if (!c.req.header('content-type')?.includes('json')) refuse(415, 'Content type not supported.');
  return c.req.json<Json>().catch(() => refuse(400, 'Failed to read the request body.'));
}

export async function parsedBody<Body>(c: Context, schema: z.ZodType<Body>): Promise<Body> {
  const parsed = schema.safeParse(await bodyOf(c));
  return parsed.success ? parsed.data : refuse(400, z.prettifyError(parsed.error));
}

/** List parameters come comma-separated or as repeated keys. */
export function listParameter(c: Context, name: string): string[] {
  return (c.req.queries(name) ?? []).flatMap((value) => value.split(','));
}

/** Six fractional digits. */
export function timestamp(time: number): string {
  return new Date(time).toISOString().replace('Z', '000Z');
}

/** A page of the catalog and deployment services. Without `$orderby`, the order differs from read to read. */
export function page({ switches, world }: Vra, c: Context, items: Json[]): Json {
  const [field, direction] = c.req.query('$orderby')?.split(' ') ?? [];
  const compare = (a: Json, b: Json) => String(a[field ?? '']).localeCompare(String(b[field ?? '']));
  const ascending = field ? items.toSorted(compare) : world.shuffled(items);
  const sorted = direction === 'desc' ? ascending.reverse() : ascending;

  const size = Math.min(Number(c.req.query('$top') ?? c.req.query('size') ?? 20), switches.maxPageSize);
  const offset = Number(c.req.query('$skip') ?? Number(c.req.query('page') ?? 0) * size);
  if (!(size >= 1 && offset >= 0)) refuse(400, 'Invalid paging parameters.');
  const content = sorted.slice(offset, offset + size);
  const number = Math.floor(offset / size);
  const sort = { sorted: !!field, unsorted: !field, empty: !field };
  return {
    content,
    pageable: { offset, sort, pageNumber: number, pageSize: size, paged: true, unpaged: false },
    totalElements: items.length,
    totalPages: Math.ceil(items.length / size),
    numberOfElements: content.length,
    number,
    size,
    sort,
    first: offset === 0,
    last: offset + size >= items.length,
    empty: content.length === 0,
  };
}
