import { fromNow, platforms, startQuickly } from '../support/platforms.ts';
import { can, eachPart, testWith } from './abilities.ts';

const data = (more = {}) => ({ name: 'data', sizeGb: 20, ...more });
const diskCalled = (deployment, name) =>
  deployment.machines.flatMap(({ disks }) => disks).find((disk) => disk.name === name);
const lineFor = ({ receipt }, name) => receipt.find((line) => line.name === name);

// The readings under which a disk that is still attached is lost with its machine.
const unforgiving = { vra8: { persistentIgnored: true, detachedDisksStayInCatalogDeployment: true } };

describe.each(platforms)('on $name', (platform) => {
  const { spec, detach, attach } = platform;
  const testDetaching = testWith(platform, 'detachable disks');
  const withDisks = (disks, more = {}) => spec(1, [{ disks }], more);

  test('disks are added once, grown and removed, each by its id, however the platform orders and names them', async () => {
    const tenure = await startQuickly();
    const [boot] = (await tenure.provision(spec())).machines[0].disks;
    const names = ['data', 'data-2', 'dat'];

    for (const name of [...names, 'data'])
      await tenure.succeed('lab', { action: 'add-disk', ...data({ name }) });

    const [, ...made] = await tenure.sim.inventory('disk');
    const lab = await tenure.deployment('lab');
    expect(names.map((name) => diskCalled(lab, name))).toMatchObject(
      made.map(({ id }) => ({ platformId: id, sizeGb: 20 })),
    );

    await tenure.succeed('lab', { action: 'grow-disk', disk: 'data', sizeGb: 30 });
    await tenure.succeed('lab', {
      action: 'grow-disk',
      disk: boot.platformId,
      sizeGb: 50,
      allowRestart: platform.bootGrowsOffline,
    });
    await tenure.succeed('lab', { action: 'remove-disk', disk: 'data-2' });

    expect(await tenure.sim.inventory('disk')).toMatchObject([
      { id: boot.platformId, sizeGb: 50 },
      { id: made[0].id, sizeGb: 30 },
      { id: made[2].id, sizeGb: 20 },
    ]);
  });

  test('what cannot be done to a disk is refused with the reason, and a disk that was never made is not recorded', async () => {
    const tenure = await startQuickly();
    const [boot] = (await tenure.provision(withDisks([data()], { protected: true }))).machines[0].disks;
    const since = await fromNow(tenure);
    const cases = [
      [{ action: 'grow-disk', disk: 'data', sizeGb: 10 }, 'has 20 GB, and a disk cannot shrink'],
      [{ action: 'grow-disk', disk: 'date', sizeGb: 30 }, 'Did you mean "data"?'],
      [{ action: 'remove-disk', disk: 'data' }, 'protected'],
    ];
    if (can(platform, 'detachable disks')) {
      cases.push(
        [{ action: 'detach-disk', disk: boot.name }, 'boot disk'],
        [{ action: 'attach-disk', disk: 'nothing' }, 'no kept disk'],
      );
    }

    for (const [action, words] of cases)
      expect((await tenure.refusal('lab', action)).detail).toContain(words);

    expect((await since()).tasks).toEqual([]);

    await tenure.sim.set({ taskFaults: [{ do: 'no-effect' }] });
    const failed = await tenure.act('lab', { action: 'add-disk', ...data({ name: 'logs' }) });

    expect(failed.error.code).toBe('no-effect');
    expect(await tenure.sim.inventory('disk')).toHaveLength(2);
    expect((await tenure.deployment('lab')).machines[0].disks).toHaveLength(2);
  });

  testDetaching(
    'a disk marked keep comes off before its machine goes, survives, and can be attached elsewhere',
    async () => {
      const tenure = await startQuickly({ ...unforgiving, taskFaults: [{ kind: detach, do: 'no-effect' }] });
      const { platformId } = diskCalled(await tenure.provision(withDisks([data({ keep: true })])), 'data');

      const stuck = await tenure.act('lab', { action: 'destroy' });

      expect(stuck.error.code).toBe('no-effect');
      expect(await tenure.sim.inventory('machine')).toHaveLength(1);

      const destroy = await tenure.retry(stuck);

      expect(destroy.status).toBe('succeeded');
      expect(lineFor(destroy, 'data')).toMatchObject({ outcome: 'kept', platformId });
      expect(await tenure.sim.inventory()).toMatchObject([{ id: platformId, sizeGb: 20 }]);
      const kept = await tenure.keptDisks();
      expect(kept).toMatchObject([
        { name: 'data', platformId, sizeGb: 20, deployment: 'lab', status: 'available' },
      ]);

      const [machine] = (await tenure.provision(spec(1, [], { name: 'other' }))).machines;
      await tenure.sim.set({ taskFaults: [{ kind: attach, do: 'fail' }] });
      const failed = await tenure.act('other', { action: 'attach-disk', disk: kept[0].id, name: 'old-data' });

      expect(await tenure.keptDisks()).toEqual(kept);
      expect((await tenure.retry(failed)).status).toBe('succeeded');
      expect(await tenure.sim.inventory('disk')).toContainEqual(
        expect.objectContaining({ id: platformId, attachedTo: machine.platformId }),
      );
      expect(diskCalled(await tenure.deployment('other'), 'old-data').platformId).toBe(platformId);
      expect(await tenure.keptDisks()).toEqual([]);
    },
  );

  testDetaching(
    'detaching keeps the data, and only removing deletes it, from the machine or from the kept disks',
    async () => {
      const tenure = await startQuickly(unforgiving);
      const lab = await tenure.provision(
        withDisks([data({ keep: true }), data({ name: 'scratch', keep: true })]),
      );
      const { platformId } = diskCalled(lab, 'data');

      await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
      await tenure.succeed('lab', { action: 'remove-disk', disk: diskCalled(lab, 'scratch').platformId });
      const destroy = await tenure.succeed('lab', { action: 'destroy' });

      expect(destroy.receipt.map(({ kind, outcome }) => `${kind} ${outcome}`)).toEqual(
        eachPart(platform, 'deleted'),
      );
      expect(await tenure.sim.inventory()).toMatchObject([{ id: platformId }]);
      const kept = await tenure.keptDisks();
      expect(kept).toMatchObject([{ name: 'data' }]);

      const deletion = await tenure.finish((await tenure.api.delete(`/v1/disks/${kept[0].id}`)).body);

      expect(deletion.receipt).toMatchObject([{ platformId, outcome: 'deleted' }]);
      expect(await tenure.sim.inventory()).toEqual([]);
    },
  );

  testDetaching(
    'when someone else deleted the machine, nothing is stuck, and a disk marked keep is still kept',
    async () => {
      const tenure = await startQuickly();
      const lab = await tenure.provision(withDisks([data(), data({ name: 'precious', keep: true })]));
      const [machine] = lab.machines;
      await tenure.sim.outside(machine.platformId, 'delete');
      if (platform.looseParts) await tenure.sim.outside(diskCalled(lab, 'data').platformId, 'delete');

      await tenure.succeed('lab', { action: 'remove-disk', disk: 'data' });
      const destroy = await tenure.succeed('lab', { action: 'destroy' });

      expect([machine.name, 'data', 'precious'].map((name) => lineFor(destroy, name).outcome)).toEqual([
        'already-gone',
        'already-gone',
        'kept',
      ]);
      expect(await tenure.sim.inventory()).toMatchObject([{ id: diskCalled(lab, 'precious').platformId }]);
    },
  );

  testDetaching('a disk that someone else attached is detached and left alone', async () => {
    const tenure = await startQuickly();
    const [machine] = (await tenure.provision(spec())).machines;
    await tenure.sim.outside(machine.platformId, 'attach-disk', { name: 'theirs', sizeGb: 7 });
    await tenure.succeed('lab', { action: 'refresh' });

    const [, { id }] = await tenure.sim.inventory('disk');
    const { disks } = (await tenure.deployment('lab')).machines[0];
    expect(disks.filter(({ foreign }) => foreign)).toMatchObject([{ platformId: id, sizeGb: 7 }]);
    expect((await tenure.refusal('lab', { action: 'remove-disk', disk: id })).detail).toContain(
      'someone else',
    );
    const destroy = await tenure.succeed('lab', { action: 'destroy' });

    expect(destroy.receipt).toContainEqual(expect.objectContaining({ platformId: id, outcome: 'kept' }));
    expect(await tenure.sim.inventory()).toMatchObject([{ id, name: 'theirs' }]);
    expect(await tenure.keptDisks()).toEqual([]);
  });
});
