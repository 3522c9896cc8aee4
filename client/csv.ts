// CSV for a spreadsheet, as the command line and the web console both write it.
import { stringify } from 'csv-stringify/browser/esm/sync';
import { TEXT_MARK } from '../model/cell.ts';

export type Cell = string | number | null | undefined;

/** Text that looks like a number or a date, and has to come back from a spreadsheet as it was. */
interface Verbatim {
  text: string;
}

/** The byte-order mark is what tells Excel that the file is UTF-8. Give numbers as numbers, so that they can be added up. */
export function csvOf(headings: string[], rows: (Cell | Verbatim)[][]): string {
  return stringify([headings, ...rows], {
    bom: true,
    record_delimiter: 'windows',
    escape_formulas: true,
    quoted_match: /[;\t\r\n]/,
    cast: {
      string: (text) => (text.startsWith(TEXT_MARK) ? TEXT_MARK + text : text),
      object: (cell) => TEXT_MARK + String(cell.text),
    },
  });
}
