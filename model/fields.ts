// Fields that specs, actions and the configuration share. Each takes the unambiguous ways people type it.
import * as z from 'zod';

export const MOST_MACHINES = 500;

export const Name = z
  .string()
  .regex(/^[A-Za-z0-9._-]{1,80}$/, 'Must be 1 to 80 letters, digits, dots, underscores or hyphens.')
  .refine((name) => !/^\.{1,2}$/.test(name), 'Must be more than dots, which a URL cannot carry.');

export const Text = z.string().min(1).max(256);

export const Time = z.iso.datetime();

/** A time as people give it: with any offset, or a date, which is its first moment in UTC. */
export const Moment = z
  .union([z.iso.datetime({ offset: true }), z.iso.datetime({ offset: true, precision: -1 }), z.iso.date()], {
    error: 'Must be a time with its zone, such as 2030-01-31T18:00:00Z, or a date.',
  })
  .refine((time) => Date.parse(time) >= 0 && Date.parse(time) < Date.UTC(2200, 0), {
    error: 'Must be between 1970-01-01 and 2199-12-31.',
    when: ({ issues }) => issues.length === 0,
  })
  .transform((time) => new Date(time).toISOString());

/** Tells the OpenAPI document of a form that a preprocessor reads, which zod cannot see for itself. */
export const alsoWrittenAs = (form: z.core.JSONSchema.JSONSchema) => ({ alsoWrittenAs: form });

export function wholeNumber(least: number, most: number) {
  return z.preprocess(
    (value) => (typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value),
    z.int().min(least).max(most),
  );
}

/** Reads true, yes and on, and their opposites, in any case. Anything else is returned as it came. */
export function readSwitch(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  if (/^\s*(true|yes|on)\s*$/i.test(value)) return true;
  return /^\s*(false|no|off)\s*$/i.test(value) ? false : value;
}

export const Flag = z.preprocess(readSwitch, z.boolean());

export const OnOrOff = z
  .preprocess(
    (value) => {
      const on = readSwitch(value);
      if (typeof on !== 'boolean') return value;
      return on ? 'on' : 'off';
    },
    z.enum(['on', 'off']),
  )
  .meta(alsoWrittenAs({ type: 'boolean' }));

/** YAML reads `2` as a number. It also reads `1.10` as 1.1, so a fraction has to be in quotes. */
export const Label = z
  .preprocess(
    (value) => (Number.isSafeInteger(value) || typeof value === 'boolean' ? String(value) : value),
    z
      .string({ error: (issue) => (typeof issue.input === 'number' ? 'Put it in quotes.' : undefined) })
      .max(256),
  )
  .meta(alsoWrittenAs({ type: ['integer', 'boolean'] }));

export const Tags = z
  .record(z.string().regex(/^[^=]{1,128}$/, 'A tag’s key is 1 to 128 characters, without "=".'), Label)
  .refine((tags) => Object.keys(tags).length <= 50, 'Must be at most 50 tags.');

export const Inputs = z.record(z.string(), z.json());
export type Inputs = z.infer<typeof Inputs>;

/** The most that vSphere gives one virtual disk is 62 TB. */
export const DiskSizeGb = wholeNumber(1, 63_488);

/** Reports each item whose name an earlier one has. */
export function uniqueNames(items: { name: string }[], context: z.RefinementCtx): void {
  const seen = new Set<string>();
  items.forEach(({ name }, index) => {
    if (seen.has(name.toLowerCase())) {
      context.addIssue({ code: 'custom', path: [index, 'name'], message: `"${name}" is listed twice.` });
    }
    seen.add(name.toLowerCase());
  });
}
