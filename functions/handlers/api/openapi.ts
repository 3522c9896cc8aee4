// The OpenAPI document, made from the routes' own definitions.
import * as z from 'zod';
import type { Description } from './route.ts';
import { type SchemaName, schemas } from './schemas.ts';

const SCHEMAS = '#/components/schemas';

const changeHeaders = Object.entries({
  'Idempotency-Key': 'The same caller, key and body give the first operation.',
  'If-Match': 'The id or the version that the deployment must have.',
}).map(([name, description]) => ({ name, in: 'header', description, schema: { type: 'string' } }));

const named = (name: SchemaName) => ({ $ref: `${SCHEMAS}/${name}` });
const asJson = (schema: object, type = 'application/json') => ({ content: { [type]: { schema } } });

/** As an input, an object stays open unless it is strict, so that a client outlives a new field in an answer. */
function jsonSchemaOf(schema: z.ZodType) {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

/** zod refers from a schema's own root, and here the root is the document. */
function componentOf(name: string, schema: z.ZodType): unknown {
  return JSON.parse(
    JSON.stringify(jsonSchemaOf(schema)).replaceAll('"$ref":"#', `"$ref":"${SCHEMAS}/${name}`),
  );
}

function parametersOf({ path, query = {}, gives }: Description) {
  const { properties = {}, required = [] } = jsonSchemaOf(z.object(query));
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
    ...(gives === 'accepted' && 'dryRun' in query ? changeHeaders : []),
  ];
}

function listOf(name: SchemaName) {
  const properties = { items: { type: 'array', items: named(name) }, cursor: { type: 'string' } };
  return { type: 'object', properties, required: ['items'] };
}

function responsesOf({ gives, query = {} }: Description) {
  const plan = 'dryRun' in query ? [named('Plan')] : [];
  const answer = gives === 'accepted' ? [] : [Array.isArray(gives) ? listOf(gives[0]) : named(gives)];
  const [only, ...others] = [...answer, ...plan];
  return {
    ...(only && {
      200: {
        description: plan.length > 0 ? 'With dryRun, or with nothing to do, this is a plan.' : 'The answer.',
        ...asJson(others.length > 0 ? { anyOf: [only, ...others] } : only),
      },
    }),
    ...(gives === 'accepted' && {
      202: { description: 'Accepted. Poll the operation until it is done.', ...asJson(named('Operation')) },
    }),
    default: {
      description: 'A problem, with a stable code.',
      ...asJson(named('Problem'), 'application/problem+json'),
    },
  };
}

export function openApiDocument(routes: Description[]) {
  const paths: Record<string, Record<string, object>> = {};
  for (const description of routes) {
    const { method, path, id, summary, body, isOpen } = description;
    (paths[`/v1${path}`] ??= {})[method.toLowerCase()] = {
      operationId: id,
      summary,
      parameters: parametersOf(description),
      ...(body && {
        requestBody: { required: !schemas[body].safeParse({}).success, ...asJson(named(body)) },
      }),
      responses: responsesOf(description),
      ...(isOpen && { security: [] }),
    };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Tenure',
      version: '1',
      description: 'On AWS, the same routes under /iam/v1 take a SigV4 signature in place of the token.',
    },
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' } },
      schemas: Object.fromEntries(
        Object.entries(schemas).map(([name, schema]) => [name, componentOf(name, schema)]),
      ),
    },
  };
}
