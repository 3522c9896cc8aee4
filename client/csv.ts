// CSV for a spreadsheet, as the command line and the web console both write it.
import { stringify } from 'csv-stringify/browser/esm/sync';

export type Cell = string | number | null | undefined;

/** A spreadsheet takes a cell that starts with this for text, and never for a formula, a number or a date. */
const TEXT_MARK = "'";

/** The byte-order mark is what tells Excel that the file is UTF-8. Give numbers as numbers, so that they can be added up. */
export function csvOf(headings: string[], rows: Cell[][]): string {
  return stringify([headings, ...rows], {
    bom: true,
    record_delimiter: 'windows',
    escape_formulas: true,
    quoted_match: /[;\t\r\n]/,
    cast: { string: (text) => (text.startsWith(TEXT_MARK) ? TEXT_MARK + text : text) },
  });
}

/** The text that `csvOf` was given for a cell. */
export function unmarked(cell: string): string {
  return cell.startsWith(TEXT_MARK) ? cell.slice(1) : cell;
}
