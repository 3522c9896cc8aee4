import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../support/cleanup.ts';
import { jsonApi } from '../support/http.ts';
import { API_AUDIENCE, browse, identityProvider } from '../support/identity-provider.ts';
import { laptop } from '../support/laptop.ts';
import { startTenure } from '../support/tenure.ts';

async function company({ oidc = {}, tokenSeconds = undefined } = {}) {
  const provider = await identityProvider({ tokenSeconds });
  const tenure = await startTenure({
    config: {
      oidc: { issuer: provider.issuer, clientId: 'tenure', groupsClaim: 'roles', ...oidc },
      admins: ['Platform Team'],
    },
  });
  const home = temporaryFolder();
  const command = laptop(home);
  const logIn = (visit = undefined) => command(`login --url ${tenure.service.url}`, visit);
  return { provider, tenure, command, logIn, logins: path.join(home, 'tenure', 'logins') };
}

test.each([
  ['the ID token', {}],
  ['an access token', { audience: API_AUDIENCE, parameters: { prompt: 'consent', resource: API_AUDIENCE } }],
])('after a login with %s, commands need no address, and act in the person’s name', async (_, oidc) => {
  const { command, logIn, logins } = await company({ oidc });

  expect(await logIn()).toMatchObject({
    code: 0,
    err: expect.stringContaining('code_challenge_method=S256'),
  });

  const { out } = await command('pause --json');
  expect(JSON.parse(out).items).toMatchObject([{ actor: 'dana@example.com' }]);
  const kept = [logins, ...readdirSync(logins).map((name) => path.join(logins, name))];
  expect(kept.map((file) => statSync(file).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('what a person makes is owned by their email address, so that its lease’s warnings reach them', async () => {
  const { command, logIn } = await company({});
  await logIn();

  await command('apply examples/vra8.yaml --no-wait');

  expect(JSON.parse((await command('list --json')).out).items).toMatchObject([{ owner: 'dana@example.com' }]);
});

test('a token near its end is renewed, each time with the newest refresh token, until the logout', async () => {
  const { provider, command, logIn, logins } = await company({ tokenSeconds: 50 });
  await logIn();

  expect([(await command('whoami')).code, (await command('whoami')).code]).toEqual([0, 0]);
  expect(provider.grants).toEqual(['authorization_code', 'refresh_token', 'refresh_token']);

  await command('logout');
  expect([provider.revoked, readdirSync(logins)]).toEqual([1, []]);
  expect((await command('list')).err).toContain('No service was found');
});

test('a login that cannot be renewed says how to start another', async () => {
  const { command, logIn } = await company({ tokenSeconds: 50, oidc: { scopes: ['openid', 'profile'] } });

  expect((await logIn()).err).toContain('no refresh token');
  expect(await command('list')).toMatchObject({
    code: 1,
    err: expect.stringContaining('tenure login --url'),
  });
});

test('a refusal is given in the provider’s words, and a stray visit to the callback is ignored', async () => {
  const { provider, logIn } = await company();
  provider.consents = false;

  const result = await logIn(async (address) => {
    await browse(`${new URL(address).searchParams.get('redirect_uri')}?code=stray&state=other`);
    await browse(address);
  });

  expect(result).toMatchObject({ code: 1, err: expect.stringContaining('Dana said no') });
});

test('only the provider’s current tokens for this service are taken, and never for the controls', async () => {
  const { provider, tenure } = await company();
  const statusWith = async (claims, route = '/v1/channels') =>
    (await tenure.as(await provider.sign(claims)).get(route)).status;

  expect({
    proper: await statusWith({}),
    ofAnotherGroup: await statusWith({ roles: ['Former Platform Team'] }),
    forAnother: await statusWith({ aud: 'wiki' }),
    fromAnother: await statusWith({ iss: `${provider.issuer}/other` }),
    expired: await statusWith({ exp: 1 }),
    controls: await statusWith({ groups: ['tenure-local-admins'] }, '/_local/usage'),
  }).toEqual({
    proper: 200,
    ofAnotherGroup: 403,
    forAnother: 401,
    fromAnother: 401,
    expired: 401,
    controls: 403,
  });
  expect((await jsonApi(tenure.service.url).get('/v1/sign-in')).body).toMatchObject({
    issuer: provider.issuer,
    clientId: 'tenure',
  });
});
