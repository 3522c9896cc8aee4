// Machines start in order.
import { builtFrom, startTenure } from '../../support/tenure.ts';

test('a start delay counts from a reset that an earlier operation made', async () => {
  const tenure = await startTenure({ settings: { taskMs: 500 } });
  await tenure.provision(
    builtFrom([
      { name: 'db', startDelay: '2m' },
      { name: 'app', dependsOn: ['db'] },
    ]),
  );
  await tenure.succeed('lab', { action: 'power-off', machines: ['app'] });
  await tenure.skip(10);
  const resetAt = tenure.clock.time;
  await tenure.succeed('lab', { action: 'reset', machines: ['db'] });

  await tenure.succeed('lab', { action: 'power-on', machines: ['app'] });

  expect(tenure.clock.time - resetAt).toBeGreaterThan(120_000);
});
