import { azureDirectly, declare, deploying, idOf, nested, network, nic, server } from '../support/azure.ts';
import { startQuickly } from '../support/platforms.ts';

const storage = (name = 'logs') => declare('Storage/storageAccounts', name);
const namesOf = (items) => items.map(({ name }) => name);
const leftIn = ({ receipt }) =>
  receipt.filter(({ kind, outcome }) => outcome === 'left' && kind !== 'deployment');
const provisioning = async (tenure, spec) => tenure.finish(await tenure.submit('/deployments', spec));

async function expectCleanDestroy(tenure) {
  const destroy = await tenure.succeed('lab', { action: 'destroy' });
  expect(await tenure.sim.inventory()).toEqual([]);
  return destroy;
}

test('the OS disk that survived its machine goes, as does all that nested deployments made, with the history purged', async () => {
  const tenure = await startQuickly();
  const inOtherGroup = nested('outer', [nested('inner', [storage()])], { resourceGroup: 'Network' });
  const lab = await tenure.provision(deploying([nested('compute', server('web')), inOtherGroup]));
  await tenure.sim.outside(lab.platformId, 'delete');

  const { receipt } = await expectCleanDestroy(tenure);

  expect(lab.machines).toMatchObject([{ name: 'web', addresses: ['10.0.3.4'] }]);
  expect(namesOf(receipt.filter(({ outcome }) => outcome === 'deleted')).sort()).toEqual([
    'compute',
    'inner',
    'logs',
    'outer',
    'web',
    'web-nic',
    expect.stringMatching(/^web_OsDisk/),
  ]);
});

test.each([true, false])(
  'the resources that stayed after a failed provision go, and the reserved NIC is outwaited (machine stays: %s)',
  async (failedMachineStays) => {
    const tenure = await startQuickly({
      azure: { failingResources: ['web'], failedMachineStays, causesOnRecord: failedMachineStays },
    });

    const { error } = await provisioning(tenure, deploying([storage(), ...server('web')]));
    await expectCleanDestroy(tenure);

    expect(error.detail).toBe(
      'The deployment failed on azure: AllocationFailed: web could not be allocated.',
    );
    expect(await tenure.sim.requests('DELETE', 'web-nic')).toContainEqual(
      expect.objectContaining({ status: 400 }),
    );
  },
);

test('the retry that was refused as already existing carries on under the same name, and makes nothing twice', async () => {
  const tenure = await startQuickly({
    taskFaults: [{ do: 'fail' }],
    azure: { nicReservedMs: 0, lateArrivals: false },
  });
  const failed = await provisioning(
    tenure,
    deploying([storage('[uniqueString(deployment().name)]'), ...server('web')]),
  );
  const ids = (await tenure.sim.inventory()).map(({ id }) => id);

  expect([failed.status, (await tenure.retry(failed)).status]).toEqual(['failed', 'succeeded']);
  expect((await tenure.sim.inventory()).map(({ id }) => id)).toEqual(ids);
  await expectCleanDestroy(tenure);
});

test('a deployment that succeeded without its machine fails, and that machine’s disk is not left in silence', async () => {
  const tenure = await startQuickly();
  await (await azureDirectly(tenure.sim)).make(declare('Compute/disks', 'older', { diskSizeGB: 30 }));
  tenure.clock.time += 1000;
  const provision = await tenure.submit('/deployments', deploying([...server('web'), ...server('db')]));
  await tenure.until(async () => (await tenure.sim.journal()).tasks.some(({ kind }) => kind === 'deploy'));
  tenure.clock.time += 500;
  await tenure.sim.outside(idOf('Compute/virtualMachines', 'db'), 'delete');

  expect((await tenure.finish(provision)).error).toMatchObject({
    code: 'no-effect',
    detail: expect.stringContaining('no machine "db"'),
  });
  const left = leftIn(await tenure.act('lab', { action: 'destroy' }));

  // Only the machine could have said which disk was its own, so it is named and never deleted.
  expect(left).toMatchObject([
    { name: expect.stringMatching(/^db_OsDisk/), reason: expect.stringContaining('Delete it yourself') },
  ]);
  await tenure.sim.outside(left[0].platformId, 'delete');
  await tenure.succeed('lab', { action: 'destroy' });
  expect(namesOf(await tenure.sim.inventory())).toEqual(['older']);
});

test('a cancelled deployment is torn down, with the machine that appeared after the cancel', async () => {
  const tenure = await startQuickly({ taskFaults: [{ do: 'slow', ms: 200_000 }] });
  const provision = await tenure.submit('/deployments', deploying(server('web')));
  await tenure.reach(provision, ({ platformStatus }) => platformStatus === 'Running');

  await tenure.api.post(`/v1/operations/${provision.id}/cancel`);

  expect((await tenure.finish(provision)).status).toBe('cancelled');
  expect(await tenure.sim.inventory('machine')).toEqual([]);
  expect((await expectCleanDestroy(tenure)).receipt[0]).toMatchObject({ name: 'web', outcome: 'deleted' });
});

test('a lock and a stranger’s NIC are named as what is left, all else goes, and a later destroy finishes the job', async () => {
  const tenure = await startQuickly();
  await tenure.provision(deploying([network('own'), storage(), ...server('web')]));
  const stranger = await azureDirectly(tenure.sim);
  const lock = await stranger.lock(idOf('Storage/storageAccounts', 'logs'));
  const theirs = await stranger.make(nic('theirs', idOf('Network/virtualNetworks', 'own/subnets/apps')));

  const destroy = await tenure.act('lab', { action: 'destroy' });

  expect(destroy.error.code).toBe('left-behind');
  expect(leftIn(destroy).sort((a, b) => a.name.localeCompare(b.name))).toMatchObject([
    { name: 'logs', reason: expect.stringContaining('ScopeLocked') },
    { name: 'own', reason: expect.stringContaining('networkInterfaces/theirs') },
  ]);
  expect(
    namesOf(await tenure.sim.inventory())
      .slice(1)
      .sort(),
  ).toEqual(['keep-out', 'logs', 'own', 'theirs']);

  for (const id of [lock, theirs]) await tenure.sim.outside(id, 'delete');
  await expectCleanDestroy(tenure);
});

test('a locked machine keeps what is around it, and a lock that the template set is no obstacle', async () => {
  const tenure = await startQuickly();
  const scope = 'Microsoft.Compute/virtualMachines/db';
  const ownLock = declare(
    'Authorization/locks',
    'own-lock',
    { level: 'CanNotDelete' },
    { scope, dependsOn: ['db'] },
  );
  await tenure.provision(deploying([storage(), ...server('web'), ...server('db'), ownLock]));
  const lock = await (await azureDirectly(tenure.sim)).lock(idOf('Compute/virtualMachines', 'web'));

  const destroy = await tenure.act('lab', { action: 'destroy' });

  expect(destroy.error).toMatchObject({
    code: 'left-behind',
    detail: expect.stringContaining('ScopeLocked'),
  });
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ name: 'web', power: 'on' }]);
  expect(leftIn(destroy)).toContainEqual(
    expect.objectContaining({
      name: 'logs',
      reason: expect.stringContaining('as long as "web" cannot be deleted'),
    }),
  );
  await tenure.sim.outside(lock, 'delete');
  await expectCleanDestroy(tenure);
});

test('a stranger’s NIC and boot disk do not go with our machine, nor does their namesake of something of ours', async () => {
  const tenure = await startQuickly();
  const stranger = await azureDirectly(tenure.sim);
  const theirNic = await stranger.make(nic('their-nic'));
  const theirDisk = await stranger.make(
    declare('Compute/disks', 'their-disk', { diskSizeGB: 30, osType: 'Linux' }),
  );
  const resources = server('web', {
    networkProfile: { networkInterfaces: [{ id: theirNic, properties: { deleteOption: 'Delete' } }] },
    storageProfile: {
      osDisk: { createOption: 'Attach', deleteOption: 'Delete', managedDisk: { id: theirDisk } },
    },
  });
  await tenure.provision(deploying(resources));
  await tenure.sim.outside(idOf('Network/networkInterfaces', 'web-nic'), 'delete');
  await stranger.make(nic('web-nic'));

  await tenure.succeed('lab', { action: 'destroy' });

  expect(namesOf(await tenure.sim.inventory())).toEqual(['their-nic', 'their-disk', 'web-nic']);
});

test('when the operations are lost, what was claimed is reported and never deleted', async () => {
  const tenure = await startQuickly({ taskFaults: [{ do: 'slow', ms: 3000 }] });
  const provision = await tenure.submit('/deployments', deploying(server('web')));
  await tenure.reach(provision, ({ platformStatus }) => platformStatus === 'Running');
  await tenure.sim.outside((await tenure.sim.inventory('deployment'))[0].id, 'delete');
  await tenure.finish(provision);

  const destroy = await tenure.act('lab', { action: 'destroy' });

  expect(namesOf(leftIn(destroy)).sort()).toEqual(['web', 'web-nic']);
  expect(destroy.error.detail).toContain('cannot show that it made this');
  expect(await tenure.sim.requests('DELETE', '')).toEqual([]);
});

test.each([{ subscriptionLost: true }, { forbidden: ['web'] }])(
  'lost access is never taken for gone: %j',
  async (azure) => {
    const tenure = await startQuickly();
    await tenure.provision(deploying(server('web')));
    await tenure.sim.set({ azure });

    const destroy = await tenure.act('lab', { action: 'destroy' });

    expect(destroy.error.detail).toMatch(/SubscriptionNotFound|AuthorizationFailed/);
    expect((await tenure.deployment('lab')).status).toBe('ready');
  },
);
