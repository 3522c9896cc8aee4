// A schedule's coming week, in its own time zone.
import { Temporal } from 'temporal-polyfill';
import type { Schedule, SchedulePreview } from '../model/schedule.ts';

const MINUTES_PER_CELL = 30;
const MS_PER_HOUR = 3_600_000;
export const CELLS_PER_HOUR = 60 / MINUTES_PER_CELL;
/** More than a week of the fullest schedule has. */
const MOST_BOUNDARIES = 1000;

export interface Day {
  date: string;
  weekday: string;
  /** For each half hour on the wall's clock, whether the machines run in any of it. */
  cells: boolean[];
  /** Such as `holiday` and `on 07:00`. */
  notes: string[];
}

export interface Week {
  days: Day[];
  summary: string;
  preview: SchedulePreview;
}

type Preview = (query: { from?: string; count: number }) => Promise<SchedulePreview>;

/** Seven whole days, from the one that `from` is in, or that it is now at the service. */
export async function weekOf(schedule: Schedule, from: string | undefined, ask: Preview): Promise<Week> {
  const today = Temporal.Instant.from(from ?? (await ask({ count: 1 })).from).toZonedDateTimeISO(
    schedule.timeZone,
  );
  const [start, end] = [today.startOfDay(), today.add({ days: 7 }).startOfDay()];
  const { items, ...rest } = await ask({ from: start.toInstant().toString(), count: MOST_BOUNDARIES });
  const preview = { items: items.filter(({ at }) => Date.parse(at) < end.epochMilliseconds), ...rest };
  const dates = Array.from({ length: 7 }, (_, days) => today.toPlainDate().add({ days }));
  const hoursInWeek = (end.epochMilliseconds - start.epochMilliseconds) / MS_PER_HOUR;
  return {
    days: dates.map((date) => dayOf(date, schedule, preview)),
    summary: summaryOf(schedule, hoursOn(preview, start, end), hoursInWeek),
    preview,
  };
}

function hoursOn(preview: SchedulePreview, start: Temporal.ZonedDateTime, end: Temporal.ZonedDateTime) {
  const changes = [{ at: preview.from, power: preview.power }, ...preview.items];
  const [earliest, latest] = [start.epochMilliseconds, end.epochMilliseconds];
  const spans = changes.map(({ at, power }, index) => {
    const until = Date.parse(changes[index + 1]?.at ?? '') || Infinity;
    return power === 'on' ? Math.max(0, Math.min(until, latest) - Math.max(Date.parse(at), earliest)) : 0;
  });
  return spans.reduce((sum, span) => sum + span, 0) / MS_PER_HOUR;
}

function dayOf(day: Temporal.PlainDate, { timeZone, holidays }: Schedule, preview: SchedulePreview): Day {
  const cells = Array.from({ length: 24 * CELLS_PER_HOUR }, (_, cell) => {
    const start = day
      .toPlainDateTime()
      .add({ minutes: cell * MINUTES_PER_CELL })
      .toZonedDateTime(timeZone);
    return hoursOn(preview, start, start.add({ minutes: MINUTES_PER_CELL })) > 0;
  });
  const date = day.toString();
  const times = preview.items
    .map(({ at, power }) => ({
      power,
      wall: Temporal.Instant.from(at).toZonedDateTimeISO(timeZone).toString(),
    }))
    .filter(({ wall }) => wall.startsWith(date))
    .map(({ wall, power }) => `${power} ${wall.slice(11, 16)}`);
  const notes = [...(holidays.includes(date) ? ['holiday'] : []), ...times];
  return { date, weekday: day.toLocaleString('en', { weekday: 'short' }), cells, notes };
}

function summaryOf({ rules, timeZone }: Schedule, on: number, total: number): string {
  const hours = (count: number) => String(Math.round(count * 10) / 10);
  return rules.some(({ start }) => start)
    ? `On for ${hours(on)} of ${hours(total)} hours, in ${timeZone}: ${hours(total - on)} hours saved (${Math.round(100 * (1 - on / total))}%).`
    : `The schedule only stops machines, in ${timeZone}: up to ${hours(total)} hours saved, if nobody starts them by hand.`;
}
