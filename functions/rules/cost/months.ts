// Usage is filed by calendar month, in UTC.
import type { Load, MonthRecord } from '../../../model/records/usage.ts';
import { digest } from '../digest.ts';

/** From and to, in milliseconds. */
export type Span = [number, number];

export interface Month {
  /** Such as 2030-01. */
  month: string;
  start: number;
  /** The part of the period that is in it, from its start. */
  span: Span;
}

export function startOfMonth(time: number, monthsLater = 0): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + monthsLater);
}

export function monthsBetween(from: string, to: string): Month[] {
  const months: Month[] = [];
  const end = Date.parse(to);
  for (let time = Date.parse(from); time < end; time = startOfMonth(time, 1)) {
    const start = startOfMonth(time);
    const span: Span = [time - start, Math.min(end, startOfMonth(time, 1)) - start];
    months.push({ month: new Date(start).toISOString().slice(0, 7), start, span });
  }
  return months;
}

/** Adds only what comes after all that the month has, so filing a span again changes nothing. */
export function withSpan(record: MonthRecord, load: Load, [from, to]: Span): MonthRecord {
  const span: Span = [Math.max(from, record.until), to];
  if (span[0] >= to) return record;
  const wanted = digest(load);
  const same = record.loads.find((each) => digest(each.load) === wanted);
  const loads = [
    ...record.loads.filter((each) => each !== same),
    { load, spans: [...(same?.spans ?? []), span] },
  ];
  return { ...record, until: to, loads };
}

/** The month without what was filed for the time after `end`. */
export function endingAt(record: MonthRecord, end: number): MonthRecord {
  const cut = (spans: Span[]) =>
    spans.filter(([from]) => from < end).map(([from, to]): Span => [from, Math.min(to, end)]);
  const loads = record.loads
    .map(({ load, spans }) => ({ load, spans: cut(spans) }))
    .filter(({ spans }) => spans.length > 0);
  return { ...record, until: Math.min(record.until, end), loads };
}

export function hoursWithin(spans: Span[], [from, to]: Span): number {
  const ms = spans.reduce(
    (sum, [start, end]) => sum + Math.max(0, Math.min(end, to) - Math.max(start, from)),
    0,
  );
  return ms / 3_600_000;
}
