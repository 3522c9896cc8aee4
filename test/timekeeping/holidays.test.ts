import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { readHolidays } from '../../files/holidays.ts';
import { temporaryFolder } from '../support/cleanup.ts';

function read(text) {
  const file = path.join(temporaryFolder(), 'days.txt');
  writeFileSync(file, text);
  return readHolidays(file);
}

test.each([
  '2030-01-01\n2030-12-25\n',
  '\ufeffDate;Name\r\n"2030-01-01";New Year\r\n2030/12/25;Christmas\r\n;\r\n',
  '# Closed in 2030\nholidays:\n  - 2030-1-1 # New Year\n  - "2030-12-25"\n',
  '[\n"2030-01-01", "2030-12-25"\n]',
  'holidays: [2030-01-01, 2030-12-25]',
  '2030-01-01 - 1st of the year\n2030-12-25,2030-12-25,Christmas',
])('holidays load from %j', (text) => {
  expect(read(text)).toEqual(['2030-01-01', '2030-12-25']);
});

test.each([
  ['2030-01-01\n02/03/2030\n', /:2: Day and month could be either way round/],
  ['2030-02-30\n', /:1: There is no such day/],
  ['2030-01-01\nEaster\n', /:2: There is no date here/],
  ['2030-01-01, 02/03/2030\n', /:1: Day and month could be either way round/],
  ...[
    '2030-12-24 - 2030-12-31',
    '2030-12-24/2030-12-31',
    '2030-12-24..2030-12-31',
    '2030-12-24 — 2030-12-31',
    '2030-12-24 bis 2030-12-31',
    '2030-12-24 to 31',
    '2030-12-24 - 31 Closed',
    'Closed,2030-12-24,2030-12-31',
  ].map((range) => [range, /:1: This looks like a range/]),
  ['\n', /no dates/],
])('%j is refused with its line', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});
