// Entra ID, Okta, Cognito and Keycloak on loopback, each with the addresses, claims and refusals that its documents give.
import { createHash, generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { SignJWT } from 'jose';
import { listen } from '../../local/listen.ts';
import { afterTest } from './cleanup.ts';

const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
export const publishedKeys = { keys: [{ ...publicKey.export({ format: 'jwk' }), kid: 'only', use: 'sig' }] };
export const signed = (claims) =>
  new SignJWT(claims)
    .setProtectedHeader({ alg: 'RS256', kid: 'only' })
    .setIssuedAt()
    .setExpirationTime('1h')
    .sign(privateKey);

const TENANT = '72f988bf-86f1-41af-91ab-2d7cd011db47';
const withoutPort = (uri) => uri.replace(/:\d+/, '');
const scopeOutside = (asked, known) =>
  asked.scope.split(' ').find((scope) => !known.split(' ').includes(scope));

/** `refuses` answers with an error for an authorization request. The client is registered as docs/guides/sign-in.md says. */
const shapes = {
  // https://learn.microsoft.com/entra/identity-platform/id-token-claims-reference, and …/reply-url
  entra: {
    issuer: `/${TENANT}/v2.0`,
    paths: {
      authorize: `/${TENANT}/oauth2/v2.0/authorize`,
      token: `/${TENANT}/oauth2/v2.0/token`,
      device: `/${TENANT}/oauth2/v2.0/devicecode`,
    },
    refuses: (asked) =>
      (asked.prompt === 'consent' && 'AADSTS90094: Admin consent is required.') ||
      (withoutPort(asked.redirect_uri) !== 'http://localhost/callback' &&
        'AADSTS50011: The reply URL does not match.'),
    claims: {
      ver: '2.0',
      tid: TENANT,
      sub: 'AAAAAAAAAAAAAAAAAAAAAIkzqFVrSaSaFHy782bbtaQ',
      preferred_username: 'dana@example.com',
      roles: ['platform-team'],
    },
  },
  // https://developer.okta.com/docs/guides/customize-tokens-groups-claim/
  okta: {
    issuer: '/oauth2/default',
    paths: {
      authorize: '/oauth2/default/v1/authorize',
      token: '/oauth2/default/v1/token',
      device: '/oauth2/default/v1/device/authorize',
    },
    refuses: (asked) =>
      (scopeOutside(asked, 'openid profile email offline_access') &&
        'One or more scopes are not configured.') ||
      (asked.redirect_uri !== 'http://localhost:7412/callback' &&
        'The redirect_uri must be a Login redirect URI.'),
    claims: {
      ver: 1,
      sub: '00uixa271s6x7qt8I0h7',
      email: 'dana@example.com',
      amr: ['pwd'],
      groups: ['Everyone', 'platform-team'],
    },
  },
  // https://docs.aws.amazon.com/cognito/latest/developerguide/amazon-cognito-user-pools-using-the-id-token.html
  cognito: {
    issuer: '/eu-west-1_Example',
    hasOwnDomain: true,
    refreshesUnasked: true,
    paths: { authorize: '/oauth2/authorize', token: '/oauth2/token' },
    refuses: (asked) =>
      (scopeOutside(asked, 'openid email phone profile') && 'invalid_scope') ||
      (asked.redirect_uri !== 'http://localhost:7412/callback' && 'redirect_mismatch'),
    claims: {
      token_use: 'id',
      sub: 'aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee',
      'cognito:username': 'dana',
      email: 'dana@example.com',
      'cognito:groups': ['platform-team'],
    },
  },
  // https://www.keycloak.org/securing-apps/oidc-layers, and https://github.com/keycloak/keycloak/issues/9710
  keycloak: {
    issuer: '/realms/staff',
    needsPkceOnDevice: true,
    paths: {
      authorize: '/realms/staff/protocol/openid-connect/auth',
      token: '/realms/staff/protocol/openid-connect/token',
      device: '/realms/staff/protocol/openid-connect/auth/device',
    },
    refuses: (asked) =>
      withoutPort(asked.redirect_uri) !== 'http://127.0.0.1/callback' && 'Invalid parameter: redirect_uri',
    claims: {
      typ: 'ID',
      azp: 'tenure',
      sub: 'f3b1c2d4-0000-4000-8000-000000000017',
      preferred_username: 'dana',
      email: 'dana@example.com',
      groups: ['platform-team'],
    },
  },
};

/** Change its `claims` for other tokens, or its `discovery` for another document. */
export async function hostedProvider(name) {
  const shape = shapes[name];
  const serve = async () => {
    const { url, close } = await listen(createServer((...exchange) => answer(...exchange)));
    afterTest(close);
    return url;
  };
  const origin = await serve();
  const domain = shape.hasOwnDomain ? await serve() : origin;
  const { authorize, token, device } = shape.paths;
  const issuer = origin + shape.issuer;
  const discovery = {
    issuer,
    jwks_uri: `${origin}/keys`,
    authorization_endpoint: domain + authorize,
    token_endpoint: domain + token,
    ...(device && { device_authorization_endpoint: domain + device }),
    id_token_signing_alg_values_supported: ['RS256'],
  };
  const provider = { issuer, domain, discovery, claims: shape.claims, accessClaims: undefined };
  let begun;

  async function tokensFor({ code_verifier: verifier }) {
    const challenge = verifier && createHash('sha256').update(verifier).digest('base64url');
    if (challenge !== begun.code_challenge) return [400, { error: 'invalid_grant' }];
    const claims = { iss: issuer, aud: 'tenure', nonce: begun.nonce, ...provider.claims };
    return [
      200,
      {
        token_type: 'Bearer',
        access_token: provider.accessClaims
          ? await signed({ ...claims, ...provider.accessClaims })
          : 'opaque',
        id_token: await signed(claims),
        ...((shape.refreshesUnasked || begun.scope.includes('offline_access')) && { refresh_token: 'again' }),
      },
    ];
  }

  const routes = {
    [`${shape.issuer}/.well-known/openid-configuration`]: () => [200, provider.discovery],
    '/keys': () => [200, publishedKeys],
    '/device': () => [200, {}],
    [token]: tokensFor,
    [authorize](asked) {
      const refusal = shape.refuses((begun = asked));
      const outcome = refusal
        ? { error: 'invalid_request', error_description: refusal }
        : { code: 'granted' };
      return [
        302,
        {},
        {
          location: `${asked.redirect_uri.replace('localhost', '127.0.0.1')}?${new URLSearchParams({ ...outcome, state: asked.state })}`,
        },
      ];
    },
    [device](asked) {
      if (shape.needsPkceOnDevice && !asked.code_challenge_method)
        return [
          400,
          { error: 'invalid_request', error_description: 'Missing parameter: code_challenge_method' },
        ];
      begun = asked;
      return [
        200,
        {
          device_code: 'd',
          user_code: 'WDJB-MJHT',
          verification_uri: `${domain}/device`,
          expires_in: 600,
          interval: 0.01,
        },
      ];
    },
  };

  async function answer(request, response) {
    const { pathname, search } = new URL(request.url, origin);
    const given = Object.fromEntries(new URLSearchParams(search || (await text(request))));
    const [status, body, headers] = (await routes[pathname]?.(given)) ?? [404, {}];
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  }
  return provider;
}
