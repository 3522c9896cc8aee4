// Checks inputs against the JSON schema of a catalog item, a platform's action or an offering.
import { Ajv, type ErrorObject } from 'ajv';
import * as z from 'zod';
import type { InputSummary } from '../../model/api.ts';
import { type Inputs, readSwitch } from '../../model/fields.ts';
import { type FieldError, invalidFields } from '../../model/problem.ts';
import { formatPath, kindOf } from '../../model/validate.ts';
import { listOf, sentence, suggest } from '../../model/wording.ts';

export const InputSchema = z.looseObject({
  type: z.unknown().optional(),
  title: z.string().optional().catch(undefined),
  description: z.string().optional().catch(undefined),
  default: z.unknown().optional(),
  enum: z.array(z.unknown()).optional(),
  oneOf: z.array(z.looseObject({ const: z.unknown().optional(), title: z.string().optional() })).optional(),
  required: z.unknown().optional(),
  encrypted: z.boolean().optional(),
  writeOnly: z.boolean().optional(),
  get properties(): z.ZodOptional<z.ZodRecord<z.ZodString, typeof InputSchema>> {
    return z.record(z.string(), InputSchema).optional();
  },
  get items(): z.ZodOptional<typeof InputSchema> {
    return InputSchema.optional();
  },
});
export type InputSchema = z.infer<typeof InputSchema>;

export interface TypedInputs {
  inputs: Inputs;
  /** The values that the schema marks as secure, by field. */
  secrets: Record<string, string>;
}

export function summariseInputs(schema: InputSchema): InputSummary[] {
  return Object.entries(schema.properties ?? {}).map(([name, input]) => {
    const whole = input.items ?? input;
    const fields = Object.entries(whole.properties ?? {}).map(([field, part]) =>
      summaryOf(whole, field, part),
    );
    return {
      ...summaryOf(schema, name, input),
      itemType: input.items && typeOf(input.items),
      fields: fields.length > 0 ? fields : undefined,
    };
  });
}

const typeOf = ({ type }: InputSchema) => (typeof type === 'string' ? type : 'any');

function summaryOf({ required }: InputSchema, name: string, input: InputSchema): InputSummary {
  const secure = holdsSecret(input);
  return {
    name,
    type: typeOf(input),
    title: input.title,
    description: input.description,
    required: Array.isArray(required) && required.includes(name) && input.default === undefined,
    secure,
    default: secure ? undefined : input.default,
    choices: input.enum ?? input.oneOf?.map((choice) => choice.const),
  };
}

/** A list or an object is secure as a whole if any part of it is. */
function holdsSecret(input: InputSchema): boolean {
  const parts = input.items ? [input.items] : Object.values(input.properties ?? {});
  return isSecure(input) || parts.some(holdsSecret);
}

function isSecure({ encrypted, writeOnly }: InputSchema): boolean {
  return encrypted === true || writeOnly === true;
}

type Path = (string | number)[];

/** Gives each input its declared type, and refuses those that are wrong, missing or unknown. `ifUnknown` is advice for the last. */
export function typeInputs(schema: InputSchema, given: Inputs, root: Path, ifUnknown = ''): TypedInputs {
  const errors: FieldError[] = [];
  const secrets: Record<string, string> = {};

  function convert(declared: InputSchema, value: unknown, path: Path): unknown {
    if (isSecure(declared)) {
      secrets[formatPath(path)] = typeof value === 'string' ? value : JSON.stringify(value);
    }
    const { items, properties } = declared;
    if (Array.isArray(value))
      return items ? value.map((item, index) => convert(items, item, [...path, index])) : value;
    if (typeof value !== 'object' || value === null) return convertScalar(declared.type, value);
    if (!properties) return value;

    const fields = Object.entries(value).map(([name, field]): [string, unknown] => {
      const known = Object.hasOwn(properties, name) ? properties[name] : undefined;
      if (known) return [name, convert(known, field, [...path, name])];
      // The platform would drop it without a word.
      errors.push({
        path: formatPath([...path, name]),
        message: `Unknown input. ${suggest(name, Object.keys(properties))} ${ifUnknown}`.trim(),
      });
      return [name, field];
    });
    return Object.fromEntries(fields);
  }

  const inputs = convert({ properties: {}, ...schema }, given, root) as Inputs;
  errors.push(...violations(schema, inputs).map((violation) => explain(violation, root)));
  if (errors.length > 0) throw invalidFields(errors);
  return { inputs, secrets };
}

/** Only what loses nothing: `"2"` for a number, as from a variable, and `2` for text, as YAML reads it. */
function convertScalar(type: unknown, value: unknown): unknown {
  if (type === 'boolean') return readSwitch(value);
  if (type === 'string') return Number.isSafeInteger(value) ? String(value) : value;
  const isNumeral = typeof value === 'string' && /^-?\d{1,15}(\.\d+)?$/.test(value);
  return isNumeral && (type === 'integer' || type === 'number') ? Number(value) : value;
}

function violations(schema: InputSchema, inputs: Inputs): ErrorObject[] {
  // Platforms add keywords and formats of their own, and write patterns for Java.
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    useDefaults: true,
    strict: false,
    validateSchema: false,
    validateFormats: false,
    unicodeRegExp: false,
    logger: false,
  });
  let check;
  try {
    check = ajv.compile(schema);
  } catch {
    // A schema that only the platform can read is left for the platform to enforce.
    return [];
  }
  // The copy takes the defaults, so that a required input with a default may be left out.
  check(structuredClone(inputs));
  return (check.errors ?? []).filter(({ schemaPath }) => !/\/oneOf\/\d+\//.test(schemaPath));
}

function explain(
  { instancePath, keyword, params, schema, data, message = '' }: ErrorObject,
  root: Path,
): FieldError {
  const steps = instancePath.split('/').slice(1);
  const path = [
    ...root,
    ...steps.map((step) =>
      /^\d+$/.test(step) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~'),
    ),
  ];
  const at = formatPath(path);
  switch (keyword) {
    case 'required':
      return { path: formatPath([...path, String(params.missingProperty)]), message: 'Required.' };
    case 'type':
      return { path: at, message: `Must be of type ${String(params.type)}, but is ${kindOf(data)}.` };
    case 'enum':
    case 'oneOf': {
      const choices = (schema as unknown[]).map((choice) =>
        String((choice as { const?: unknown } | null)?.const ?? choice),
      );
      return { path: at, message: `Must be one of ${listOf(choices)}.` };
    }
    case 'minimum':
    case 'maximum':
      return {
        path: at,
        message: `Must be at ${keyword === 'minimum' ? 'least' : 'most'} ${String(params.limit)}.`,
      };
    default:
      return { path: at, message: sentence(message.charAt(0).toUpperCase() + message.slice(1)) };
  }
}
