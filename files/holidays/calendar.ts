// The days of an iCalendar file's events.
import ICAL from 'ical.js';
import { messageOf } from '../../model/problem.ts';
import { MOST_HOLIDAYS } from '../../model/schedule.ts';
import { InvalidFile } from '../text.ts';

/** A schedule holds dates, so a holiday that comes every year is written out for this long. */
const YEARS_AHEAD = 10;

export const isCalendar = (text: string) => /^\s*BEGIN:VCALENDAR/i.test(text);

/** Every day that an event covers. What cannot be told as whole days is refused, never rounded. */
export function daysInCalendar(file: string, text: string): string[] {
  // With a space after its BEGIN:VEVENT, the library would take an event for something else.
  const lines = text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd());
  try {
    // Several calendars in one file parse as a list, and a single one as itself.
    const parsed = ICAL.parse(lines.join('\r\n')) as unknown[];
    const calendars = (Array.isArray(parsed[0]) ? parsed : [parsed]) as unknown[][];
    const events = calendars.flatMap((calendar) =>
      new ICAL.Component(calendar).getAllSubcomponents('vevent'),
    );
    // An occurrence that was moved or cancelled is an event of its own, which names the one that it replaces.
    const replaced = new Set(
      events.map((event) => occurrenceId(event, event.getFirstPropertyValue('recurrence-id'))),
    );
    const days = new Set<string>();
    for (const event of events.filter((each) => each.getFirstPropertyValue('status') !== 'CANCELLED'))
      if (days.size <= MOST_HOLIDAYS) for (const day of daysOf(event, replaced)) days.add(day);
    return [...days];
  } catch (error) {
    throw new InvalidFile(`${file}: ${messageOf(error)}`);
  }
}

function occurrenceId(event: ICAL.Component, start: unknown): string {
  return `${String(event.getFirstPropertyValue('uid'))} ${String(start).slice(0, 10)}`;
}

/** Outlook writes an all-day event as one from midnight to midnight, in its owner's zone. */
function isAllDay({ startDate, endDate }: ICAL.Event): boolean {
  const isLocalMidnight = (time: ICAL.Time) => time.toString().endsWith('T00:00:00');
  return (
    startDate.isDate ||
    (isLocalMidnight(startDate) && isLocalMidnight(endDate) && endDate.compare(startDate) > 0)
  );
}

function daysOf(component: ICAL.Component, replaced: Set<string>): string[] {
  const event = new ICAL.Event(component, { exceptions: [] });
  const name = event.summary ? `"${event.summary}"` : 'An event';
  if (!component.hasProperty('dtstart') || !isAllDay(event))
    throw new Error(`${name} is not an all-day event.`);
  // The library would carry 30 February over into March.
  const written = String(component.getFirstProperty('dtstart')?.jCal[3]);
  if (written !== event.startDate.toString()) throw new Error(`There is no such day as ${written}.`);
  if (Object.keys(event.getRecurrenceTypes() as object).some((frequency) => frequency !== 'YEARLY'))
    throw new Error(`${name} repeats more often than yearly. Put that in the schedule’s rules instead.`);

  // The end is the first day after the event, though some calendars repeat the start there.
  const count = Math.max(1, Math.round(event.duration.toSeconds() / 86_400));
  if (count > MOST_HOLIDAYS) throw new Error(`${name} lasts for more than ${MOST_HOLIDAYS} days.`);
  const starts = event.isRecurring()
    ? occurrencesOf(event).filter((start) => !replaced.has(occurrenceId(component, start)))
    : [event.startDate];
  return starts.flatMap((start) =>
    Array.from({ length: count }, (_, offset) =>
      start.clone().adjust(offset, 0, 0, 0).toString().slice(0, 10),
    ),
  );
}

/** From last year on, since many calendars begin their events in 1970. */
function occurrencesOf(event: ICAL.Event): ICAL.Time[] {
  const thisYear = new Date().getFullYear();
  const lastYear = Math.max(thisYear, event.startDate.year) + YEARS_AHEAD;
  const [iterator, starts] = [event.iterator(), [] as ICAL.Time[]];
  for (
    let start = iterator.next() as ICAL.Time | null;
    start && start.year <= lastYear && starts.length <= MOST_HOLIDAYS;
    start = iterator.next()
  )
    if (start.year >= thisYear - 1) starts.push(start.clone());
  return starts;
}
