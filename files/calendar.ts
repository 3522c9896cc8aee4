// The days of an iCalendar file's events.
import ICAL from 'ical.js';
import { messageOf } from '../model/problem.ts';
import { MOST_HOLIDAYS } from '../model/schedule.ts';
import { InvalidFile } from './text.ts';

export const isCalendar = (text: string) => /^\s*BEGIN:VCALENDAR/i.test(text);

/** Every day that an event covers. What cannot be told as whole days is refused, never rounded. */
export function daysInCalendar(file: string, text: string): string[] {
  try {
    // Several calendars in one file parse as a list, and a single one as itself.
    const parsed = ICAL.parse(text.trim()) as unknown[];
    const calendars = (Array.isArray(parsed[0]) ? parsed : [parsed]) as unknown[][];
    return calendars
      .flatMap((calendar) => new ICAL.Component(calendar).getAllSubcomponents('vevent'))
      .filter((event) => event.getFirstPropertyValue('status') !== 'CANCELLED')
      .flatMap(daysOf);
  } catch (error) {
    throw new InvalidFile(`${file}: ${messageOf(error)}`);
  }
}

function daysOf(component: ICAL.Component): string[] {
  const event = new ICAL.Event(component, { exceptions: [] });
  const name = event.summary ? `"${event.summary}"` : 'An event';
  if (!component.hasProperty('dtstart') || !event.startDate.isDate)
    throw new Error(`${name} is not an all-day event.`);
  // The library would carry 30 February over into March.
  const written = String(component.getFirstProperty('dtstart')?.jCal[3]);
  if (written !== event.startDate.toString()) throw new Error(`There is no such day as ${written}.`);
  if (event.isRecurring()) throw new Error(`${name} repeats. Give each date an event of its own.`);

  // The end is the first day after the event, though some calendars repeat the start there.
  const count = Math.max(1, Math.round(event.duration.toSeconds() / 86_400));
  if (count > MOST_HOLIDAYS) throw new Error(`${name} lasts for more than ${MOST_HOLIDAYS} days.`);
  return Array.from({ length: count }, (_, offset) =>
    event.startDate.clone().adjust(offset, 0, 0, 0).toString(),
  );
}
