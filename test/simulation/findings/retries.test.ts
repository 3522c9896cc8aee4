// A retry finds what its first try made, and deletes nothing that it may not.
import { builtFrom, linuxServer, startTenure } from '../../support/tenure.ts';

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

test('work on a deployment whose provision built nothing is refused with the advice to retry that', async () => {
  const tenure = await startTenure();
  await tenure.sim.set({
    faults: [{ method: 'POST', path: '/request', do: 'status', status: 400 }],
  });
  const provision = await tenure.finish(await tenure.submit('/deployments', linuxServer('lab')));

  const { detail } = await tenure.refusal('lab', { action: 'power-on' });

  expect(detail).toContain('Retry the operation that did not finish');
  expect((await tenure.retry(provision)).status).toBe('succeeded');
});
