import * as z from 'zod';
import { includesDay, readDays, tidyDays } from './days.ts';
import { alsoWrittenAs, Flag, Name } from './fields.ts';
import { closeNames } from './wording.ts';

export const MINUTES_PER_DAY = 1440;
/** Long enough for every pair of rules that can meet to do so. */
const DAYS_COMPARED = 4 * 366;

function flawInZone(zone: string): string | undefined {
  // Abbreviations are refused even where the system knows them: its BST is Bangladesh.
  if (/^[a-z]+\/|^UTC$/i.test(zone) && isKnownZone(zone)) return undefined;
  const zones = [...Intl.supportedValuesOf('timeZone'), 'UTC'];
  const cityOf = (name: string) => name.slice(name.lastIndexOf('/') + 1);
  const [city] = closeNames(cityOf(zone).replaceAll(' ', '_'), zones.map(cityOf));
  const nearest =
    zone.length > 4 && (zones.find((name) => cityOf(name) === city) ?? closeNames(zone, zones)[0]);
  const advice = nearest ? `Did you mean "${nearest}"?` : 'Name one such as "Europe/Berlin".';
  return `"${zone}" is not an IANA time zone. ${advice}`;
}

function isKnownZone(timeZone: string): boolean {
  try {
    return !!new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    return false;
  }
}

const TimeZone = z
  .string({ error: 'Required: an IANA time zone, such as Europe/Berlin.' })
  .trim()
  .max(80, { abort: true })
  .superRefine((zone, context) => {
    const message = flawInZone(zone);
    if (message) context.addIssue({ code: 'custom', message });
  });

const Days = z
  .preprocess(
    (value) => (Array.isArray(value) ? value.join(',') : value),
    z
      .string()
      .max(200, { abort: true })
      .overwrite(tidyDays)
      .refine(readDays, {
        error: ({ input }) =>
          `${/^\d/.test(String(input)) ? 'Schedulers number the days differently, so name them. ' : ''}Must be days such as mon-fri, sat,sun, daily, thu#1 or fri#last.`,
        abort: true,
      }),
  )
  .meta(alsoWrittenAs({ type: 'array', items: { type: 'string' } }));

const timeOfDay = (pattern: RegExp) =>
  z
    .preprocess(
      (value) =>
        typeof value === 'string'
          ? value
              .trim()
              .replace(/^(\d\d?:\d\d):00$/, '$1')
              .padStart(5, '0')
          : String(value),
      z.string().regex(pattern, {
        error: 'Must be a time on the 24-hour clock, such as 07:00 or 19:30.',
        abort: true,
      }),
    )
    .meta(alsoWrittenAs({ type: 'string', pattern: String.raw`^\d\d?:\d\d(:00)?$` }));

const Rule = z
  .strictObject({
    days: Days,
    start: timeOfDay(/^([01]\d|2[0-3]):[0-5]\d$/).optional(),
    stop: timeOfDay(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/).optional(),
  })
  .refine(({ start, stop }) => start ?? stop, { path: ['start'], error: 'Give a start, a stop or both.' })
  .refine(({ start, stop }) => !start || start !== stop, {
    path: ['stop'],
    error: 'The rule would start and stop at the same time. For a whole day, use 00:00 and 24:00.',
  });
export type Rule = z.infer<typeof Rule>;

/** A rule's times, in minutes from the start of its day. A stop before its start is on the next day. */
export function minutesOf({ start, stop }: Rule): { start?: number; stop?: number } {
  const [from, to] = [start, stop].map((time) =>
    time === undefined ? undefined : Number(time.slice(0, 2)) * 60 + Number(time.slice(3)),
  );
  const isOvernight = from !== undefined && to !== undefined && to < from;
  return { start: from, stop: isOvernight ? to + MINUTES_PER_DAY : to };
}

/** Two periods that touch simply join. Any other start and stop at one time cannot both be obeyed. */
function contradicts(starting: Rule, stopping: Rule): boolean {
  const [{ start }, { stop }] = [minutesOf(starting), minutesOf(stopping)];
  if (start === undefined || stop === undefined || (starting.stop && stopping.start)) return false;
  if (start !== stop % MINUTES_PER_DAY) return false;
  const [startDays = [], stopDays = []] = [readDays(starting.days), readDays(stopping.days)];
  const daysLate = Math.floor(stop / MINUTES_PER_DAY);
  return Array.from({ length: DAYS_COMPARED }).some(
    (_, day) => includesDay(stopDays, day) && includesDay(startDays, day + daysLate),
  );
}

export const MOST_HOLIDAYS = 2000;
export const Holiday = z.iso.date('Must be a date such as 2030-12-25.');

export const Schedule = z.strictObject({
  timeZone: TimeZone,
  rules: z
    .array(Rule)
    .min(1)
    .max(50, { abort: true })
    .superRefine((rules, context) => {
      rules.forEach((rule, index) => {
        const other = rules.find((candidate) => candidate !== rule && contradicts(candidate, rule));
        if (!other) return;
        const message = `This rule stops at ${rule.stop ?? ''} on a day when the rule for ${other.days} starts at that time.`;
        context.addIssue({ code: 'custom', path: [index, 'stop'], message });
      });
    }),
  holidays: z
    .array(Holiday)
    .max(MOST_HOLIDAYS)
    .overwrite((dates) => [...new Set(dates)].sort())
    .default([]),
  enforce: Flag.default(false),
  /** Starts begin soon enough for the machines to be on at `start`. */
  startEarly: Flag.optional(),
});
export type Schedule = z.infer<typeof Schedule>;
export type NamedSchedule = Schedule & { name: string; team?: string };

export const Boundary = z.object({ at: z.iso.datetime(), power: z.enum(['on', 'off']) });
export type Boundary = z.infer<typeof Boundary>;

export const SchedulePreview = z.object({
  items: z.array(Boundary),
  from: z.iso.datetime(),
  /** What the schedule has at `from`. */
  power: Boundary.shape.power.nullable(),
});
export type SchedulePreview = z.infer<typeof SchedulePreview>;

const Written = Schedule.extend({ name: Name.optional(), team: Name.optional() });

/** The body of a request. What a GET gave can be sent back, name and all. */
export const ScheduleFile = Written.transform(({ name, ...schedule }) => schedule);

/** A file on disk. It may say nothing of holidays, which often come from a list of their own. */
export const ScheduleEdit = Written.extend({
  holidays: Schedule.shape.holidays.unwrap().optional(),
}).transform(({ name, ...schedule }) => schedule);
