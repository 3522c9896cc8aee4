import middy from '@middy/core';
import httpRouterHandler from '@middy/http-router';
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import { type Problem, problem, Refusal } from '../../../model/problem.ts';
import { TryLater } from '../../lifecycle/ports/adapter.ts';
import type { Ports } from '../../lifecycle/services.ts';
import { ApiRequest } from './request.ts';
import { openRoutes, routes } from './routes.ts';

type Response = APIGatewayProxyStructuredResultV2;

/** The same routes take a bearer token under the first, and a SigV4 signature under the second. */
const prefixes = ['/v1', '/iam/v1'];

/** API Gateway gives up after 29 s, and a silent platform has to be reported before that. */
const LONGEST_PLATFORM_READ_SECONDS = 20;

class WrongMethod extends Refusal {
  constructor(
    readonly allow: string,
    detail: string,
  ) {
    super('method-not-allowed', detail);
  }
}

function impatient(services: Ports): Ports {
  const endpoints = services.config.endpoints.map((endpoint) => ({
    ...endpoint,
    timeoutSeconds: Math.min(endpoint.timeoutSeconds, LONGEST_PLATFORM_READ_SECONDS),
  }));
  return { ...services, config: { ...services.config, endpoints } };
}

export function apiHandler(given: Ports) {
  const services = impatient(given);
  const router = httpRouterHandler<APIGatewayProxyEventV2, Response>({
    routes: [
      ...openRoutes.map(({ method, path, answer }) => ({
        method,
        path: `/v1${path}`,
        handler: async (event: APIGatewayProxyEventV2) =>
          respond(200, 'application/json', await answer(services, event)),
      })),
      ...prefixes.flatMap((prefix) =>
        routes.map(({ method, path, answer }) => ({
          method,
          path: prefix + path,
          async handler(event: APIGatewayProxyEventV2) {
            const { status, body, version } = await answer(new ApiRequest(services, event));
            return respond(status, 'application/json', body, version ? { etag: `"${version}"` } : {});
          },
        })),
      ),
    ],
    notFoundResponse({ method, path }) {
      const [allow, shown] = [methodsAt(path).join(', '), path.slice(0, 200)];
      if (!allow) throw new Refusal('not-found', `There is no route ${method} ${shown}.`);
      throw new WrongMethod(allow, `${shown} takes ${allow}, and not ${method}.`);
    },
  });

  return middy<APIGatewayProxyEventV2, Response>()
    .onError((request) => {
      const found = problemFor(services, request.error, request.event.requestContext.requestId);
      request.response = respond(found.status, 'application/problem+json', found, headersFor(request.error));
    })
    .handler(router);
}

function methodsAt(address: string): string[] {
  return [...routes, ...(address.startsWith('/v1/') ? openRoutes : [])]
    .filter(({ path }) =>
      new RegExp(`^(${prefixes.join('|')})${path.replaceAll(/\{\w+\}/g, '[^/]+')}/?$`).test(address),
    )
    .map(({ method }) => method);
}

function headersFor(error: unknown): Record<string, string> {
  if (error instanceof WrongMethod) return { allow: error.allow };
  const seconds = error instanceof TryLater ? Math.ceil(error.retryAfterSeconds) : 0;
  return seconds > 0 ? { 'retry-after': String(seconds) } : {};
}

function problemFor({ log }: Ports, error: unknown, requestId: string): Problem {
  if (error instanceof Refusal) return error.problem;
  if (error instanceof TryLater)
    return problem('endpoint-unavailable', `${error.message} Nothing was changed.`);
  log.error('The request failed', { requestId, error });
  return problem(
    'internal',
    `Something failed inside Tenure. Its log has the cause under request ${requestId}.`,
  );
}

function respond(
  statusCode: number,
  contentType: string,
  body: object,
  more: Record<string, string> = {},
): Response {
  const headers = {
    'content-type': contentType,
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...more,
  };
  return { statusCode, headers, body: JSON.stringify(body) };
}
