// A module has a record of its own in the group's history, under the same name in every deployment of its template.
import { unmanaged } from '../import/support.ts';
import { azureDirectly, declare, deploying, nested, server } from '../support/azure.ts';
import { tenureCommand } from '../support/cli.ts';
import { startQuickly } from '../support/platforms.ts';

function inModules(name, more = []) {
  const [nic, vm] = server(name);
  const machine = nested('vm', [nested('inner', [{ ...vm, dependsOn: [] }])], { dependsOn: ['nic'] });
  return deploying([nested('nic', [nic]), machine, ...more], {}, { name });
}
const logs = declare('Storage/storageAccounts', 'logs', {}, { dependsOn: ['vm'] });

async function deployDirectly(tenure, name, { template }) {
  const { make } = await azureDirectly(tenure.sim);
  await make(declare('Resources/deployments', name, { mode: 'Incremental', template: template.content }));
}
const namesOn = async ({ sim }, prefix) =>
  (await sim.inventory()).map(({ name }) => name).filter((name) => name.startsWith(prefix));

describe('discover', () => {
  const discover = async (tenure, ...args) =>
    tenureCommand(tenure, ['discover', '--endpoint', 'azure', ...args]);
  const listed = async (tenure) =>
    JSON.parse((await discover(tenure, '--json')).out).items.map(({ name }) => name);

  test('offers a deployment whole, and none of its modules', async () => {
    const tenure = await startQuickly();
    await tenure.provision(inModules('managed'));
    expect(await listed(tenure)).toEqual([]);
    await unmanaged(tenure, inModules('wild'));

    expect(await listed(tenure)).toEqual([expect.stringMatching(/^wild-/)]);
    expect((await discover(tenure, '--import-all', '--own-all', '--yes')).code).toBe(0);
  });

  test('offers one that failed without its modules and its machines', async () => {
    const tenure = await startQuickly({ azure: { failingResources: ['logs'] } });
    await deployDirectly(tenure, 'theirs', inModules('web', [logs, ...server('db')]));
    await tenure.skip(1);

    expect(await listed(tenure)).toEqual(['theirs']);
  });
});

test('of two that run one module at once, one fails with the cause, and its retry makes it whole', async () => {
  const tenure = await startQuickly({ taskMs: 5000 });
  const first = await tenure.submit('/deployments', inModules('one'));
  const second = await tenure.submit('/deployments', inModules('two'));
  const ended = [await tenure.finish(first), await tenure.finish(second)];
  const failed = ended.find(({ status }) => status === 'failed');

  expect(failed.error.detail).toMatch(/DeploymentActive.*'nic'/);
  expect((await tenure.retry(failed)).status).toBe('succeeded');
  for (const name of ['one', 'two']) await tenure.succeed(name, { action: 'destroy' });
  expect(await tenure.sim.inventory()).toEqual([]);
});

describe('a provision that fails, and whose modules a namesake replaces before Tenure looks', () => {
  async function failUnseen(failing, theirs) {
    const tenure = await startQuickly({ taskMs: 5000, azure: { failingResources: [failing] } });
    const operation = await tenure.submit('/deployments', inModules('one', [logs]));
    await tenure.reach(operation, ({ waitingFor }) => waitingFor?.includes('Deploy the template'));
    await tenure.idle();
    tenure.clock.time += 10_000;
    await tenure.sim.set({ azure: { failingResources: [] } });
    await deployDirectly(tenure, 'theirs', inModules(theirs));
    tenure.clock.time += 10_000;
    return { tenure, failed: await tenure.finish(operation) };
  }

  test('keeps its machine in hand, and is destroyed', async () => {
    const { tenure } = await failUnseen('logs', 'two');

    await tenure.succeed('one', { action: 'power-off' });
    await tenure.succeed('one', { action: 'destroy' });

    expect(await namesOn(tenure, 'one')).toEqual([]);
    expect(await namesOn(tenure, 'two')).toHaveLength(3);
  });

  test('can be retried', async () => {
    const { tenure, failed } = await failUnseen('logs', 'two');

    expect((await tenure.retry(failed)).status).toBe('succeeded');
  });

  test('does not take a machine that the namesake made under its name', async () => {
    const { tenure } = await failUnseen('one-nic', 'one');

    const { receipt } = await tenure.act('one', { action: 'destroy' });

    expect(receipt.filter(({ outcome }) => outcome === 'deleted')).toEqual([]);
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ name: 'one' }]);
  });
});
