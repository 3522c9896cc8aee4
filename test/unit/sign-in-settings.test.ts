import { Oidc } from '../../model/sign-in.ts';
import { validate } from '../../model/validate.ts';

const ENTRA = 'https://login.microsoftonline.com/72f988bf-86f1-41af-91ab-2d7cd011db47/v2.0';
const COGNITO = 'https://cognito-idp.eu-west-1.amazonaws.com/eu-west-1_Example';
const settings = (given) => validate(Oidc, { clientId: 'tenure', ...given });

test.each([
  [ENTRA, 'entra', { redirectUri: 'http://localhost/callback', groupsClaim: ['roles', 'groups'] }],
  [
    'https://acme.okta.com/oauth2/default',
    'okta',
    { scopes: ['openid', 'profile', 'email', 'offline_access'] },
  ],
  ['https://login.acme.example/oauth2/aus1a2b3c', 'okta', { redirectUri: 'http://localhost:7412/callback' }],
  ['https://acme.okta.com', 'okta', { scopes: expect.arrayContaining(['groups']) }],
  [COGNITO, 'cognito', { scopes: ['openid', 'profile', 'email'], groupsClaim: 'cognito:groups' }],
  ['https://sso.acme.example/auth/realms/staff', 'keycloak', { groupsClaim: 'groups' }],
])('%s is known as %s, and asks for no consent', (issuer, provider, defaults) => {
  expect(settings({ issuer })).toMatchObject({ provider, ...defaults });
  expect(settings({ issuer }).parameters).toEqual({});
});

test('another provider gets the standard’s defaults, and whatever is given outranks a recipe', () => {
  expect(settings({ issuer: 'https://acme.eu.auth0.com/' })).toMatchObject({
    parameters: { prompt: 'consent' },
  });
  expect(settings({ issuer: ENTRA, groupsClaim: 'wids' }).groupsClaim).toBe('wids');
});

test.each([
  [{ issuer: 'https://login.example.com/.well-known/openid-configuration' }, 'issuer: Must be the "issuer"'],
  [
    { issuer: 'https://login.microsoftonline.com/common/v2.0' },
    'issuer: Must be https://login.microsoftonline.com/TENANT-ID',
  ],
  [{ issuer: 'https://login.microsoftonline.com/acme.onmicrosoft.com/v2.0' }, 'tenant’s id'],
  [{ issuer: ENTRA.replace('/v2.0', '') }, 'TENANT-ID/v2.0'],
  [{ issuer: 'https://sso.acme.example/realms/staff/' }, 'issuer: Must not end in a slash'],
  [{ issuer: 'https://acme-admin.okta.com' }, 'admin console'],
  [{ issuer: 'https://acme.auth.eu-west-1.amazoncognito.com' }, 'belongs in origins'],
  [{ issuer: 'https://acme.okta.com', audience: 'api://default' }, 'audience: Only Okta'],
  [{ issuer: ENTRA, audience: 'api://tenure' }, 'audience: In Entra ID'],
  [{ issuer: COGNITO, scopes: ['openid', 'offline_access'] }, 'scopes: Cognito refuses'],
  [{ issuer: 'login.example.com' }, 'issuer: Must be an address'],
])('%j is refused', (given, message) => {
  expect(() => settings(given)).toThrow(message);
});
