// What the IaaS routes share: their page, their links, and parts of their bodies.
import type { Context } from 'hono';
import * as z from 'zod';
import { refuse } from '../protocol.ts';
import type { Json } from '../records.ts';
import type { Vra } from '../state.ts';
import { type Dialect, parseFilter } from './filter.ts';

export const Tags = z.array(z.object({ key: z.string(), value: z.string().default('') }));
export const CustomProperties = z.record(z.string(), z.string());

export const NewResource = z.object({
  name: z.string().min(1),
  projectId: z.string(),
  description: z.string().optional(),
  deploymentId: z.string().optional(),
  tags: Tags.default([]),
  customProperties: CustomProperties.default({}),
});

export const selfLink = (path: string) => ({ self: { href: `/iaas/api/${path}` } });

/** The total is there only when asked for. */
export function iaasPage({ switches }: Vra, c: Context, items: Json[], dialect: Dialect = 'wildcards'): Json {
  const { $filter, $skip = 0, $top = 100, $count } = c.req.query();
  const all = $filter ? items.filter(parseFilter($filter, dialect)) : items;
  const skip = Number($skip);
  const top = Math.min(Number($top), switches.maxPageSize);
  if (!(skip >= 0 && top >= 0)) refuse(400, 'Invalid paging parameters.');
  const content = all.slice(skip, skip + top);
  return {
    content,
    numberOfElements: content.length,
    ...($count === 'true' && { totalElements: all.length }),
  };
}

export function countParameter(c: Context, name: string): number | undefined {
  const value = c.req.query(name);
  if (value === undefined) return undefined;
  return /^[1-9]\d*$/.test(value) ? Number(value) : refuse(400, `${name} must be a positive integer.`);
}
