import { MOST_HOLIDAYS } from '../../model/schedule.ts';
import { InvalidFile, readText } from '../text.ts';
import { daysInCalendar, isCalendar } from './calendar.ts';
import { isDocument, rowsInDocument } from './document.ts';
import { daysInRows } from './rows.ts';
import { rowsInTable } from './table.ts';

/** Reads an iCalendar file, a JSON or YAML list, a spreadsheet's CSV, or a date on each line. */
export function readHolidays(file: string): string[] {
  const text = readText(file);
  const days = isCalendar(text)
    ? daysInCalendar(file, text)
    : daysInRows(isDocument(text) ? rowsInDocument(file) : rowsInTable(file, text));
  const distinct = [...new Set(days)].sort();
  if (distinct.length === 0) throw new InvalidFile(`${file}: The file has no dates.`);
  if (distinct.length > MOST_HOLIDAYS)
    throw new InvalidFile(`${file}: The file has more than ${MOST_HOLIDAYS} dates, which is the limit.`);
  return distinct;
}
