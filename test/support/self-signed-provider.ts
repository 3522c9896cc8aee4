// A provider on loopback whose certificate no public authority has signed. It has a discovery document and no more.
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import path from 'node:path';
import { generate } from 'selfsigned';
import { listen } from '../../local/listen.ts';
import { afterTest, temporaryFolder } from './cleanup.ts';
import { publishedKeys } from './hosted-providers.ts';

export async function selfSignedProvider() {
  const extensions = [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }];
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'sso' }], {
    algorithm: 'sha256',
    extensions,
  });
  const { url, close } = await listen(
    createServer({ cert, key }, (_, response) =>
      response.end(JSON.stringify({ issuer, jwks_uri: issuer, ...publishedKeys })),
    ),
  );
  afterTest(close);
  const [issuer, caFile] = [url.replace('http:', 'https:'), path.join(temporaryFolder(), 'ca.pem')];
  writeFileSync(caFile, cert);
  return { issuer, caFile };
}
