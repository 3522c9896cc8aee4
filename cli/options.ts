import { InvalidArgumentError, Option } from 'commander';
import type { Inputs } from '../model/fields.ts';

const secondsPerUnit: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

export function durationMs(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*([smhdw])$/i.exec(text.trim()) ?? [];
  const seconds = secondsPerUnit[unit.toLowerCase()];
  if (!seconds) throw new InvalidArgumentError('Give a number and a unit, such as 30s, 90m or 12h.');
  return Number(amount) * seconds * 1000;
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

export function machineOption(): Option {
  return new Option('--machine <name>', 'needed if there are several (repeatable)').argParser(repeated);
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
