// A spreadsheet takes a cell that starts with an apostrophe for text, and never for a formula, a number or a date.
export const TEXT_MARK = "'";

/** The text that a cell was written for. */
export function unmarked(cell: string): string {
  return cell.startsWith(TEXT_MARK) ? cell.slice(1) : cell;
}
