// Machines start in order.
import { builtFrom, startTenure } from '../../support/tenure.ts';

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
