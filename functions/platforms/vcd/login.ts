import * as z from 'zod';
import { type Endpoint, orgOf } from '../../../model/config.ts';
import { Refusal } from '../../../model/problem.ts';
import { listOf, sentence } from '../../../model/wording.ts';
import type { LogIn } from '../../lifecycle/ports/adapter.ts';
import { formPost, ignoreRefusal, OAuthAnswer, parseCredentials } from '../credentials.ts';
import { gatewayReason } from '../gateway.ts';
import { type Http, type HttpRequest, path } from '../http.ts';
import { all, parseXml, textAt } from './xml.ts';

export interface Session {
  version: string;
  token: string;
  /** A service account's changes at every use, and only the newest works. */
  refreshToken?: string;
}

/** From vCD 10.0 to 10.6.1. */
const [OLDEST_VERSION, NEWEST_KNOWN_VERSION] = [33, 39.1];

/** The provider's accounts are in the organization System, and see every other. */
export const isProvider = (endpoint: Endpoint) => orgOf(endpoint)?.toLowerCase() === 'system';

const Credentials = z.union([
  z.object({ username: z.string(), password: z.string() }),
  ...['apiToken', 'serviceAccountToken', 'refreshToken'].map((name) =>
    z.object({ [name]: z.string() }).transform((given) => ({ firstToken: given[name] ?? '' })),
  ),
]);

export function logInTo(http: Http): LogIn<Session> {
  return async (given, previous) => {
    const credentials = parseCredentials(
      http.endpoint,
      given,
      Credentials,
      '{username, password}, {apiToken} or {serviceAccountToken}',
    );
    const version = await negotiateVersion(http);
    if ('password' in credentials) return { version, token: await withPassword(http, version, credentials) };

    // Nothing may come between the exchange and the saving of its result, or a successor could be lost.
    const { firstToken } = credentials;
    const successor = previous?.refreshToken === firstToken ? undefined : previous?.refreshToken;
    const renewed = successor ? await exchange(http, successor).catch(ignoreRefusal) : undefined;
    return { version, ...(renewed ?? (await exchange(http, firstToken))) };
  };
}

/** The newest version that we know or, on a server that has dropped them all, its oldest. */
export async function negotiateVersion(http: Http): Promise<string> {
  const { name, url } = http.endpoint;
  const request: HttpRequest = {
    method: 'GET',
    path: '/api/versions',
    headers: { Accept: 'application/*+xml' },
  };
  const { body } = await http.send(request);
  const offered = all(parseXml(body), 'VersionInfo').flatMap((info) => textAt(info, 'Version') ?? []);
  if (offered.length === 0)
    throw http.unusable(
      request,
      `${url} lists no API versions. Is it a Cloud Director server?${itSays(body)}`,
    );

  const usable = offered
    .filter((version) => Number(version) >= OLDEST_VERSION)
    .sort((a, b) => Number(a) - Number(b));
  const version = usable.findLast((candidate) => Number(candidate) <= NEWEST_KNOWN_VERSION) ?? usable[0];
  if (version) return version;
  throw new Refusal(
    'endpoint-misconfigured',
    `${name} offers the API versions ${listOf(offered)}. Tenure needs 33.0, which came with vCD 10.`,
  );
}

async function withPassword(
  http: Http,
  version: string,
  { username, password }: { username: string; password: string },
): Promise<string> {
  const basic = Buffer.from(`${username}@${orgOf(http.endpoint) ?? ''}:${password}`).toString('base64');
  const headers = { Authorization: `Basic ${basic}`, Accept: `application/json;version=${version}` };
  const sessions = `/cloudapi/1.0.0/sessions${isProvider(http.endpoint) ? '/provider' : ''}`;
  const request: HttpRequest = { method: 'POST', path: sessions, headers };
  const token = (await ask(http, request, `the password of ${username}`)).headers[
    'x-vmware-vcloud-access-token'
  ];
  if (token) return token;
  throw http.unusable(request, `${http.endpoint.url} answered a login without a token.`);
}

async function exchange(http: Http, refreshToken: string) {
  const realm = isProvider(http.endpoint) ? 'provider' : path`tenant/${orgOf(http.endpoint) ?? ''}`;
  const request = formPost(`/oauth/${realm}/token`, {
    grant_type: 'refresh_token',
    refresh_token: refreshToken,
  });
  const answer = http.json(request, await ask(http, request, 'the token'), OAuthAnswer);
  return { token: answer.access_token, refreshToken: answer.refresh_token ?? refreshToken };
}

async function ask(http: Http, request: HttpRequest, what: string) {
  const { name, url } = http.endpoint;
  const org = orgOf(http.endpoint) ?? '';
  const response = await http.send(request);
  if (response.status === 200) return response;
  const said = itSays(response.body);
  if ([400, 401, 403].includes(response.status))
    throw new Refusal('login-refused', `${name} refused ${what} for the organization ${org}.${said}`);
  throw http.unusable(request, `${url} answered ${response.status} to a login.${said}`);
}

function itSays(body: string): string {
  const reason = gatewayReason(body);
  return reason ? ` It says: ${sentence(reason)}` : '';
}
