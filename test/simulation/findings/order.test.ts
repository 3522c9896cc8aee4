// Machines start and stop in order.
import { azureWays } from '../../support/azure.ts';
import { builtFrom, startTenure } from '../../support/tenure.ts';
import { Untidiness } from '../../support/untidy.ts';

async function withDelay() {
  const tenure = await startTenure({ settings: { taskMs: 500 } });
  await tenure.provision(
    builtFrom([
      { name: 'db', startDelay: '2m' },
      { name: 'app', dependsOn: ['db'] },
    ]),
  );
  return tenure;
}

test('a start delay counts from a reset that an earlier operation made', async () => {
  const tenure = await withDelay();
  await tenure.succeed('lab', { action: 'power-off', machines: ['app'] });
  await tenure.skip(10);
  const resetAt = tenure.clock.time;
  await tenure.succeed('lab', { action: 'reset', machines: ['db'] });

  await tenure.succeed('lab', { action: 'power-on', machines: ['app'] });

  expect(tenure.clock.time - resetAt).toBeGreaterThan(120_000);
});

test('and from a reboot that was cancelled during that delay', async () => {
  const tenure = await withDelay();
  await tenure.skip(10);
  const rebootedAt = tenure.clock.time;
  const reboot = await tenure.ask('lab', { action: 'reboot' });
  await tenure.reach(reboot, ({ waitingFor }) => waitingFor?.includes('delay'));
  await tenure.submit(`/operations/${reboot.id}/cancel`);
  expect((await tenure.finish(reboot)).status).toBe('cancelled');

  await tenure.succeed('lab', { action: 'power-on' });

  expect(tenure.clock.time - rebootedAt).toBeGreaterThan(120_000);
});

describe('a reboot on Azure whose dependent machine is shown without its power once it has stopped', () => {
  async function rebooting() {
    const untidy = new Untidiness();
    const tenure = await startTenure({
      transportFor: untidy.transportFor,
      settings: { taskMs: 500 },
      endpoint: { settleSeconds: 30 },
    });
    await tenure.provision(azureWays[0].spec(2, [{}, { dependsOn: ['lab-0'] }]));
    const { length: earlier } = await tenure.sim.tasks();
    // The lost request lets more than `settleSeconds` pass after the dependent machine has stopped.
    await tenure.sim.set({ faults: [{ method: 'POST', path: '/restart', do: 'lose-request' }] });
    const reboot = await tenure.ask('lab', { action: 'reboot' });
    await tenure.reach(reboot, ({ waitingFor }) => waitingFor?.includes('to confirm'));
    untidy.make({
      route: 'GET /subscriptions/*/resourcegroups/sandbox/providers/microsoft.compute/virtualmachines/lab-1',
      flaw: 'drop .properties.instanceView',
    });
    return { tenure, untidy, reboot, tasks: async () => (await tenure.sim.tasks()).slice(earlier) };
  }

  test('reads it again, and keeps the order', async () => {
    const { tenure, untidy, reboot, tasks } = await rebooting();
    await tenure.reach(reboot, ({ waitingFor }) => waitingFor?.includes('the result to show'));
    untidy.make();

    expect((await tenure.finish(reboot)).error).toBeNull();
    expect(await tasks()).toEqual(['powerOff', 'restart', 'start']);
  });

  test('fails if it has had to start that machine again, and does not reboot the other under it', async () => {
    const { tenure, untidy, reboot, tasks } = await rebooting();
    await tenure.until(async () => (await tasks()).includes('start'));
    untidy.make();

    expect((await tenure.finish(reboot)).error?.code).toBe('no-effect');
    expect(await tasks()).toEqual(['powerOff', 'start']);
  });
});
