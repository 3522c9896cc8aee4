// An identity provider with an internal name and a certificate of its own, which only a proxy with a password can reach.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer as createProxy } from 'node:http';
import { createServer } from 'node:https';
import path from 'node:path';
import { generate } from 'selfsigned';
import { publishedKeys, signed } from '../support/hosted-providers.ts';

const HOST = 'sso.corp.internal';

export async function internalProvider(folder) {
  const issuer = `https://${HOST}/realms/staff`;
  const extensions = [{ name: 'subjectAltName', altNames: [{ type: 2, value: HOST }] }];
  const { cert, private: key } = await generate([{ name: 'commonName', value: HOST }], {
    algorithm: 'sha256',
    extensions,
  });
  const server = createServer({ cert, key }, ({ url }, response) =>
    response.end(
      JSON.stringify(url === '/keys' ? publishedKeys : { issuer, jwks_uri: `https://${HOST}/keys` }),
    ),
  );
  // Whatever host is asked for, the tunnel ends here.
  const proxy = createProxy().on('connect', ({ headers }, socket) => {
    if (headers['proxy-authorization'] !== `Basic ${btoa('tenure:open')}`)
      return socket.end('HTTP/1.1 407 No\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    server.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const caFile = path.join(folder, 'provider.pem');
  writeFileSync(caFile, cert);

  return {
    oidc: {
      issuer,
      clientId: 'tenure',
      caFile,
      proxy: `http://127.0.0.1:${proxy.address().port}`,
      proxyCredentials: { secret: 'tenure/proxy' },
    },
    proxySecret: {
      Name: 'tenure/proxy',
      SecretString: JSON.stringify({ username: 'tenure', password: 'open' }),
    },
    token: await signed({
      iss: issuer,
      aud: 'tenure',
      sub: 'u-17',
      email: 'dana@example.com',
      groups: ['developers'],
    }),
    close: () => proxy.close(),
  };
}
