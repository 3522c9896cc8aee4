import { createServer } from 'node:http';
import { checkNetwork, judgeConcurrency, judgeEmail } from '../../functions/handlers/checkup/account.ts';
import { listen } from '../../local/listen.ts';
import { afterTest } from '../support/cleanup.ts';

const endpoints = [{ name: 'vra8', concurrency: 20, credentials: { secret: 'tenure/vra8' } }];

test.each([
  [10, 'failed'],
  [29, 'failed'],
  [30, 'passed'],
])('an account that runs %i functions at once has %s for an endpoint with 20 slots', (available, status) => {
  expect(judgeConcurrency({ endpoints }, available).status).toBe(status);
});

test.each([
  [{ mail: {} }, { SendingEnabled: true, ProductionAccessEnabled: true }, 'passed'],
  [{ mail: {} }, { SendingEnabled: true, ProductionAccessEnabled: false }, 'failed'],
  [{}, { SendingEnabled: true, ProductionAccessEnabled: false }, 'passed'],
  [{}, { SendingEnabled: false, ProductionAccessEnabled: true }, 'failed'],
])('with %j, SES as %j has %s', (config, account, status) => {
  expect(judgeEmail(config, account).status).toBe(status);
});

test('a service that the subnets do not reach is named, with the subnets', async () => {
  const [open, cut] = await Promise.all([
    listen(createServer((_, response) => response.writeHead(404).end())),
    listen(createServer(({ socket }) => socket.destroy())),
  ]);
  afterTest(() => Promise.all([open.close(), cut.close()]));
  const config = { endpoints, notify: [], hooks: [], aws: { vpc: { subnets: ['subnet-0123abcd'] } } };

  const found = await checkNetwork(config, {
    AWS_ENDPOINT_URL: open.url,
    AWS_ENDPOINT_URL_DYNAMODB: cut.url,
  });

  expect(found).toMatchObject({
    status: 'failed',
    detail: expect.stringMatching(/^The function does not reach DynamoDB \([^)]*\)\.$/),
    remedy: expect.stringContaining('subnet-0123abcd'),
  });
});
