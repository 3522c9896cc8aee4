// The OpenAPI document, made from the routes' own definitions.
import * as z from 'zod';
import type { Description, Header } from '../route.ts';
import { type SchemaName, schemas } from '../schemas.ts';
import { componentOf, jsonSchemaOf, named } from './json-schemas.ts';
import { overview, parameterNotes } from './notes.ts';
import { problemsOf } from './problems.ts';

const asJson = (schema: object) => ({ content: { 'application/json': { schema } } });

function headersOf({ headers, gives, query }: Description): Header[] {
  return headers ?? (gives === 'accepted' && query?.dryRun ? ['Idempotency-Key', 'If-Match'] : []);
}

function parametersOf(route: Description) {
  const { properties = {}, required = [] } = jsonSchemaOf(z.object(route.query ?? {}));
  const text = { type: 'string' };
  return [
    ...[...route.path.matchAll(/([\w-]+)\/\{(\w+)\}/g)].map(([, collection = '', name = '']) => ({
      name,
      in: 'path',
      description: `The ${name} of one of the ${collection}.`,
      required: true,
      schema: text,
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      description: parameterNotes[name],
      required: required.includes(name),
      schema,
    })),
    ...headersOf(route).map((name) => ({
      name,
      in: 'header',
      description: parameterNotes[name],
      schema: text,
    })),
  ];
}

function listOf(name: SchemaName) {
  const cursor = { type: 'string', description: 'Set if there may be more. Pass it to get the next page.' };
  const properties = { items: { type: 'array', items: named(name) }, cursor };
  return { type: 'object', properties, required: ['items'] };
}

function successesOf({ gives, query, accepts }: Description) {
  const plan = query?.dryRun && named(accepts?.plan ?? 'Plan');
  if (gives === 'accepted') {
    return {
      ...(plan && {
        200: { description: 'The plan, after a dry run or with nothing to do.', ...asJson(plan) },
      }),
      202: {
        description: 'Accepted. Poll it until it is done.',
        ...asJson(named(accepts?.as ?? 'Operation')),
      },
    };
  }
  const answer = Array.isArray(gives) ? listOf(gives[0]) : named(gives);
  return {
    200: plan
      ? { description: 'The result or, after a dry run, the plan.', ...asJson({ anyOf: [answer, plan] }) }
      : { description: Array.isArray(gives) ? 'The list.' : 'The answer.', ...asJson(answer) },
  };
}

function operationOf(route: Description) {
  const { id, summary, description, body, isOpen } = route;
  return {
    operationId: id,
    summary,
    description,
    parameters: parametersOf(route),
    ...(body && { requestBody: { required: !schemas[body].safeParse({}).success, ...asJson(named(body)) } }),
    responses: { ...successesOf(route), ...problemsOf(route, headersOf(route)) },
    ...(isOpen && { security: [] }),
  };
}

export function openApiDocument(routes: Description[]) {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes)
    (paths[`/v1${route.path}`] ??= {})[route.method.toLowerCase()] = operationOf(route);
  const names = Object.keys(schemas) as SchemaName[];
  return {
    openapi: '3.1.0',
    info: { title: 'Tenure', version: '1', description: overview },
    servers: [{ url: '/', description: 'The installation that served this document.' }],
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' } },
      schemas: Object.fromEntries(names.map((name) => [name, componentOf(name)])),
    },
  };
}
