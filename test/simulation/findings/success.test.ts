// Nothing succeeds on a platform's word alone.
import { azureWays, deploying, server } from '../../support/azure.ts';
import { directTransport } from '../../support/loopback.ts';
import { startTenure, webFarm } from '../../support/tenure.ts';
import { Untidiness } from '../../support/untidy.ts';

test('a catalog request that reports success and builds nothing fails, and can be destroyed', async () => {
  const tenure = await startTenure({ settings: { taskFaults: [{ do: 'no-effect' }] } });

  const provision = await tenure.finish(await tenure.submit('/deployments', webFarm(3)));

  expect([provision.status, provision.error?.code]).toEqual(['failed', 'no-effect']);
  await tenure.succeed('farm', { action: 'destroy' });
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('an update does not take someone else’s change for its own result, while its new machine is still to show', async () => {
  const tenure = await startTenure({ endpoint: { settleSeconds: 60 } });
  const [machine] = (await tenure.provision(webFarm(1))).machines;
  await tenure.sim.set({ vra8: { readLagMs: 40_000, searchLagMs: 40_000 } });
  const update = await tenure.ask('farm', { action: 'update-inputs', inputs: { count: 2 } });
  await tenure.reach(update, ({ platformStatus }) => platformStatus);
  await tenure.sim.outside(machine.platformId, 'power-off');

  expect((await tenure.finish(update)).status).toBe('succeeded');
  expect((await tenure.deployment('farm')).machines).toHaveLength(2);
});

describe('an update to more machines that does nothing fails', () => {
  const toThree = { action: 'update-inputs', inputs: { count: 3 } };
  const doesNothing = { taskFaults: [{ do: 'no-effect' }] };

  test('when the creation had failed', async () => {
    const tenure = await startTenure({ settings: { taskFaults: [{ do: 'fail' }] } });
    await tenure.finish(await tenure.submit('/deployments', webFarm(2)));
    await tenure.sim.set(doesNothing);

    expect((await tenure.act('farm', toThree)).error?.code).toBe('no-effect');
  });

  test('when the same count was asked for in vain before', async () => {
    const tenure = await startTenure();
    await tenure.provision(webFarm(2));
    await tenure.sim.set(doesNothing);
    await tenure.act('farm', toThree);
    await tenure.sim.set(doesNothing);

    expect((await tenure.act('farm', toThree)).error?.code).toBe('no-effect');
  });

  test('when someone else changes a machine meanwhile', async () => {
    const tenure = await startTenure({ endpoint: { settleSeconds: 60 } });
    const [machine] = (await tenure.provision(webFarm(2))).machines;
    await tenure.sim.set(doesNothing);
    const update = await tenure.ask('farm', toThree);
    await tenure.reach(update, ({ platformStatus }) => platformStatus);
    await tenure.sim.outside(machine.platformId, 'power-off');

    expect((await tenure.finish(update)).error?.code).toBe('no-effect');
  });
});

test('a slow attach ends with its machine, and leaves the disk loose', async () => {
  const tenure = await startTenure();
  const [machine] = (await tenure.provision(deploying(server('web')))).machines;
  await tenure.sim.set({ taskFaults: [{ kind: 'attach', do: 'slow', ms: 600_000 }] });
  const addDisk = await tenure.ask('lab', { action: 'add-disk', name: 'data', sizeGb: 120 });
  await tenure.until(async () => (await tenure.sim.requests('POST', '/attachDetachDataDisks')).length > 0);

  await tenure.sim.outside(machine.platformId, 'delete');

  expect((await tenure.finish(addDisk)).status).toBe('failed');
  await tenure.skip(20);
  expect((await tenure.sim.inventory('disk')).filter(({ attachedTo }) => attachedTo)).toEqual([]);
});

test('a maintenance page is not taken for a deployment that has the name', async () => {
  const tenure = await startTenure();
  const provision = await tenure.submit('/deployments', webFarm(1));
  await tenure.sim.set({ faults: [{ method: 'GET', path: '/deployments/names', do: 'garbage' }] });

  expect(await tenure.finish(provision)).toMatchObject({ status: 'succeeded' });
});

test('an answer that leaves out a machine’s disks is no proof that one was removed', async () => {
  const untidy = new Untidiness();
  const tenure = await startTenure({ transportFor: untidy.transportFor, settings: { taskMs: 5000 } });
  await tenure.provision(webFarm(1, 'lab'));
  await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 20 });
  await tenure.sim.set({ taskFaults: [{ do: 'no-effect' }] });
  const removal = await tenure.ask('lab', { action: 'remove-disk', disk: 'data' });
  await tenure.reach(removal, ({ waitingFor }) => waitingFor);
  untidy.make({
    route: 'GET /deployment/api/deployments/*/resources',
    flaw: 'drop .content[].properties.storage',
  });

  expect((await tenure.finish(removal)).status).toBe('failed');
  expect(untidy.timesMade).toBeGreaterThan(0);
  expect((await tenure.deployment('lab')).machines[0].disks).toHaveLength(2);
});

test('a what-if that comes back without its changes is read again, and its machines are then ours to delete', async () => {
  let spoilt = 0;
  const transportFor = (endpoint) => async (request) => {
    const response = await directTransport(endpoint)(request);
    const isForecast = response.body.includes('"changeType"') && !response.body.includes('"after"');
    return isForecast && spoilt++ === 0 ? { ...response, body: '{"status":"Succeeded"}' } : response;
  };
  const tenure = await startTenure({ transportFor });
  await tenure.provision(deploying(server('web')));

  await tenure.succeed('lab', { action: 'destroy' });

  expect([spoilt, await tenure.sim.inventory('machine')]).toEqual([2, []]);
});

test('a vRA 7 disk that was added while it had no id is removed by its name once it has one', async () => {
  const untidy = new Untidiness();
  const tenure = await startTenure({ transportFor: untidy.transportFor, settings: { taskMs: 5000 } });
  await tenure.provision({ name: 'lab', endpoint: 'vra7', catalog: { item: 'Linux Server' } });
  const adding = await tenure.ask('lab', { action: 'add-disk', name: 'data', sizeGb: 140 });
  await tenure.reach(adding, ({ waitingFor }) => waitingFor);
  untidy.make({
    route: 'GET /catalog-service/api/consumer/resources/*/actions/*/requests/template',
    flaw: 'drop .data.disks[].data.externalId',
  });
  await tenure.finish(adding);
  untidy.make();

  await tenure.succeed('lab', { action: 'remove-disk', disk: 'data' });

  expect(untidy.timesMade).toBeGreaterThan(0);
  expect(await tenure.sim.inventory('disk')).toHaveLength(1);
});

test('a provision looks again at a machine that was listed without its disks', async () => {
  const untidy = new Untidiness();
  const tenure = await startTenure({ endpoint: { settleSeconds: 60 }, transportFor: untidy.transportFor });
  untidy.make({ route: 'GET /deployment/api/deployments/*/resources', flaw: 'drop .content[].properties' });
  const provision = await tenure.submit('/deployments', webFarm(1));
  await tenure.until(() => untidy.timesMade > 3);
  untidy.make();

  expect((await tenure.finish(provision)).status).toBe('succeeded');
  expect((await tenure.deployment('farm')).machines).toMatchObject([{ disks: [{ boot: true }] }]);
});

test('an Azure stop that does nothing does not start a machine that someone else has stopped meanwhile', async () => {
  const tenure = await startTenure({ settings: { taskMs: 5000 } });
  const { machines } = await tenure.provision(azureWays[0].spec());
  await tenure.sim.set({ taskFaults: [{ kind: 'deallocate', do: 'no-effect' }] });
  const stop = await tenure.ask('lab', { action: 'power-off' });
  await tenure.until(async () => (await tenure.sim.tasks()).includes('deallocate'));

  await tenure.sim.outside(machines[0].platformId, 'power-off');
  await tenure.finish(stop);

  expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
});
