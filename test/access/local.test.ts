import { once } from 'node:events';
import { chmodSync, readdirSync, statSync } from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import { startTenure } from '../support/tenure.ts';

/** fetch would not let us set Host, or promise a body and hold it back. */
async function statusOf({ service }, headers, method = 'GET') {
  const sent = request(`${service.url}/v1/deployments`, {
    method,
    headers: { authorization: `Bearer ${service.token}`, ...headers },
  });
  sent.flushHeaders();
  const [{ statusCode }] = await once(sent, 'response');
  sent.destroy();
  return statusCode;
}

test('tenure local answers only its own origin, with a token, and refuses a large body unread', async () => {
  const tenure = await startTenure({ local: true });

  expect({
    ownOrigin: await statusOf(tenure, { origin: tenure.service.url }),
    tunnel: await statusOf(tenure, { host: 'localhost:9000' }),
    noToken: await statusOf(tenure, { authorization: '' }),
    foreignHost: await statusOf(tenure, { host: '127.0.0.1.example.com' }),
    foreignOrigin: await statusOf(tenure, { origin: 'https://example.com' }),
    otherPort: await statusOf(tenure, { origin: 'http://127.0.0.1:1' }),
    largeBody: await statusOf(tenure, { 'content-length': 50_000_000 }, 'POST'),
  }).toEqual({
    ownOrigin: 200,
    tunnel: 200,
    noToken: 401,
    foreignHost: 403,
    foreignOrigin: 403,
    otherPort: 403,
    largeBody: 413,
  });
});

test('what is in the data folder is private, even after a restore that lost its modes', async () => {
  const tenure = await startTenure({ onDisk: true });
  const inData = (name) => path.join(tenure.options.data, name);
  for (const name of ['key', 'table']) chmodSync(inData(name), 0o755);

  await tenure.restart();

  const modes = ['.', ...readdirSync(inData('.'))].map((name) => [name, statSync(inData(name)).mode & 0o777]);
  expect(Object.fromEntries(modes)).toEqual({ '.': 0o700, 'in-use': 0o600, key: 0o600, table: 0o700 });
});
