// A schedule's coming week, drawn in its own time zone.
import { Temporal } from 'temporal-polyfill';
import type { Schedule, SchedulePreview } from '../../model/schedule.ts';
import type { Colors } from '../terminal.ts';

const CELLS_PER_HOUR = 2;
const MS_PER_HOUR = 3_600_000;
/** More than a week of the fullest schedule has. */
const MOST_BOUNDARIES = 1000;

interface Week {
  days: Temporal.ZonedDateTime[];
  preview: SchedulePreview;
}

type Preview = (query: { from?: string; count: number }) => Promise<SchedulePreview>;

/** Seven whole days, from the one that `from` is in, or that it is now at the service. */
export async function weekOf(
  { timeZone }: Schedule,
  from: string | undefined,
  preview: Preview,
): Promise<Week> {
  const today = Temporal.Instant.from(from ?? (await preview({ count: 1 })).from).toZonedDateTimeISO(
    timeZone,
  );
  const days = Array.from({ length: 7 }, (_, offset) => today.add({ days: offset }).startOfDay());
  const { items, ...rest } = await preview({
    from: today.startOfDay().toInstant().toString(),
    count: MOST_BOUNDARIES,
  });
  const end = today.add({ days: 7 }).startOfDay().epochMilliseconds;
  return { days, preview: { items: items.filter(({ at }) => Date.parse(at) < end), ...rest } };
}

export function drawWeek(
  colors: Colors,
  { timeZone, rules, holidays }: Schedule,
  { days, preview }: Week,
): string {
  const changes = [{ at: preview.from, power: preview.power }, ...preview.items];
  const running = changes.flatMap(({ at, power }, index) =>
    power === 'on'
      ? [{ from: Date.parse(at), to: Date.parse(changes[index + 1]?.at ?? '') || Infinity }]
      : [],
  );
  const hoursOn = (
    { epochMilliseconds: start }: Temporal.ZonedDateTime,
    { epochMilliseconds: end }: Temporal.ZonedDateTime,
  ) =>
    running.reduce((sum, { from, to }) => sum + Math.max(0, Math.min(to, end) - Math.max(from, start)), 0) /
    MS_PER_HOUR;
  const dayAfter = (day: Temporal.ZonedDateTime) => day.add({ days: 1 }).startOfDay();

  const rows = days.map((day) => {
    const cells = Array.from({ length: 24 * CELLS_PER_HOUR }, (_, cell) => {
      const minutes = 60 / CELLS_PER_HOUR;
      const start = day
        .toPlainDate()
        .toPlainDateTime()
        .add({ minutes: cell * minutes })
        .toZonedDateTime(timeZone);
      return hoursOn(start, start.add({ minutes })) > 0 ? colors.green('█') : colors.dim('·');
    });
    const date = day.toPlainDate().toString();
    const times = preview.items
      .map(({ at, power }) => ({
        power,
        wall: Temporal.Instant.from(at).toZonedDateTimeISO(timeZone).toString(),
      }))
      .filter(({ wall }) => wall.startsWith(date))
      .map(({ wall, power }) => `${power} ${wall.slice(11, 16)}`);
    const notes = [...(holidays.includes(date) ? ['holiday'] : []), ...times].join(', ');
    return `${day.toLocaleString('en', { weekday: 'short' })} ${date}  ${cells.join('')}  ${notes}`.trimEnd();
  });

  const total = days.reduce((sum, day) => sum + day.hoursInDay, 0);
  const on = days.reduce((sum, day) => sum + hoursOn(day, dayAfter(day)), 0);
  const hours = (count: number) => String(Math.round(count * 10) / 10);
  const summary = rules.some(({ start }) => start)
    ? `On for ${hours(on)} of ${hours(total)} hours, in ${timeZone}: ${hours(total - on)} hours saved (${Math.round(100 * (1 - on / total))}%).`
    : `It only stops, in ${timeZone}: up to ${hours(total)} hours saved, less those after a start by hand.`;
  const scale = [0, 3, 6, 9, 12, 15, 18, 21].map((hour) => String(hour).padEnd(3 * CELLS_PER_HOUR)).join('');
  return [colors.dim(' '.repeat('Mon 2030-01-07  '.length) + scale.trimEnd()), ...rows, '', summary].join(
    '\n',
  );
}
