// A private API is a REST API, whose events are in payload format 1.0. The routes read format 2.0.
import type { APIGatewayProxyEvent, APIGatewayProxyEventV2 } from 'aws-lambda';

/** What the caller's address has before the API's own paths: the stage, or nothing under a domain name. */
export function rootOf({ path, requestContext: { path: whole, stage } }: APIGatewayProxyEvent): string {
  return whole !== path && `${whole}/`.startsWith(`/${stage}/`) ? `/${stage}` : '';
}

/** Has only what the routes read. */
export function asHttpEvent(event: APIGatewayProxyEvent, path: string): APIGatewayProxyEventV2 {
  const { httpMethod: method, multiValueQueryStringParameters: query, body, isBase64Encoded } = event;
  const { requestId, identity } = event.requestContext;
  const pairs = Object.entries(query ?? {}).flatMap(([key, values = []]) =>
    values.map((value): [string, string] => [key, value]),
  );
  // A request from the gateway's own test page may have none, whatever the type says.
  const headers = Object.entries((event.headers as typeof event.headers | null) ?? {});
  return {
    version: '2.0',
    rawPath: path,
    rawQueryString: new URLSearchParams(pairs).toString(),
    headers: Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value])),
    body: body ?? undefined,
    isBase64Encoded,
    requestContext: {
      requestId,
      http: { method, path },
      // Only there has the gateway checked that the role may call.
      ...(event.path.startsWith('/iam/') &&
        identity.userArn && { authorizer: { iam: { userArn: identity.userArn } } }),
    },
  } as APIGatewayProxyEventV2;
}
