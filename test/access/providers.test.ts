// Each recipe from `tenure init` to a command, and what a person or an administrator is told when it goes wrong.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { temporaryFolder } from '../support/cleanup.ts';
import { tenureCommand } from '../support/cli.ts';
import { hostedProvider } from '../support/hosted-providers.ts';
import { laptop } from '../support/laptop.ts';
import { startTenure } from '../support/tenure.ts';

async function company(name, changes = () => ({})) {
  const [provider, home] = [await hostedProvider(name), temporaryFolder()];
  const [command, file] = [laptop(home), path.join(home, 'tenure.yaml')];
  const written = await command(
    `init --config ${file} --platform vra8 --url https://vra.example.com --placement Sandbox ` +
      `--sign-in ${name} --issuer ${provider.issuer} --client-id tenure --login-domain ${provider.domain}`,
  );
  expect(written).toMatchObject({ code: 0, out: expect.stringContaining('redirect address') });
  const oidc = { ...parse(readFileSync(file, 'utf8')).oidc, ...changes(provider) };
  const tenure = await startTenure({ config: { oidc, admins: ['platform-team'] } });
  const logIn = (more = '') => command(`login --url ${tenure.service.url}${more}`);
  return { provider, tenure, command, logIn };
}

test.each(['entra', 'okta', 'cognito', 'keycloak'])(
  'with what init writes for %s, a person signs in, has her role and her name, and doctor agrees',
  async (name) => {
    const { command, logIn } = await company(name);

    const login = await logIn();

    expect(login).toMatchObject({ code: 0, err: expect.not.stringMatching(/no role|no refresh token/) });
    expect(JSON.parse((await command('whoami --json')).out)).toMatchObject({
      name: 'dana@example.com',
      isAdmin: true,
    });
    const { checks } = JSON.parse((await command('doctor --json')).out).installation;
    expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual(
      ['issuer', 'keys', 'origins', 'claims'].map((check) => `${check} passed`),
    );
  },
);

test.each(['entra', 'okta', 'keycloak'])('%s signs a person in by device code', async (name) => {
  const { command, logIn } = await company(name);

  expect(await logIn(' --device-code')).toMatchObject({ code: 0, err: expect.stringContaining('WDJB-MJHT') });
  expect((await command('whoami')).out).toContain('dana@example.com');
});

test('Cognito has no device code, and the person is told what to do instead', async () => {
  const { logIn } = await company('cognito');

  expect(await logIn(' --device-code')).toMatchObject({
    code: 1,
    err: expect.stringContaining('--no-browser'),
  });
});

const groupIds = (count) =>
  Array.from({ length: count }, (_, n) => `00000000-0000-4000-8000-${String(n).padStart(12, '0')}`);

test.each([
  ['entra', { roles: undefined, _claim_names: { groups: 'src1' } }, 'You are in too many groups for a token'],
  ['entra', { roles: undefined, hasgroups: true }, 'You are in too many groups for a token'],
  ['entra', { roles: undefined }, 'no groups in "roles" or "groups". Define app roles'],
  ['entra', { roles: undefined, groups: groupIds(12) }, '000000000009" and 2 more.'],
  ['okta', { groups: undefined }, 'always included in the ID token'],
  ['keycloak', { groups: ['/platform-team'] }, 'names none of your groups, which are "/platform-team".'],
  [
    'keycloak',
    { groups: undefined, team_roles: ['x'] },
    'The token has "team_roles", which oidc.groupsClaim could name',
  ],
])(
  'a token from %s with %j gives no role, and says why at the login and after it',
  async (name, claims, why) => {
    const { provider, command, logIn } = await company(name);
    provider.claims = { ...provider.claims, ...claims };

    const [login, list] = [await logIn(), await command('list')];

    expect([login.code, login.err, list.err]).toEqual([
      0,
      expect.stringContaining(why),
      expect.stringContaining(why),
    ]);
  },
);

test('an app role counts for someone whose groups Entra ID left out, and a nested claim can be named', async () => {
  const entra = await company('entra');
  entra.provider.claims = { ...entra.provider.claims, _claim_names: { groups: 'src1' } };
  const keycloak = await company('keycloak', () => ({ groupsClaim: 'realm_access.roles' }));
  keycloak.provider.claims = { sub: 'u-17', realm_access: { roles: ['platform-team'] } };

  for (const { logIn, command } of [entra, keycloak]) {
    await logIn();
    expect(JSON.parse((await command('whoami --json')).out).isAdmin).toBe(true);
  }
});

test('a token too long for the gateway is named as the cause', async () => {
  const { provider, logIn } = await company('entra');
  provider.claims = { ...provider.claims, groups: groupIds(400) };

  expect(await logIn()).toMatchObject({
    code: 1,
    err: expect.stringMatching(/Your token has \d+ bytes.*app roles/),
  });
});

test.each([
  [{ aud: 'graph' }, 'The token is for graph, but oidc.audience is api.'],
  [
    { aud: 'api', iss: 'https://sts.windows.net/x/' },
    'The token’s issuer is https://sts.windows.net/x/, but oidc.issuer is',
  ],
])('an access token with %j is refused at the login, with both values', async (claims, message) => {
  const { provider, logIn } = await company('entra', () => ({ audience: 'api' }));
  provider.accessClaims = claims;

  expect(await logIn()).toMatchObject({ code: 1, err: expect.stringContaining(message) });
});

test.each([
  ['issuer', 'keycloak', ({ issuer }) => ({ issuer: `${issuer}-typo` }), {}, 'answered 404'],
  [
    'issuer',
    'keycloak',
    () => ({}),
    { issuer: 'https://sso.example.com/realms/staff' },
    'calls itself https://sso.example.com',
  ],
  ['origins', 'cognito', () => ({ origins: [] }), {}, 'to oidc.origins'],
])(
  'doctor fails the check of %s for %s before anyone signs in',
  async (check, name, changes, discovery, why) => {
    const { provider, tenure } = await company(name, changes);
    Object.assign(provider.discovery, discovery);

    const { code, out } = await tenureCommand(tenure, ['doctor'], { clockRuns: false });

    expect([code, out.match(/✗ \w+/g), out]).toEqual([1, [`✗ ${check}`], expect.stringContaining(why)]);
  },
);
