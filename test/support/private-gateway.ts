// A private REST API, as far as the API function can tell.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { entrance } from '../../functions/handlers/entrance/index.ts';
import { listen } from '../../local/listen.ts';
import { afterTest } from './cleanup.ts';

const STAGE = '/tenure';

/** Payload format 1.0, in full. `target` has the stage unless it came by a domain name. */
export function restEvent(httpMethod, target, { body = undefined, headers = {}, userArn = null } = {}) {
  const { pathname, searchParams: query } = new URL(target, 'https://unused.invalid');
  const path = pathname.replace(new RegExp(`^${STAGE}(?=/|$)`), '') || '/';
  const [, prefix, proxy] = /^(\/iam\/v1|\/v1|\/console)\/(.+)/.exec(path) ?? [];
  const resource = prefix ? `${prefix}/{proxy+}` : path;
  const domainName = 'a1b2c3d4e5-vpce-0123456789abcdef0.execute-api.us-east-1.amazonaws.com';
  const allHeaders = { Host: domainName, 'x-amzn-vpce-id': 'vpce-0123456789abcdef0', ...headers };
  return {
    resource,
    path,
    httpMethod,
    headers: allHeaders,
    multiValueHeaders: Object.fromEntries(Object.entries(allHeaders).map(([name, value]) => [name, [value]])),
    queryStringParameters: query.size ? Object.fromEntries(query) : null,
    multiValueQueryStringParameters: query.size
      ? Object.fromEntries([...query.keys()].map((key) => [key, query.getAll(key)]))
      : null,
    pathParameters: proxy ? { proxy } : null,
    stageVariables: null,
    requestContext: {
      accountId: '123456789012',
      apiId: 'a1b2c3d4e5',
      domainName,
      httpMethod,
      identity: {
        accessKey: userArn && 'dummy',
        caller: userArn && 'AROAEXAMPLE:dana',
        sourceIp: '10.20.0.7',
        userArn,
        vpcId: 'vpc-0123abcd',
        vpceId: 'vpce-0123456789abcdef0',
      },
      path: pathname,
      protocol: 'HTTP/1.1',
      requestId: randomUUID(),
      requestTimeEpoch: Date.now(),
      resourcePath: resource,
      stage: STAGE.slice(1),
    },
    body: body || null,
    isBase64Encoded: false,
  };
}

/** The function's entrance, before the routes of a Tenure that runs in memory. */
export const entranceOf = ({ service, options }) =>
  entrance((event) => service.invoke('api', event), options, pathToFileURL('dist/web/'));

/** Serves it on loopback, and answers with what the stack's Url would be. */
export async function privateGateway(tenure) {
  const handler = entranceOf(tenure);
  const { url, close } = await listen(
    createServer(async (request, response) => {
      if (!request.url.startsWith(STAGE)) return response.writeHead(403).end('{"message":"Forbidden"}');
      const event = restEvent(request.method, request.url, {
        headers: request.headers,
        body: await text(request),
      });
      const { statusCode, headers, body } = await handler(event, {});
      response.writeHead(statusCode, headers).end(body);
    }),
  );
  afterTest(close);
  return url + STAGE;
}
