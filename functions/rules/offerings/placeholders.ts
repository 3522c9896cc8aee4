// `${input:NAME}` in an offering. It is filled in on parsed values and in one pass, so an input is only ever a value.
import type { Inputs } from '../../../model/fields.ts';

export type Json = Inputs[string];
export type Path = (string | number)[];

const ANYWHERE = /\$\{input:([^}]*)\}/g;
const WHOLE = /^\$\{input:([^}]*)\}$/;

export interface Placeholder {
  input: string;
  path: Path;
  /** `whole` keeps the input's type. `key` is never filled in. */
  place: 'whole' | 'text' | 'key';
}

export const isGroup = (value: unknown): value is Inputs =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The input that a value stands for as a whole. */
export function inputAt(value: unknown): string | undefined {
  return typeof value === 'string' ? WHOLE.exec(value)?.[1] : undefined;
}

export function placeholdersIn(value: unknown, path: Path = []): Placeholder[] {
  const inText = (text: string, place: Placeholder['place'], at: Path) =>
    [...text.matchAll(ANYWHERE)].map(([, input = '']) => ({ input, path: at, place }));
  if (typeof value === 'string') return inText(value, WHOLE.test(value) ? 'whole' : 'text', path);
  if (Array.isArray(value)) return value.flatMap((item, index) => placeholdersIn(item, [...path, index]));
  return Object.entries(isGroup(value) ? value : {}).flatMap(([key, field]) => [
    ...inText(key, 'key', [...path, key]),
    ...placeholdersIn(field, [...path, key]),
  ]);
}

export function filledIn(value: Json, inputs: Inputs): Json {
  const whole = inputAt(value);
  if (whole !== undefined) return inputs[whole] ?? null;
  if (typeof value === 'string') return value.replaceAll(ANYWHERE, (_, name: string) => textOf(inputs[name]));
  if (Array.isArray(value)) return value.map((item) => filledIn(item, inputs));
  if (!isGroup(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, filledIn(field, inputs)]));
}

export function textOf(value: Json = ''): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function valueAt(value: unknown, path: Path): Json | undefined {
  return path.reduce<unknown>(
    (parent, step) =>
      typeof parent === 'object' && parent !== null && Object.hasOwn(parent, step)
        ? (parent as Inputs)[step]
        : undefined,
    value,
  ) as Json | undefined;
}
