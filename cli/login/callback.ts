// Where the browser comes back to: a server on loopback, for as long as one sign-in takes.
import { on, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '../../model/problem.ts';

const PATIENCE_MINUTES = 5;

export async function listenForCallback(redirectUri: string) {
  const address = new URL(redirectUri);
  const server = createServer();
  await once(server.listen(Number(address.port), '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw new Error(
      `The provider sends the browser back to ${redirectUri}, but that port cannot be used (${messageOf(error)}). Free it, or use --device-code.`,
    );
  });
  const requests = on(server, 'request', { signal: AbortSignal.timeout(PATIENCE_MINUTES * 60_000) });
  address.port = String((server.address() as AddressInfo).port);

  /** Any page can send the browser here, so only a request with this sign-in's state ends the wait. */
  async function arrivalWith(state: string): Promise<URL> {
    try {
      for await (const [request, response] of requests as AsyncIterable<[IncomingMessage, ServerResponse]>) {
        const arrival = new URL(address);
        arrival.search = /\?.*/.exec(request.url ?? '')?.[0] ?? '';
        const isOurs = arrival.searchParams.get('state') === state;
        response.writeHead(isOurs ? 200 : 404, { 'content-type': 'text/plain', connection: 'close' });
        response.end(isOurs ? 'You can close this page, and go back to the terminal.' : undefined);
        if (isOurs) return await once(response, 'close').then(() => arrival);
      }
    } catch (error) {
      if ((error as Error).name !== 'AbortError') throw error;
    }
    throw new Error(`Nobody signed in within ${PATIENCE_MINUTES} minutes.`);
  }

  return { redirectUri: address.href, arrivalWith, close: () => server.close().closeAllConnections() };
}
