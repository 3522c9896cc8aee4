// The rows of a spreadsheet's CSV, or of a text file with a date on each line.
import { type Info, parse } from 'csv-parse/sync';
import { messageOf } from '../../model/problem.ts';
import { InvalidFile } from '../text.ts';
import { hasDate, withoutCommasInDates } from './dates.ts';
import type { Row } from './rows.ts';

const DELIMITERS = ['\t', ';', '|', ','];

/** Names hold commas more often than the others, so a comma is the delimiter only where none of those is as common. */
function delimiterOf(text: string): string | undefined {
  const lines = text.split(/[\r\n]+/);
  const linesWith = (delimiter: string) => lines.filter((line) => line.includes(delimiter)).length;
  return DELIMITERS.toSorted((a, b) => linesWith(b) - linesWith(a))[0];
}

function recordsIn(file: string, text: string) {
  const options = {
    delimiter: delimiterOf(text),
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    info: true,
  };
  try {
    // The library's types do not know that `info` wraps each record.
    return parse(text, options) as unknown as { record: string[]; info: Info }[];
  } catch (error) {
    throw new InvalidFile(`${file}: ${messageOf(error)}`);
  }
}

export function rowsInTable(file: string, text: string): Row[] {
  // A comment ends at its line's end, unless it is inside quotes.
  const bare = withoutCommasInDates(text).replaceAll(/(^|[ \t])#[^"\r\n]*$|^[ \t]*#.*$/gm, '');
  const records = recordsIn(file, bare).filter(({ record }) =>
    record.some((cell) => /[\p{L}\d]/u.test(cell)),
  );
  const [firstWithDate, looksLikeDate] = [
    records.findIndex(({ record }) => record.some(hasDate)),
    /\d[-/.]\d|^\d{5}$/,
  ];
  // Above the data are a title and the headings. A date there that cannot be read must not pass for one of those.
  const firstOfData = records.findIndex(
    ({ record }, index) =>
      index === firstWithDate ||
      record.some((cell) => looksLikeDate.test(cell) && !/\d{4}[-/]\d{2,4}(?![-/\d])/.test(cell)),
  );
  const headings = records[firstOfData - 1]?.record ?? [];
  return (firstOfData < 0 ? [] : records.slice(firstOfData)).map(({ record, info }) => ({
    cells: record.map((cell, column) => ({
      heading: headings.length > 1 ? headings[column] : undefined,
      text: cell,
    })),
    flaw: (message) => new InvalidFile(`${file}:${info.lines}: ${message}`),
  }));
}
