// The client's signatures, against those that the AWS SDK's own signer makes for what arrives at a server.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { SFNClient } from '@aws-sdk/client-sfn';
import { iam } from '../../client/iam.ts';
import { TenureClient } from '../../client/index.ts';
import { listen } from '../../local/listen.ts';
import { afterTest } from '../support/cleanup.ts';

const permanent = { accessKeyId: 'dummy', secretAccessKey: 'dummy-secret' };
const temporary = { ...permanent, sessionToken: 'dummy/token+==' };

async function requestMadeBy(act, credentials) {
  let arrived;
  const server = await listen(
    createServer(async (request, response) => {
      const { method, url, headers } = request;
      arrived = { method, url, headers, body: await text(request) };
      response.setHeader('content-type', 'application/json').end('{"items":[]}');
    }),
  );
  afterTest(() => server.close());
  await act(new TenureClient(server.url, iam({ region: 'eu-west-1', credentials: async () => credentials })));
  return arrived;
}

async function authorizationBySdk({ method, url, headers, body }, credentials) {
  const [path, search = ''] = url.split('?');
  const query = {};
  // As AWS reads a query: a plus is a plus.
  for (const pair of search.split('&').filter(Boolean)) {
    const [key, value] = pair.split('=').map(decodeURIComponent);
    (query[key] ??= []).push(value);
  }
  const signedNames = /SignedHeaders=([^,]+)/.exec(headers.authorization)[1].split(';');
  const signedHeaders = Object.fromEntries(signedNames.map((name) => [name, headers[name]]));
  const signingDate = new Date(headers['x-amz-date'].replace(/(....)(..)(..T..)(..)(..Z)/, '$1-$2-$3:$4:$5'));

  const signer = await new SFNClient({
    region: 'eu-west-1',
    credentials,
    applyChecksum: false,
  }).config.signer();
  const signed = await signer.sign(
    { method, path, query, headers: signedHeaders, body },
    { signingDate, signingService: 'execute-api' },
  );
  return signed.headers.authorization;
}

const spec = { name: 'shop', endpoint: 'vra8', catalog: { item: 'Café Server' } };

describe.each([
  ['permanent', permanent],
  ['temporary', temporary],
])('with %s credentials', (_, credentials) => {
  test.each([
    ['a query with a space', (client) => client.deployments({ team: 'web shop' }), 'team=web%20shop'],
    [
      'repeated and reserved values',
      (client) => client.deployments({ tag: ['z=(a+b)*', 'a=é/~!'] }),
      'tag=z%3D(a%2Bb)*',
    ],
    ['a path that needs escaping', (client) => client.deployment('my shop'), '/iam/v1/deployments/my%20shop'],
    [
      'a body and a header',
      (client) => client.provision(spec, { idempotencyKey: 'k  1' }),
      '/iam/v1/deployments',
    ],
  ])('%s is signed as the SDK would sign it', async (_, act, part) => {
    const request = await requestMadeBy(act, credentials);

    expect(request.url).toContain(part);
    expect(request.headers.authorization).toMatch(/SignedHeaders=.*host;.*x-amz-date/);
    expect(request.headers['x-amz-security-token']).toBe(credentials.sessionToken);
    expect(request.headers.authorization).toBe(await authorizationBySdk(request, credentials));
  });
});

test('the region in a gateway’s address wins, and another address needs one to be given', async () => {
  const sign = (region, address) =>
    iam({ region, credentials: async () => permanent }).headersFor({
      method: 'GET',
      url: new URL(address),
      headers: {},
    });

  const { Authorization } = await sign('eu-west-1', 'https://a1.execute-api.ap-south-1.amazonaws.com/iam/v1');

  expect(Authorization).toContain('/ap-south-1/execute-api/aws4_request');
  await expect(sign(undefined, 'https://tenure.example.com/iam/v1')).rejects.toThrow('Set AWS_REGION');
});
