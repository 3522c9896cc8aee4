// Leases and schedules, when their work goes wrong.
import { builtFrom, startTenure, webFarm } from '../../support/tenure.ts';
import { automaticOperations, goTo, jan, powerOf } from '../../support/timekeeping.ts';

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

test('an expiry stops what runs beside a suspended machine, which vRA 8 cannot stop', async () => {
  const tenure = await startTenure();
  await tenure.provision({ ...webFarm(2, 'lab'), lease: { term: '1h', grace: '1d' } });
  await tenure.succeed('lab', { action: 'suspend', machines: ['Web[0]'] });

  await goTo(tenure, jan('07 10:05'));

  expect(await powerOf(tenure)).toBe('suspended off');
  expect(await automaticOperations(tenure, 'lab')).toEqual(['power-off succeeded']);
});
