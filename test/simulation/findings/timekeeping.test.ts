// Leases and schedules, when their work goes wrong.
import { builtFrom, startTenure } from '../../support/tenure.ts';

test.each(['Cache', 'Db'])(
  'an expiry stops the other machines when %s cannot be stopped, and destroys nothing',
  async (stuck) => {
    const tenure = await startTenure({
      settings: { taskFaults: [{ kind: 'Action.Reconfigure', do: 'fail' }] },
    });
    await tenure.provision({
      name: 'lab',
      endpoint: 'vra7',
      catalog: { item: 'Three Tier' },
      lease: { term: '1h', grace: '0m' },
    });
    await tenure.act('lab', { action: 'resize', machines: [stuck], cpus: 5, allowRestart: true });

    await tenure.skip(61);
    const held = await tenure.until(async () => (await tenure.deployment('lab')).lease.heldBecause);

    const running = (await tenure.sim.inventory('machine')).filter(({ power }) => power === 'on');
    expect(running.map(({ component }) => component)).toEqual([stuck]);
    expect(held).toContain('its machines cannot be stopped');
  },
);

test('a retry does not bring back a lease’s destroy once the lease has been extended', async () => {
  const tenure = await startTenure({ settings: { taskFaults: [{ kind: 'delete-machine', do: 'fail' }] } });
  await tenure.provision(builtFrom(['a'], { lease: { term: '1h', grace: '0m' } }));
  await tenure.skip(61);
  const destroy = await tenure.until(async () => {
    await tenure.tick();
    const { body } = await tenure.api.get('/v1/deployments/lab/operations');
    return body.items.find(({ action, done }) => action === 'destroy' && done);
  });
  await tenure.succeed('lab', { action: 'extend-lease', by: '1d' });

  const { body } = await tenure.api.post(`/v1/operations/${destroy.id}/retry`);

  expect(body.remedy).toEqual({ kind: 'destroy', params: { deployment: 'lab' } });
  expect(await tenure.sim.inventory('machine')).toHaveLength(1);
});
