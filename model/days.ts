// The `days` of a schedule's rule: `mon-fri`, `sat,sun`, `daily`, `thu#1` or `fri#last`.

const dayNames = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const MS_PER_DAY = 86_400_000;

interface Days {
  /** 0 is Sunday. */
  weekday: number;
  /** Which of its kind in the month. */
  nth?: number | 'last';
}

/** Answers nothing if any part is not understood. */
export function readDays(text: string): Days[] | undefined {
  const parts = text.split(',').map(readPart);
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

/** The one spelling of what has been typed in any case, with spaces, or with whole names. */
export function tidyDays(text: string): string {
  return text
    .toLowerCase()
    .replaceAll(/\s*([,#])\s*/g, '$1')
    .replaceAll(/\s*[-\u2013]\s*/g, '-')
    .replaceAll(/\b(mon|tue|wed|thu|fri|sat|sun)l\b/g, '$1#last')
    .replaceAll(/[a-z]{3,}/g, (word) => dayNames.find((name) => name.startsWith(word))?.slice(0, 3) ?? word)
    .trim();
}

function readPart(part: string): Days[] | undefined {
  const [, first, last = first, nth] =
    /^(\w{3})(?:-(\w{3})|#([1-5]|last))?$/.exec(part === 'daily' ? 'mon-sun' : part) ?? [];
  const [from = -1, to = -1] = [first, last].map((day) =>
    dayNames.findIndex((name) => name.slice(0, 3) === day),
  );
  if (from === -1 || to === -1) return undefined;
  if (nth) return [{ weekday: from, nth: nth === 'last' ? nth : Number(nth) }];
  return Array.from({ length: ((to - from + 7) % 7) + 1 }, (_, offset) => ({ weekday: (from + offset) % 7 }));
}

/** `day` counts from 1 January 1970, on the wall's calendar. */
export function includesDay(days: Days[], day: number): boolean {
  const date = new Date(day * MS_PER_DAY);
  const isLast = () => new Date((day + 7) * MS_PER_DAY).getUTCMonth() !== date.getUTCMonth();
  return days.some(
    ({ weekday, nth }) =>
      weekday === date.getUTCDay() &&
      (nth === undefined || (nth === 'last' ? isLast() : nth === Math.ceil(date.getUTCDate() / 7))),
  );
}

export function dateOf(day: number): string {
  return new Date(day * MS_PER_DAY).toISOString().slice(0, 10);
}
