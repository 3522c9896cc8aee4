// Does API Gateway's work: checks the token, and turns a request into the event that the handler expects.
import { randomUUID } from 'node:crypto';
import type { APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import type { JWTPayload } from 'jose';
import { LARGEST_BODY_BYTES, tooLarge } from '../functions/handlers/api/request.ts';
import { messageOf, problem, Refusal } from '../model/problem.ts';
import { SIGN_IN_PATH } from '../model/sign-in.ts';
import { sameOrigin } from './same-origin.ts';
import type { Tokens } from './tokens.ts';
import { CALLBACKS_PATH } from '../model/hooks.ts';

export interface SignedIn {
  Variables: { claims: JWTPayload };
}

type ApiHandler = (event: unknown) => Promise<unknown>;

export function gateway(
  tokens: Tokens,
  api: ApiHandler,
  controls: Hono<SignedIn>,
  pages: MiddlewareHandler,
): Hono<SignedIn> {
  async function forward(c: Context<SignedIn>): Promise<Response> {
    const { statusCode, headers, body } = (await api(await eventFor(c))) as APIGatewayProxyStructuredResultV2;
    return new Response(body, { status: statusCode, headers: headers as Record<string, string> });
  }

  const app = new Hono<SignedIn>();
  app.onError((error) => {
    const body = error instanceof Refusal ? error.problem : problem('internal', messageOf(error));
    const headers = { 'content-type': 'application/problem+json' };
    return Response.json(body, { status: body.status, headers });
  });

  app.use(async (c, next) => {
    await next();
    // These leave a body unread, which would spoil the connection for the next request.
    if ([401, 403, 413].includes(c.res.status)) c.header('connection', 'close');
  });
  app.use(sameOrigin);
  app.get('*', pages);
  app.get(SIGN_IN_PATH, forward);
  app.post(`${CALLBACKS_PATH}/*`, forward);
  app.use(async (c, next) => {
    const claims = await tokens.claimsOf(
      /^Bearer (.+)$/i.exec(c.req.header('authorization') ?? '')?.[1] ?? '',
    );
    if (!claims)
      throw new Refusal(
        'unauthenticated',
        'The bearer token is missing, has expired, or is not for this service.',
      );
    c.set('claims', claims);
    await next();
  });

  app.route('/_local', controls);
  app.all('*', forward);
  return app;
}

/** Refuses a body that is too large as soon as that is known, without waiting for the rest of it. */
async function readBody({ body, headers }: Request): Promise<Buffer> {
  if (Number(headers.get('content-length')) > LARGEST_BODY_BYTES) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of (body as ReadableStream<Uint8Array> | null)?.values({ preventCancel: true }) ??
    []) {
    chunks.push(chunk);
    if ((length += chunk.length) > LARGEST_BODY_BYTES) throw tooLarge();
  }
  return Buffer.concat(chunks);
}

/** Payload format 2.0. */
async function eventFor({ req, var: { claims } }: Context<SignedIn>) {
  const { pathname, search } = new URL(req.url);
  const body = await readBody(req.raw);
  return {
    version: '2.0',
    routeKey: 'ANY /v1/{proxy+}',
    rawPath: pathname,
    rawQueryString: search.slice(1),
    headers: req.header(),
    requestContext: {
      requestId: randomUUID(),
      http: { method: req.method, path: req.path },
      authorizer: { jwt: { claims } },
    },
    ...(body.length > 0 && { body: body.toString('base64') }),
    isBase64Encoded: body.length > 0,
  };
}
