import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Delivery } from './faults.ts';

export interface Certificate {
  key: string;
  cert: string;
}

export interface Listening {
  url: string;
  close(): Promise<void>;
}

export async function serve(
  answer: (request: Request) => Delivery | Promise<Delivery>,
  port: number,
  certificate?: Certificate,
): Promise<Listening> {
  const listener = getRequestListener(
    async (request, { incoming }) => {
      const delivery = await answer(request);
      if (delivery === 'dropped') incoming.socket.destroy();
      return typeof delivery === 'string' ? RESPONSE_ALREADY_SENT : delivery;
    },
    { overrideGlobalObjects: false },
  );
  const server = certificate ? https.createServer(certificate) : http.createServer();
  server.on(
    'request',
    (request: http.IncomingMessage, response: http.ServerResponse) => void listener(request, response),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    url: `${certificate ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

export async function selfSignedCertificate(): Promise<Certificate> {
  // In a bundle, a CommonJS package that is loaded late has only a default export.
  const { generate } = (await import('selfsigned')).default;
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'Tenure simulator' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [
      { name: 'basicConstraints', cA: true },
      {
        name: 'subjectAltName',
        altNames: [
          { type: 7, ip: '127.0.0.1' },
          { type: 2, value: 'localhost' },
        ],
      },
    ],
  });
  return { key, cert };
}
