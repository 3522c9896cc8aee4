// The cause that is recorded for a power change is the true one.
import { builtFrom, startTenure, vApp, vcdMachine } from '../../support/tenure.ts';
import { goTo, jan } from '../../support/timekeeping.ts';
import { Untidiness } from '../../support/untidy.ts';

test('a call that was lost does not take the blame for another machine that someone stops', async () => {
  const tenure = await startTenure();
  const { machines } = await tenure.provision(builtFrom(['a', 'b']));
  await tenure.sim.set({ faults: [{ method: 'POST', path: '/operations/shutdown', do: 'lose-request' }] });
  const stopping = await tenure.ask('lab', { action: 'power-off', machines: ['a'] });
  await tenure.idle();

  await tenure.sim.outside(machines[1].platformId, 'power-off');
  await tenure.finish(stopping);

  const causes = (await tenure.deployment('lab')).machines.map(
    ({ lastPowerChange }) => lastPowerChange.cause,
  );
  expect(causes).toEqual(['api', 'outside']);
});

test('a machine that was made in one call with another request’s has its own request as its cause', async () => {
  const tenure = await startTenure();
  await tenure.provision(vApp(['a']));
  await tenure.ask('lab', { action: 'power-off' });
  const add = (name) =>
    tenure.ask('lab', { action: 'add-machines', machines: [vcdMachine(name, { power: 'off' })] });
  const additions = [await add('b'), await add('c')];

  await tenure.finish(additions[1]);

  const [, ...added] = (await tenure.deployment('lab')).machines;
  expect(added.map(({ lastPowerChange }) => lastPowerChange.operationId)).toEqual(
    additions.map(({ id }) => id),
  );
});

test('a machine that someone stops as it reboots is not said to have been started by them', async () => {
  const tenure = await startTenure({ endpoint: { settleSeconds: 60 } });
  const { machines } = await tenure.provision({
    name: 'lab',
    endpoint: 'vra7',
    catalog: { item: 'Three Tier' },
  });
  await tenure.sim.set({
    vra7: { readLagMs: 40_000 },
    taskFaults: [{ kind: 'Reboot', do: 'slow', ms: 120_000 }],
  });
  const reboot = await tenure.ask('lab', { action: 'reboot', machines: [machines[0].name] });
  await tenure.skip(1);
  await tenure.sim.outside(machines[0].platformId, 'power-off');
  await tenure.finish(reboot);

  await tenure.skip(10);
  await tenure.succeed('lab', { action: 'refresh' });

  const [machine] = (await tenure.deployment('lab')).machines;
  expect(machine).toMatchObject({ power: 'on', lastPowerChange: { cause: 'api' } });
});

test('a power that was unknown at first is not taken for a change from outside', async () => {
  const untidy = new Untidiness();
  const tenure = await startTenure({ transportFor: untidy.transportFor });
  untidy.make({
    route: 'GET /deployment/api/deployments/*/resources',
    flaw: 'unknown .content[].properties.powerState',
  });
  await tenure.provision({ name: 'lab', endpoint: 'vra8', catalog: { item: 'Linux Server' } });
  untidy.make();

  await tenure.succeed('lab', { action: 'refresh' });

  expect((await tenure.deployment('lab')).machines).toMatchObject([
    { power: 'on', lastPowerChange: { cause: 'found' } },
  ]);
});

test('a stop whose answer was lost is Tenure’s, though its operation ended without another look', async () => {
  const tenure = await startTenure({ settings: { taskMs: 500 } });
  await tenure.provision(builtFrom([{ name: 'a', power: 'on' }]));
  await tenure.sim.set({ faults: [{ method: 'POST', path: '/operations/shutdown', do: 'lose-reply' }] });
  const { id } = await tenure.ask('lab', { action: 'power-off' });
  await tenure.idle();
  await tenure.sim.set({
    faults: [{ method: 'GET', path: '/iaas/api/machines', do: 'status', status: 503, times: 1000 }],
  });
  await tenure.submit(`/operations/${id}/cancel`);
  expect((await tenure.finish({ id })).status).toBe('cancelled');
  await tenure.sim.set({ faults: [] });

  await tenure.succeed('lab', { action: 'refresh' });

  expect((await tenure.deployment('lab')).machines).toMatchObject([
    { power: 'off', lastPowerChange: { cause: 'api', operationId: id } },
  ]);
  expect(tenure.published.map(({ type }) => type)).not.toContain('drift.found');
});

test('a start is the extension’s, though the lease ran out again before it showed', async () => {
  const tenure = await startTenure({ settings: { taskMs: 500 }, endpoint: { settleSeconds: 120 } });
  const lease = { term: '1h', grace: '1d' };
  await tenure.provision({ name: 'lab', endpoint: 'vra7', catalog: { item: 'Linux Server' }, lease });
  await goTo(tenure, jan('07 10:30'));
  await tenure.sim.set({ vra7: { readLagMs: 100_000 } });
  const extension = await tenure.ask('lab', { action: 'extend-lease', by: '1m' });
  await tenure.skip(1.1);
  await tenure.tick();
  // This holds back the stop that the second expiry asks for.
  await tenure.api.post('/v1/pause', {});
  expect((await tenure.finish(extension)).status).toBe('succeeded');
  expect((await tenure.deployment('lab')).machines[0].power).not.toBe('on');

  await tenure.skip(2);
  await tenure.succeed('lab', { action: 'refresh' });

  expect((await tenure.deployment('lab')).machines).toMatchObject([
    { power: 'on', lastPowerChange: { operationId: extension.id } },
  ]);
});
