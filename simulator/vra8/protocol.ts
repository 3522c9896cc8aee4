// How vRA's services read requests and shape errors and pages.
import type { Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { InputSchema } from './seed.ts';
import type { Json, Vra } from './state.ts';

export interface Caller {
  Variables: { user: string };
}
export type Routes = Hono<Caller>;

export function refuse(statusCode: ContentfulStatusCode, message: string): never {
  throw new HTTPException(statusCode, {
    res: Response.json({ message, statusCode }, { status: statusCode }),
  });
}

export async function bodyOf(c: Context): Promise<Json> {
  if (!c.req.header('content-type')?.includes('json')) refuse(415, 'Content type not supported.');
  return c.req.json<Json>().catch(() => refuse(400, 'Failed to read the request body.'));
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

/** Refuses wrong types, fills in defaults, and drops what the schema does not know without a word. */
export function acceptInputs(schema: InputSchema, given: unknown): Json {
  return accept(schema, given ?? {}, 'inputs') as Json;
}

function accept(schema: InputSchema, value: unknown, name: string): unknown {
  const { type, items, properties, required = [], minimum = -Infinity, maximum = Infinity } = schema;
  const actual = Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value;
  if (type === 'integer' ? !Number.isInteger(value) : actual !== type)
    refuse(400, `Input '${name}' must be of type ${type}.`);
  if (typeof value === 'number' && (value < minimum || value > maximum))
    refuse(400, `Input '${name}' is out of range.`);
  if (schema.enum && !schema.enum.includes(value)) refuse(400, `Input '${name}' is not an allowed value.`);
  if (items) return (value as unknown[]).map((item) => accept(items, item, name));
  if (!properties) return value;

  const fields = Object.entries(properties).flatMap(([key, field]) => {
    const given = (value as Json)[key] ?? field.default;
    if (given === undefined && required.includes(key)) refuse(400, `Required input '${key}' is missing.`);
    return given === undefined ? [] : [[key, accept(field, given, key)]];
  });
  return Object.fromEntries(fields);
}
