// `tenure doctor --config` names a wrong issuer, audience or claim while there is no service yet.
import { readdirSync } from 'node:fs';
import { checkConsole } from '../../cli/console-check.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { hostedProvider } from '../support/hosted-providers.ts';
import { laptop } from '../support/laptop.ts';
import { selfSignedProvider } from '../support/self-signed-provider.ts';
import { written } from '../support/stack/synthesized.ts';

const endpoints = {
  vra8: { platform: 'vra8', url: 'https://vra.example.com', credentials: { secret: 'tenure/vra8' } },
};

async function doctor(options, changes = () => ({})) {
  const [provider, home] = [await hostedProvider('keycloak'), temporaryFolder()];
  const oidc = { issuer: provider.issuer, clientId: 'tenure', ...changes(provider) };
  const file = written({ endpoints, oidc, admins: ['platform-team'] });
  const { code, out } = await laptop(home)(`doctor --config ${file}${options}`);
  return { code, out, marks: out.match(/(?<=^ {2})[✓✗-] \w+/gm).join(', '), saved: readdirSync(home) };
}

test.each([
  [' --sign-in', '✓ token, ✓ claims'],
  [' --sign-in device-code', '✓ token, ✓ claims'],
  ['', '- token'],
])('right settings pass with "%s", and no login is saved', async (options, marks) => {
  expect(await doctor(options)).toMatchObject({
    code: 0,
    marks: `✓ issuer, ✓ keys, ✓ origins, ${marks}`,
    saved: [],
  });
});

test.each([
  [
    'issuer',
    () => ({ issuer: 'http://127.0.0.1:1/realms/staff' }),
    'Check the host and the port in oidc.issuer',
  ],
  ['issuer', ({ issuer }) => ({ issuer: `${issuer}-typo` }), 'answered 404'],
  [
    'token',
    (provider) => ((provider.accessClaims = { aud: 'account' }), { audience: 'api' }),
    'The token is for account, but oidc.audience is api.',
  ],
  ['token', () => ({ redirectUri: 'http://127.0.0.1/back' }), 'Invalid parameter: redirect_uri'],
  ['claims', () => ({ groupsClaim: 'roles' }), 'no groups in "roles". The token has "groups"'],
])('a wrong setting fails the check of %s, which says why', async (check, changes, why) => {
  const { code, out } = await doctor(' --sign-in', changes);

  expect([code, out.match(/✗ \w+/g), out]).toEqual([1, [`✗ ${check}`], expect.stringContaining(why)]);
});

test('the console’s name passes only if it opens, with a certificate that is trusted', async () => {
  const { domain } = await hostedProvider('keycloak');

  const found = await Promise.all(
    [`${domain}/device`, `${domain}/`, (await selfSignedProvider()).issuer].map(checkConsole),
  );

  expect(found).toMatchObject([
    { status: 'passed' },
    { status: 'failed', detail: expect.stringContaining('it answered 404') },
    { status: 'failed', detail: expect.stringMatching(/self.signed certificate/) },
  ]);
});
