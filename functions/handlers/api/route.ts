// A route is defined once. The router and the OpenAPI document are both made from that definition.
import type * as z from 'zod';
import type { ProblemCode } from '../../../model/problem.ts';
import type { ApiRequest } from './request.ts';
import { type SchemaName, schemas } from './schemas.ts';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import type { Ports } from '../../lifecycle/services.ts';

export interface Reply {
  status: number;
  body: object;
  /** Sent as the ETag. */
  version?: string;
}

export const ok = (body: object): Reply => ({ status: 200, body });

export type Header = 'Idempotency-Key' | 'If-Match';

/** What a route that reads from a platform can fail with. */
export const platformFailures: ProblemCode[] = [
  'endpoint-misconfigured',
  'login-refused',
  'platform-refused',
  'platform-failed',
  'endpoint-unavailable',
];

/** What the OpenAPI document says of a route. */
export interface Description<Query = z.ZodRawShape, Body = SchemaName> {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: `/${string}`;
  /** What a generated client calls it. */
  id: string;
  summary: string;
  /** What a caller needs to know beyond the summary, such as who may ask. */
  description?: string;
  /** A change that takes dryRun and becomes an operation has both without saying so. */
  headers?: Header[];
  query?: Query;
  body?: Body;
  /** In brackets, a list of it. An operation that is only accepted comes with 202, and all else with 200. */
  gives: SchemaName | [SchemaName] | 'accepted';
  /** What is accepted, if that is no operation, and the plan that a dry run of it gives. */
  accepts?: { as: SchemaName; plan?: SchemaName };
  /** What it can answer with beyond what its method, path, headers and body imply. See `openapi/problems.ts`. */
  refuses?: ProblemCode[];
  /** It takes no token. */
  isOpen?: true;
}

export interface Route extends Description {
  answer: (request: ApiRequest) => Reply | Promise<Reply>;
}

/** It has no caller, and is served only under /v1. */
export interface OpenRoute extends Description {
  isOpen: true;
  answer: (ports: Ports, event: APIGatewayProxyEventV2) => object | Promise<object>;
}

/** Validates on demand, so that a route can refuse a caller before it says what is wrong with the request. */
interface Readers<Query extends z.ZodRawShape, Body extends SchemaName> {
  query: () => z.output<z.ZodObject<Query>>;
  body: () => z.output<(typeof schemas)[Body]>;
}

interface Definition<Query extends z.ZodRawShape, Body extends SchemaName> extends Description<Query, Body> {
  answer: (request: ApiRequest, read: Readers<Query, Body>) => Reply | Promise<Reply>;
}

/** Gives the handler readers for the query and the body that the route states. */
export function route<Query extends z.ZodRawShape, Body extends SchemaName = never>({
  answer,
  ...description
}: Definition<Query, Body>): Route {
  const { id, query = {} as Query, body } = description;
  return {
    ...description,
    answer: (request) =>
      answer(request, {
        query: () => request.query(query),
        body() {
          if (!body) throw new Error(`The route ${id} states no body.`);
          return request.body(schemas[body]) as z.output<(typeof schemas)[Body]>;
        },
      }),
  };
}
