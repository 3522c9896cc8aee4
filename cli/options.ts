import { InvalidArgumentError, Option } from 'commander';
import type * as z from 'zod';
import { readSeconds } from '../model/duration.ts';
import { Moment } from '../model/fields.ts';
import type { Inputs } from '../model/fields.ts';

export function durationMs(text: string): number {
  const seconds = readSeconds(text);
  if (seconds === undefined)
    throw new InvalidArgumentError('Give a number and a unit, such as 30s, 90m or 12h.');
  return seconds * 1000;
}

/** Checks an argument as the API will, so that a wrong one is a wrong usage. */
export function parsedBy<Schema extends z.ZodType>(schema: Schema): (text: string) => z.output<Schema> {
  return (text) => {
    const result = schema.safeParse(text);
    if (result.success) return result.data;
    throw new InvalidArgumentError(result.error.issues[0]?.message ?? '');
  };
}

/** Also takes a time as the commands print it, since people copy one from there. */
export function parsedMoment(text: string): string {
  return parsedBy(Moment)(text.replace(/^(\S+) (\S+) UTC$/, '$1T$2Z'));
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function portNumber(text: string): number {
  if (wholeNumber(text) > 65_535) throw new InvalidArgumentError('A port is at most 65535.');
  return Number(text);
}

export function instant(text: string): number {
  const hasZone = /^\d{4}-\d\d-\d\dT.+(Z|[+-]\d\d:\d\d)$/.test(text);
  if (!hasZone || Number.isNaN(Date.parse(text)))
    throw new InvalidArgumentError('Give a time such as 2030-01-31T07:00:00Z.');
  return Date.parse(text);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function tagPairs(pair: string, earlier?: string[]): string[] {
  if (!/^[^=]+=/.test(pair)) throw new InvalidArgumentError('Give it as key=value.');
  return repeated(pair, earlier);
}

export function tagsIn(pairs: string[]): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)]),
  );
}

export function machineOption(): Option {
  return new Option(
    '--machine <name>',
    'the machine; required if the deployment has several (repeatable)',
  ).argParser(repeated);
}

export function restartOption(): Option {
  return new Option('--allow-restart', 'stop the machine if need be, and start it again');
}

/** A value is text, which the service converts to the input's type. A list or an object is given as JSON. */
export function inputPairs(pair: string, earlier: Inputs = {}): Inputs {
  const [, name, text = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (!name) throw new InvalidArgumentError('Give it as name=value.');
  if (!/^[[{]/.test(text)) return { ...earlier, [name]: text };
  try {
    return { ...earlier, [name]: JSON.parse(text) as Inputs };
  } catch {
    throw new InvalidArgumentError(
      'A value that starts with [ or { must be JSON. Give such text through --inputs-file.',
    );
  }
}
