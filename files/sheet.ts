// The spreadsheet that `tenure discover` writes and people fill in, read as Excel saves it.
import { type Info, parse } from 'csv-parse/sync';
import * as z from 'zod';
import { unmarked } from '../model/cell.ts';
import { Management } from '../model/drift.ts';
import { Name, Tags, Text } from '../model/fields.ts';
import { PlatformId } from '../model/import.ts';
import { LeaseGrant } from '../model/lease.ts';
import { messageOf } from '../model/problem.ts';
import { closeNames, countOf, listOf } from '../model/wording.ts';
import { InvalidFile } from './text.ts';
import type { ImportFile, Wish } from './wish.ts';

const LARGEST_SHEET_MIB = 8;
const MOST_FLAWS_SHOWN = 50;
const DELIMITERS = [',', ';', '\t', '|'];

/** These are written only to be read by people. */
export const factHeadings = [
  'kind',
  'placement',
  'machines',
  'cpus',
  'memory mb',
  'disk gb',
  'power',
  'created',
  'platform lease ends',
];

const TagList = z
  .string()
  .transform((text, context) => {
    const pairs = text.split(/[,;\n]/).filter((pair) => /\S/.test(pair));
    const tags = new Map<string, string>();
    for (const pair of pairs) {
      const [, key, value = ''] = /^\s*([^=]*[^=\s])\s*=\s*(.*?)\s*$/.exec(pair) ?? [];
      if (!key || /\s\S+\s*=/.test(value)) context.addIssue('Write tags as in: env=dev, app=shop');
      else if (tags.has(key)) context.addIssue(`The tag "${key}" is given twice.`);
      else tags.set(key, value);
    }
    return Object.fromEntries<unknown>(tags);
  })
  .pipe(Tags);

/** What a spreadsheet makes of text that looks like a long number. */
const Unmangled = z
  .string()
  .refine(
    (text) => !/^\d([.,]\d+)?E\+\d+$/.test(text),
    "The spreadsheet has made a number of this. Copy it again from tenure discover, with a ' in front.",
  );

/** Those who fill in a sheet think in months, and a lease of 6m would stop their machines in six minutes. */
const SheetLease = z
  .unknown()
  .superRefine((text, context) => {
    const [, count, unit] = /^(\d{1,3})\s*(m|mo|months?)?$/i.exec(String(text)) ?? [];
    if (!count) return;
    context.addIssue(
      unit
        ? `A lease is not counted in months. Write ${30 * Number(count)}d or, if minutes are meant, ${count}min.`
        : `${count} has no unit. Write ${count}d for days, or ${count}w for weeks.`,
    );
  })
  .pipe(LeaseGrant);

const Row = z.object({
  endpoint: Name.optional(),
  platformId: z.string('Required: the id that tenure discover wrote.').pipe(Unmangled).pipe(PlatformId),
  name: Unmangled.pipe(Name).optional(),
  team: Name.optional(),
  owner: Unmangled.pipe(Text).optional(),
  tags: TagList.optional(),
  lease: SheetLease.optional(),
  schedule: Name.optional(),
  management: z
    .string()
    .toLowerCase()
    .pipe(z.enum([...Management.options, 'skip'], 'Must be full, observe or skip.'))
    .optional(),
});
const fields = Row.keyof().options;
type Field = (typeof fields)[number];

interface Line {
  number: number;
  cells: string[];
}

const keyOf = (heading: string) => heading.toLowerCase().replaceAll(/[^\p{L}\d]/gu, '');
const fieldUnder = (heading: string) => fields.find((field) => keyOf(field) === keyOf(heading));
const isHeadings = ({ cells }: Line) => cells.some((cell) => fieldUnder(cell) === 'platformId');

/** As a spreadsheet names its columns. */
function letterOf(index: number): string {
  return (index < 26 ? '' : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

export function readSheet(file: string, text: string): ImportFile {
  if (text.length > LARGEST_SHEET_MIB * 2 ** 20)
    throw new InvalidFile(
      `${file}: The file is larger than the limit of ${LARGEST_SHEET_MIB} MiB. Split it.`,
    );
  const [headings, ...lines] = linesFromHeadings(file, text.replaceAll(/\r\n?/g, '\n'));
  const columns = headings.cells.map(fieldUnder);
  const placeOf = (line: number, index: number) =>
    `${file}:${line}: column ${letterOf(index)}${headings.cells[index] ? ` (${headings.cells[index]})` : ''}`;
  const unknown = unknownHeadings(headings, (index) => placeOf(headings.number, index));

  const [wishes, flaws, lineOfId]: [Wish[], string[], Map<string, number>] = [
    [],
    [],
    new Map<string, number>(),
  ];
  // Sheets that were pasted together have their headings more than once.
  for (const { number, cells } of lines.filter((line) => line.cells.join() !== headings.cells.join())) {
    const cellOf = (field: string) =>
      columns.includes(field as Field)
        ? placeOf(number, columns.indexOf(field as Field))
        : `${file}:${number}: ${field}, which has no column`;
    const given = Object.fromEntries(
      columns.flatMap((field, at) => (field && cells[at] ? [[field, cells[at]]] : [])),
    );
    const isSkipped = given.management?.toLowerCase() === 'skip';
    const { data, error } = Row.safeParse(
      isSkipped ? { platformId: given.platformId, management: 'skip' } : given,
    );
    const stray = cells.findIndex((cell, at) => cell && at >= columns.length);
    const failed = Object.keys(given).find((field) => /^#(N\/A|NV|[A-Z/0]+[!?])$/.test(given[field] ?? ''));
    if (stray >= 0)
      flaws.push(
        `${placeOf(number, stray)}: This is under no heading. Put quotes round a cell that has a comma.`,
      );
    else if (failed && !isSkipped)
      flaws.push(`${cellOf(failed)}: A formula failed here, and left ${given[failed] ?? ''}.`);
    else if (error)
      flaws.push(...error.issues.map(({ path, message }) => `${cellOf(String(path[0]))}: ${message}`));
    else {
      const { management, ...rest } = data;
      const id = `${given.endpoint ?? ''} ${data.platformId}`.toLowerCase();
      if (lineOfId.has(id))
        flaws.push(`${cellOf('platformId')}: Line ${lineOfId.get(id) ?? ''} has this too. Keep one.`);
      lineOfId.set(id, number);
      const row = { line: number, cellOf };
      wishes.push(
        management === 'skip'
          ? {
              ...rest,
              endpoint: given.endpoint,
              name: given.name,
              row,
              skip: 'The row’s management is skip.',
            }
          : { ...rest, management, row },
      );
    }
  }
  if (flaws.length > 0) throw wrongRows(flaws);
  if (wishes.length === 0) throw new InvalidFile(`${file}: The file has no rows under its headings.`);
  return {
    wishes,
    doubts:
      unknown.length > 0
        ? [`These columns mean nothing to Tenure, and were passed over: ${listOf(unknown)}.`]
        : [],
  };
}

export function wrongRows(flaws: string[]): InvalidFile {
  const more = flaws.length - MOST_FLAWS_SHOWN;
  const rest = more > 0 ? [`There are ${countOf(more, 'more mistake')}.`] : [];
  return new InvalidFile([...flaws.slice(0, MOST_FLAWS_SHOWN), ...rest, 'Nothing was imported.'].join('\n'));
}

/** The delimiter is the one under which a line has the most of our headings. Above that line is a title. */
function linesFromHeadings(file: string, text: string): [Line, ...Line[]] {
  const top = text
    .slice(0, 64 * 1024)
    .split('\n')
    .filter((line) => keyOf(line).includes('platformid'));
  const known = (delimiter: string) => top.flatMap((line) => line.split(delimiter)).filter(fieldUnder).length;
  const lines = linesIn(file, text, DELIMITERS.toSorted((a, b) => known(b) - known(a))[0]);
  const headings = lines.find(isHeadings);
  if (headings) return [headings, ...lines.filter(({ number }) => number > headings.number)];
  throw new InvalidFile(
    `${file}: No line has the heading "platform id". Start from: tenure discover --out FILE`,
  );
}

function linesIn(file: string, text: string, delimiter: string | undefined): Line[] {
  const options = { delimiter, relax_column_count: true, relax_quotes: true, ltrim: true, info: true };
  try {
    // The library's types do not know that `info` wraps each record.
    return (parse(text, options) as unknown as { record: string[]; info: Info }[])
      .map(({ record, info }) => ({
        // It counts to the end of a row, and a cell can have several lines.
        number: info.lines - record.join('').split('\n').length + 1,
        cells: record.map((cell) => unmarked(cell.trim())),
      }))
      .filter(({ cells }) => cells.some(Boolean));
  } catch (error) {
    throw new InvalidFile(`${file}: ${messageOf(error)}`);
  }
}

/** People add columns of their own. One that is nearly ours is refused, since all that is in it would be lost. */
function unknownHeadings({ cells }: Line, placeOf: (index: number) => string): string[] {
  const columns = cells.map(fieldUnder);
  const absent = fields.filter((field) => !columns.includes(field));
  return cells.filter((heading, index) => {
    const field = columns[index];
    if (field && columns.indexOf(field) < index)
      throw wrongRows([
        `${placeOf(index)}: Column ${letterOf(columns.indexOf(field))} has this heading too.`,
      ]);
    if (field ?? (!heading || factHeadings.some((fact) => keyOf(fact) === keyOf(heading)))) return false;
    const [meant] = closeNames(keyOf(heading), absent);
    if (meant)
      throw wrongRows([`${placeOf(index)}: Did you mean "${meant}"? Call it that, or something unlike it.`]);
    return true;
  });
}
