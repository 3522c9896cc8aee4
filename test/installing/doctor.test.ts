import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { createProxy } from 'proxy';
import { NoAnswer } from '../../functions/platforms/transport.ts';
import { listen } from '../../local/listen.ts';
import { afterTest, temporaryFolder } from '../support/cleanup.ts';
import { tenureCommand } from '../support/cli.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';

const doctor = (tenure, ...args) => tenureCommand(tenure, ['doctor', ...args], { clockRuns: false });

/** Each endpoint's failed check, which must say how to mend it. */
async function failuresOf(tenure, ...args) {
  const { items } = JSON.parse((await doctor(tenure, '--json', ...args)).out);
  const failures = items.map(({ endpoint, checks }) => [
    endpoint,
    checks.find(({ status }) => status === 'failed'),
  ]);
  for (const [, failure] of failures) if (failure) expect(failure.remedy).toMatch(/^[A-Z/].{30,}/);
  return Object.fromEntries(failures.map(([endpoint, failure]) => [endpoint, failure?.name]));
}

const onAll = (name) => ({ vra8: name, vra7: name, vcd: name, azure: name });

test('on every platform it passes, changes nothing, and finds a wrong placement and changed credentials', async () => {
  const tenure = await startTenure();

  const { code, out } = await doctor(tenure);
  expect([code, out.match(/✓/g).length]).toEqual([0, 32]);
  expect(await tenure.sim.tasks()).toEqual([]);
  expect(await failuresOf(tenure, '--placement', 'Nowhere')).toEqual(onAll('placement'));

  const wrong = { username: 'tenure', password: 'hunter2', clientId: 'tenure', clientSecret: 'hunter2' };
  for (const { credentials } of tenure.options.config.endpoints)
    writeFileSync(credentials.file, JSON.stringify(wrong));
  expect(await failuresOf(tenure)).toEqual(onAll('login'));
  const refused = await doctor(tenure);
  expect(refused).toMatchObject({ code: 1, out: expect.stringContaining('to mend it') });
  expect(refused.out).not.toContain('hunter2');
});

test('a name that does not resolve is told from other silences', async () => {
  const transportFor =
    ({ name }) =>
    () =>
      Promise.reject(new NoAnswer(name === 'vra8' ? 'ENOTFOUND' : 'ETIMEDOUT', 'no answer'));
  const tenure = await startTenure({ transportFor });

  expect(await failuresOf(tenure, 'vra8', 'vcd')).toEqual({ vra8: 'dns', vcd: 'connection' });
});

test('an account that may not read the catalog fails the check of rights', async () => {
  const tenure = await startTenure({
    settings: { faults: [{ platform: 'vra8', path: '/catalog/api/items', do: 'status', status: 403 }] },
  });

  expect(await failuresOf(tenure, 'vra8')).toEqual({ vra8: 'rights' });
});

test('a platform is driven through its proxy and private CA, and a proxy’s refusal is not the platform’s', async () => {
  const proxy = createProxy(createServer());
  const tunnels = new Set();
  proxy.on(
    'connect',
    ({ url }, socket) => (tunnels.add(`https://${url}`), afterTest(() => socket.destroy())),
  );
  const { url, close } = await listen(proxy);
  afterTest(close);
  const tenure = await startTenure({
    tls: true,
    byEndpoint: { vra8: { proxy: url }, vcd: { proxy: url, caFile: undefined }, vra7: { caFile: undefined } },
  });
  const { vra8, vcd } = tenure.sim.config.endpoints;

  proxy.authenticate = () => false;
  expect(await failuresOf(tenure, 'vra8')).toEqual({ vra8: 'connection' });
  expect((await tenure.api.post('/v1/deployments', linuxServer())).body).toMatchObject({
    code: 'endpoint-unavailable',
    detail: expect.stringMatching(/the proxy .* answered 407/),
  });

  proxy.authenticate = undefined;
  expect((await tenure.provision()).status).toBe('ready');
  expect(await failuresOf(tenure)).toEqual({ vra8: undefined, azure: undefined, vcd: 'tls', vra7: 'tls' });
  expect(tunnels).toEqual(new Set([vra8.url, vcd.url]));
});

test('a proxy gets its password, also a rotated one, and no message, log or recording does', async () => {
  const proxy = createProxy(createServer());
  proxy.on('connect', (_, socket) => afterTest(() => socket.destroy()));
  const { url, close } = await listen(proxy);
  afterTest(close);
  const basic = (password) => Buffer.from(`CORP\\tenure:${password}`).toString('base64');
  proxy.authenticate = ({ headers }) => headers['proxy-authorization'] === `Basic ${basic('hush:nëw@%')}`;
  const file = path.join(temporaryFolder(), 'proxy-login.json');
  const store = (password) => writeFileSync(file, JSON.stringify({ username: 'CORP\\tenure', password }));
  const tenure = await startTenure({
    tls: true,
    local: true,
    byEndpoint: { vra8: { proxy: url, proxyCredentials: { file } } },
  });
  const ask = async () => (await tenure.api.post('/v1/deployments', linuxServer())).body.detail;
  const { id } = (await tenure.api.post('/_local/recordings', { endpoint: 'vra8' })).body;

  const refusals = [await ask(), (store(undefined), await ask()), (store('hush-old'), await ask())];
  store('hush:nëw@%');
  expect((await tenure.provision()).status).toBe('ready');

  expect(refusals).toEqual([
    expect.stringMatching(/proxyCredentials: The credentials cannot be read/),
    expect.stringMatching(/proxyCredentials must hold/),
    expect.stringMatching(/answered 407: it refuses what proxyCredentials holds/),
  ]);
  const recording = (await tenure.api.post(`/_local/recordings/${id}/end`, {})).body;
  const shown = JSON.stringify([
    refusals,
    recording,
    tenure.log,
    tenure.published,
    await tenure.sim.journal(),
  ]);
  expect(recording.entries.length).toBeGreaterThan(5);
  for (const secret of ['hush', basic('hush-old'), basic('hush:nëw@%')]) expect(shown).not.toContain(secret);
});
