import * as z from 'zod';
import type { Endpoint } from '../../model/config.ts';
import { Refusal } from '../../model/problem.ts';
import type { HttpRequest } from './http.ts';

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

export const OAuthAnswer = z.object({ access_token: z.string(), refresh_token: z.string().nullish() });

export function formPost(path: string, fields: Record<string, string>): HttpRequest {
  const headers = { 'Content-Type': 'application/x-www-form-urlencoded', Accept: 'application/json' };
  return { method: 'POST', path, headers, body: new URLSearchParams(fields).toString() };
}

/** For a way of logging in that has another behind it. */
export function ignoreRefusal(error: unknown): undefined {
  if (error instanceof Refusal && error.problem.code === 'login-refused') return undefined;
  throw error;
}
