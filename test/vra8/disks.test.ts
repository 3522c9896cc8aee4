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
      reason: 'It went with its machine.',
    });
    expect(lineFor(destroy, 'db').outcome).toBe('deleted');
    expect(await tenure.sim.inventory()).toEqual([]);
    await tenure.succeed('lab', { action: 'destroy' });
  });

  test('when someone else deleted the machine, nothing is stuck, and a disk marked keep is still kept', async () => {
    const tenure = await startTenure();
    const lab = await tenure.provision(
      builtFrom([{ name: 'db', disks: [data(), { name: 'precious', sizeGb: 5, keep: true }] }]),
    );
    await tenure.sim.outside(lab.machines[0].platformId, 'delete');

    await tenure.succeed('lab', { action: 'remove-disk', disk: 'data' });
    const destroy = await tenure.succeed('lab', { action: 'destroy' });

    expect(['db', 'data', 'precious'].map((name) => lineFor(destroy, name).outcome)).toEqual([
      'already-gone',
      'already-gone',
      'kept',
    ]);
    expect(await tenure.sim.inventory()).toMatchObject([{ id: diskCalled(lab, 'precious').platformId }]);
  });

  test.each([
    ['made from machines', withDisk(data({ keep: true }))],
    [
      'from the catalog',
      linuxServer('lab', { machines: [{ name: 'Server', disks: [data({ keep: true })] }] }),
    ],
  ])('on a deployment %s, a disk marked keep is detached first and survives', async (_, spec) => {
    const tenure = await startTenure({
      settings: { vra8: { persistentIgnored: true, detachedDisksStayInCatalogDeployment: true } },
    });
    const { platformId } = diskCalled(await tenure.provision(spec), 'data');

    const destroy = await tenure.succeed('lab', { action: 'destroy' });

    expect(lineFor(destroy, 'data')).toMatchObject({ outcome: 'kept', platformId });
    expect(await tenure.sim.inventory()).toEqual([expect.objectContaining({ id: platformId, sizeGb: 20 })]);
    expect(await tenure.keptDisks()).toMatchObject([
      { name: 'data', platformId, sizeGb: 20, deployment: 'lab', status: 'available' },
    ]);
  });

  test('detaching keeps the data, and only removing deletes it', async () => {
    const tenure = await startTenure();
    const lab = await tenure.provision(
      builtFrom([{ name: 'db', disks: [data(), { name: 'scratch', sizeGb: 1, keep: true }] }]),
    );

    await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
    await tenure.succeed('lab', { action: 'remove-disk', disk: diskCalled(lab, 'scratch').platformId });
    const destroy = await tenure.succeed('lab', { action: 'destroy' });

    expect(await tenure.sim.inventory()).toMatchObject([{ id: diskCalled(lab, 'data').platformId }]);
    expect(await tenure.keptDisks()).toMatchObject([{ name: 'data' }]);
    expect(destroy.receipt.map(({ outcome }) => outcome)).toEqual(['deleted', 'deleted', 'deleted']);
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

  test('if a disk will not come off, its machine is not deleted', async () => {
    const tenure = await startTenure({ settings: { taskFaults: [{ kind: 'detach', do: 'no-effect' }] } });
    await tenure.provision(withDisk(data({ keep: true })));

    const destroy = await tenure.act('lab', { action: 'destroy' });

    expect(destroy.error.code).toBe('no-effect');
    expect(await tenure.sim.inventory('machine')).toHaveLength(1);
    expect(lineFor(await tenure.retry(destroy), 'data').outcome).toBe('kept');
  });
});

describe('a disk that someone else attached', () => {
  test.each([
    ['made from machines', builtFrom(['db'])],
    ['from the catalog', linuxServer('lab')],
  ])('on a deployment %s, it is detached and left alone', async (_, spec) => {
    const tenure = await startTenure();
    const [machine] = (await tenure.provision(spec)).machines;
    await tenure.sim.outside(machine.platformId, 'attach-disk', { name: 'theirs', sizeGb: 7 });
    await tenure.succeed('lab', { action: 'refresh' });

    expect(diskCalled(await tenure.deployment('lab'), 'theirs').foreign).toBe(true);
    expect((await tenure.refusal('lab', { action: 'remove-disk', disk: 'theirs' })).detail).toContain(
      'someone else',
    );
    const destroy = await tenure.succeed('lab', { action: 'destroy' });

    expect(lineFor(destroy, 'theirs').outcome).toBe('kept');
    expect(await tenure.sim.inventory()).toMatchObject([{ name: 'theirs' }]);
    expect(await tenure.keptDisks()).toEqual([]);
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

  test('when an attach fails it goes back, and a retry takes it again', async () => {
    const { tenure, disk } = await kept();
    await tenure.provision(builtFrom(['app']));
    await tenure.sim.set({ taskFaults: [{ kind: 'attach', do: 'fail' }] });

    const failed = await tenure.act('lab', { action: 'attach-disk', disk: disk.id, name: 'old-data' });

    expect(await tenure.keptDisks()).toMatchObject([{ id: disk.id, status: 'available' }]);
    expect((await tenure.retry(failed)).status).toBe('succeeded');
    expect(diskCalled(await tenure.deployment('lab'), 'old-data').platformId).toBe(disk.platformId);
  });
});

describe.each([
  ['made from machines', withDisk(data())],
  ['from the catalog', linuxServer('lab', { machines: [{ name: 'Server', disks: [data()] }] })],
])('on a deployment %s', (_, spec) => {
  test('a disk grows, the boot disk too, and is removed, each by its id', async () => {
    const tenure = await startTenure();
    const [boot, { platformId }] = (await tenure.provision(spec)).machines[0].disks;
    await tenure.succeed('lab', { action: 'add-disk', name: 'logs', sizeGb: 20 });

    await tenure.succeed('lab', { action: 'grow-disk', disk: 'data', sizeGb: 30 });
    await tenure.succeed('lab', { action: 'grow-disk', disk: boot.platformId, sizeGb: 50 });
    await tenure.succeed('lab', { action: 'remove-disk', disk: 'logs' });

    expect(await tenure.sim.inventory('disk')).toMatchObject([
      { id: boot.platformId, sizeGb: 50 },
      { id: platformId, sizeGb: 30 },
    ]);
  });

  test('what cannot be done to a disk is refused with the reason, and nothing changes', async () => {
    const tenure = await startTenure();
    const [boot] = (await tenure.provision({ ...spec, protected: true })).machines[0].disks;
    const before = await tenure.sim.tasks();
    const cases = [
      [{ action: 'grow-disk', disk: 'data', sizeGb: 10 }, 'has 20 GB, and a disk cannot shrink'],
      [{ action: 'grow-disk', disk: 'date', sizeGb: 30 }, 'Did you mean "data"?'],
      [{ action: 'detach-disk', disk: boot.name }, 'boot disk'],
      [{ action: 'attach-disk', disk: 'nothing' }, 'no kept disk'],
      [{ action: 'remove-disk', disk: 'data' }, 'protected'],
    ];

    for (const [action, words] of cases)
      expect((await tenure.refusal('lab', action)).detail).toContain(words);

    expect(await tenure.sim.tasks()).toEqual(before);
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
