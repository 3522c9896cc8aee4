import * as z from 'zod';
import type { Endpoint } from '../../../model/config.ts';
import { Refusal } from '../../../model/problem.ts';
import { sentence } from '../../../model/wording.ts';
import type { LogIn } from '../../lifecycle/ports/adapter.ts';
import { formPost, OAuthAnswer, parseCredentials } from '../credentials.ts';
import { type Http, parseJson, path } from '../http.ts';
import { Credentials, proofOf } from './proof.ts';

export type AzureEndpoint = Extract<Endpoint, { platform: 'azure' }>;

const Denial = z.object({ error: z.string(), error_description: z.string().optional() });

/** The session is an access token. There is no refresh token. */
export function logInTo(http: Http, endpoint: AzureEndpoint): LogIn<string> {
  return async (given) => {
    const { name, url, loginUrl, tenant } = endpoint;
    const credentials = parseCredentials(
      endpoint,
      given,
      Credentials,
      '{clientId, clientSecret} or {clientId, certificate}',
    );
    const { clientId } = credentials;
    const login = http.at(loginUrl);
    const tokenPath = path`/${tenant}/oauth2/v2.0/token`;
    const request = formPost(tokenPath, {
      grant_type: 'client_credentials',
      client_id: clientId,
      ...(await proofOf(credentials, loginUrl.replace(/\/+$/, '') + tokenPath, http.now)),
      scope: `${new URL(url).origin}/.default`,
    });
    const response = await login.send(request);
    if (response.status === 200) return login.json(request, response, OAuthAnswer).access_token;

    const denial = Denial.safeParse(parseJson(response.body)).data;
    if (!denial) throw login.unusable(request, `${loginUrl} answered ${response.status} to a login.`);
    const [why = ''] = (denial.error_description ?? denial.error).split(/\r?\n| Trace ID:/);
    throw new Refusal('login-refused', `${name} refused the application ${clientId}: ${sentence(why)}`);
  };
}
