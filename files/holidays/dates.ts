// Dates as people and spreadsheets write them.
import { Holiday } from '../../model/schedule.ts';

export const orders = ['day first', 'month first', 'year first'] as const;
export type Order = (typeof orders)[number];

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'];

const monthsByName = new Map(
  LANGUAGES.flatMap((language) =>
    (['long', 'short'] as const).flatMap((month) => {
      const format = new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' });
      return Array.from({ length: 12 }, (_, index): [string, number] => [
        format.format(Date.UTC(2030, index)).toLowerCase().replace('.', ''),
        index + 1,
      ]);
    }),
  ),
);

const MONTH = `(?:${[...monthsByName.keys()].join('|')})\\.?`;
const DAY = '\\d\\d?(?:st|nd|rd|th|\\.)?';
const YEAR = '\\d{4}|\\d\\d';
/** A spreadsheet adds this to a date. Any other time of day may belong to another day in the schedule's zone. */
const MIDNIGHT = '(?:[ T](?:0?0:00(?::00(?:\\.0+)?)?(?:Z|[+-]\\d\\d:?\\d\\d)?|12:00(?::00)? ?AM))?';

const DATE = new RegExp(
  `(?<!\\d)(?:${[
    '\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?',
    `\\d\\d?[-/.]\\d\\d?[-/.](?:${YEAR})`,
    `${DAY}[ -]${MONTH}[ -](?:${YEAR})`,
    `${MONTH} ${DAY} \\d{4}`,
    '20\\d{6}',
  ].join('|')})(?!\\d)`,
  'giu',
);
const DATE_AND_MIDNIGHT = new RegExp(`(${DATE.source})${MIDNIGHT}`, 'giu');
const COMMA_BEFORE_YEAR = new RegExp(`(${MONTH} ${DAY}),(?= \\d{4})`, 'giu');

/** The comma in "December 25, 2030" would otherwise end a cell. */
export const withoutCommasInDates = (text: string) => text.replaceAll(COMMA_BEFORE_YEAR, '$1');

/** The dates in a text as they are written, and what stands before, between and after them. */
export function splitAtDates(text: string): { dates: string[]; between: string[] } {
  const parts = withoutCommasInDates(text).split(DATE_AND_MIDNIGHT);
  return {
    dates: parts.filter((_, index) => index % 2 === 1),
    between: parts.filter((_, index) => index % 2 === 0),
  };
}

export const hasDate = (text: string) => splitAtDates(text).dates.length > 0;

/** The day that a written date means if its file has this order. Nothing, if there is no such day. */
export function dayOf(written: string, order: Order): string | undefined {
  const [year = '', month = '', day = ''] = partsOf(written, order);
  const iso = `${year.padStart(4, '20')}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return Holiday.safeParse(iso).data;
}

function partsOf(written: string, order: Order): (string | undefined)[] {
  const [first = '', second, third] = written.match(/\d+/g) ?? [];
  const month = written.toLowerCase().match(/\p{L}{3,}/u)?.[0];
  if (month) return [second, String(monthsByName.get(month)), first];
  if (second === undefined) return [first.slice(0, 4), first.slice(4, 6), first.slice(6)];
  if (first.length === 4) return [first, second, third];
  if (order === 'year first') return first.length === 2 ? [first, second, third] : [];
  return order === 'day first' ? [third, second, first] : [third, first, second];
}
