import * as z from 'zod';

const secondsPerUnit = { w: 604_800, d: 86_400, h: 3600, m: 60, s: 1 };
type Unit = keyof typeof secondsPerUnit;

const UNIT = 'w(?:(?:ee)?ks?)?|d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?';
const PART = new RegExp(`(\\d{1,12}(?:\\.\\d{1,6})?)\\s*(${UNIT})(?![a-z])\\s*`, 'giy');
const LONGEST_SECONDS = 3650 * secondsPerUnit.d;

/** Reads `14d`, `14 days` or `1h30m`. Answers nothing for what is not a duration. */
export function readSeconds(text: string): number | undefined {
  const trimmed = text.trim();
  const parts = [...trimmed.matchAll(PART)];
  // A capital M is as often months as minutes.
  const isWhole =
    parts.map(([part]) => part).join('') === trimmed && parts.every(([, , unit]) => unit !== 'M');
  if (!isWhole || parts.length === 0) return undefined;
  return parts.reduce(
    (sum, [, amount, unit = '']) =>
      sum + Number(amount) * secondsPerUnit[unit.charAt(0).toLowerCase() as Unit],
    0,
  );
}

/** For a duration that has passed the schema. */
export function secondsIn(duration: string): number {
  return readSeconds(duration) ?? 0;
}

/** In the largest unit that loses nothing. People count leases in days, so weeks are not used. */
export function formatDuration(seconds: number): string {
  const unit = (['d', 'h', 'm'] as const).find((name) => seconds % secondsPerUnit[name] === 0) ?? 's';
  return seconds === 0 ? '0m' : `${seconds / secondsPerUnit[unit]}${unit}`;
}

function flawIn(value: unknown): string | undefined {
  const text = String(value).trim();
  if (/^\d+(\.\d+)?$/.test(text))
    return `${text} has no unit. Write ${text}m, ${text}h, ${text}d or ${text}w.`;
  const seconds = typeof value === 'string' ? readSeconds(text) : undefined;
  if (seconds === undefined)
    return 'Must be a duration in minutes, hours, days or weeks: 90m, 12h, 14d or 2w.';
  return seconds > LONGEST_SECONDS ? 'Must be at most 10 years.' : undefined;
}

export const Duration = z.preprocess((value, context) => {
  const flaw = flawIn(value);
  if (flaw) context.addIssue({ code: 'custom', message: flaw });
  return flaw ? value : formatDuration(Math.round(secondsIn(String(value))));
}, z.string());

export const Term = Duration.refine((term) => secondsIn(term) >= 60, 'Must be at least a minute.');
