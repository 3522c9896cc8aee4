// The API states facts, and the command line words them.
import { commandsOf } from '../support/cli.ts';
import { startQuickly } from '../support/platforms.ts';
import { vApp } from '../support/tenure.ts';

async function lab(more = {}) {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a'], more));
  const read = async ({ id }) => (await tenure.api.get(`/v1/operations/${id}`)).body;
  return { tenure, read, run: commandsOf(tenure) };
}

test('a refusal has a remedy and no command, which the command line adds', async () => {
  const { tenure, run } = await lab({ protected: true });

  expect(await tenure.refusal('lab', { action: 'destroy' })).toMatchObject({
    detail: 'lab is protected, so Tenure refuses this destroy, which would delete something.',
    remedy: { kind: 'unprotect', params: { deployment: 'lab' } },
  });
  expect((await run('destroy lab --yes')).err).toContain('run: tenure unprotect lab');
});

test('an event’s remedy is a command in the history', async () => {
  const { tenure, run } = await lab();
  await tenure.sim.outside((await tenure.deployment('lab')).machines[0].platformId, 'delete');
  await tenure.succeed('lab', { action: 'refresh' });

  expect((await run('history lab')).out).toMatch(/changed outside Tenure.* See: tenure drift lab/);
});

test('an operation says whether it can be retried, and which retry followed it', async () => {
  const { tenure, read } = await lab();
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  const failed = await tenure.act('lab', { action: 'suspend' });
  expect(failed).toMatchObject({ status: 'failed', destructive: false, retryable: true, retriedBy: null });

  await tenure.sim.set({ taskFaults: [] });
  const retry = await tenure.retry(failed);

  expect(retry).toMatchObject({ status: 'succeeded', retryable: false, retryOf: failed.id });
  expect((await read(failed)).retriedBy).toBe(retry.id);
});

test('a deletion stops being retryable when a retry would be refused', async () => {
  const { tenure, read } = await lab();
  await tenure.succeed('lab', { action: 'snapshot', name: 'before' });
  expect((await tenure.deployment('lab')).destructiveActions.sort()).toEqual([
    'delete-snapshot',
    'destroy',
    'remove-machines',
    'revert-snapshot',
  ]);
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  const failed = await tenure.act('lab', { action: 'delete-snapshot', name: 'before' });
  expect(failed).toMatchObject({ status: 'failed', destructive: true, retryable: true });

  await tenure.sim.set({ taskFaults: [] });
  await tenure.succeed('lab', { action: 'power-off' });

  expect((await read(failed)).retryable).toBe(false);
  expect((await tenure.api.post(`/v1/operations/${failed.id}/retry`)).body.code).toBe('wrong-state');
});
