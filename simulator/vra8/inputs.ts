// The schemas of templates and actions, and what vRA does with the inputs that it is given.
import * as z from 'zod';
import { refuse } from './protocol.ts';
import type { Json } from './records.ts';
import type { Vra } from './state.ts';

export interface InputSchema {
  type: string;
  title?: string;
  description?: string;
  default?: unknown;
  encrypted?: boolean;
  minimum?: number;
  maximum?: number;
  format?: 'date-time';
  formatMinimum?: string;
  formatMaximum?: string;
  enum?: unknown[];
  oneOf?: { title: string; description?: string; const: string }[];
  items?: InputSchema;
  properties?: Record<string, InputSchema>;
  required?: string[];
}

export function inputsOf(
  required: Record<string, InputSchema>,
  optional: Record<string, InputSchema> = {},
): InputSchema {
  const names = Object.keys(required);
  return {
    type: 'object',
    properties: { ...required, ...optional },
    ...(names.length > 0 && { required: names }),
  };
}

export function withSecretsHidden({ world }: Vra, { properties }: InputSchema, inputs: Json): Json {
  return Object.fromEntries(
    Object.entries(inputs).map(([key, value]) => [
      key,
      properties?.[key]?.encrypted ? `((secret:v1:${world.uuid()}))` : value,
    ]),
  );
}

/** Refuses wrong types, fills in defaults, and drops what the schema does not know without a word. */
export function acceptInputs(schema: InputSchema, given: unknown): Json {
  return accept(schema, given ?? {}, 'inputs') as Json;
}

function accept(schema: InputSchema, value: unknown, name: string): unknown {
  const { type, items, properties, required = [], minimum = -Infinity, maximum = Infinity } = schema;
  const actual = Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value;
  if (type === 'integer' ? !Number.isInteger(value) : actual !== type)
    refuse(400, `Input '${name}' must be of type ${type}.`);
  if (typeof value === 'number' && (value < minimum || value > maximum))
    refuse(400, `Input '${name}' is out of range.`);
  if (schema.format && !isTimeWithin(schema, value as string))
    refuse(400, `Input '${name}' is not a time in the allowed range.`);
  const allowed = schema.enum ?? schema.oneOf?.map((choice) => choice.const);
  if (allowed && !allowed.includes(value)) refuse(400, `Input '${name}' is not an allowed value.`);
  if (items) return (value as unknown[]).map((item) => accept(items, item, name));
  if (!properties) return value;

  const fields = Object.entries(properties).flatMap(([key, field]) => {
    const given = (value as Json)[key] ?? field.default;
    if (given === undefined && required.includes(key)) refuse(400, `Required input '${key}' is missing.`);
    return given === undefined ? [] : [[key, accept(field, given, key)]];
  });
  return Object.fromEntries(fields);
}

function isTimeWithin({ formatMinimum, formatMaximum }: InputSchema, value: string): boolean {
  if (!z.iso.datetime({ offset: true }).safeParse(value).success) return false;
  const time = Date.parse(value);
  return time >= Date.parse(formatMinimum ?? value) && time <= Date.parse(formatMaximum ?? value);
}
