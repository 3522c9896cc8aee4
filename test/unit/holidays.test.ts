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

const calendar = (...events) =>
  [
    'BEGIN:VCALENDAR',
    ...events.flatMap((lines) => ['BEGIN:VEVENT', ...lines, 'END:VEVENT']),
    'END:VCALENDAR',
    '',
  ].join('\r\n');
const from = (day) => `DTSTART;VALUE=DATE:${day}`;

test.each([
  ['an event with no end is one day', calendar([from(20301225)]), ['2030-12-25']],
  [
    'the end is the day after the last',
    calendar([from(20301231), 'DTEND;VALUE=DATE:20310102']),
    ['2030-12-31', '2031-01-01'],
  ],
  [
    'an end that repeats the start is one day',
    calendar([from(20301225), 'DTEND;VALUE=DATE:20301225']),
    ['2030-12-25'],
  ],
  ['a duration counts', calendar([from(20301225), 'DURATION:P2D']), ['2030-12-25', '2030-12-26']],
  [
    'a cancelled event does not count',
    calendar([from(20301224), 'STATUS:CANCELLED'], [from(20301225)]),
    ['2030-12-25'],
  ],
  [
    'each of two calendars counts',
    calendar([from(20300101)]) + calendar([from(20301225)]),
    ['2030-01-01', '2030-12-25'],
  ],
])('in an iCalendar file, %s', (_, text, days) => {
  expect(read(text)).toEqual(days);
});

test.each([
  [/"Party" is not an all-day event/, calendar(['SUMMARY:Party', 'DTSTART:20301224T180000Z'])],
  [/An event repeats/, calendar([from(20301225), 'RRULE:FREQ=YEARLY'])],
  [/no such day as 2030-02-30/, calendar([from(20300230)])],
  [/more than 2000 days/, calendar([from(20300101), 'DTEND;VALUE=DATE:99990101'])],
  [/no dates/, calendar()],
  [/days\.txt: .*did not end/, 'BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n'],
])('an iCalendar file is refused with %s', (cause, text) => {
  expect(() => read(text)).toThrow(cause);
});
