// Times are stored as ISO strings in UTC, and compared as the instants that they stand for.

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A later time has no four-digit year. It could not be stored, and would sort first in an index. */
export const END_OF_TIME = '9999-12-31T23:59:59.999Z';

export function addSeconds(time: string, seconds: number): string {
  return new Date(Math.min(Date.parse(time) + seconds * 1000, Date.parse(END_OF_TIME))).toISOString();
}

export function secondsBetween(earlier: string, later: string): number {
  return (Date.parse(later) - Date.parse(earlier)) / 1000;
}

/** For sorting, the earliest first. */
export function byTime(a: string, b: string): number {
  return secondsBetween(b, a);
}

export function isBefore(time: string, other: string): boolean {
  return byTime(time, other) < 0;
}

export function isAfter(time: string, other: string): boolean {
  return byTime(time, other) > 0;
}

/** Whether `time` is now or in the past. */
export function hasCome(time: string, now: string): boolean {
  return !isAfter(time, now);
}

export function latestOf(first: string, ...others: (string | undefined)[]): string {
  return others.reduce<string>((latest, time) => (time && isAfter(time, latest) ? time : latest), first);
}

export function earliestOf(first: string, ...others: (string | undefined)[]): string {
  return others.reduce<string>(
    (earliest, time) => (time && isBefore(time, earliest) ? time : earliest),
    first,
  );
}

/** A Retry-After header is a number of seconds or a date. Nothing, if it asks for no pause. */
export function secondsAskedFor(
  header: string | undefined,
  now: string,
  longest: number,
): number | undefined {
  const seconds = /^\d+$/.test(header ?? '') ? Number(header) : secondsBetween(now, header ?? '');
  return seconds > 0 ? Math.min(longest, Math.ceil(seconds)) : undefined;
}

/** The pause after a failure: a minute at first, and twice as long each time. */
export function backOffSeconds(failures: number, longest: number): number {
  return Math.min(longest, MINUTE * 2 ** (failures - 1));
}
