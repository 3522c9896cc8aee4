import * as z from 'zod';
import { type FieldError, invalidFields, invalidInput } from './problem.ts';
import { closeNames, listOf, suggest } from './wording.ts';

/** Each nested deployment in an ARM template takes four. */
const MOST_NESTING = 64;

/** Checks outside data, and refuses it with each wrong field and what would be right. */
export function validate<Schema extends z.ZodType>(schema: Schema, data: unknown): z.output<Schema> {
  if (nestsDeeperThan(MOST_NESTING, data)) {
    throw invalidInput({ path: '', message: `The data nests more than ${MOST_NESTING} levels deep.` });
  }
  const result = schema.safeParse(data, { error: explain });
  if (result.success) return result.data;
  throw invalidFields(result.error.issues.flatMap(toFieldErrors));
}

/** `machines[0].disks[1].name` */
export function formatPath(path: readonly PropertyKey[]): string {
  return path
    .map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index > 0 ? '.' : ''}${String(key)}`))
    .join('');
}

function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => nestsDeeperThan(levels - 1, child));
}

const kindsOfValue: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of fields',
  record: 'a set of fields',
};

const unitsOfSize: Record<string, string> = { string: ' characters', array: ' items' };

/** Says what kind a value is, and never the value itself, which may be a password. */
export function kindOf(value: unknown): string {
  if (value === null) return 'empty';
  return kindsOfValue[Array.isArray(value) ? 'array' : typeof value] ?? typeof value;
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type': {
      const expected = kindsOfValue[issue.expected] ?? issue.expected;
      if (issue.input === undefined) return `Required: ${expected}.`;
      return issue.expected === 'int'
        ? `Must be ${expected}.`
        : `Must be ${expected}, but is ${kindOf(issue.input)}.`;
    }
    case 'invalid_value':
      return oneOf(issue.input, issue.values);
    case 'invalid_union': {
      if (!issue.discriminator || !(issue.inst instanceof z.ZodDiscriminatedUnion)) return undefined;
      const given = (issue.input as Record<string, unknown>)[issue.discriminator];
      return oneOf(given, [...(issue.inst._zod.propValues[issue.discriminator] ?? [])]);
    }
    case 'too_small':
      return issue.origin === 'number' ? `Must be at least ${issue.minimum}.` : 'Must not be empty.';
    case 'too_big':
      return `Must be at most ${issue.maximum}${unitsOfSize[issue.origin] ?? ''}.`;
    case 'unrecognized_keys':
      // Only here is the schema at hand, so the message carries its fields to toFieldErrors.
      return issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape).join(' ') : '';
    default:
      return undefined;
  }
}

function oneOf(given: unknown, values: readonly unknown[]): string {
  const names = values.map(String);
  if (typeof given !== 'string') return `Must be one of ${listOf(names)}.`;
  return `"${given.slice(0, 80)}" is not known. ${suggest(given, names)}`;
}

function toFieldErrors(issue: z.core.$ZodIssue): FieldError[] {
  if (issue.code === 'invalid_key') {
    return issue.issues.map(({ message }) => ({ path: formatPath(issue.path), message }));
  }
  if (issue.code !== 'unrecognized_keys') return [{ path: formatPath(issue.path), message: issue.message }];
  const known = issue.message.split(' ');
  return issue.keys.map((key) => {
    const [nearest] = closeNames(key, known);
    const advice = nearest ? `Did you mean "${nearest}"?` : `The fields here are ${known.join(', ')}.`;
    return { path: formatPath([...issue.path, key]), message: `Unknown field. ${advice}` };
  });
}
