// zod's JSON Schemas, in the form that OpenAPI's tools read.
import * as z from 'zod';
import { type SchemaName, schemas } from '../schemas.ts';
import { examples } from './examples.ts';
import { schemaNotes } from './notes.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

export const named = (name: string) => ({ $ref: `#/components/schemas/${name}` });

const names = new Map<unknown, string>(Object.entries(schemas).map(([name, schema]) => [schema, name]));

/** As an input, an object stays open unless it is strict, so that a client outlives a new field in an answer. */
export function jsonSchemaOf(root: z.ZodType): JsonSchema {
  const { $schema, $defs, ...schema } = z.toJSONSchema(root, {
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      const name = names.get(zodSchema);
      if (name && name !== names.get(root)) jsonSchema.$ref = named(name).$ref;
    },
  });
  return JSON.parse(JSON.stringify(schema), (_, value: unknown) =>
    isObject(value) ? forTools(value) : value,
  ) as JsonSchema;
}

const isObject = (value: unknown): value is JsonSchema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function forTools(schema: JsonSchema): JsonSchema {
  const { $ref, alsoWrittenAs, ...rest } = schema;
  // Only "any JSON value" refers to itself, and TypeScript refuses the type that generators make of that.
  if ($ref) return $ref.startsWith('#/$defs/') ? {} : { $ref };
  // A generator takes a field that has a default to be required.
  if (typeof rest.type === 'string') delete rest.default;
  // The format says the same as zod's pattern, which fills a screen.
  if (rest.format === 'date' || rest.format === 'date-time') delete rest.pattern;
  return isObject(alsoWrittenAs) ? { anyOf: [alsoWrittenAs, rest] } : rest;
}

export function componentOf(name: SchemaName): JsonSchema {
  const schema = jsonSchemaOf(schemas[name]);
  const { description, fields = {} } = schemaNotes[name] ?? {};
  for (const [field, property] of Object.entries(schema.properties ?? {}))
    if (isObject(property)) property.description ??= fields[field];
  return { description, ...schema, examples: examples[name] };
}
