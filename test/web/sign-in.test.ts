import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from '../../local/listen.ts';
import manifest from '../../package.json' with { type: 'json' };
import { afterTest } from '../support/cleanup.ts';
import { identityProvider } from '../support/identity-provider.ts';
import { privateGateway } from '../support/private-gateway.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';
import { button, choose, link, newPage, openConsole, sees, useChromium } from './browser.ts';

useChromium();

async function withProvider(options = {}) {
  const provider = await identityProvider(options);
  const oidc = { issuer: provider.issuer, clientId: 'tenure', groupsClaim: 'roles' };
  const tenure = await startTenure({ config: { oidc, admins: ['Platform Team'] } });
  return { provider, tenure, page: await newPage({ baseURL: tenure.service.url }) };
}

test('a link leads through the provider, with PKCE, to the page that it named', async () => {
  const { provider, tenure, page } = await withProvider();
  await tenure.provision(linuxServer('shop.v2', { lease: '2d' }));
  const toProvider = page.waitForRequest(/\/auth\?/);

  await page.goto('/deployments/shop.v2');
  await button(page, 'Extend by 7 days').click();
  await sees(page, '9 days left');

  const asked = Object.fromEntries(new URL((await toProvider).url()).searchParams);
  expect(asked).toMatchObject({ response_type: 'code', code_challenge_method: 'S256' });
  expect(page.url()).toBe(`${tenure.service.url}/deployments/shop.v2`);
  expect(provider.grants).toEqual(['authorization_code']);
  expect((await tenure.api.get('/v1/operations')).body.items).toContainEqual(
    expect.objectContaining({ action: 'extend-lease', actor: 'dana@example.com' }),
  );
  expect(await page.evaluate('localStorage.length')).toBe(0);
});

test('in a private installation, the console signs in and works under its own path', async () => {
  const { tenure, page } = await withProvider({ consolePath: '/tenure/console' });
  await tenure.provision(linuxServer('shop', { lease: '2d' }));
  const url = await privateGateway(tenure);
  const refused = [];
  page.on('response', (response) => response.status() >= 400 && refused.push(response.url()));

  await page.goto(`${url}/`);
  await link(page, 'shop').first().click();
  await button(page, 'Extend by 7 days').click();
  await sees(page, '9 days left');
  await page.reload();

  await sees(page, `Tenure ${manifest.version}`);
  expect([page.url(), refused]).toEqual([`${url}/console/deployments/shop`, []]);
});

test('someone whose groups are in another claim is told so', async () => {
  const provider = await identityProvider();
  const tenure = await startTenure({ config: { oidc: { issuer: provider.issuer, clientId: 'tenure' } } });
  const page = await newPage({ baseURL: tenure.service.url });

  await page.goto('/');

  await sees(page, 'Your token has no groups in "groups". It has "roles"');
});

test('a token near its end is renewed, and signing out revokes the login and does not sign in again', async () => {
  const { provider, page } = await withProvider({ tokenSeconds: 55 });
  await page.goto('/');
  await sees(page, 'No deployments yet');
  expect(provider.grants).toContain('refresh_token');

  await choose(page, 'dana@example.com', 'Sign out');

  await page.getByRole('button', { name: 'Sign in with 127.0.0.1' }).waitFor();
  expect(provider.revoked).toBeGreaterThan(0);
  expect(await page.evaluate('sessionStorage.getItem("tenure.grant")')).toBeNull();
});

test('a provider that is away for a moment does not end the sign-in', async () => {
  const { provider, page } = await withProvider({ tokenSeconds: 55 });
  await page.goto('/');
  await sees(page, 'No deployments yet');
  await page.route(`${provider.issuer}/token`, (route) => route.abort());

  await link(page, 'Disks').click();
  await sees(page.getByRole('alert'), 'cannot be used');
  await page.unrouteAll();
  await button(page, 'Try again').first().click();

  await sees(page, 'No kept disks');
});

test('the provider’s refusal is shown, and a second try can succeed', async () => {
  const { provider, page } = await withProvider();
  provider.consents = false;
  await page.goto('/disks');
  await sees(page.getByRole('alert'), 'Dana said no');

  provider.consents = true;
  await page.getByRole('button', { name: 'Sign in with' }).click();

  await sees(page, 'No kept disks');
  expect(provider.grants).toEqual(['authorization_code']);
});

test('an answer to a sign-in that this tab did not begin is not used', async () => {
  const { provider, page } = await withProvider();

  await page.goto('/callback?code=someone-elses&state=theirs');

  await sees(page.getByRole('alert'), 'not begun in this tab');
  expect(provider.grants).toEqual([]);
});

test('the printed link signs in and leaves no token in the address, and a wrong token is told so', async () => {
  const tenure = await startTenure();
  const page = await newPage({ baseURL: tenure.service.url });

  await page.goto('/#token=wrong');
  await sees(page.getByRole('alert'), 'not for this service');
  await page.goto(`/#token=${tenure.service.token}`);

  await link(page, 'New deployment').waitFor();
  expect(page.url()).toBe(`${tenure.service.url}/`);
});

test('a warning’s link, opened in a new tab, is one click from extending', async () => {
  const messages = [];
  const slack = await listen(
    createServer(async (request, response) => response.end(void messages.push(await text(request)))),
  );
  afterTest(slack.close);
  const tenure = await startTenure({ config: { notify: [{ slack: slack.url }] } });
  await tenure.provision(linuxServer('shop', { lease: '4d' }));
  await tenure.skip(25 * 60);
  await tenure.tick();
  const [, address] = /Extend the lease: (\S+)/.exec(JSON.parse(messages[0]).text);
  const tab = await (await openConsole(tenure)).context().newPage();

  await tab.goto(address);
  await button(tab, 'Extend by 7 days').click();

  await sees(tab, '10 days left');
  expect(tenure.published.map(({ type }) => type)).toContain('lease.extended');
});
