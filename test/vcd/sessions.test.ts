import { writeFileSync } from 'node:fs';
import { startTenure, vApp } from '../support/tenure.ts';
import { wiretap } from '../support/wiretap.ts';

async function loggingInWith(credentials, options = {}) {
  const tenure = await startTenure(options);
  writeFileSync(tenure.sim.config.endpoints.vcd.credentials.file, JSON.stringify(credentials));
  return tenure;
}

const catalog = (tenure) => tenure.api.get('/v1/endpoints/vcd/catalog');

test.each([
  { username: 'tenure', password: 'simulated-password' },
  { apiToken: 'simulated-api-token' },
  { serviceAccountToken: 'simulated-service-token' },
])('%o logs in again and again, from several functions at once and across a restart', async (credentials) => {
  const tenure = await loggingInWith(credentials);
  await tenure.provision(vApp(['a']));

  for (const restart of [false, true, false]) {
    if (restart) await tenure.restart();
    await tenure.skip(31);
    const [, ...listings] = await Promise.all([
      tenure.succeed('lab', { action: 'refresh' }),
      catalog(tenure),
      catalog(tenure),
    ]);
    expect(listings.map(({ status }) => status)).toEqual([200, 200]);
  }

  const logins = [
    ...(await tenure.sim.requests('POST', '/token')),
    ...(await tenure.sim.requests('POST', '/sessions')),
  ];
  expect(logins.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
});

test('a service account’s newest token survives a refusal that passes', async () => {
  const tenure = await loggingInWith({ serviceAccountToken: 'simulated-service-token' });
  await catalog(tenure);
  await tenure.skip(31);
  await tenure.sim.set({ faults: [{ path: '/token', do: 'status', status: 401, times: 2 }] });

  expect((await catalog(tenure)).body.code).toBe('login-refused');
  await tenure.skip(31);

  expect((await catalog(tenure)).status).toBe(200);
});

test('a wrong password says so, and is tried once', async () => {
  const tenure = await loggingInWith({ username: 'tenure', password: 'wrong' });

  for (let attempt = 0; attempt < 6; attempt++)
    expect((await catalog(tenure)).body.detail).toContain('refused the password of tenure');

  expect(await tenure.sim.requests('POST', '/sessions')).toHaveLength(1);
});

test.each([
  [['9.0', '33.0', '36.3', '35.0'], '36.3'],
  [['37.0', '38.0', '39.0', '40.0'], '39.0'],
  [['41.0', '40.0'], '40.0'],
])('of the versions %j it speaks %s', async (versions, chosen) => {
  const { exchanges, transportFor } = wiretap();
  const tenure = await startTenure({ transportFor, settings: { vcd: { versions } } });

  expect((await catalog(tenure)).body.items).toContainEqual({ kind: 'image', name: 'Linux/ubuntu' });

  expect(new Set(exchanges.map(({ request }) => request.headers.Accept))).toEqual(
    new Set([
      'application/*+xml',
      `application/json;version=${chosen}`,
      `application/*+xml;version=${chosen}`,
    ]),
  );
});

test('a server that is too old says so', async () => {
  const tenure = await startTenure({ settings: { vcd: { versions: ['31.0', '32.0'] } } });

  expect((await catalog(tenure)).body).toMatchObject({
    code: 'endpoint-misconfigured',
    detail: expect.stringContaining('needs 33.0'),
  });
});
