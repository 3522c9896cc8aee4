// For scenarios in which days go by. The clock starts on Monday 2030-01-07 at 09:00 UTC, which is 10:00 in Berlin.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterTest } from './cleanup.ts';

export const officeHours = {
  timeZone: 'Europe/Berlin',
  rules: [{ days: 'mon-fri', start: '07:00', stop: '19:00' }],
};

/** `jan('08 06:00')` is that day of January 2030, in UTC. */
export const jan = (dayAndTime) => `2030-01-${dayAndTime.replace(' ', 'T')}:00.000Z`;

/** Jumps, and lets the tick and all that it starts come to rest. With `wasDown`, the service did not run meanwhile. */
export async function goTo(tenure, time, { wasDown = false } = {}) {
  await tenure.idle();
  tenure.clock.jumpTo(Date.parse(time));
  if (wasDown) tenure.clock.skippedUntil = undefined;
  for (let isBusy = true; isBusy;) {
    await tenure.tick();
    await tenure.idle();
    isBusy = tenure.clock.nextWake < Infinity;
    if (isBusy) await tenure.until(() => tenure.clock.nextWake === Infinity);
  }
}

export async function powerOf({ sim }) {
  return (await sim.inventory('machine')).map(({ power }) => power).join(' ');
}

/** Each once, although the bus can have it twice. */
export function eventsOf({ published }, type) {
  return [...new Map(published.map((event) => [event.id, event])).values()].filter(
    (event) => event.type === type,
  );
}

export async function automaticOperations({ api }, name = 'shop') {
  const { items } = (await api.get(`/v1/deployments/${name}/operations`)).body;
  return items
    .filter(({ trigger }) => trigger !== 'api')
    .map(({ action, status }) => `${action} ${status}`)
    .reverse();
}

/** A server for webhooks. Set its `status`, and its `headers`, to make it refuse. */
export async function receiver() {
  const hook = { status: 200, headers: {}, requests: [], url: '' };
  const server = createServer(async (request, response) => {
    const { status } = hook;
    const body = Buffer.concat(await request.toArray()).toString();
    hook.requests.push({ path: request.url, headers: request.headers, body, status });
    response.writeHead(status, hook.headers).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => server.close().closeAllConnections());
  return Object.assign(hook, { url: `http://127.0.0.1:${server.address().port}` });
}
