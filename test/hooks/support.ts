import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { ipam } from '../../examples/hooks/ipam.js';
import { afterTest } from '../support/cleanup.ts';
import { startTenure } from '../support/tenure.ts';

/** A hook that answers as its `handle` says. `calls` are the messages that it has been sent. */
export async function hookServer(handle = () => ({})) {
  const hook = { handle, calls: [], points: () => hook.calls.map(({ point }) => point) };
  const server = createServer(async (request, response) => {
    const message = JSON.parse(await text(request));
    hook.calls.push(message);
    const { statusCode = 200, body = '' } = await hook.handle(message, request.headers);
    response.writeHead(statusCode).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => server.close().closeAllConnections());
  return Object.assign(hook, { url: `http://127.0.0.1:${server.address().port}` });
}

export async function startWithHook(on, handle, { hook: settings = {}, config = {}, ...options } = {}) {
  const hook = await hookServer(handle);
  const hooks = [{ name: 'gate', on, webhook: hook.url, ...settings }];
  return { hook, tenure: await startTenure({ ...options, config: { hooks, ...config } }) };
}

export const pool = () =>
  ipam({
    network: 'lan',
    addresses: [201, 202, 203].map((last) => `10.30.0.${last}`),
    domain: 'example.com',
  });

export async function startWithIpam(options = {}) {
  const { handle, leases } = pool();
  const started = await startWithHook(
    ['before-provision', 'before-add-machines', 'after-destroy'],
    handle,
    options,
  );
  return { ...started, handle, leased: () => [...leases.values()].map(({ address }) => address).sort() };
}

export const callBack = (url, body) =>
  fetch(url, { method: 'POST', body: JSON.stringify(body) }).then(({ status }) => status);

/** Lets the tick start what is owed, and waits for that to end. */
export async function catchUp(tenure, minutes = 1) {
  await tenure.skip(minutes);
  await tenure.tick();
  await tenure.until(async () =>
    (await tenure.api.get('/v1/operations')).body.items.every(({ done }) => done),
  );
}
