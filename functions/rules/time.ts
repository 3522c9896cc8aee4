// Times are ISO strings in UTC throughout, so they compare as text.

export function addSeconds(time: string, seconds: number): string {
  return new Date(Date.parse(time) + seconds * 1000).toISOString();
}

export function secondsBetween(earlier: string, later: string): number {
  return (Date.parse(later) - Date.parse(earlier)) / 1000;
}

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function latestOf(first: string, ...others: (string | undefined)[]): string {
  return others.reduce<string>((latest, time) => (time && time > latest ? time : latest), first);
}

export function earliestOf(...times: (string | undefined)[]): string | undefined {
  return times.filter((time) => time !== undefined).sort()[0];
}

/** The pause after a failure: a minute at first, and twice as long each time. */
export function backOffSeconds(failures: number, longest: number): number {
  return Math.min(longest, MINUTE * 2 ** (failures - 1));
}
