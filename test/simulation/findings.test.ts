// What the simulation has found. Each is its shrunk history with the faults set on purpose, so that it
// does not depend on the order of random draws.
import { declare, deploying, server } from '../support/azure.ts';
import { builtFrom, startTenure, webFarm } from '../support/tenure.ts';

const createFails = { taskFaults: [{ kind: 'create-machine', do: 'fail' }] };

test('a retry attaches the disk that it made for a machine since replaced, and makes no second one', async () => {
  const tenure = await startTenure({ settings: createFails });
  const provision = await tenure.finish(await tenure.submit('/deployments', builtFrom(['a'])));
  const addDisk = await tenure.act('lab', { action: 'add-disk', name: 'data', sizeGb: 190, keep: true });
  await tenure.retry(provision);

  expect([addDisk.status, (await tenure.retry(addDisk)).status]).toEqual(['failed', 'succeeded']);

  const [machine] = await tenure.sim.inventory('machine');
  expect((await tenure.sim.inventory('disk')).filter(({ sizeGb }) => sizeGb === 190)).toMatchObject([
    { attachedTo: machine.id },
  ]);
});

test('a retry deletes nothing on a protected deployment, not even what its first try left', async () => {
  const tenure = await startTenure();
  await tenure.provision(builtFrom(['a'], { protected: true }));
  await tenure.sim.set(createFails);
  const failed = await tenure.act('lab', {
    action: 'add-machines',
    machines: [{ name: 'b', image: 'ubuntu' }],
  });
  const before = await tenure.sim.inventory();

  expect((await tenure.api.post(`/v1/operations/${failed.id}/retry`)).body.code).toBe('protected');
  expect(await tenure.sim.inventory()).toEqual(before);
});

test('a retry makes no second disk when the one that it could not attach has been grown since', async () => {
  const tenure = await startTenure({ settings: { taskFaults: [{ kind: 'attach-disk', do: 'fail' }] } });
  await tenure.provision(builtFrom(['a']));
  const failed = await tenure.act('lab', { action: 'add-disk', name: 'data', sizeGb: 200 });
  await tenure.succeed('lab', { action: 'grow-disk', disk: 'data', sizeGb: 207 });

  const { body } = await tenure.api.post(`/v1/operations/${failed.id}/retry`);

  expect(body.detail).toContain('already has a disk "data" of 207 GB');
  await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 207 });
  expect(await tenure.sim.inventory('disk')).toHaveLength(2);
});

test('a catalog request that reports success and builds nothing fails, and can be destroyed', async () => {
  const tenure = await startTenure({ settings: { taskFaults: [{ do: 'no-effect' }] } });

  const provision = await tenure.finish(await tenure.submit('/deployments', webFarm(3)));

  expect([provision.status, provision.error?.code]).toEqual(['failed', 'no-effect']);
  await tenure.succeed('farm', { action: 'destroy' });
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('what a failed create left is recorded though the search shows it late, and a retry replaces it', async () => {
  const tenure = await startTenure({ endpoint: { settleSeconds: 2 } });
  await tenure.provision(builtFrom(['a']));
  await tenure.sim.set({ ...createFails, vra8: { searchLagMs: 1000 } });
  const failed = await tenure.act('lab', {
    action: 'add-machines',
    machines: [{ name: 'b', image: 'ubuntu' }],
  });
  const [, leftover] = await tenure.sim.inventory('machine');

  expect([failed.status, (await tenure.retry(failed)).status]).toEqual(['failed', 'succeeded']);

  const machines = await tenure.sim.inventory('machine');
  expect(machines.map(({ power }) => power)).toEqual(['on', 'on']);
  expect(machines.map(({ id }) => id)).not.toContain(leftover.id);
});

test('a slow deletion whose reply was lost is waited for, and not given up', async () => {
  const tenure = await startTenure();
  await tenure.provision(builtFrom(['a']));
  await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 170, keep: true });
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
  const [disk] = await tenure.keptDisks();
  await tenure.sim.set({
    faults: [{ method: 'DELETE', do: 'lose-reply' }],
    taskFaults: [{ kind: 'delete-disk', do: 'slow', ms: 200_000 }],
  });

  const deletion = await tenure.finish((await tenure.api.delete(`/v1/disks/${disk.id}`)).body);

  expect([deletion.status, await tenure.keptDisks()]).toEqual(['succeeded', []]);
  expect(await tenure.sim.inventory('disk')).toHaveLength(1);
});

test.each([
  ['power-off', '/operations/shutdown', 'shutdown', {}],
  ['resize', '/operations/resize', 'resize-machine', { cpus: 4, allowRestart: true }],
  ['grow-disk', '/block-devices/', 'resize-disk', { disk: 'data', sizeGb: 177 }],
  ['detach-disk', '/disks/', 'detach-disk', { disk: 'data' }],
])('a slow %s whose reply was lost is waited for, and not sent again', async (action, path, kind, fields) => {
  const tenure = await startTenure({ settings: { vra8: { hotAdd: true } } });
  await tenure.provision(builtFrom(['a']));
  await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 170, keep: true });
  const method = action === 'detach-disk' ? 'DELETE' : 'POST';
  await tenure.sim.set({
    faults: [{ method, path, do: 'lose-reply' }],
    taskFaults: [{ kind, do: 'slow', ms: 200_000 }],
  });

  await tenure.succeed('lab', { action, ...fields });

  expect(await tenure.sim.requests(method, path)).toHaveLength(1);
});

test('a disk that has left its deployment’s inventory gets its own record, though the table was out of reach', async () => {
  let isDown = true;
  const adjustHost = (host) => {
    host.aws.dynamoDb.middlewareStack.add((next) => (request) => {
      if (isDown && request.input.Item?.pk.S.startsWith('deployment#disk:'))
        throw new Error('The table is out of reach.');
      return next(request);
    });
    return host;
  };
  const tenure = await startTenure({ adjustHost, onDisk: true });
  tenure.expectsErrors = true;
  await tenure.provision(builtFrom(['a']));
  await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 200, keep: true });
  await tenure.ask('lab', { action: 'detach-disk', disk: 'data' });
  await tenure.until(() => tenure.log.some(({ level }) => level === 'error'));
  expect(await tenure.keptDisks()).toEqual([]);

  await tenure.service.close();
  isDown = false;
  await tenure.start();

  expect(await tenure.until(async () => (await tenure.keptDisks())[0])).toMatchObject({ name: 'data' });
});

test('the disk that was detached with its answer lost is not drift', async () => {
  const tenure = await startTenure({ settings: { taskMs: 100 } });
  await tenure.provision(builtFrom([{ name: 'web', disks: [{ name: 'data', sizeGb: 20, keep: true }] }]));
  await tenure.sim.set({ faults: [{ method: 'DELETE', path: '/disks/', do: 'garbage' }] });

  const destroy = await tenure.submit('/deployments/lab/operations', { action: 'destroy' });
  await tenure.until(async () => (await tenure.sim.requests('DELETE', '/disks/')).length > 0);
  await tenure.api.post(`/v1/operations/${destroy.id}/cancel`);

  expect((await tenure.finish(destroy)).status).toBe('cancelled');
  expect((await tenure.deployment('lab')).drift).toEqual([]);
});

test('the kept disk that a failed destroy had detached is not drift', async () => {
  const tenure = await startTenure({ settings: { taskMs: 100 } });
  await tenure.provision(builtFrom([{ name: 'web', disks: [{ name: 'data', sizeGb: 20, keep: true }] }]));
  await tenure.sim.set({ taskFaults: [{ kind: 'delete-machine', do: 'fail' }] });

  expect((await tenure.act('lab', { action: 'destroy' })).status).toBe('failed');
  expect((await tenure.deployment('lab')).drift).toEqual([]);
});

test('a retry makes no second disk when the one that it could not attach has been taken elsewhere', async () => {
  const tenure = await startTenure({ settings: { taskFaults: [{ kind: 'attach-disk', do: 'fail' }] } });
  await tenure.provision(builtFrom(['a', 'b']));
  const failed = await tenure.act('lab', { action: 'add-disk', machines: ['a'], name: 'data', sizeGb: 140 });
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
  await tenure.succeed('lab', {
    action: 'attach-disk',
    machines: ['b'],
    disk: (await tenure.keptDisks())[0].id,
  });

  const { body } = await tenure.api.post(`/v1/operations/${failed.id}/retry`);

  expect(body.detail).toContain('An earlier try made the disk data');
  expect((await tenure.sim.inventory('disk')).filter(({ sizeGb }) => sizeGb === 140)).toHaveLength(1);
});

test('an expiry stops the other machines when one cannot be stopped, and destroys nothing', async () => {
  const tenure = await startTenure({
    settings: { taskFaults: [{ kind: 'Action.Reconfigure', do: 'fail' }] },
  });
  await tenure.provision({
    name: 'lab',
    endpoint: 'vra7',
    catalog: { item: 'Three Tier' },
    lease: { term: '1h', grace: '0m' },
  });
  await tenure.act('lab', { action: 'resize', machines: ['Db'], cpus: 5, allowRestart: true });

  await tenure.skip(61);
  const held = await tenure.until(async () => (await tenure.deployment('lab')).lease.heldBecause);

  const running = (await tenure.sim.inventory('machine')).filter(({ power }) => power === 'on');
  expect(running.map(({ component }) => component)).toEqual(['Db']);
  expect(held).toContain('its machines cannot be stopped');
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

test('a retried template that puts a size back has made a change of ours, and no drift', async () => {
  const tenure = await startTenure({ settings: { taskFaults: [{ do: 'fail' }] } });
  const template = deploying([declare('Storage/storageAccounts', 'labfiles'), ...server('web')]);
  const failed = await tenure.finish(await tenure.submit('/deployments', template));
  await tenure.succeed('lab', { action: 'resize', cpus: 2, memoryMb: 4096, allowRestart: true });

  expect([failed.status, (await tenure.retry(failed)).status]).toEqual(['failed', 'succeeded']);

  expect(await tenure.deployment('lab')).toMatchObject({ machines: [{ cpus: 1 }], drift: [] });
});

test('nobody can resolve a call whose end the platform can tell, so a destroy still finds what it made', async () => {
  const tenure = await startTenure({
    settings: { taskFaults: [{ kind: 'deploy', do: 'slow', ms: 600_000 }] },
  });
  const provision = await tenure.submit('/deployments', deploying(server('web')));
  await tenure.until(async () => (await tenure.sim.journal()).tasks.some(({ kind }) => kind === 'deploy'));
  await tenure.sim.set({
    faults: [{ method: 'POST', path: '/cancel', do: 'status', status: 502, times: 100 }],
  });
  await tenure.finish(await tenure.submit(`/operations/${provision.id}/cancel`));
  await tenure.skip(20);

  const { body } = await tenure.api.post(`/v1/operations/${provision.id}/resolve`, { outcome: 'not-made' });

  expect(body.detail).toContain('can now tell how "Deploy the template" ended');
  await tenure.succeed('lab', { action: 'destroy' });
  expect(await tenure.sim.inventory('machine')).toEqual([]);
});
