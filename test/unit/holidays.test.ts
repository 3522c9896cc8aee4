import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { readHolidays } from '../../files/holidays/index.ts';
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
  'Company holidays 2030/31\n\nDatum;Feiertag\r\n01.01.2030;Neujahr\r\n25.12.2030;Weihnachten, erster Tag\r\n',
  'Holiday,Date\nNew Year,1/1/30\nChristmas,12/25/30\n',
  'Holiday\tDate\nNew Year\t2030-01-01 00:00:00\n"Christmas #1"\t25-Dec-2030\n',
  'January 1, 2030\n"Wednesday, December 25th, 2030",Christmas\n',
  '1. Januar 2030\n25 décembre 2030\n',
  '20300101\n20301225\n',
  '[{"date":"2030-01-01","name":"New Year"},{"date":"2030-12-25","name":"Christmas"}]',
  '{"2030-01-01":"New Year","2030-12-25":"Christmas"}',
  '2030-01-01: New Year\n2030-12-25: Christmas\n',
  'Subject,Start Date,Start Time,End Date,End Time\nNew Year,1/1/2030,12:00:00 AM,1/2/2030,12:00:00 AM\nChristmas,12/25/2030,12:00:00 AM,12/26/2030,12:00:00 AM\n',
])('holidays load from %j', (text) => {
  expect(read(text)).toEqual(['2030-01-01', '2030-12-25']);
});

test.each([
  'start,end\n2030-12-30,2031-01-01\n',
  'Name;Von;Bis\nBetriebsferien;30.12.2030;31.12.2030\nNeujahr;01.01.2031;\n',
  '2030-12-30 - 2031-01-01 Closed',
  '2030-12-30/2031-01-01',
  '30.12.2030 bis 01.01.2031',
  'Holiday,2030,2031\nClosed,2030-12-30,2031-01-01\nEve,2030-12-31,\n',
  '[{"from":"2030-12-30","to":"2031-01-01"}]',
  '{"2030":["2030-12-30","2030-12-31"],"2031":["2031-01-01"]}',
])('%j has both ends and the day between', (text) => {
  expect(read(text)).toEqual(['2030-12-30', '2030-12-31', '2031-01-01']);
});

test.each([
  ['2030-01-01\n02/03/2030\n', /:2: 02.03.2030 could be day first or month first/],
  ['24/12/30\n', /:1: 24.12.30 could be day first or year first/],
  ['24/12/2030\n12/25/2030\n', /:2: 12.25.2030 has its day and month in another order/],
  ['2030-02-30\n', /:1: There is no such day/],
  ['2030-01-01\nEaster\n', /:2: There is no date here/],
  ['24.12.\n2030-12-25\n', /:1: There is no date here/],
  ['Date\n47842\n', /:2: This is a spreadsheet’s number/],
  ['2030-12-24T23:00:00Z\n', /:1: A holiday is a whole day/],
  ...['2030-12-24 to 31', '2030-12-24 - 31 Closed', '24.-31.12.2030', '24 - 31 Dec 2030'].map((range) => [
    range,
    /:1: This looks like a range/,
  ]),
  ['Closed,2030-12-24,2030-12-31', /:1: These two dates could be a range or two days/],
  ['2030-12-31 to 2030-12-24', /:1: .* ends before it begins/],
  ['start,end\n2030-01-01,2030-01-02\n2030-12-25,2030-12-26\n', /:3: Every range ends a day after/],
  ['Date,Observed\n2032-12-25,2032-12-27\n', /:2: There are dates under "Date", "Observed"/],
  ['Date,Region\n2030-01-01,North\n2030-01-02,South\n', /:3: The rows differ in "Region"/],
  [
    '{"north":{"events":[{"date":"2030-01-01"}]},"south":{"events":[{"date":"2030-01-02"}]}}',
    /several lists of dates, "north.events", "south.events"/,
  ],
  ['holidays:\n  - 2030-01-01\n  - Easter\n', /:3: holidays\[1]: There is no date here/],
  ['2030-01-01 to 2199-01-01', /more than 2000 dates/],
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
  [
    'a space at a line’s end changes nothing',
    calendar([from(20301225)]).replaceAll('\r', ' '),
    ['2030-12-25'],
  ],
  ['a duration counts', calendar([from(20301225), 'DURATION:P2D']), ['2030-12-25', '2030-12-26']],
  [
    'a cancelled event does not count',
    calendar([from(20301224), 'STATUS:CANCELLED'], [from(20301225)]),
    ['2030-12-25'],
  ],
  [
    'Outlook’s midnight to midnight is a whole day',
    calendar(['DTSTART;TZID=Europe/Berlin:20301225T000000', 'DTEND;TZID=Europe/Berlin:20301226T000000']),
    ['2030-12-25'],
  ],
  [
    'a yearly event counts each year, but for those that were left out or moved',
    calendar(
      ['UID:x', from(20901225), 'RRULE:FREQ=YEARLY;COUNT=4', 'EXDATE;VALUE=DATE:20911225'],
      ['UID:x', 'RECURRENCE-ID;VALUE=DATE:20921225', from(20921227)],
    ),
    ['2090-12-25', '2092-12-27', '2093-12-25'],
  ],
  [
    'a yearly event with no end counts for ten more years',
    calendar([from(20900101), 'RRULE:FREQ=YEARLY']),
    Array.from({ length: 11 }, (_, years) => `${2090 + years}-01-01`),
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
  [/An event repeats more often than yearly/, calendar([from(20301225), 'RRULE:FREQ=WEEKLY'])],
  [/no such day as 2030-02-30/, calendar([from(20300230)])],
  [/more than 2000 days/, calendar([from(20300101), 'DTEND;VALUE=DATE:99990101'])],
  [/no dates/, calendar()],
  [/days\.txt: .*did not end/, 'BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n'],
])('an iCalendar file is refused with %s', (cause, text) => {
  expect(() => read(text)).toThrow(cause);
});
