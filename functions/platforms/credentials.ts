import type * as z from 'zod';
import type { Endpoint } from '../../model/config.ts';
import { Refusal } from '../../model/problem.ts';

/** `shapes` says what would be right. The message never repeats what was given. */
export function parseCredentials<Schema extends z.ZodType>(
  endpoint: Endpoint,
  given: unknown,
  schema: Schema,
  shapes: string,
): z.output<Schema> {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  throw new Refusal(
    'endpoint-misconfigured',
    `The credentials of ${endpoint.name} must be ${shapes}, each value as text.`,
  );
}
