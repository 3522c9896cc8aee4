import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';

/** How long closing waits for the answers that are still owed. */
const GRACE_MS = 2000;

export interface Listening {
  url: string;
  close(): Promise<void>;
}

export async function listen(server: Server, port = 0): Promise<Listening> {
  const unanswered = new Set<ServerResponse>();
  let isClosing = false;
  const hangUpIfDone = () => isClosing && unanswered.size === 0 && server.closeAllConnections();
  server.on('request', (_, response: ServerResponse) => {
    unanswered.add(response);
    response.once('close', () => {
      unanswered.delete(response);
      hangUpIfDone();
    });
  });

  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      const timer = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      isClosing = true;
      hangUpIfDone();
      await closed;
      clearTimeout(timer);
    },
  };
}

export function serverFor(app: { fetch: (request: Request) => Response | Promise<Response> }): Server {
  const listener = getRequestListener((request) => app.fetch(request), { overrideGlobalObjects: false });
  return createServer((request, response) => void listener(request, response));
}
