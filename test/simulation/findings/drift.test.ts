// What our own failed work changed is not drift.
import { declare, deploying, server } from '../../support/azure.ts';
import { builtFrom, startTenure, vApp, webFarm } from '../../support/tenure.ts';
import { Untidiness } from '../../support/untidy.ts';
import { tenureCommand } from '../../support/cli.ts';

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

test('a retried template that puts a size back has made a change of ours, and no drift', async () => {
  const tenure = await startTenure({ settings: { taskFaults: [{ do: 'fail' }] } });
  const template = deploying([declare('Storage/storageAccounts', 'labfiles'), ...server('web')]);
  const failed = await tenure.finish(await tenure.submit('/deployments', template));
  await tenure.succeed('lab', { action: 'resize', cpus: 2, memoryMb: 4096, allowRestart: true });

  expect([failed.status, (await tenure.retry(failed)).status]).toEqual(['failed', 'succeeded']);

  expect(await tenure.deployment('lab')).toMatchObject({ machines: [{ cpus: 1 }], drift: [] });
});

test('the kept disk that a failed removal of its machine had detached is not drift', async () => {
  const tenure = await startTenure();
  await tenure.provision(builtFrom(['a', { name: 'b', disks: [{ name: 'data', sizeGb: 20, keep: true }] }]));
  await tenure.sim.set({ taskFaults: [{ kind: 'delete-machine', do: 'fail' }] });

  expect((await tenure.act('lab', { action: 'remove-machines', machines: ['b'] })).status).toBe('failed');
  expect((await tenure.deployment('lab')).drift).toEqual([]);
});

test('a cancelled resize that shows only after the next operation has begun is not drift', async () => {
  const tenure = await startTenure({ endpoint: { settleSeconds: 60 } });
  await tenure.provision(webFarm(1));
  await tenure.sim.set({ vra8: { readLagMs: 40_000 } });
  const resize = await tenure.ask('farm', { action: 'resize', cpus: 6, allowRestart: true });
  await tenure.reach(resize, ({ waitingFor }) => waitingFor?.includes('the result to show'));
  await tenure.finish(await tenure.submit(`/operations/${resize.id}/cancel`));

  await tenure.succeed('farm', { action: 'power-on' });

  await tenure.skip(2);
  await tenure.succeed('farm', { action: 'refresh' });
  expect(await tenure.deployment('farm')).toMatchObject({ machines: [{ cpus: 6 }], drift: [] });
});

test('a vRA 7 machine whose answer leaves out its data has not lost its disks', async () => {
  const untidy = new Untidiness();
  const tenure = await startTenure({ transportFor: untidy.transportFor });
  await tenure.provision({ name: 'lab', endpoint: 'vra7', catalog: { item: 'Linux Server' } });
  untidy.make({ route: 'GET /catalog-service/api/consumer/resourceviews', flaw: 'drop .content[].data' });

  await tenure.succeed('lab', { action: 'refresh' });

  expect(untidy.timesMade).toBeGreaterThan(0);
  expect(await tenure.deployment('lab')).toMatchObject({
    drift: [],
    machines: [{ disks: [{ boot: true }] }],
  });
});

test('a vRA 7 machine that was imported while suspended keeps its disks once it shows their ids', async () => {
  const tenure = await startTenure();
  await tenure.provision({ name: 'old', endpoint: 'vra7', catalog: { item: 'Linux Server' } });
  await tenure.succeed('old', { action: 'suspend' });
  await tenure.succeed('old', { action: 'release' });
  const [{ id: platformId }] = await tenure.sim.inventory('machine');
  await tenure.finish(await tenure.submit('/imports', { name: 'lab', endpoint: 'vra7', platformId }));
  await tenure.api.patch('/v1/deployments/lab', { management: 'full' });

  await tenure.succeed('lab', { action: 'power-on' });

  expect((await tenure.deployment('lab')).drift).toEqual([]);
});

test('the disks of an imported vRA 7 machine keep their sizes while it shows no ids', async () => {
  const tenure = await startTenure();
  await tenure.provision({ name: 'old', endpoint: 'vra7', catalog: { item: 'Linux Server' } });
  await tenure.succeed('old', { action: 'release' });
  const [{ id: platformId }] = await tenure.sim.inventory('machine');
  await tenure.sim.outside(platformId, 'add-disk', { name: 'logs', sizeGb: 5 });
  await tenure.sim.outside(platformId, 'add-disk', { name: 'data', sizeGb: 140 });
  await tenure.finish(await tenure.submit('/imports', { name: 'lab', endpoint: 'vra7', platformId }));
  await tenure.api.patch('/v1/deployments/lab', { management: 'full' });
  const [{ disks }] = (await tenure.deployment('lab')).machines;

  await tenure.succeed('lab', { action: 'suspend' });

  expect(await tenure.deployment('lab')).toMatchObject({ drift: [], machines: [{ disks }] });
});

test.each(['SizeMb', 'DiskId'])('vCD disks stay as they are when an answer lacks their %s', async (part) => {
  const untidy = new Untidiness();
  const tenure = await startTenure({ transportFor: untidy.transportFor });
  const { machines } = await tenure.provision(vApp([{ name: 'web', disks: [{ name: 'data', sizeGb: 5 }] }]));
  untidy.make({
    route: 'GET /api/vapp/vapp-*',
    flaw: `drop /VApp/Children/Vm/VmSpecSection/DiskSection/DiskSettings/${part}`,
  });

  await tenure.succeed('lab', { action: 'refresh' });

  expect(untidy.timesMade).toBeGreaterThan(0);
  expect(await tenure.deployment('lab')).toMatchObject({
    drift: [],
    machines: [{ disks: machines[0].disks }],
  });
});

describe('a vRA 8 machine with a kept disk and a snapshot', () => {
  const resources = 'GET /deployment/api/deployments/*/resources';
  const revert = `${resources}/*/actions/cloud.vsphere.machine.snapshot.revert`;

  test.each([
    [resources, 'drop .content[].properties.storage'],
    [resources, 'drop .content[].properties.storage.disks[].name'],
    [revert, 'repeat .schema.properties.snapshotId.oneOf'],
    [revert, 'drop .schema.properties.snapshotId.oneOf[].const'],
  ])('stays as it is when the answer to %s has the flaw %s', async (route, flaw) => {
    const untidy = new Untidiness();
    const tenure = await startTenure({ settings: { taskMs: 500 }, transportFor: untidy.transportFor });
    await tenure.provision();
    await tenure.succeed('shop', { action: 'add-disk', name: 'kept', sizeGb: 5, keep: true });
    await tenure.succeed('shop', { action: 'snapshot', name: 'before', expiresIn: '3d' });
    const [{ disks, snapshots }] = (await tenure.deployment()).machines;
    untidy.make({ route, flaw });

    await tenure.succeed('shop', { action: 'refresh' });

    expect(untidy.timesMade).toBeGreaterThan(0);
    expect((await tenure.deployment()).machines).toMatchObject([{ disks, snapshots }]);
  });
});

test('a disk whose size was unknown at first is wanted at the size that it then shows', async () => {
  const untidy = new Untidiness();
  const tenure = await startTenure({ transportFor: untidy.transportFor });
  untidy.make({
    route: 'GET /deployment/api/deployments/*/resources',
    flaw: 'drop .content[].properties.storage.disks[].capacityGb',
  });
  expect((await tenure.provision()).machines).toMatchObject([{ disks: [{ sizeGb: 0 }] }]);
  untidy.make();

  await tenure.succeed('shop', { action: 'refresh' });

  expect(await tenure.deployment()).toMatchObject({ drift: [], machines: [{ disks: [{ sizeGb: 40 }] }] });
  const repair = await tenure.api.post('/v1/deployments/shop/operations?dryRun=true', {
    action: 'repair-drift',
  });
  expect(repair.body.changes).toEqual([]);
});

describe('on a vRA 8 catalog machine', () => {
  async function answering(flaw) {
    const untidy = new Untidiness();
    const tenure = await startTenure({ transportFor: untidy.transportFor, endpoint: { settleSeconds: 60 } });
    const [{ disks }] = (await tenure.provision()).machines;
    untidy.make({
      route: 'GET /deployment/api/deployments/*/resources',
      flaw: `drop .content[].properties.storage.disks[].${flaw}`,
    });
    return { tenure, untidy, disks };
  }

  test('a new disk that is at first listed without its size is read again', async () => {
    const { tenure, untidy } = await answering('capacityGb');

    const adding = await tenure.ask('shop', { action: 'add-disk', name: 'data', sizeGb: 20 });
    await tenure.until(async () => (await tenure.deployment()).machines[0].disks.length === 2);
    expect((await tenureCommand(tenure, ['show', 'shop'])).out).toMatch(/data.*unknown size/);
    untidy.make();

    expect((await tenure.finish(adding)).error).toBeNull();
    expect(await tenure.deployment()).toMatchObject({
      drift: [],
      machines: [{ disks: [{ sizeGb: 40 }, { name: 'data', sizeGb: 20 }] }],
    });
  });

  test('a CD drive that is listed without its type is no disk', async () => {
    const { tenure, disks } = await answering('type');

    await tenure.succeed('shop', { action: 'refresh' });

    expect((await tenure.deployment()).machines[0].disks).toEqual(disks);
  });
});

test.each(['storage.disks[].name', 'storage'])(
  'a vRA 8 that gives disks no link, and for once no %s, changes neither the drift nor a destroy’s plan',
  async (field) => {
    const untidy = new Untidiness();
    const tenure = await startTenure({
      transportFor: untidy.transportFor,
      settings: { vra8: { diskLinks: false } },
    });
    await tenure.provision();
    await tenure.succeed('shop', { action: 'add-disk', name: 'data', sizeGb: 20 });
    const losses = async () =>
      (
        await tenure.api.post('/v1/deployments/shop/operations?dryRun=true', { action: 'destroy' })
      ).body.changes
        .map(({ field, target }) => `${field} ${target}`)
        .sort();
    const before = await losses();
    expect(before).toContain('disk data');

    untidy.make({
      route: 'GET /deployment/api/deployments/*/resources',
      flaw: `null .content[].properties.${field}`,
    });
    await tenure.succeed('shop', { action: 'refresh' });

    expect(untidy.timesMade).toBeGreaterThan(0);
    expect((await tenure.deployment()).drift).toEqual([]);
    expect(await losses()).toEqual(before);
  },
);
