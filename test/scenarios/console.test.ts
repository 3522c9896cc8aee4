import {
  DescribeExecutionCommand,
  SFNClient,
  StartExecutionCommand,
  StopExecutionCommand,
} from '@aws-sdk/client-sfn';
import { farm, order } from '../offerings/support.ts';
import { afterTest } from '../support/cleanup.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';

/** What the Step Functions console does, through the AWS SDK. */
async function openConsole(options = {}) {
  const tenure = await startTenure({ local: true, ...options });
  const { endpoint, ...arns } = tenure.service.stepFunctions;
  const client = new SFNClient({ endpoint });
  afterTest(() => client.destroy());

  async function start(workflow, input) {
    const command = new StartExecutionCommand({
      stateMachineArn: arns[workflow],
      input: JSON.stringify(input),
    });
    return (await client.send(command)).executionArn;
  }
  async function run(workflow, input) {
    const executionArn = await start(workflow, input);
    const ended = await tenure.until(async () => {
      const execution = await client.send(new DescribeExecutionCommand({ executionArn }));
      return execution.status !== 'RUNNING' && execution;
    });
    return { ...ended, output: ended.output && JSON.parse(ended.output) };
  }
  return {
    tenure,
    start,
    run,
    stop: (executionArn) => client.send(new StopExecutionCommand({ executionArn })),
  };
}

test('each state machine starts from the console, and its output is the operation', async () => {
  const { tenure, run } = await openConsole();

  const provision = await run('provision', linuxServer());
  const day2 = await run('day2', { deployment: 'shop', action: 'power-off' });
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
  const addDisk = await run('day2', { deployment: 'shop', action: 'add-disk', name: 'data', sizeGb: 5 });
  const teardown = await run('teardown', { deployment: 'shop' });

  for (const { status, output } of [provision, day2, addDisk, teardown]) {
    expect(status).toBe('SUCCEEDED');
    expect(output).toMatchObject({ status: 'succeeded', done: true, actor: 'console', trigger: 'console' });
    expect(output).toEqual(await tenure.operation(output.id));
  }
  expect(teardown.output.receipt).toHaveLength(4);
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('an execution that has to queue ends, and its operation goes on elsewhere', async () => {
  const { tenure, run } = await openConsole();
  await tenure.submit('/deployments', linuxServer());

  const { status, output } = await run('day2', { deployment: 'shop', action: 'power-off' });

  expect([status, output.done]).toEqual(['SUCCEEDED', false]);
  expect((await tenure.finish(output)).status).toBe('succeeded');
});

test('a refusal or a failure fails the execution with the problem’s code', async () => {
  const { tenure, run } = await openConsole();
  await tenure.provision(linuxServer('shop', { protected: true }));
  await tenure.sim.set({ taskFaults: [{ do: 'fail', message: 'The host is in maintenance.' }] });

  const ended = [
    await run('teardown', { deployment: 'shop' }),
    await run('teardown', { deployment: 'shed' }),
    await run('teardown', {}),
    await run('provision', ['shop']),
    await run('day2', { deployment: 'shop', action: 'power-of' }),
    await run('day2', { deployment: 'shop', action: 'reset' }),
  ];

  expect(ended.map(({ error }) => error)).toEqual([
    'protected',
    'not-found',
    'invalid-input',
    'invalid-input',
    'invalid-input',
    'platform-failed',
  ]);
  expect(ended[4].cause).toContain('"power-of" is not known. Did you mean');
  expect(ended[5]).toMatchObject({
    status: 'FAILED',
    cause: expect.stringContaining('The host is in maintenance.'),
  });
});

test('a state machine does only its own work, and a ticket that is nobody’s fails at once', async () => {
  const { tenure, run } = await openConsole();
  await tenure.provision();

  const ended = [
    await run('day2', { deployment: 'shop', action: 'destroy' }),
    await run('teardown', { deployment: 'shop', action: 'power-off' }),
    await run('day2', { ticket: { deployment: 'shop', operationId: 'nothing', action: 'refresh' } }),
  ];

  expect(ended.map(({ error }) => error)).toEqual(['invalid-input', 'invalid-input', 'not-found']);
  expect(await tenure.sim.tasks()).toEqual(['Create']);
});

test('a secure input is refused, since the history would show it', async () => {
  const { tenure, run } = await openConsole();

  const ended = await run(
    'provision',
    linuxServer('farm', { catalog: { item: 'Web Farm', inputs: { adminPassword: 'hunter2' } } }),
  );

  expect(ended).toMatchObject({
    error: 'invalid-input',
    cause: expect.stringContaining('catalog.inputs.adminPassword'),
  });
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('stopping an execution cancels its operation, on the platform too', async () => {
  const { tenure, start, stop } = await openConsole();
  await tenure.provision();
  await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 600_000 }] });
  const executionArn = await start('teardown', { deployment: 'shop' });
  await tenure.idle();

  await stop(executionArn);
  await tenure.tick();

  const [destroy] = (await tenure.api.get('/v1/operations')).body.items;
  expect((await tenure.finish(destroy)).status).toBe('cancelled');
  await tenure.skip(20);
  expect(await tenure.sim.inventory('machine')).toHaveLength(1);
  expect((await tenure.deployment()).status).toBe('ready');
});

test('a second execution with a running operation’s ticket does nothing', async () => {
  const { tenure, run } = await openConsole();
  const provision = await tenure.submit('/deployments', linuxServer());

  const copy = await run('provision', {
    ticket: { deployment: 'shop', operationId: provision.id, action: 'provision' },
  });

  expect(copy.output).toMatchObject({ id: provision.id, done: false });
  await tenure.finish(provision);
  expect(await tenure.sim.tasks()).toEqual(['Create']);
});

test('Provision takes a file that names an offering', async () => {
  const { tenure, run } = await openConsole();
  await tenure.api.put('/v1/offerings/it', farm);

  expect((await run('provision', order({ count: 2 }))).status).toBe('SUCCEEDED');
  expect(await tenure.deployment()).toMatchObject({ offering: { name: 'it' }, machines: [{}, {}] });
});
