import * as z from 'zod';
import { orgOf } from '../../../model/config.ts';
import { Refusal } from '../../../model/problem.ts';
import { sentence } from '../../../model/wording.ts';
import type { LogIn } from '../../lifecycle/ports/adapter.ts';
import { formPost, ignoreRefusal, OAuthAnswer, parseCredentials } from '../credentials.ts';
import { type Http, type HttpRequest, parseJson, path } from '../http.ts';
import { ErrorBody } from './wire.ts';

export interface Session {
  token: string;
  refreshToken: string;
  /** Unknown when the credentials are a refresh token. */
  username?: string;
}

const Credentials = z.union([
  z.object({ username: z.string(), password: z.string(), domain: z.string().optional() }),
  z.object({ refreshToken: z.string() }),
]);

export function logInTo(http: Http): LogIn<Session> {
  return async (given, previous) => {
    const credentials = parseCredentials(
      http.endpoint,
      given,
      Credentials,
      '{username, password, domain?} or {refreshToken}',
    );
    const exchange = (await isRelease9(http)) ? exchangeOn9 : exchangeOn8;

    // A refresh token lasts for months, and may have a successor, so the credentials are the last resort.
    const renewed = previous && (await exchange(http, previous.refreshToken).catch(ignoreRefusal));
    if ('refreshToken' in credentials) return renewed ?? exchange(http, credentials.refreshToken);
    if (exchange === exchangeOn9) {
      const detail = `${http.endpoint.name} is VCF Automation 9, which takes no password. Give an API token as {refreshToken}.`;
      throw new Refusal('endpoint-misconfigured', detail);
    }
    const session = renewed ?? (await exchange(http, await refreshTokenFor(http, credentials)));
    return { ...session, username: credentials.username };
  };
}

async function refreshTokenFor(
  http: Http,
  credentials: { username: string; password: string },
): Promise<string> {
  const request = post('/csp/gateway/am/api/login?access_token', credentials);
  const answer = z.object({ refresh_token: z.string() });
  return (await ask(http, request, answer, `the password of ${credentials.username}`, credentials.password))
    .refresh_token;
}

async function exchangeOn8(http: Http, refreshToken: string): Promise<Session> {
  const request = post('/iaas/api/login?apiVersion=2021-07-15', { refreshToken });
  const { token } = await ask(
    http,
    request,
    z.object({ token: z.string() }),
    'the refresh token',
    refreshToken,
  );
  return { token, refreshToken };
}

/** Only VCF Automation 9 and later serve this file with such a version in it. */
export async function isRelease9(http: Http): Promise<boolean> {
  // A load balancer in front of release 8 may redirect it. If the address itself is wrong, the login says so next.
  const { status, body = '' } =
    (await http.send({ method: 'GET', path: '/automation/config.json' }).catch(unlessMisconfigured)) ?? {};
  const encoded = z.object({ applicationVersion: z.string() }).safeParse(parseJson(body))
    .data?.applicationVersion;
  const major = /(\d+)(\.\d+){3}/.exec(Buffer.from(encoded ?? '', 'base64').toString())?.[1];
  return status === 200 && Number(major) >= 9;
}

function unlessMisconfigured(error: unknown): undefined {
  if (error instanceof Refusal && error.problem.code === 'endpoint-misconfigured') return undefined;
  throw error;
}

async function exchangeOn9(http: Http, refreshToken: string): Promise<Session> {
  const { name } = http.endpoint;
  const org = orgOf(http.endpoint);
  if (!org)
    throw new Refusal(
      'endpoint-misconfigured',
      `${name} is VCF Automation 9, so its configuration needs org.`,
    );
  const request = formPost(path`/tm/oauth/tenant/${org}/token`, {
    grant_type: 'refresh_token',
    refresh_token: refreshToken,
  });
  const answer = await ask(http, request, OAuthAnswer, 'the refresh token', refreshToken);
  return { token: answer.access_token, refreshToken: answer.refresh_token ?? refreshToken };
}

function post(path: string, body: object): HttpRequest {
  const headers = { 'Content-Type': 'application/json', Accept: 'application/json' };
  return { method: 'POST', path, headers, body: JSON.stringify(body) };
}

async function ask<Schema extends z.ZodType>(
  http: Http,
  request: HttpRequest,
  schema: Schema,
  what: string,
  secret: string,
) {
  const { name, url } = http.endpoint;
  const response = await http.send(request);
  if (response.status === 200) return http.json(request, response, schema);
  if (![400, 401, 403].includes(response.status)) {
    throw http.unusable(request, `${url} answered ${response.status} to a login. Is it a vRA 8 server?`);
  }
  const { message = `HTTP ${response.status}` } = ErrorBody.parse(parseJson(response.body));
  throw new Refusal(
    'login-refused',
    `${name} refused ${what}: ${sentence(message.replaceAll(secret, '(secret)'))}`,
  );
}
