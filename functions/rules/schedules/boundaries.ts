// When a schedule starts and stops machines. It is worked out on the wall clock, and then put into real time.
import { Temporal } from 'temporal-polyfill';
import { dateOf, includesDay, readDays } from '../../../model/days.ts';
import { type Boundary, MINUTES_PER_DAY, minutesOf, type Schedule } from '../../../model/schedule.ts';
import { END_OF_TIME, hasCome } from '../time.ts';

type Calendar = Pick<Schedule, 'timeZone' | 'rules' | 'holidays'>;

const MS_PER_MINUTE = 60_000;
/** A fifth Thursday can be months away, and holidays can take out several. */
const DAYS_SEARCHED = 800;
/** Over a holiday of two weeks, a schedule stops every evening and starts nothing. */
const MOST_BOUNDARIES_AHEAD = 60;
/** In any zone, the days before this one end before time does. */
const LAST_DAY = Math.floor(Date.parse(END_OF_TIME) / MS_PER_MINUTE / MINUTES_PER_DAY);

/** `minute` counts from the start of 1970 on the wall clock. */
interface WallBoundary {
  minute: number;
  power: Boundary['power'];
}

/** Every boundary after `time`, in order. */
export function* boundariesAfter(schedule: Calendar, time: string): Generator<Boundary, void> {
  let pending: Boundary | undefined;
  for (const boundary of walk(schedule, time, 1)) {
    if (hasCome(boundary.at, time)) continue;
    // Daylight saving can push several into one moment, where the last of them counts.
    if (pending && pending.at !== boundary.at) yield pending;
    pending = boundary;
  }
  if (pending) yield pending;
}

export function nextBoundary(schedule: Calendar, after: string): Boundary | undefined {
  const [next] = boundariesAfter(schedule, after);
  return next;
}

export function nextOfEachKind(schedule: Calendar, after: string): Boundary[] {
  const kinds =
    Number(schedule.rules.some(({ start }) => start)) + Number(schedule.rules.some(({ stop }) => stop));
  const next = new Map<Boundary['power'], Boundary>();
  let looked = 0;
  for (const boundary of boundariesAfter(schedule, after)) {
    if (!next.has(boundary.power)) next.set(boundary.power, boundary);
    if (next.size === kinds || ++looked === MOST_BOUNDARIES_AHEAD) break;
  }
  return [...next.values()];
}

export function lastBoundary(schedule: Calendar, upTo: string): Boundary | undefined {
  for (const boundary of walk(schedule, upTo, -1)) if (hasCome(boundary.at, upTo)) return boundary;
  return undefined;
}

/** Goes forwards or backwards through the boundaries, from a little on the other side of `time`. */
function* walk(schedule: Calendar, time: string, direction: 1 | -1): Generator<Boundary, void> {
  const boundariesOn = calendarOf(schedule);
  const { offsetNanoseconds } = Temporal.Instant.from(time).toZonedDateTimeISO(schedule.timeZone);
  const today = Math.floor((Date.parse(time) + offsetNanoseconds / 1e6) / MS_PER_MINUTE / MINUTES_PER_DAY);

  for (let day = today - direction, emptyDays = 0; emptyDays < DAYS_SEARCHED; day += direction) {
    const found = (day < LAST_DAY ? boundariesOn(day) : []).sort((a, b) => direction * (a.minute - b.minute));
    emptyDays = found.length > 0 ? 0 : emptyDays + 1;
    for (const { minute, power } of found) yield { at: momentOf(minute, schedule.timeZone), power };
  }
}

function calendarOf({ rules, holidays }: Calendar): (day: number) => WallBoundary[] {
  const closed = new Set(holidays);
  const read = rules.map((rule) => ({ days: readDays(rule.days) ?? [], ...minutesOf(rule) }));

  const startsAtMidnight = (day: number) =>
    !closed.has(dateOf(day)) && read.some(({ days, start }) => start === 0 && includesDay(days, day));
  // Other schedulers have no 24:00, so people write 23:59, and do not mean a power cycle every night.
  const runsOn = (day: number, start?: number, stop?: number) =>
    start !== undefined && stop === MINUTES_PER_DAY - 1 && startsAtMidnight(day + 1);

  const periodsFrom = (day: number) =>
    read
      .filter(({ days }) => includesDay(days, day))
      .map(({ start, stop }) => ({
        start: start === undefined || closed.has(dateOf(day)) ? undefined : day * MINUTES_PER_DAY + start,
        stop:
          stop === undefined
            ? undefined
            : day * MINUTES_PER_DAY + (runsOn(day, start, stop) ? MINUTES_PER_DAY : stop),
        onlyStops: start === undefined,
      }));

  return (day) => {
    const periods = [...periodsFrom(day - 1), ...periodsFrom(day)];
    // Periods that overlap or touch are one. A rule that only stops is obeyed even inside a period.
    const runsAt = (minute: number) =>
      periods.some(({ start = Infinity, stop = -Infinity }) => start <= minute && minute < stop);
    const joinsAt = (minute: number) =>
      periods.some(({ start = Infinity, stop }) => start < minute && stop === minute);

    const found = new Map<number, Boundary['power']>();
    for (const { start, stop, onlyStops } of periods) {
      if (start !== undefined && !joinsAt(start)) found.set(start, 'on');
      if (stop !== undefined && (onlyStops || !runsAt(stop))) found.set(stop, 'off');
    }
    return [...found]
      .filter(([minute]) => Math.floor(minute / MINUTES_PER_DAY) === day)
      .map(([minute, power]) => ({ minute, power }));
  };
}

/** A time that is skipped happens as the clocks jump, and one that is repeated happens the first time. */
function momentOf(wallMinute: number, timeZone: string): string {
  const wall = Temporal.PlainDateTime.from(new Date(wallMinute * MS_PER_MINUTE).toISOString().slice(0, 16));
  const first = wall.toZonedDateTime(timeZone, { disambiguation: 'earlier' });
  const moment = first.toPlainDateTime().equals(wall)
    ? first
    : (first.getTimeZoneTransition('next') ?? first);
  return new Date(moment.epochMilliseconds).toISOString();
}
