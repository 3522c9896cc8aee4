// A deployment's life in the private stack, asked for through a REST API's events.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { startSimulator } from '../../simulator/index.ts';
import { restEvent } from '../support/private-gateway.ts';
import { controlsOf } from '../support/simulator.ts';
import { Account } from './account.ts';
import { ADMIN_ROLE } from './events.ts';
import { internalProvider } from './internal-provider.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'tenure-moto-'));
const aws = new Account(folder);
let simulator, sim, provider;

beforeAll(async () => {
  await aws.start();
  simulator = await startSimulator({ folder, settings: { taskMs: 200 } });
  [sim, provider] = [controlsOf(simulator.control), await internalProvider(folder)];

  const { vra8 } = simulator.config.endpoints;
  await aws.call('secretsmanager', 'CreateSecret', {
    Name: 'tenure/vra8',
    SecretString: readFileSync(vra8.credentials.file, 'utf8'),
  });
  await aws.call('secretsmanager', 'CreateSecret', provider.proxySecret);
  const config = {
    endpoints: { vra8: { ...vra8, credentials: { secret: 'tenure/vra8' } } },
    admins: [ADMIN_ROLE],
    operators: ['developers'],
    oidc: provider.oidc,
    aws: { private: true, vpc: await aws.defaultVpc() },
  };
  writeFileSync(path.join(folder, 'tenure.json'), JSON.stringify(config));
  await aws.deploy(path.join(folder, 'tenure.json'));
});

afterAll(async () => {
  await aws.stop();
  await simulator?.close();
  provider?.close();
  rmSync(folder, { recursive: true });
});

const invoke = (...request) => aws.invoke(aws.resource('ApiFunction'), restEvent(...request));
const callerAt = (prefix, who) => async (method, target, body) =>
  JSON.parse(
    (await invoke(method, `/tenure${prefix}${target}`, { ...who(), body: JSON.stringify(body) })).body,
  );
const person = callerAt('/v1', () => ({ headers: { Authorization: `Bearer ${provider.token}` } }));
const pipeline = callerAt('/iam/v1', () => ({
  userArn: 'arn:aws:sts::123456789012:assumed-role/PlatformTeam/build-7',
}));

async function finish(caller, ...request) {
  const accepted = await caller(...request);
  expect(accepted).toHaveProperty('id');
  return aws.until(async () => {
    const operation = await caller('GET', `/operations/${accepted.id}`);
    return operation.done && operation;
  });
}

test('a person provisions and powers off with the internal provider’s token, and a pipeline destroys', async () => {
  const spec = { name: 'shop', endpoint: 'vra8', catalog: { item: 'Linux Server' } };

  expect(await finish(person, 'POST', '/deployments', spec)).toMatchObject({
    status: 'succeeded',
    actor: 'dana@example.com',
  });
  expect(await sim.inventory('machine')).toMatchObject([{ power: 'on' }]);

  await finish(person, 'POST', '/deployments/shop/operations', { action: 'power-off' });
  expect(await sim.inventory('machine')).toMatchObject([{ power: 'off' }]);

  expect(await finish(pipeline, 'DELETE', '/deployments/shop')).toMatchObject({
    status: 'succeeded',
    actor: expect.stringMatching(/build-7$/),
  });
  expect(await sim.inventory()).toEqual([]);
});

test('without a token the function gives the console’s files, and no data', async () => {
  const [script, fleet] = [
    await invoke('GET', '/tenure/console/assets/console.js'),
    await invoke('GET', '/tenure/v1/deployments'),
  ];

  expect(script.body).toBe(readFileSync('dist/web/assets/console.js', 'utf8'));
  expect(fleet.statusCode).toBe(401);
});

test('the installation’s check reaches the provider and AWS, and the census logs one line of JSON', async () => {
  const { checks } = await pipeline('GET', '/check');
  await aws.invoke(aws.resource('RefreshFunction'), { census: true });

  expect(Object.fromEntries(checks.map(({ name, status }) => [name, status]))).toMatchObject({
    issuer: 'passed',
    keys: 'passed',
    network: 'passed',
  });
  const line = await aws.until(() => aws.log.find((text) => text.includes('The fleet was counted')));
  expect(JSON.parse(line)).toMatchObject({ message: 'The fleet was counted', fleet: { deployments: 0 } });
});
