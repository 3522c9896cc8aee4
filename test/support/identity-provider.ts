// A real OpenID Connect provider on loopback, and a person with a browser.
import { generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:http';
import { SignJWT } from 'jose';
import Provider from 'oidc-provider';
import { listen } from '../../local/listen.ts';
import { afterTest } from './cleanup.ts';

export const API_AUDIENCE = 'https://tenure.example.com';

const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
const dana = { sub: 'u-17', email: 'dana@example.com', roles: ['Platform Team'] };

export async function identityProvider({ tokenSeconds = 3600, consolePath = '' } = {}) {
  const server = createServer();
  const { url: issuer, close } = await listen(server);
  afterTest(close);
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: 'tenure',
        application_type: 'native',
        token_endpoint_auth_method: 'none',
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: [`http://127.0.0.1${consolePath}/callback`],
      },
    ],
    jwks: { keys: [{ ...privateKey.export({ format: 'jwk' }), kid: 'only' }] },
    cookies: { keys: ['for tests'] },
    claims: { email: ['email'], profile: ['roles'] },
    // The web console asks for its tokens from its own page.
    clientBasedCORS: (_, origin) => new URL(origin).hostname === '127.0.0.1',
    conformIdTokenClaims: false,
    findAccount: () => ({ accountId: dana.sub, claims: () => dana }),
    extraTokenClaims: () => dana,
    ttl: {
      IdToken: tokenSeconds,
      AccessToken: tokenSeconds,
      Grant: 600,
      Interaction: 600,
      RefreshToken: 600,
      Session: 600,
    },
    features: {
      devInteractions: { enabled: false },
      revocation: { enabled: true },
      rpInitiatedLogout: {
        logoutSource(context, form) {
          context.body = `${form}<button form="op.logoutForm" name="logout" value="yes">End my session</button>`;
        },
      },
      resourceIndicators: {
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({ scope: 'email', accessTokenFormat: 'jwt' }),
      },
    },
  });

  // The console's port is not known yet, and only a redirect address may leave it out.
  const { prototype } = provider.Client;
  prototype.postLogoutRedirectUriAllowed = prototype.redirectUriAllowed;

  const state = { issuer, consents: true, grants: [], revoked: 0, sessionsEnded: 0 };
  provider.on('grant.success', ({ oidc }) => state.grants.push(oidc.params.grant_type));
  provider.on('grant.revoked', () => state.revoked++);
  provider.on('end_session.success', () => state.sessionsEnded++);

  async function interact(request, response) {
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: dana.sub, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(API_AUDIENCE, 'email');
    const agreed = { login: { accountId: dana.sub }, consent: { grantId: await grant.save() } };
    const declined = { error: 'access_denied', error_description: 'Dana said no' };
    await provider.interactionFinished(request, response, state.consents ? agreed : declined);
  }
  const answer = provider.callback();
  server.on('request', (request, response) =>
    (request.url.startsWith('/interaction/') ? interact : answer)(request, response),
  );

  /** A token under the provider's key, with whatever claims. */
  const sign = (claims) =>
    new SignJWT({ ...dana, iss: issuer, aud: 'tenure', exp: Date.now() / 1000 + 600, ...claims })
      .setProtectedHeader({ alg: 'RS256', kid: 'only' })
      .sign(privateKey);
  return Object.assign(state, { sign });
}

/** Follows redirects, with cookies, to the page where they end. */
export async function browse(address, cookies = new Map()) {
  const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
  const response = await fetch(address, { redirect: 'manual', headers: { cookie } });
  for (const line of response.headers.getSetCookie()) cookies.set(...line.split(';')[0].split('='));
  const [next, text] = [response.headers.get('location'), await response.text()];
  return next ? browse(new URL(next, address), cookies) : text;
}
