// What the rows of a table or a list mean. Whatever could mean two things is refused.
import { dateOf } from '../../model/days.ts';
import { MOST_HOLIDAYS } from '../../model/schedule.ts';
import { listOf } from '../../model/wording.ts';
import { dayOf, type Order, orders, splitAtDates } from './dates.ts';

export interface Row {
  cells: { heading?: string; text: string }[];
  /** An error that names the row's line. */
  flaw: (message: string) => Error;
}

/** The dates are as they were written. */
interface Span {
  row: Row;
  first: string;
  last: string;
  /** Its end is the first day after it, as in Outlook's export, where it ends at midnight. */
  excludesLast?: boolean;
}

const MS_PER_DAY = 86_400_000;

const isStart = (heading = '') => /^(start|from|begin|first|von)/i.test(heading);
const isEnd = (heading = '') => /^(end|to\b|until|last|through|bis)/i.test(heading);
const isPlace = (heading = '') =>
  /\b(region|division|state|count(r?y|ies)|location|site|(bundes)?land)s?\b/i.test(heading);
export const isYear = (heading = '') => /^\d{4}$/.test(heading);

const RANGE = /^\s*(-|–|—|\.{2,}|…|\/|to|through|thru|bis)\s*$/i;
/** After a date, each of these begins a last day that has no month or year of its own. */
const REST_OF_RANGE = /^([-–—/]\d|\s*(\.{2,}|…|to|through|thru|until|bis)\s*\d|\s*[-–—]\s*\d\d?(?![\da-z]))/i;
const START_OF_RANGE = /(?<![\p{L}\d])\d\d?(\.\d\d?)?\.?\s*(-|–|—|to|bis)\s*$/iu;
const TIME_OF_DAY = /^[ T]\d\d?:\d\d/;

export function daysInRows(rows: Row[]): string[] {
  checkIsOneList(rows);
  const spans = rows.flatMap(spansIn);
  const order = orderOf(spans);
  const numbered = spans.map((span) => numberedDays(span, order));
  const ranges = numbered.filter(({ span }) => span.first !== span.last && !span.excludesLast);
  if (ranges[1] && ranges.length === spans.length && ranges.every(({ from, to }) => to === from + 1))
    throw ranges[1].span.row.flaw(
      'Every range ends a day after it begins, so its end may be meant as the first working day. Keep only the column of holidays.',
    );

  const days = new Set<number>();
  // Past the limit the file is refused, so there is no need to count on.
  for (const { from, to } of numbered)
    for (let day = from; day <= to && days.size <= MOST_HOLIDAYS; day++) days.add(day);
  return [...days].map(dateOf);
}

function checkIsOneList(rows: Row[]): void {
  const places = rows.flatMap((row) =>
    row.cells.filter(({ heading }) => isPlace(heading)).map((cell) => ({ ...cell, row })),
  );
  const firsts = new Map(places.toReversed().map(({ heading, text }) => [heading, text]));
  const other = places.find(({ heading, text }) => firsts.get(heading) !== text);
  if (other)
    throw other.row.flaw(
      `The rows differ in "${other.heading ?? ''}", and a schedule takes one list. Keep only the rows that apply, and delete that column.`,
    );
}

function spansIn(row: Row): Span[] {
  const dated = row.cells
    .map((cell) => ({ ...cell, spans: spansInCell(row, cell.text) }))
    .filter(({ spans }) => spans.length > 0);
  const spans = dated.flatMap((cell) => cell.spans);
  if (spans.length === 0) {
    const isSerial = row.cells.some(({ text }) => /^[45]\d{4}$/.test(text));
    throw row.flaw(
      isSerial
        ? 'This is a spreadsheet’s number for a date. Format the column as dates, and save it again.'
        : 'There is no date here. Write one such as 2030-12-25.',
    );
  }

  const [first, last] = [isStart, isEnd].map(
    (is) => dated.find(({ heading }) => is(heading))?.spans[0]?.first,
  );
  if (first && last) {
    const endTime = row.cells.find(({ heading = '' }) => /^end\w* ?(time|um)/i.test(heading))?.text ?? '';
    return [
      { row, first, last, excludesLast: first !== last && /^(0?0:00(:00)?|12:00(:00)? ?AM)$/i.test(endTime) },
    ];
  }
  if (last && spans.length === 1) throw row.flaw('This row has an end and no start.');
  const isOneDay = new Set(spans.map((span) => span.first)).size === 1;
  const headings = dated.flatMap(({ heading }) => heading ?? []);
  if (isOneDay || (headings.length > 0 ? headings.every(isYear) : spans.length > 2)) return spans;
  throw row.flaw(
    headings.length > 1
      ? `There are dates under ${listOf(headings)}. Keep one column of dates, or name two "start" and "end".`
      : 'These two dates could be a range or two days. Put "to" between them, or give each a line.',
  );
}

function spansInCell(row: Row, text: string): Span[] {
  const { dates, between } = splitAtDates(text);
  const [[first, last], [before = '', after = '']] = [dates, between];
  if (!first) return [];
  if (last && dates.length === 2 && RANGE.test(after)) return [{ row, first, last }];
  if (between.slice(1).some((rest) => TIME_OF_DAY.test(rest)))
    throw row.flaw('A holiday is a whole day. Leave out the time.');
  if (
    REST_OF_RANGE.test(after) ||
    START_OF_RANGE.test(before) ||
    between.slice(1, -1).some((gap) => RANGE.test(gap))
  )
    throw row.flaw(
      'This looks like a range. Give it a line, with both dates in full, as in 2030-12-24 to 2030-12-31.',
    );
  return dates.map((date) => ({ row, first: date, last: date }));
}

/** One file has one order, so a date such as 24.12.2030 settles 01.05.2031 too. */
function orderOf(spans: Span[]): Order {
  const written = spans.flatMap(({ row, first, last }) => [first, last].map((date) => ({ row, date })));
  let possible: Order[] = [...orders];
  for (const { row, date } of written) {
    const fitting = orders.filter((order) => dayOf(date, order));
    if (fitting.length === 0) throw row.flaw(`There is no such day as ${date}.`);
    possible = possible.filter((order) => fitting.includes(order));
    if (possible.length === 0)
      throw row.flaw(`${date} has its day and month in another order than the dates above it.`);
  }
  const open = written.find(({ date }) => new Set(possible.map((order) => dayOf(date, order))).size > 1);
  if (open)
    throw open.row.flaw(
      `${open.date} could be ${possible.join(' or ')}, and no other date here settles that. Write it as in 2030-12-25.`,
    );
  return possible[0] ?? 'year first';
}

function numberedDays(span: Span, order: Order) {
  const [from = 0, end = 0] = [span.first, span.last].map(
    (date) => Date.parse(dayOf(date, order) ?? '') / MS_PER_DAY,
  );
  if (end < from) throw span.row.flaw(`The range from ${span.first} ends before it begins, on ${span.last}.`);
  return { span, from, to: span.excludesLast ? end - 1 : end };
}
