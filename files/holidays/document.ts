// The rows of a JSON or YAML file: the items of its one list of dates.
import * as z from 'zod';
import { formatPath } from '../../model/validate.ts';
import { listOf } from '../../model/wording.ts';
import { readDocument } from '../document.ts';
import { InvalidFile } from '../text.ts';
import { hasDate } from './dates.ts';
import { isYear, type Row } from './rows.ts';

type Path = (string | number)[];

/** After any comments, it begins with a bracket, a list's dash, or a key that holds a list. */
export const isDocument = (text: string) =>
  /^(\s*[#/`].*\n)*\s*([[{]|-\s|---|["\w-]+:\s*(\[|#|\n\s*(-\s|[ \t]\S)))/.test(
    text.replaceAll(/\r\n?/g, '\n'),
  );

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

function cellsOf(value: unknown, heading?: string): Row['cells'] {
  if (Array.isArray(value) || !isObject(value))
    return [{ heading, text: [value ?? []].flat().map(String).join(' ') }];
  return Object.entries(value).flatMap(([key, inner]) => cellsOf(inner, key));
}

const isDated = (item: unknown) => !Array.isArray(item) && cellsOf(item).some(({ text }) => hasDate(text));

/** A list is a sequence with dates in it, or a mapping from dates to their names. */
function listsIn(value: unknown, path: Path): { path: Path; items: [Path, unknown][] }[] {
  if (!isObject(value)) return [];
  const entries = Object.entries(value).map(([key, item]): [string | number, unknown] => [
    Array.isArray(value) ? Number(key) : key,
    item,
  ]);
  if (Array.isArray(value) && value.some(isDated))
    return [{ path, items: entries.map(([key, item]) => [[...path, key], item]) }];
  if (entries.some(([key]) => hasDate(String(key))))
    return [{ path, items: entries.map(([key]) => [[...path, key], key]) }];
  return entries.flatMap(([key, item]) => listsIn(item, [...path, key]));
}

export function rowsInDocument(file: string): Row[] {
  const source = readDocument(file, z.unknown());
  const lists = listsIn(source.value, []);
  // Lists that differ only by their year are one list.
  const names = new Set(lists.map(({ path }) => formatPath(path.filter((key) => !isYear(String(key))))));
  if (names.size > 1)
    throw new InvalidFile(
      `${file}: The file has several lists of dates, ${listOf([...names])}, and a schedule takes one. Keep only the one that applies.`,
    );
  return lists.flatMap(({ items }) =>
    items.map(([path, item]) => ({
      cells: cellsOf(item),
      flaw: (message) => source.blame([{ path: formatPath(path), message }]),
    })),
  );
}
