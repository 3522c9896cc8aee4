// The template functions that depend on nothing but their operands. Their names are in lower case here.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { asText, at, isFields, type Json, mapFields } from '../json.ts';
import { invalidTemplate } from '../refusal.ts';

export type TemplateFunction = (...operands: Json[]) => Json;

function expecting<Value extends Json>(what: string, fits: (value: Json | undefined) => value is Value) {
  return (value: Json | undefined): Value => {
    if (fits(value)) return value;
    throw invalidTemplate(
      `A template language function expects ${what}, and was given a value of another type.`,
    );
  };
}

export const text = expecting('a string', (value) => typeof value === 'string');
export const integer = expecting('an integer', (value): value is number => Number.isInteger(value));
export const truth = expecting('a boolean', (value) => typeof value === 'boolean');
export const list = expecting('an array', (value) => Array.isArray(value));
const fields = expecting('an object', isFields);
const sequence = expecting(
  'a string or an array',
  (value) => typeof value === 'string' || Array.isArray(value),
);

const lower = (value: Json | undefined) => text(value).toLowerCase();
const hashOf = (values: Json[]) => createHash('sha256').update(values.map(text).join('-')).digest('hex');
const lengthOf = (value: Json) =>
  (isFields(value) ? Object.keys(value) : value === null ? '' : sequence(value)).length;

function contains(container: Json, item: Json): boolean {
  if (Array.isArray(container)) return container.some((each) => isDeepStrictEqual(each, item));
  return isFields(container)
    ? at(container, text(item)) !== undefined
    : text(container).includes(asText(item));
}

function substring(whole: Json, start: Json, length?: Json): string {
  const [from, size] = [integer(start), text(whole).length];
  const to = length === undefined ? size : from + integer(length);
  if (from < 0 || to > size)
    throw invalidTemplate('The index and length of substring must refer to a location within the string.');
  return text(whole).slice(from, to);
}

/** Where a part is in a text, whatever its case, or where an item is in an array. */
function placeOf(whole: Json, part: Json, search: 'indexOf' | 'lastIndexOf'): number {
  return Array.isArray(whole)
    ? whole.map((item) => isDeepStrictEqual(item, part))[search](true)
    : lower(whole)[search](lower(part));
}

/** Objects within objects are merged too. */
function merged(first: Json | undefined, second: Json | undefined): Json | undefined {
  if (!isFields(first) || !isFields(second)) return second;
  return { ...first, ...mapFields(second, (value, key) => merged(first[key], value)) };
}

const distinct = (items: Json[]) => items.filter((item, index) => placeOf(items, item, 'indexOf') === index);
const sortedKeys = (value: Json) => Object.keys(fields(value)).sort();

function json(source: Json): Json {
  try {
    return JSON.parse(text(source)) as Json;
  } catch {
    throw invalidTemplate("The template language function 'json' was given text that is not valid JSON.");
  }
}

export const pureFunctions: Record<string, TemplateFunction> = {
  add: (a, b) => integer(a) + integer(b),
  sub: (a, b) => integer(a) - integer(b),
  mul: (a, b) => integer(a) * integer(b),
  div: (a, b) => integer(Math.trunc(integer(a) / integer(b))),
  mod: (a, b) => integer(integer(a) % integer(b)),
  min: (...values) => Math.min(...values.flat().map(integer)),
  max: (...values) => Math.max(...values.flat().map(integer)),
  int: (value) => integer(value === '' ? null : Number(value)),
  less: (a, b) => integer(a) < integer(b),
  lessorequals: (a, b) => integer(a) <= integer(b),
  greater: (a, b) => integer(a) > integer(b),
  greaterorequals: (a, b) => integer(a) >= integer(b),

  not: (value) => !truth(value),
  bool: (value) => /^(true|1)$/i.test(asText(value)),
  true: () => true,
  false: () => false,
  null: () => null,
  equals: (a, b) => isDeepStrictEqual(a, b),
  coalesce: (...values) => values.find((value) => value !== null) ?? null,

  concat: (...values) => (values.every(Array.isArray) ? values.flat() : values.map(asText).join('')),
  format: (pattern, ...values) =>
    text(pattern).replaceAll(/\{(\d+)\}/g, (_, index) => asText(values[Number(index)] ?? '')),
  string: asText,
  tolower: lower,
  toupper: (value) => text(value).toUpperCase(),
  trim: (value) => text(value).trim(),
  replace: (whole, old, next) => text(whole).split(text(old)).join(text(next)),
  split: (whole, separator) => text(whole).split(text(separator)),
  substring,
  padleft: (value, width, filler = ' ') => asText(value).padStart(integer(width), text(filler)),
  indexof: (whole, part) => placeOf(whole, part, 'indexOf'),
  lastindexof: (whole, part) => placeOf(whole, part, 'lastIndexOf'),
  startswith: (whole, part) => lower(whole).startsWith(lower(part)),
  endswith: (whole, part) => lower(whole).endsWith(lower(part)),
  base64: (value) => Buffer.from(text(value)).toString('base64'),
  base64tostring: (value) => Buffer.from(text(value), 'base64').toString(),
  join: (values, separator) => list(values).map(asText).join(text(separator)),
  uri: (base, rest) => text(base).replace(/(?<=\/\/.*\/)[^/]*$/, '') + text(rest),
  uricomponent: (value) => encodeURIComponent(text(value)),
  uniquestring: (...values) =>
    BigInt(`0x${hashOf(values)}`)
      .toString(32)
      .slice(-13),
  guid: (...values) => hashOf(values).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
  json,

  array: (value) => (Array.isArray(value) ? value : [value]),
  createarray: (...values) => values,
  createobject: (...pairs) =>
    Object.fromEntries(pairs.flatMap((key, index) => (index % 2 ? [] : [[text(key), pairs[index + 1]]]))),
  range: (start, count) =>
    Array.from({ length: Math.min(integer(count), 10_000) }, (_, index) => integer(start) + index),
  union: (...values) =>
    values.every(isFields) ? (values.reduce<Json | undefined>(merged, {}) ?? {}) : distinct(values.flat()),
  shallowmerge: (values) => Object.fromEntries(list(values).flatMap((each) => Object.entries(fields(each)))),
  intersection: (first, ...rest) =>
    distinct(list(first)).filter((item) => rest.every((other) => contains(other, item))),
  flatten: (values) => list(values).flatMap(list),
  objectkeys: sortedKeys,
  items: (value) => sortedKeys(value).map((key) => ({ key, value: fields(value)[key] })),
  tryget: (whole, ...keys) =>
    keys.reduce(
      (inner, key) => (Array.isArray(inner) ? inner[integer(key)] : at(inner, asText(key))) ?? null,
      whole,
    ),
  contains,
  length: lengthOf,
  empty: (value) => lengthOf(value) === 0,
  first: (value) => sequence(value).at(0) ?? null,
  last: (value) => sequence(value).at(-1) ?? null,
  skip: (value, count) => sequence(value).slice(Math.max(0, integer(count))),
  take: (value, count) => sequence(value).slice(0, Math.max(0, integer(count))),
};
