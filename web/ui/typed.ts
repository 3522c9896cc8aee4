// From what was typed to what the API takes. A blank field is one that was left out.
import { Inputs } from '../../model/fields.ts';
import { invalidInput } from '../../model/problem.ts';
import { parseTemplateJson } from '../../model/template-json.ts';

export const textIn = (typed = '') => typed.trim() || undefined;
export const numberIn = (typed = '') => (typed.trim() ? Number(typed) : undefined);
export const flagIn = (typed = '') => typed === 'true' || undefined;

/** A `datetime-local` field has no zone, and means the browser's. */
export const momentIn = (typed = '') => (typed ? new Date(typed).toISOString() : undefined);

/** The other way, to the minute. */
export function typedMoment(time: string): string {
  const moment = new Date(time);
  return new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** Memory is typed in GB. Platforms take it in steps of 4 MB. */
export const memoryIn = (typed = '') => (typed.trim() ? Math.round(Number(typed) * 256) * 4 : undefined);

export const linesIn = (typed = '') => typed.split('\n').flatMap((line) => line.trim() || []);

function jsonIn(typed: string, path: string): Inputs[string] {
  const { value, flaw, line } = parseTemplateJson(typed);
  if (flaw) throw invalidInput({ path, message: line ? `Line ${line}: ${flaw}` : flaw });
  return value as Inputs[string];
}

export function objectIn(typed: string | undefined, path: string): Inputs {
  const { data } = Inputs.safeParse(jsonIn(textIn(typed) ?? '{}', path));
  if (!data) throw invalidInput({ path, message: 'Must be a JSON object, such as {"name": "value"}.' });
  return data;
}

export function tagsIn(typed: string | undefined): Record<string, string> {
  const pairs = linesIn(typed).map((line): [string, string] => {
    const at = line.indexOf('=');
    if (at < 1) throw invalidInput({ path: 'tags', message: `"${line}" must be key=value.` });
    return [line.slice(0, at).trim(), line.slice(at + 1).trim()];
  });
  return Object.fromEntries(pairs);
}
