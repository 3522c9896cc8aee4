// An offering is a deployment file with a few typed inputs, which administrators publish to teams.
import * as z from 'zod';
import { Inputs, Name, Time } from './fields.ts';
import { PartIds } from './records/format.ts';
import { Estimate } from './teams.ts';

/** JSON Schema. These are the keywords that Tenure reads itself. */
export const OfferingInput = z.looseObject({
  type: z.enum(['string', 'integer', 'number', 'boolean', 'array', 'object']),
  title: z.string().max(80).optional(),
  description: z.string().max(1000).optional(),
  default: z.json().optional(),
  enum: z.array(z.json()).min(1).optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  /** It is a secret, and is never shown again. */
  writeOnly: z.boolean().optional(),
});
export type OfferingInput = z.infer<typeof OfferingInput>;

const InputName = z
  .string()
  .regex(
    /^[A-Za-z][\w-]{0,63}$/,
    'An input’s name is a letter, and then up to 63 letters, digits, underscores or hyphens.',
  );

const Figure = z
  .union([z.number().min(0), z.string()], { error: 'Must be a number, or an input such as ${input:cpus}.' })
  .optional();

export const Offering = z.strictObject({
  description: z.string().max(1000).default(''),
  /** Left out, every team has it. */
  teams: z.array(Name).optional(),
  inputs: z
    .record(InputName, OfferingInput)
    .refine((inputs) => Object.keys(inputs).length <= 50, 'Must be at most 50 inputs.')
    .default({}),
  /** A deployment file without a name. It is checked once its inputs are filled in. */
  spec: Inputs,
  /** What the whole deployment comes to, for the figures that its platform cannot tell. */
  size: z.strictObject({ machines: Figure, cpus: Figure, memoryMb: Figure, diskGb: Figure }).optional(),
});
export type Offering = z.infer<typeof Offering>;

const Edit = z.object({
  version: z.int(),
  change: z.enum(['saved', 'deleted']),
  at: Time,
  actor: z.string(),
  reason: z.string().optional(),
});

export const OfferingView = Offering.pick({ description: true, teams: true, inputs: true, size: true })
  .extend({
    name: z.string(),
    version: z.int(),
    /** These three are as its inputs' defaults make them. */
    endpoint: z.string(),
    lease: z.string().optional(),
    usualSize: Estimate,
    /** For administrators only, since a spec can hold passwords. */
    spec: Inputs.optional(),
    history: z.array(Edit).optional(),
  })
  .strip();
export type OfferingView = z.infer<typeof OfferingView>;

/** One that is deleted keeps its record, so that its history stays and no version's number is used twice. */
export const OfferingRecord = z.object({
  name: z.string(),
  version: z.int(),
  isDeleted: z.boolean().optional(),
  teams: z.array(z.string()).optional(),
  /** The whole offering, encrypted. Each version has parts of its own, which its deployments name too. */
  parts: PartIds,
  endpoint: z.string(),
  lease: z.string().optional(),
  usualSize: Estimate,
  /** The latest last. `key` is a digest of the request's Idempotency-Key. */
  history: z.array(Edit.extend({ key: z.string().optional() })),
});
export type OfferingRecord = z.infer<typeof OfferingRecord>;

const nouns = {
  integer: 'a whole number',
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of fields',
};

/** Such as "a whole number from 1 to 4". */
export function rangeOf({ type, enum: choices, minimum, maximum }: OfferingInput): string {
  if (choices)
    return `one of ${choices.map((choice) => (typeof choice === 'string' ? choice : JSON.stringify(choice))).join(', ')}`;
  if (minimum !== undefined && maximum !== undefined) return `${nouns[type]} from ${minimum} to ${maximum}`;
  if (minimum !== undefined) return `${nouns[type]} of at least ${minimum}`;
  return maximum === undefined ? nouns[type] : `${nouns[type]} of at most ${maximum}`;
}
