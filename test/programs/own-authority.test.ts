// Node reads its authorities as it starts, so this takes a process of its own.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { selfSignedProvider } from '../support/self-signed-provider.ts';
import { written } from '../support/stack/synthesized.ts';

test('someone whose provider has the company’s own certificate is told how to trust it, and that works', async () => {
  const { issuer, caFile } = await selfSignedProvider();
  const file = written({
    endpoints: {
      vra8: { platform: 'vra8', url: 'https://vra.example.com', credentials: { secret: 'vra8' } },
    },
    oidc: { issuer, clientId: 'tenure', caFile },
  });
  const args = ['dist/tenure.js', 'doctor', '--config', file, '--sign-in', 'device-code'];
  const said = async (env) =>
    (await promisify(execFile)(process.execPath, args, { env }).catch((failure) => failure)).stdout;

  expect(await said({})).toMatch(
    /✗ token .*self.signed certificate\. If your company .* NODE_EXTRA_CA_CERTS/,
  );
  expect(await said({ NODE_EXTRA_CA_CERTS: caFile })).toContain('offers no sign-in by device code');
});
