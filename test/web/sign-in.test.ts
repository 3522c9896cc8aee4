import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from '../../local/listen.ts';
import manifest from '../../package.json' with { type: 'json' };
import { afterTest } from '../support/cleanup.ts';
import { identityProvider } from '../support/identity-provider.ts';
import { privateGateway } from '../support/private-gateway.ts';
import { startCompany } from '../support/teams.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';
import { button, choose, link, newPage, openConsole, sees, useChromium } from './browser.ts';
import { expectNoFlaws } from './flaws.ts';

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

  await sees(page, 'Your token has no groups in "groups". The token has "roles"');
});

const signInButton = (page) => page.getByRole('button', { name: 'Sign in with 127.0.0.1' });

async function signedIn(page) {
  await page.goto('/');
  await sees(page, 'No deployments yet');
  return page;
}

async function goOnWorking(page) {
  await link(page, 'Schedules').click();
  await link(page, 'New schedule').waitFor();
  await link(page, 'Activity').click();
  await sees(page, 'Nothing has happened yet');
}

test('signing out ends the sign-in in every tab, and the session at the provider', async () => {
  const { provider, page } = await withProvider();
  await signedIn(page);
  const other = await signedIn(await page.context().newPage());
  const asleep = await signedIn(await page.context().newPage());
  await asleep.goto('/assets/icon.svg');

  await choose(page, 'dana@example.com', 'Sign out');
  await button(page, 'End my session').click();
  await asleep.goto('/');

  for (const tab of [page, other, asleep]) {
    await signInButton(tab).waitFor();
    await tab.getByText('Signing you out').waitFor({ state: 'detached' });
    expect(await tab.getByRole('alert').count()).toBe(0);
    expect(await tab.evaluate('JSON.stringify(sessionStorage)')).not.toContain('refreshToken');
  }
  expect(provider.revoked).toBeGreaterThanOrEqual(3);
  expect(provider.sessionsEnded).toBe(1);
  await signInButton(page).click();
  await sees(page, 'No deployments yet');
});

test('signing out does not wait for a provider that hangs, and says what is left to do', async () => {
  const { provider, page } = await withProvider();
  await signedIn(page);
  await page.route(`${provider.issuer}/**`, () => undefined);

  await choose(page, 'dana@example.com', 'Sign out');
  await signInButton(page).waitFor();
  await sees(page.getByRole('alert'), 'You may still be signed in at 127.0.0.1');
  await expectNoFlaws(page, 'signed-out');

  await page.unrouteAll();
  await button(page, 'Try again').click();
  await button(page, 'End my session').waitFor();
  expect(provider.revoked).toBe(1);
});

test('a duplicated tab gets a sign-in of its own, and both are renewed', async () => {
  const { provider, page } = await withProvider({ tokenSeconds: 55 });
  await signedIn(page);
  await page.reload();
  await sees(page, 'No deployments yet');

  // Like a duplicate, a tab that a page opens begins with a copy of its session storage.
  const [copy] = await Promise.all([page.waitForEvent('popup'), page.evaluate('void open("/")')]);
  await sees(copy, 'No deployments yet');
  for (const tab of [page, copy]) await goOnWorking(tab);

  expect(provider.grants.filter((grant) => grant === 'authorization_code')).toHaveLength(2);
  expect([provider.grants.at(-1), provider.revoked]).toEqual(['refresh_token', 0]);
});

test('a token near its end is renewed although the browser’s clock is an hour slow', async () => {
  const { provider, page } = await withProvider({ tokenSeconds: 55 });
  await page.clock.setSystemTime(Date.now() - 3_600_000);

  await signedIn(page);

  expect(provider.grants).toContain('refresh_token');
});

test('a token that the gateway refuses is renewed, and the person sees no error', async () => {
  const { provider, page } = await withProvider();
  await signedIn(page);
  const refusal = { status: 401, json: { message: 'Unauthorized' } };
  await page.route('**/v1/operations*', (route) => route.fulfill(refusal), { times: 1 });

  await link(page, 'Activity').click();

  await sees(page, 'Nothing has happened yet');
  expect(provider.grants).toEqual(['authorization_code', 'refresh_token']);
});

test('a second person’s link changes the name in every tab, along with the data', async () => {
  const { tenure, tokens } = await startCompany();
  const first = await openConsole(tenure);
  await link(first, 'New deployment').waitFor();

  await (await first.context().newPage()).goto(`/#token=${tokens.viewer}`);

  await button(first, 'viewer').waitFor();
  expect(await link(first, 'New deployment').count()).toBe(0);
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
