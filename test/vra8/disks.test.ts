import { builtFrom, linuxServer, startTenure } from '../support/tenure.ts';

const data = (more = {}) => ({ name: 'data', sizeGb: 20, ...more });
const withDisk = (disk, more = {}) => builtFrom([{ name: 'db', disks: [disk] }], more);
const diskCalled = (deployment, name) =>
  deployment.machines.flatMap(({ disks }) => disks).find((disk) => disk.name === name);
const lineFor = ({ receipt }, name) => receipt.find((line) => line.name === name);

describe('the disk that went with its machine', () => {
  test('teardown succeeds, with the disk already gone, and can be repeated', async () => {
    const tenure = await startTenure();
    await tenure.provision(withDisk(data()));

    const destroy = await tenure.succeed('lab', { action: 'destroy' });

    expect(lineFor(destroy, 'data')).toMatchObject({
      outcome: 'already-gone',
      reason: 'This went with its machine.',
    });
    expect(lineFor(destroy, 'db').outcome).toBe('deleted');
    expect(await tenure.sim.inventory()).toEqual([]);
    await tenure.succeed('lab', { action: 'destroy' });
  });

  test('on a deployment made from machines, one that is not marked keep can be detached, and then survives', async () => {
    const tenure = await startTenure();
    const lab = await tenure.provision(withDisk(data()));

    await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
    await tenure.succeed('lab', { action: 'destroy' });

    expect(await tenure.sim.inventory()).toMatchObject([{ id: diskCalled(lab, 'data').platformId }]);
    expect(await tenure.keptDisks()).toMatchObject([{ name: 'data' }]);
  });

  test('keepDisks keeps every data disk, or refuses if one cannot be kept', async () => {
    const tenure = await startTenure();
    await tenure.provision(withDisk(data()));
    await tenure.provision(linuxServer('shop', { machines: [{ name: 'Server', disks: [data()] }] }));

    await tenure.succeed('lab', { action: 'destroy', keepDisks: true });

    expect(await tenure.keptDisks()).toHaveLength(1);
    expect(await tenure.refusal('shop', { action: 'destroy', keepDisks: true })).toMatchObject({
      code: 'unsupported',
    });
  });
});

describe('a kept disk', () => {
  async function kept(options = {}) {
    const tenure = await startTenure(options);
    await tenure.provision(withDisk(data({ keep: true })));
    await tenure.succeed('lab', { action: 'destroy' });
    const [disk] = await tenure.keptDisks();
    return { tenure, disk };
  }

  test('a rebuilt machine is refused a blank one, and gets it back by id', async () => {
    const { tenure, disk } = await kept();

    const blank = await tenure.api.post('/v1/deployments', withDisk(data({ keep: true })));
    const lab = await tenure.provision(withDisk({ name: 'data', id: disk.id }));

    expect(blank.body).toMatchObject({ status: 409, detail: expect.stringContaining(disk.id) });
    expect(diskCalled(lab, 'data')).toMatchObject({
      platformId: disk.platformId,
      keep: true,
      foreign: false,
    });
    expect(await tenure.keptDisks()).toEqual([]);
    await tenure.succeed('lab', { action: 'destroy' });
    expect(await tenure.keptDisks()).toMatchObject([{ id: disk.id }]);
  });

  test('of two requests racing for it, one wins', async () => {
    const { tenure, disk } = await kept();
    const deployments = [
      await tenure.provision(builtFrom(['app'], { name: 'a' })),
      await tenure.provision(linuxServer('b')),
    ];

    const answers = await Promise.all(
      deployments.map(({ name }) =>
        tenure.api.post(`/v1/deployments/${name}/operations`, { action: 'attach-disk', disk: disk.id }),
      ),
    );

    const results = [];
    for (const { status, body } of answers)
      results.push(status === 202 ? ((await tenure.finish(body)).error?.code ?? 'won') : body.code);
    expect(results.toSorted()).toEqual(['disk-taken', 'won']);
    const { attachedTo } = (await tenure.sim.inventory('disk')).find(({ id }) => id === disk.platformId);
    expect(attachedTo).toBe(deployments[results.indexOf('won')].machines[0].platformId);
    expect((await tenure.api.delete(`/v1/disks/${disk.id}`)).body.code).toBe('disk-taken');
  });

  test('it cannot be attached while it is being deleted, and deleting can be repeated', async () => {
    const { tenure, disk } = await kept();
    await tenure.provision(builtFrom(['app']));

    const deletion = (await tenure.api.delete(`/v1/disks/${disk.id}`)).body;

    expect((await tenure.refusal('lab', { action: 'attach-disk', disk: disk.id })).code).toBe('disk-taken');
    expect((await tenure.finish(deletion)).receipt).toMatchObject([
      { platformId: disk.platformId, outcome: 'deleted' },
    ]);
    expect(await tenure.keptDisks()).toEqual([]);
    expect(await tenure.sim.inventory('disk')).toHaveLength(1);
    expect((await tenure.finish((await tenure.api.delete(`/v1/disks/${disk.id}`)).body)).status).toBe(
      'succeeded',
    );
  });

  test('one that someone else deleted is already gone', async () => {
    const { tenure, disk } = await kept();
    await tenure.sim.outside(disk.platformId, 'delete');

    const deletion = await tenure.finish((await tenure.api.delete(`/v1/disks/${disk.id}`)).body);

    expect(deletion).toMatchObject({ status: 'succeeded', receipt: [{ outcome: 'already-gone' }] });
  });
});

test('a disk name that two machines have needs the machine', async () => {
  const tenure = await startTenure();
  await tenure.provision(builtFrom(['a', 'b'].map((name) => ({ name, disks: [data()] }))));

  const { detail } = await tenure.refusal('lab', { action: 'remove-disk', disk: 'data' });
  await tenure.succeed('lab', { action: 'remove-disk', disk: 'data', machines: ['b'] });

  expect(detail).toMatch(/Several disks are called "data".* on a.* on b/);
  expect((await tenure.deployment('lab')).machines.map(({ disks }) => disks.length)).toEqual([2, 1]);
});

test('what a template makes is recorded under the platform’s names, with the sizes in its inputs', async () => {
  const tenure = await startTenure();
  const inputs = { cpuCount: 2, totalMemoryMB: 4096, disks: [{ label: 'logs', size: 5 }] };

  const shop = await tenure.provision(linuxServer('shop', { catalog: { item: 'Linux Server', inputs } }));

  const [[machine], disks] = await Promise.all(['machine', 'disk'].map(tenure.sim.inventory));
  expect(shop.machines).toMatchObject([{ name: machine.name, cpus: 2, memoryMb: 4096 }]);
  expect(shop.machines[0].disks).toMatchObject([
    { platformId: disks[0].id, boot: true, sizeGb: 40 },
    { platformId: disks[1].id, boot: false, sizeGb: 5, name: 'logs' },
  ]);
});

test.each([
  ['made from machines', builtFrom(['db'])],
  ['from the catalog', linuxServer('lab')],
])('on a deployment %s, someone else’s disk shows under the name that they gave it', async (_, spec) => {
  const tenure = await startTenure();
  const [machine] = (await tenure.provision(spec)).machines;
  await tenure.sim.outside(machine.platformId, 'attach-disk', { name: 'theirs', sizeGb: 7 });

  await tenure.succeed('lab', { action: 'refresh' });

  expect(diskCalled(await tenure.deployment('lab'), 'theirs').foreign).toBe(true);
});
