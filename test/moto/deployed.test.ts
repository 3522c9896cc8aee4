// One deployment's life in the deployed stack. The tests run in order, and each goes on from the last.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { startSimulator } from '../../simulator/index.ts';
import { controlsOf } from '../support/simulator.ts';
import { Account } from './account.ts';
import { ADMIN_ROLE, gatewayEvent, scheduledEvent } from './events.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'tenure-moto-'));
const aws = new Account(folder);
const CMDB = `export async function handler({ point, deployment }) {
  console.log('cmdb', point, ...deployment.machines.map(({ platformId }) => platformId));
  return point === 'before-provision' ? { tags: { ci: '4711' } } : undefined;
}`;
let simulator, sim, credentials;

beforeAll(async () => {
  await aws.start();
  simulator = await startSimulator({ folder, settings: { taskMs: 1500 } });
  sim = controlsOf(simulator.control);

  const { vra8 } = simulator.config.endpoints;
  credentials = readFileSync(vra8.credentials.file, 'utf8');
  await aws.call('secretsmanager', 'CreateSecret', { Name: 'tenure/vra8', SecretString: credentials });
  const configFile = path.join(folder, 'tenure.json');
  const endpoints = { vra8: { ...vra8, credentials: { secret: 'tenure/vra8' } } };
  const lambda = await aws.addFunction('cmdb', CMDB);
  const hooks = [{ name: 'cmdb', on: ['before-provision', 'after-destroy'], lambda }];
  writeFileSync(configFile, JSON.stringify({ endpoints, admins: [ADMIN_ROLE], hooks }));
  await aws.deploy(configFile);
  await subscribeToBus();
});

afterAll(async () => {
  await aws.stop();
  await simulator?.close();
  rmSync(folder, { recursive: true });
});

async function subscribeToBus() {
  const EventBusName = aws.resource('Bus');
  const Targets = [{ Id: 'log', Arn: 'arn:aws:logs:us-east-1:123456789012:log-group:subscriber' }];
  await aws.call('logs', 'CreateLogGroup', { logGroupName: 'subscriber' });
  await aws.call('events', 'PutRule', { EventBusName, Name: 'all', EventPattern: '{"source":["tenure"]}' });
  await aws.call('events', 'PutTargets', { EventBusName, Rule: 'all', Targets });
}

async function api(method, target, body = undefined) {
  const answer = await aws.invoke(aws.resource('ApiFunction'), gatewayEvent(method, target, body));
  return { status: answer.statusCode, body: JSON.parse(answer.body) };
}

async function submit(method, target, body = undefined) {
  const answer = await api(method, target, body);
  expect(answer).toMatchObject({ status: 202 });
  return answer.body;
}

const executionOf = (machine, name) =>
  `${aws.resource(machine).replace(':stateMachine:', ':execution:')}:${name}`;

function endOf(executionArn) {
  return aws.until(async () => {
    const execution = await aws.call('states', 'DescribeExecution', { executionArn });
    return execution.status !== 'RUNNING' && execution;
  });
}

/** The operation, once the first execution that Tenure started for it has succeeded. */
async function finish(machine, { id, deployment, action }) {
  expect(await endOf(executionOf(machine, `${deployment}-${action}-${id}-1`))).toMatchObject({
    status: 'SUCCEEDED',
  });
  return (await api('GET', `/operations/${id}`)).body;
}

async function fromConsole(machine, input) {
  const request = {
    stateMachineArn: aws.resource(machine),
    name: randomUUID(),
    input: JSON.stringify(input),
  };
  return endOf((await aws.call('states', 'StartExecution', request)).executionArn);
}

/** Sends the schedule's event to whatever the deployed rule has as its target. */
async function fireSchedule() {
  const { Rules } = await aws.call('events', 'ListRules', {});
  const rule = Rules.find(({ ScheduleExpression }) => ScheduleExpression === 'rate(1 minute)');
  const { Targets } = await aws.call('events', 'ListTargetsByRule', { Rule: rule.Name });
  return aws.invoke(Targets[0].Arn, scheduledEvent(rule.Arn));
}

test('a request through the API provisions a deployment', async () => {
  const spec = { name: 'shop', endpoint: 'vra8', catalog: { item: 'Linux Server' } };

  const operation = await finish('Provision', await submit('POST', '/deployments', spec));

  expect(operation).toMatchObject({
    status: 'succeeded',
    actor: expect.stringMatching(/assumed-role\/PlatformTeam\/dana$/),
  });
  const [machine] = await sim.inventory('machine');
  expect((await api('GET', '/deployments?limit=5')).body.items).toMatchObject([
    {
      name: 'shop',
      status: 'ready',
      tags: { ci: '4711' },
      machines: [{ platformId: machine.id, power: 'on' }],
    },
  ]);
});

test('an execution started as in the console adds a disk', async () => {
  const execution = await fromConsole('Day2', {
    deployment: 'shop',
    action: 'add-disk',
    name: 'data',
    sizeGb: 20,
  });

  expect(execution).toMatchObject({ status: 'SUCCEEDED' });
  expect(JSON.parse(execution.output)).toMatchObject({ status: 'succeeded', trigger: 'console' });
  const [, made] = await sim.inventory('disk');
  const { machines } = (await api('GET', '/deployments/shop')).body;
  expect(machines[0].disks[1]).toMatchObject({ name: 'data', sizeGb: 20, platformId: made.id });
});

test('a refused input fails its execution with the reason', async () => {
  const execution = await fromConsole('Day2', { deployment: 'nowhere', action: 'power-off' });

  expect(execution).toMatchObject({
    status: 'FAILED',
    error: 'not-found',
    cause: expect.stringContaining('nowhere'),
  });
});

test('a machine is powered off', async () => {
  const operation = await finish(
    'Day2',
    await submit('POST', '/deployments/shop/operations', { action: 'power-off' }),
  );

  expect(operation.status).toBe('succeeded');
  expect(await sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
});

test('the scheduled tick finds an execution that a person stopped, and cancels its operation', async () => {
  await sim.set({ taskFaults: [{ do: 'slow', ms: 10_000 }] });
  const tasksBefore = (await sim.tasks()).length;
  const { id } = await submit('POST', '/deployments/shop/operations', { action: 'power-on' });
  await aws.until(async () => (await sim.tasks()).length > tasksBefore);
  await aws.call('states', 'StopExecution', { executionArn: executionOf('Day2', `shop-power-on-${id}-1`) });
  await endOf(executionOf('Day2', `shop-power-on-${id}-1`));

  expect(await fireSchedule()).toMatchObject({ failed: 0 });

  await endOf(executionOf('Day2', `shop-power-on-${id}-2`));
  expect((await api('GET', `/operations/${id}`)).body.status).toBe('cancelled');
  expect(await sim.tasks()).toHaveLength(tasksBefore + 1);
});

test('teardown leaves nothing on the platform, and nothing due', async () => {
  const before = await sim.inventory();

  const { receipt } = await finish('Teardown', await submit('DELETE', '/deployments/shop'));

  const lines = receipt.map(({ platformId, outcome }) => `${platformId} ${outcome}`);
  expect(lines.sort()).toEqual(before.map(({ id }) => `${id} deleted`).sort());
  expect(await sim.inventory()).toEqual([]);
  expect(aws.log).toContain(`cmdb after-destroy ${before.find(({ kind }) => kind === 'machine').id}`);
  await fireSchedule();
  expect(await fireSchedule()).toEqual({ due: 0, failed: 0 });
});

test('every event of the trail reached the bus', async () => {
  const trail = (await api('GET', '/deployments/shop/events')).body.items;

  const { events } = await aws.call('logs', 'FilterLogEvents', { logGroupName: 'subscriber' });

  const published = new Set(events.map(({ message }) => JSON.parse(message).detail.id));
  expect(trail).not.toEqual([]);
  expect([...published].sort()).toEqual(trail.map(({ id }) => id).sort());
});

test('no function logged an error, and the credentials are in neither the log nor the table', async () => {
  const { Items } = await aws.call('dynamodb', 'Scan', { TableName: aws.resource('Table') });

  expect(aws.log.filter((line) => line.includes('"level":"ERROR"'))).toEqual([]);
  expect(Items.map(({ sk }) => sk.S)).toContain('session');
  const { password, refreshToken } = JSON.parse(credentials);
  const unpacked = Items.flatMap(({ data }) =>
    data.B ? brotliDecompressSync(Buffer.from(data.B, 'base64')).toString() : [],
  );
  expect(JSON.stringify([Items, unpacked, aws.log])).not.toContain(password ?? refreshToken);
});
