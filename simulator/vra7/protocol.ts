// How vRA 7's services read requests, and shape errors, pages and values.
import type { Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import * as z from 'zod';
import type { Json } from './records.ts';

export interface Caller {
  Variables: { user: string };
}
export type Routes = Hono<Caller>;

export const CONSUMER = '/catalog-service/api/consumer';

/** The product's own codes, which are not HTTP statuses. */
export const codes = {
  invalidArgument: 10101,
  invalidData: 20117,
  noSuchRequest: 20111,
  noSuchItem: 20116,
  system: 50505,
};

function errorOf(code: number, message: string, source: string | null = null): Json {
  return { code, source, message, systemMessage: null, moreInfoUrl: null };
}

export function refuse(status: ContentfulStatusCode, message: string, code = codes.invalidArgument): never {
  throw new HTTPException(status, {
    message,
    res: Response.json({ errors: [errorOf(code, message)] }, { status }),
  });
}

/** The first error says only that something is wrong. Each field and its reason come after it. */
export function parsed<Shape>(schema: z.ZodType<Shape>, value: unknown): Shape {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const errors = [
    errorOf(codes.invalidData, 'The data specified within the request is invalid.'),
    ...result.error.issues.map(({ path, message }) => errorOf(0, message, path.join('.'))),
  ];
  throw new HTTPException(400, {
    message: z.prettifyError(result.error),
    res: Response.json({ errors }, { status: 400 }),
  });
}

export async function bodyOf<Body>(c: Context, schema: z.ZodType<Body>): Promise<Body> {
  if (!c.req.header('content-type')?.includes('json')) refuse(415, 'Content type not supported.');
  return parsed(schema, await c.req.json().catch(() => refuse(400, 'Could not read the request body.')));
}

/** What every template that is posted back has. */
export const Filled = z.object({
  description: z.string().nullable().default(null),
  reasons: z.string().nullable().default(null),
  data: z.record(z.string(), z.unknown()).default({}),
});

export const timestamp = (time: number | undefined) =>
  time === undefined ? null : new Date(time).toISOString();

/** A structured value as templates and views wrap it. */
export class Complex {
  readonly componentId = null;

  constructor(
    readonly classId: string,
    readonly data: Json,
    readonly componentTypeId = 'com.vmware.csp.component.iaas.proxy.provider',
    readonly typeFilter: string | null = null,
  ) {}
}

export const wrapped = <Data extends z.ZodType>(data: Data) => z.object({ classId: z.string(), data });

/** The same values with no wrapping, as `/deployments` has them. */
export function plain(value: unknown): unknown {
  if (value instanceof Complex) return value.data;
  return Array.isArray(value) ? value.map(plain) : value;
}

/** The same values with their types spelled out, as `resourceData` and `requestData` have them. */
export function typedEntries(data: Json): { entries: Json[] } {
  return {
    entries: Object.entries(data).map(([key, value]) =>
      value === null ? { key } : { key, value: typed(value) },
    ),
  };
}

function typed(value: unknown): Json {
  if (Array.isArray(value)) return { type: 'multiple', elementTypeId: 'COMPLEX', items: value.map(typed) };
  if (typeof value === 'object' && value !== null) {
    const { data, classId } = value as Partial<Complex>;
    return { type: 'complex', classId, values: typedEntries(data ?? (value as Json)) };
  }
  if (typeof value === 'number') return { type: Number.isInteger(value) ? 'integer' : 'decimal', value };
  return { type: /^\d{4}-\d\d-\d\dT/.test(String(value)) ? 'dateTime' : typeof value, value };
}
