import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import { sentence } from '../../../model/wording.ts';
import { parseJson } from '../http.ts';

const MOST_CAUSES_SHOWN = 3;
const LONGEST_CAUSE = 1000;

const Fault = z.object({
  code: z.string().nullish(),
  message: z.string().nullish(),
  error: z.unknown().optional(),
  details: z.array(z.unknown()).nullish(),
});

/** The outer errors only wrap. The causes are the leaves, and a message can itself be an error in JSON. */
function causesIn(value: unknown): { code: string; message: string }[] {
  const fault = Fault.safeParse(value).data;
  if (!fault) return [];
  const [code, message] = [fault.code ?? '', fault.message ?? ''];
  const inner = [fault.error, ...(fault.details ?? []), parseJson(message)].flatMap(causesIn);
  return inner.length > 0 || !(code || message) ? inner : [{ code, message }];
}

export function codesIn(error: unknown): string[] {
  return causesIn(error).map(({ code }) => code);
}

/** Azure's innermost messages, each with its code. */
export function explain(error: unknown): string {
  const causes = causesIn(error).map(({ code, message }) =>
    sentence([code, message.slice(0, LONGEST_CAUSE)].filter(Boolean).join(': ')),
  );
  return [...new Set(causes)].slice(0, MOST_CAUSES_SHOWN).join(' ') || 'The platform gave no reason.';
}

/** Neither is set if Azure says that there is no such thing. */
export interface Reading<Found> {
  found?: Found;
  unreadable?: string;
}

const isDenial = (error: unknown): error is Refusal =>
  error instanceof Refusal && error.problem.code === 'platform-refused';

/** For a resource that must not hold up the rest: some types cannot be read at all, or not by this account. */
export async function orDenial<Found>(read: Promise<Found | undefined>): Promise<Reading<Found>> {
  try {
    return { found: await read };
  } catch (error) {
    if (isDenial(error)) return { unreadable: error.message };
    throw error;
  }
}

/** For reading what is someone else's, which may be closed to the account. */
export function ignoreDenial(error: unknown): undefined {
  if (isDenial(error)) return undefined;
  throw error;
}
