import { Holiday } from '../model/schedule.ts';
import { InvalidFile, readText } from './text.ts';

/**
 * Reads a list of dates, one to a line, as a text file, a YAML or JSON list, or a spreadsheet saves it. What follows
 * a date on its line is taken as its name.
 */
export function readHolidays(file: string): string[] {
  const lines = readText(file)
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/(^|\s)#.*/, '').trim());
  const firstLine = lines.findIndex((line) => /\d/.test(line));

  const dates = lines.flatMap((line, index) => {
    const isHeading = index < firstLine || /^[-\s,;"'[\]`]*$/.test(line);
    if (isHeading) return [];
    const found = [...line.matchAll(/(?<![\d/.-])(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/g)].map(
      ([, year = '', month = '', day = '']) => `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`,
    );
    const flaw = flawIn(line, found);
    if (flaw) throw new InvalidFile(`${file}:${index + 1}: ${flaw}`);
    return found;
  });
  if (dates.length === 0) throw new InvalidFile(`${file}: It has no dates.`);
  return dates;
}

function flawIn(line: string, dates: string[]): string | undefined {
  if (dates.length === 0) {
    return /\d\d?[-/.]\d\d?[-/.]\d\d/.test(line)
      ? 'Day and month could be either way round. Write the year first, as in 2030-12-25.'
      : 'There is no date here. Write one such as 2030-12-25.';
  }
  if (/\d\s*(\.\.|[-–]|to)\s*\d{4}[-/.]/.test(line)) return 'This looks like a range. Give each date a line.';
  const wrong = dates.find((date) => !Holiday.safeParse(date).success);
  return wrong && `There is no such day as ${wrong}.`;
}
