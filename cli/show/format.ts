import stringWidth from 'string-width';
import type { Cell } from '../../client/csv.ts';
import { timesInSentences } from '../../client/wording.ts';
import type { Trigger } from '../../model/api.ts';
import { type Colors, plain } from '../terminal.ts';

export interface Listing {
  headings: string[];
  rows: Cell[][];
  /** What is said in place of a table with no rows. */
  none: string;
  /** What is said under the table. */
  footer?: string | false;
}

const colorsOfWords: Record<string, 'green' | 'red' | 'yellow' | 'dim'> = {
  ready: 'green',
  succeeded: 'green',
  imported: 'green',
  on: 'green',
  deleted: 'green',
  failed: 'red',
  missing: 'red',
  rejected: 'red',
  left: 'red',
  expired: 'red',
  recycled: 'yellow',
  creating: 'yellow',
  destroying: 'yellow',
  running: 'yellow',
  'awaiting-approval': 'yellow',
  kept: 'yellow',
  off: 'dim',
  cancelled: 'dim',
  'already-gone': 'dim',
};

export function tinted(colors: Colors, word: string): string {
  const color = Object.hasOwn(colorsOfWords, word) ? colorsOfWords[word] : undefined;
  return color ? colors[color](word) : word;
}

/** Columns without rules. A column that has nothing in it is left out. */
export function table(colors: Colors, headings: string[], rows: Cell[][]): string {
  const texts = rows.map((row) => row.map((cell) => plain(String(cell ?? ''))));
  const columns = headings
    .map((heading, index) => ({
      heading: heading.toUpperCase(),
      index,
      width: texts.reduce((widest, row) => Math.max(widest, stringWidth(row[index] ?? '')), 0),
    }))
    .filter(({ width }) => width > 0);
  const line = (cell: (column: (typeof columns)[number]) => string) =>
    columns
      .map(
        (column) =>
          cell(column) +
          ' '.repeat(Math.max(column.width, column.heading.length) - stringWidth(cell(column))),
      )
      .join('  ')
      .trimEnd();
  const lines = texts.map((row) => line(({ index }) => tinted(colors, row[index] ?? '')));
  return [colors.dim(line(({ heading }) => heading)), ...lines].join('\n');
}

export function listingText(colors: Colors, { headings, rows, none, footer }: Listing): string {
  return rows.length > 0 ? paragraphs(table(colors, headings, rows), footer) : none;
}

/** Names and values, one to a line. Those without a value are left out. */
export function facts(colors: Colors, values: Record<string, Cell | false>): string {
  const shown = Object.entries(values).filter(([, value]) => value);
  const width = Math.max(...shown.map(([name]) => name.length));
  return shown
    .map(([name, value]) => `${colors.dim(name.padEnd(width))}  ${tinted(colors, plain(String(value)))}`)
    .join('\n');
}

export function moment(time: string): string;
export function moment(time: string | null): string | undefined;
export function moment(time: string | null): string | undefined {
  return time ? `${time.slice(0, 10)} ${time.slice(11, 19)} UTC` : undefined;
}

/** The service's sentences, with their times as the rest of the screen has them. */
export function withMoments(sentences: string): string {
  return sentences.replace(timesInSentences, (time) => moment(time));
}

/** A person's own reason is left as they typed it. */
export function reasonText({ trigger, reason }: { trigger?: Trigger; reason?: string | null }): string {
  return trigger === 'api' || trigger === 'console' ? (reason ?? '') : withMoments(reason ?? '');
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

const LINE_WIDTH = 100;

/** Each list under its heading, wrapped. One that is empty is left out. */
export function wordLists(colors: Colors, lists: [heading: string, words: string[]][]): string {
  const wrap = new RegExp(`\\S.{0,${LINE_WIDTH}}(?= |$)|\\S+`, 'g');
  return lists
    .filter(([, words]) => words.length > 0)
    .map(([heading, words]) =>
      [colors.dim(heading), ...(plain(words.join(', ')).match(wrap) ?? [])].join('\n  '),
    )
    .join('\n');
}
