// The API function where no gateway has checked the token.
import { UnsecuredJWT } from 'jose';
import { temporaryFolder } from '../support/cleanup.ts';
import { hostedProvider, signed } from '../support/hosted-providers.ts';
import { laptop } from '../support/laptop.ts';
import { entranceOf, privateGateway, restEvent } from '../support/private-gateway.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';

const ROLE = 'arn:aws:sts::123456789012:assumed-role/Pipeline/build-7';

async function company() {
  const provider = await hostedProvider('keycloak');
  const oidc = { issuer: provider.issuer, clientId: 'tenure' };
  const tenure = await startTenure({ config: { oidc, admins: ['platform-team', ROLE] } });
  const claims = { ...provider.claims, iss: provider.issuer, aud: 'tenure' };
  const handler = entranceOf(tenure);
  const call = (target, more) => handler(restEvent('GET', target, more), {});
  const bearer = async (changes) => ({
    headers: { Authorization: `Bearer ${await signed({ ...claims, ...changes })}` },
  });
  return { provider, tenure, claims, handler, call, bearer };
}

test('only the provider’s token for this service opens /v1, and a refusal says what is wrong', async () => {
  const { claims, call, bearer } = await company();
  const outcome = async (more, target = '/tenure/v1/me') => {
    const { statusCode, body } = await call(target, more);
    return `${statusCode} ${JSON.parse(body).detail ?? JSON.parse(body).name}`;
  };
  const unsigned = new UnsecuredJWT(claims).setExpirationTime('1h').encode();

  expect(await outcome(await bearer())).toBe('200 dana@example.com');
  expect(await outcome(await bearer(), '/tenure/console/v1/me')).toBe('200 dana@example.com');
  expect(await outcome(await bearer({ aud: 'wiki' }))).toBe(
    '401 The token is for wiki, but oidc.clientId is tenure.',
  );
  expect(await outcome(await bearer({ iss: 'https://other.example' }))).toMatch(
    /^401 The token’s issuer is https:\/\/other/,
  );
  expect(await outcome({ headers: { Authorization: `Bearer ${unsigned}` } })).toMatch(
    /^401 .* signed with RSA/,
  );
  expect(await outcome({})).toMatch(/^401 The bearer token is missing/);
});

test('a role is the caller only under /iam, and a token is none there', async () => {
  const { call, bearer } = await company();

  const answers = [
    await call('/tenure/iam/v1/me', { userArn: ROLE }),
    await call('/tenure/v1/me', { userArn: ROLE }),
    await call('/tenure/iam/v1/me', await bearer()),
  ];

  expect(answers.map(({ statusCode }) => statusCode)).toEqual([200, 401, 401]);
});

test('a public API with no authorizer has its tokens checked too, and a provider that is down is no refusal', async () => {
  const { provider, handler, bearer } = await company();
  const { discovery } = provider;
  const statusWith = async (headers, path = '/v1/me') => {
    const requestContext = { http: { method: 'GET', path } };
    return (await handler({ version: '2.0', rawPath: path, rawQueryString: '', headers, requestContext }, {}))
      .statusCode;
  };
  const authorization = (await bearer()).headers.Authorization;

  provider.discovery = {};
  expect([await statusWith({ authorization }), await statusWith({}, '/v1/sign-in')]).toEqual([503, 200]);
  provider.discovery = discovery;
  expect([await statusWith({ authorization }), await statusWith({})]).toEqual([200, 401]);
});

test('the command line signs in at a private address, and repeated and encoded parameters arrive whole', async () => {
  const { tenure } = await company();
  await tenure.provision(linuxServer('shop', { tags: { a: 'x,y & z+1', b: '2' } }));
  await tenure.provision(linuxServer('other', { tags: { b: '2' } }));
  const [url, command] = [await privateGateway(tenure), laptop(temporaryFolder())];
  const token = await signed({
    sub: 'u',
    iss: tenure.options.config.oidc.issuer,
    aud: 'tenure',
    groups: 'platform-team',
  });

  expect((await command(`login --url ${url}`)).code).toBe(0);
  expect((await command('list')).out).toMatch(/other[^]*shop/);
  const query = `tag=${encodeURIComponent('a=x,y & z+1')}&tag=b%3D2`;
  const listed = await fetch(`${url}/v1/deployments?${query}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  expect((await listed.json()).items.map(({ name }) => name)).toEqual(['shop']);
});

test.each([
  ['/tenure', '/tenure/console'],
  ['', '/console'],
])('under "%s" the console is at %s, with its files and its policy', async (root, base) => {
  const { call } = await company();

  const [start, page, script, missing] = await Promise.all(
    [`${root}/`, `${base}/deployments/shop`, `${base}/assets/console.js`, `${base}/assets/none.js`].map(
      (target) => call(target),
    ),
  );

  expect(start).toMatchObject({ statusCode: 302, headers: { location: `${base}/` } });
  expect(page.body).toContain(`src="${base}/assets/console.js"`);
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none'/);
  expect([script.headers['content-type'], missing.statusCode]).toEqual([
    expect.stringContaining('javascript'),
    404,
  ]);
});
