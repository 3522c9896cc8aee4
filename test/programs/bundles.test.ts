// The built Lambda bundles, started as Lambda starts them.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterTest, temporaryFolder } from '../support/cleanup.ts';
import { linuxServer, startTenure, vApp } from '../support/tenure.ts';
import { fromItem } from '../support/vra7.ts';

async function serveJson(answer) {
  const server = createServer(async (request, response) =>
    response.end(JSON.stringify(answer(await json(request)))),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

async function addressOf(client) {
  const { hostname, port, path } = await client.config.endpoint();
  return `http://${hostname}:${port}${path}`;
}

/** Invokes a bundle in a process of its own, on the table and the simulator of a local service. */
async function invoke(name, events) {
  let host;
  await startTenure({ adjustHost: (given) => (host = given) });
  const folder = temporaryFolder();
  cpSync(`dist/functions/${name}`, folder, { recursive: true });
  // A secret is named after the simulator's file.
  const config = JSON.stringify(host.config).replaceAll('"credentials":{"file"', '"credentials":{"secret"');
  writeFileSync(path.join(folder, 'config.json'), config);
  const env = {
    ...process.env,
    ...host.environment,
    AWS_ACCESS_KEY_ID: (await host.aws.dynamoDb.config.credentials()).accessKeyId,
    AWS_ENDPOINT_URL: await serveJson(({ SecretId }) => ({ SecretString: readFileSync(SecretId, 'utf8') })),
    AWS_ENDPOINT_URL_DYNAMODB: await addressOf(host.aws.dynamoDb),
    AWS_ENDPOINT_URL_KMS: await addressOf(host.aws.kms),
  };
  const script = `
    const { handler } = await import('./index.mjs');
    const results = [];
    for (const event of ${JSON.stringify(events(host.config))}) results.push(await handler(event, {}));
    console.log(JSON.stringify(results));`;
  // As Lambda starts Node.
  const flags = ['--no-experimental-require-module', '--input-type=module'];
  const run = promisify(execFile)(process.execPath, [...flags, '-e', script], {
    env,
    cwd: folder,
  });
  return JSON.parse((await run).stdout.trim().split('\n').at(-1));
}

test('the API’s bundle reaches every platform, and checks inputs and schedules', async () => {
  const requests = [
    ['POST', '/v1/deployments', 'dryRun=true', linuxServer()],
    ['POST', '/v1/deployments', 'dryRun=true', vApp(['web'])],
    ['POST', '/v1/deployments', 'dryRun=true', fromItem('Linux Server', { Server: { _cluster: 0 } })],
    ['GET', '/v1/endpoints/azure/unmanaged', ''],
    [
      'POST',
      '/v1/schedule-previews',
      '',
      { timeZone: 'Europe/Oslo', rules: [{ days: 'mon–fri', start: '07:00', stop: '19:00' }] },
    ],
  ];

  const answers = await invoke('api', ({ admins }) =>
    requests.map(([method, rawPath, rawQueryString, body]) => ({
      version: '2.0',
      rawPath,
      rawQueryString,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
      requestContext: {
        http: { method, path: rawPath },
        authorizer: { jwt: { claims: { sub: 'admin', groups: admins } } },
      },
    })),
  );

  expect(answers).toMatchObject([
    { statusCode: 200 },
    { statusCode: 200 },
    { body: expect.stringContaining('catalog.inputs.Server._cluster') },
    { statusCode: 200 },
    { statusCode: 200 },
  ]);
});

test.each(['step', 'refresh', 'notify'])('%s starts with an endpoint on every platform', async (name) => {
  expect(await invoke(name, () => [])).toEqual([]);
});
