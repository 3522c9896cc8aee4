import * as z from 'zod';
import { Refusal } from '../../../model/problem.ts';
import type { LogIn } from '../../lifecycle/ports/adapter.ts';
import { parseCredentials } from '../credentials.ts';
import { type Http, type HttpRequest } from '../http.ts';
import { reasonIn } from './wire.ts';

export interface Session {
  token: string;
  /** Missing in a session that an earlier release began. */
  username?: string;
}

const Credentials = z.object({ username: z.string(), password: z.string() });

export function tenantOf({ endpoint }: Http): string {
  return 'tenant' in endpoint ? endpoint.tenant : '';
}

/** There is no refresh token, so a session that has lapsed means the password again. */
export function logInTo(http: Http): LogIn<Session> {
  return async (given) => {
    const { name, url } = http.endpoint;
    const { username, password } = parseCredentials(
      http.endpoint,
      given,
      Credentials,
      '{username, password}',
    );
    const request: HttpRequest = {
      method: 'POST',
      path: '/identity/api/tokens',
      headers: { 'Content-Type': 'application/json', Accept: 'application/json' },
      body: JSON.stringify({ username, password, tenant: tenantOf(http) }),
    };
    const response = await http.send(request);
    if (response.status === 200)
      return { token: http.json(request, response, z.object({ id: z.string() })).id, username };
    if (![400, 401, 403].includes(response.status))
      throw http.unusable(request, `${url} answered ${response.status} to a login. Is it a vRA 7 server?`);
    const reason = reasonIn(response).replaceAll(password, '(secret)');
    throw new Refusal('login-refused', `${name} refused the password of ${username}: ${reason}`);
  };
}
