import { startTenure, vApp } from '../support/tenure.ts';

const DAY_MINUTES = 24 * 60;

test.each([
  ['cancelled before it began', async (tenure, { id }) => tenure.api.post(`/v1/operations/${id}/cancel`), []],
  [
    'refused by the platform',
    () => {},
    [{ method: 'POST', path: '/composeVApp', do: 'status', status: 400 }],
  ],
])('a provision that was %s has its whole lease when it is retried days later', async (_, meddle, faults) => {
  const tenure = await startTenure({ settings: { taskMs: 5000, faults } });
  const first = await tenure.submit('/deployments', vApp(['a'], { lease: { term: '2d', grace: '0m' } }));
  await meddle(tenure, first);
  await tenure.finish(first);
  await tenure.skip(3 * DAY_MINUTES);
  await tenure.tick();

  const retry = await tenure.retry(first);
  for (let minute = 0; minute < 5; minute++) {
    await tenure.skip(1);
    await tenure.tick();
  }

  const { status, lease } = await tenure.deployment('lab');
  expect([retry.status, status]).toEqual(['succeeded', 'ready']);
  expect((Date.parse(lease.expiresAt) - Date.parse(retry.createdAt)) / 60_000).toBeCloseTo(
    2 * DAY_MINUTES,
    0,
  );
});

test('an operation of a deployment that has been destroyed is not offered for a retry', async () => {
  const tenure = await startTenure();
  await tenure.provision(vApp(['a']));
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  const reboot = await tenure.act('lab', { action: 'reboot' });
  await tenure.succeed('lab', { action: 'destroy' });

  expect([reboot.retryable, (await tenure.operation(reboot.id)).retryable]).toEqual([true, false]);
});
