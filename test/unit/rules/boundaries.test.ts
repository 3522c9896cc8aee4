// The schedule rules, held against a plain model that watches a wall clock minute by minute for a year.
import fc from 'fast-check';
import { boundariesAfter, lastBoundary } from '../../../functions/rules/schedules/boundaries.ts';
import { Schedule } from '../../../model/schedule.ts';
import { validate } from '../../../model/validate.ts';

const [MINUTE, DAY] = [60_000, 86_400_000];
const [YEAR_START, YEAR_END] = [Date.parse('2030-01-01T00:00:00Z'), Date.parse('2031-01-01T00:00:00Z')];
const weekdays = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const iso = (time) => new Date(time).toISOString();

/** What the wall clock shows at each minute of the year, in minutes. */
function wallClockOf(timeZone) {
  const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  const offsetAt = (time) => Date.parse(`${format.format(time).replace(' ', 'T')}Z`) - time;
  const shown = [];
  for (let day = YEAR_START; day < YEAR_END; day += DAY) {
    const steady = offsetAt(day) === offsetAt(day + DAY) ? offsetAt(day) : undefined;
    for (let time = day; time < day + DAY; time += MINUTE)
      shown.push((time + (steady ?? offsetAt(time))) / MINUTE);
  }
  return shown;
}

/** Marks each minute of the wall's year as inside a period or not, and with what is to happen in it. */
function diaryOf(rules, holidays) {
  const first = YEAR_START / MINUTE - 3 * 1440;
  const [inside, happens] = [new Uint8Array(372 * 1440), new Map()];
  const [periodStops, plainStops] = [[], []];
  for (let day = 0; day < 370; day++) {
    const date = new Date((first + day * 1440) * MINUTE);
    for (const { days, nth, start, stop } of rules) {
      if (!days.includes(date.getUTCDay()) || (nth && Math.ceil(date.getUTCDate() / 7) !== nth)) continue;
      const [from, to] = [day * 1440 + start, day * 1440 + stop + (stop < start ? 1440 : 0)];
      const starts = start !== undefined && !holidays.includes(iso(date).slice(0, 10));
      if (starts) happens.set(from, 'on');
      if (starts && stop !== undefined) inside.fill(1, from, to);
      if (stop !== undefined) (start === undefined ? plainStops : periodStops).push({ to, starts });
    }
  }
  for (const { to, starts } of periodStops) {
    if (!inside[to]) happens.set(to, 'off');
    else if (starts) happens.delete(to);
  }
  for (const { to } of plainStops) happens.set(to, 'off');
  return (wallMinute) => happens.get(wallMinute - first);
}

function watch(wallClock, diary) {
  const seen = [];
  let furthest = wallClock[0];
  wallClock.forEach((shown, minute) => {
    let power;
    while (furthest < shown) power = diary(++furthest) ?? power;
    if (power) seen.push({ at: iso(YEAR_START + minute * MINUTE), power });
  });
  return seen;
}

// Most times fall where the clocks change.
const time = fc.option(
  fc.oneof(
    fc.nat(14).map((quarter) => quarter * 15),
    fc.constantFrom(1380, 1410),
    fc.nat(1439),
  ),
  { nil: undefined, freq: 4 },
);
const rule = fc.record({
  days: fc.oneof(fc.constant([0, 6]), fc.uniqueArray(fc.nat(6), { minLength: 1 })),
  nth: fc.constantFrom(undefined, undefined, undefined, 1, 5),
  start: time,
  stop: time,
});
const holiday = fc.nat(364).map((day) => iso(YEAR_START + day * DAY).slice(0, 10));

function written({ days, nth, start, stop }) {
  const clock = (minutes) => (minutes === undefined ? undefined : iso(minutes * MINUTE).slice(11, 16));
  return {
    days: days.map((day) => weekdays[day] + (nth ? `#${nth}` : '')).join(),
    start: clock(start),
    stop: clock(stop),
  };
}

test.each(['Europe/Berlin', 'Australia/Lord_Howe', 'America/Santiago', 'America/Nuuk', 'Asia/Kathmandu'])(
  'in %s the rules give what a watched clock gives',
  (timeZone) => {
    const wallClock = wallClockOf(timeZone);
    const property = fc.property(
      fc.array(rule, { minLength: 1, maxLength: 3 }),
      fc.array(holiday, { maxLength: 40 }),
      (rules, holidays) => {
        const { data: schedule } = Schedule.safeParse({ timeZone, rules: rules.map(written), holidays });
        fc.pre(schedule !== undefined);
        const expected = watch(wallClock, diaryOf(rules, holidays));

        const found = [];
        for (const boundary of boundariesAfter(schedule, iso(YEAR_START))) {
          if (boundary.at >= iso(YEAR_END)) break;
          found.push(boundary);
        }
        expect(found).toEqual(expected);
        expected.slice(1).forEach((boundary, index) => {
          if (index % 7 > 0) return;
          expect(lastBoundary(schedule, boundary.at)).toEqual(boundary);
          expect(lastBoundary(schedule, iso(Date.parse(boundary.at) - 1))).toEqual(expected[index]);
        });
      },
    );
    fc.assert(property, { seed: 7, numRuns: 12 });
  },
);

function first(count, timeZone, rules, after) {
  const boundaries = boundariesAfter(validate(Schedule, { timeZone, rules }), after);
  return Array.from({ length: count }, () => boundaries.next().value).map(
    ({ at, power }) => `${power} ${at.slice(5, 16)}`,
  );
}

test.each([
  [
    'a skipped time happens as the clocks jump',
    [{ days: 'sun', start: '02:30' }],
    '03-30',
    ['on 03-31T01:00', 'on 04-07T00:30'],
  ],
  [
    'a repeated time happens once',
    [{ days: 'sun', stop: '02:30' }],
    '10-26',
    ['off 10-27T00:30', 'off 11-03T01:30'],
  ],
  [
    'a night runs into the next day',
    [{ days: 'fri', start: '22:00', stop: '06:00' }],
    '01-07',
    ['on 01-11T21:00', 'off 01-12T05:00'],
  ],
  [
    'two rules span days',
    [
      { days: 'tue', start: '07:00' },
      { days: 'fri', stop: '19:00' },
    ],
    '01-07',
    ['on 01-08T06:00', 'off 01-11T18:00'],
  ],
  [
    'whole days join',
    [{ days: 'sat-sun', start: '00:00', stop: '24:00' }],
    '01-07',
    ['on 01-11T23:00', 'off 01-13T23:00'],
  ],
  [
    'the last of a month',
    [{ days: 'Friday#last', stop: '12:00' }],
    '01-07',
    ['off 01-25T11:00', 'off 02-22T11:00'],
  ],
])('%s', (_, rules, after, expected) => {
  expect(first(2, 'Europe/Berlin', rules, `2030-${after}T00:00:00.000Z`)).toEqual(expected);
});

test.each([
  [{ timeZone: 'Europe/Berln' }, 'Did you mean "Europe/Berlin"?'],
  [{ timeZone: 'new york' }, 'Did you mean "America/New_York"?'],
  [{ timeZone: 'BST' }, 'not an IANA time zone'],
  [{ timeZone: '+01:00' }, 'not an IANA time zone'],
  [{ timeZone: undefined }, 'Required: an IANA time zone'],
  [{ rules: [{ days: 'mon', start: '07:00', stop: '7:00' }] }, 'start and stop at the same time'],
  [
    {
      rules: [
        { days: 'mon-fri', start: '07:00' },
        { days: 'thu#2', stop: '07:00' },
      ],
    },
    'rules[1].stop: This rule stops at 07:00 on a day when the rule for',
  ],
  [{ rules: [{ days: 'mon' }] }, 'Give a start, a stop or both'],
  [{ rules: [{ days: 'mon-fry', stop: '19:00' }] }, 'Must be days such as'],
  [{ rules: [{ days: 'mon', stop: '7pm' }] }, '24-hour clock'],
  [{ holidays: ['2030-02-30'] }, 'Must be a date'],
])('%j is refused: %s', (wrong, cause) => {
  expect(() =>
    validate(Schedule, { timeZone: 'UTC', rules: [{ days: 'mon', stop: '19:00' }], ...wrong }),
  ).toThrow(cause);
});

describe('what is written as for another scheduler', () => {
  const scheduleOf = (rule) => validate(Schedule, { timeZone: 'UTC', rules: [rule] });

  test('whole days that end at 23:59 are one period', () => {
    const [start, stop] = boundariesAfter(
      scheduleOf({ days: 'mon-fri', start: '00:00', stop: '23:59' }),
      '2030-01-06T12:00:00Z',
    );

    expect([start.at, stop.at]).toEqual(['2030-01-07T00:00:00.000Z', '2030-01-11T23:59:00.000Z']);
  });

  test('friL is the last Friday, and numbered days are explained', () => {
    expect(scheduleOf({ days: 'friL', stop: '19:00' }).rules[0].days).toBe('fri#last');
    expect(() => scheduleOf({ days: '0-4', stop: '19:00' })).toThrow(/number the days differently/);
  });
});
