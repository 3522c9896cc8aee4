// Roundabout ways to lose data, or to do something twice.
import { projects } from '../../simulator/vra8/seed.ts';
import { builtFrom, linuxServer, startTenure, webFarm } from '../support/tenure.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const data = { name: 'data', sizeGb: 20 };
const withKeptDisk = (more = {}) =>
  builtFrom([{ name: 'db', disks: [{ ...data, keep: true }] }, 'web'], more);
const withSwitches = (vra8 = {}, more = {}) => startTenure({ settings: { vra8, taskMs: 500, ...more } });
const diskNames = async ({ sim }) => (await sim.inventory('disk')).map(({ name }) => name);

describe('a disk that is to stay', () => {
  test('it is detached even when its machine does not list it yet', async () => {
    const tenure = await withSwitches({ persistentIgnored: true, readLagMs: 60_000 });
    await tenure.provision();
    await tenure.succeed('shop', { action: 'reboot' });
    await tenure.succeed('shop', { action: 'add-disk', ...data, keep: true });

    const destroy = await tenure.ask('shop', { action: 'destroy' });
    await tenure.finish(destroy);

    expect(await diskNames(tenure)).toContain('data');
    expect(await tenure.sim.tasks()).toContain('iaas:detach-disk');
  });

  test('someone’s disk is left alone whatever it is called, and on what a failed create left behind', async () => {
    const tenure = await withSwitches();
    const [machine] = (await tenure.provision(builtFrom(['a']))).machines;
    await tenure.sim.outside(machine.platformId, 'attach-disk', { name: 'old-boot-disk', sizeGb: 1 });
    await tenure.sim.set({ taskFaults: [{ kind: 'create-machine', do: 'fail' }] });
    const failed = await tenure.act('lab', {
      action: 'add-machines',
      machines: [{ name: 'b', image: 'ubuntu' }],
    });
    await tenure.sim.outside((await tenure.sim.inventory('machine'))[1].id, 'attach-disk', {
      name: 'theirs',
      sizeGb: 1,
    });

    await tenure.retry(failed);
    await tenure.act('lab', { action: 'destroy' });

    expect(await diskNames(tenure)).toEqual(expect.arrayContaining(['old-boot-disk', 'theirs']));
  });

  test('protection is not got round by detaching it first, and its record is not a deployment', async () => {
    const tenure = await withSwitches();
    await tenure.provision(withKeptDisk({ protected: true }));
    await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
    const [{ id }] = await tenure.keptDisks();

    expect((await tenure.api.delete(`/v1/disks/${id}`)).body.code).toBe('protected');
    expect((await tenure.refusal(`disk:${id}`, { action: 'release' })).code).toBe('not-found');
    await tenure.api.patch('/v1/deployments/lab', { protected: false });
    expect((await tenure.refusal('lab', { action: 'remove-disk', disk: 'data' })).remedy).toEqual({
      kind: 'delete-kept-disk',
      params: { id },
    });
  });

  test('no blank one takes its place when the rebuild was queued behind the removal', async () => {
    const tenure = await withSwitches();
    await tenure.provision(withKeptDisk());
    await tenure.ask('lab', { action: 'remove-machines', machines: ['db'] });

    const { error } = await tenure.act('lab', {
      action: 'add-machines',
      machines: [{ name: 'db', image: 'ubuntu', disks: [data] }],
    });

    expect(error.detail).toContain((await tenure.keptDisks())[0].id);
    expect(await tenure.sim.inventory('machine')).toHaveLength(1);
  });
});

test('a destroy does not take a colleague’s machine with it', async () => {
  const tenure = await withSwitches();
  const { platformId: deploymentId } = await tenure.provision(builtFrom(['a']));
  const theirs = {
    name: 'theirs',
    projectId: projects[0].id,
    deploymentId,
    image: 'ubuntu',
    flavor: 'small',
  };
  await (await vra8As(tenure.sim)).api.post('/iaas/api/machines', theirs);
  await tenure.skip(1);

  const { error } = await tenure.act('lab', { action: 'destroy' });

  expect(error.detail).toMatch(/Tenure did not make "theirs/);
  expect(await tenure.sim.inventory('machine')).toHaveLength(2);
});

describe('a removal', () => {
  test('it is not retried against a newer disk of the same name', async () => {
    const tenure = await withSwitches();
    await tenure.provision(builtFrom([{ name: 'db', disks: [data] }]));
    await tenure.sim.set({ taskFaults: [{ kind: 'detach-disk', do: 'fail' }] });
    const failed = await tenure.act('lab', { action: 'remove-disk', disk: 'data' });
    await tenure.succeed('lab', { action: 'remove-disk', disk: 'data' });
    await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 30 });

    expect((await tenure.api.post(`/v1/operations/${failed.id}/retry`)).body.detail).toContain(
      'could delete something else',
    );
  });

  test('it can be asked for again after it has succeeded', async () => {
    const tenure = await withSwitches();
    await tenure.provision(builtFrom([{ name: 'db', disks: [data] }, 'web']));
    const removals = [
      { action: 'remove-disk', disk: 'data' },
      { action: 'remove-machines', machines: ['db'] },
    ];

    for (const removal of [...removals, ...removals]) await tenure.succeed('lab', removal);

    expect(await tenure.sim.inventory('machine')).toHaveLength(1);
  });
});

describe('a lost reply from the IaaS service', () => {
  test('a create that then fails ends the operation, and the deployment can be destroyed', async () => {
    const faults = [{ method: 'POST', path: '/iaas/api/machines', do: 'lose-reply' }];
    const tenure = await withSwitches({}, { faults, taskFaults: [{ do: 'fail' }] });

    const { error } = await tenure.finish(await tenure.submit('/deployments', builtFrom(['a'])));

    expect(error.code).toBe('platform-failed');
    await tenure.succeed('lab', { action: 'destroy' });
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('a reboot is found again beyond the first page of trackers', async () => {
    const tenure = await withSwitches();
    await tenure.provision(builtFrom(['a']));
    const { api } = await vra8As(tenure.sim);
    for (let count = 0; count < 105; count++) await api.delete(`/iaas/api/machines/${crypto.randomUUID()}`);
    await tenure.sim.set({ faults: [{ method: 'POST', path: '/reboot', do: 'lose-reply' }] });

    await tenure.succeed('lab', { action: 'reboot' });

    expect(await tenure.sim.requests('POST', '/reboot')).toHaveLength(1);
  });
});

describe('an update of inputs', () => {
  test.each([
    ['a size', linuxServer('app'), { cpuCount: 4 }],
    ['one more disk', linuxServer('app'), { disks: [{ label: 'logs', size: 1 }] }],
    ['one more machine', webFarm(2, 'app'), { count: 3 }],
  ])('%s that never came is not believed, even when the update had to queue', async (_, spec, inputs) => {
    const tenure = await withSwitches({}, { taskFaults: [{ kind: 'Update', do: 'no-effect' }] });
    await tenure.submit('/deployments', spec);

    const { error } = await tenure.act('app', { action: 'update-inputs', inputs, allowRestart: true });

    expect(error.code).toBe('no-effect');
  });

  test('it does not undo a resize', async () => {
    const tenure = await withSwitches();
    await tenure.provision(linuxServer('shop', { machines: [{ name: 'Server', cpus: 4 }] }));

    await tenure.succeed('shop', {
      action: 'update-inputs',
      inputs: { totalMemoryMB: 4096 },
      allowRestart: true,
    });

    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 4, memoryMb: 4096 }]);
  });
});
