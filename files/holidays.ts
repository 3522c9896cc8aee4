import { Holiday } from '../model/schedule.ts';
import { daysInCalendar, isCalendar } from './calendar.ts';
import { InvalidFile, readText } from './text.ts';

const DATE = /(?<![\d/.-])(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/g;
const YEAR_LAST = /\d\d?[-/.]\d\d?[-/.]\d\d/;
/** Stands for each date that was read, so that what is left of its line can be judged. */
const READ = '¤';
/** Of each of these, only the first day or the two ends would be read. */
const ranges = [
  /¤[-–—/]\d/,
  /¤\s*(\.{2,}|…|to|through|thru|until)\s*\d/i,
  /¤\s*[-–—]\s*\d\d?(?![\da-z])/i,
  /¤[^,;\t¤]*[-–—/\p{L}][^,;\t¤]*¤/u,
  // A row with a name, a first day and a last.
  /^(?=.*\p{L})[^[¤]*¤["'\s]*[,;\t]["'\s]*¤[^¤]*$/u,
];

export function readHolidays(file: string): string[] {
  const text = readText(file);
  const dates = (isCalendar(text) ? daysInCalendar : datesInList)(file, text);
  if (dates.length === 0) throw new InvalidFile(`${file}: It has no dates.`);
  return [...new Set(dates)];
}

/**
 * Reads a list of dates, one to a line, as a text file, a YAML or JSON list, or a spreadsheet saves it. What follows
 * a date on its line is taken as its name.
 */
function datesInList(file: string, text: string): string[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/(^|\s)#.*/, '').trim());
  const firstLine = lines.findIndex((line) => /\d/.test(line));

  return lines.flatMap((line, index) => {
    const isHeading = index < firstLine || /^[-\s,;"'[\]`]*$/.test(line);
    if (isHeading) return [];
    const found = [...line.matchAll(DATE)].map(
      ([, year = '', month = '', day = '']) => `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`,
    );
    const flaw = flawIn(line, found);
    if (flaw) throw new InvalidFile(`${file}:${index + 1}: ${flaw}`);
    return found;
  });
}

function flawIn(line: string, dates: string[]): string | undefined {
  const rest = line.replaceAll(DATE, READ);
  const isOneDayTwice = dates.length === 2 && dates[0] === dates[1];
  if (!isOneDayTwice && ranges.some((range) => range.test(rest)))
    return 'This looks like a range. Give each date a line.';
  if (YEAR_LAST.test(rest))
    return 'Day and month could be either way round. Write the year first, as in 2030-12-25.';
  if (dates.length === 0) return 'There is no date here. Write one such as 2030-12-25.';
  const wrong = dates.find((date) => !Holiday.safeParse(date).success);
  return wrong && `There is no such day as ${wrong}.`;
}
