// What Azure would refuse is refused before anything is stopped or made.
import { azureDirectly, declare, deploying, idOf, server } from '../support/azure.ts';
import { fromNow, startQuickly } from '../support/platforms.ts';

const osDisk = { createOption: 'FromImage' };
const blank = (count) =>
  Array.from({ length: count }, (_, lun) => ({ lun, createOption: 'Empty', diskSizeGB: 8 }));
const machine = (vmSize, storage = {}, more = {}) => ({
  hardwareProfile: { vmSize: `Standard_${vmSize}` },
  storageProfile: { osDisk, ...storage },
  ...more,
});
const premium = { osDisk: { ...osDisk, managedDisk: { storageAccountType: 'Premium_LRS' } } };
const disk = (name, sku, properties = {}, more = {}) =>
  declare('Compute/disks', name, { diskSizeGB: 8, ...properties }, { sku: { name: sku }, ...more });

async function start(properties, azure = {}, more = {}) {
  const tenure = await startQuickly({ azure });
  const [nic, vm] = server('web', properties);
  await tenure.provision(deploying([nic, { ...vm, zones: ['1'] }], {}, more));
  return tenure;
}
const resize = (size) => ({ action: 'resize', size: `Standard_${size}`, allowRestart: true });

test.each([
  ['takes 4 data disks', machine('D4s_v3', { dataDisks: blank(5) }), 'D2s_v3'],
  ['premium storage', machine('D2s_v3', premium), 'D16_v3'],
  ['temporary disk', machine('D2s_v3', { osDisk: { ...osDisk, osType: 'Windows' } }), 'D2s_v5'],
  ['Arm64', machine('D2s_v5'), 'D16ps_v5'],
  ['generation V1', machine('D2s_v5', { imageReference: { sku: 'server-gen1' } }), 'D16ds_v6'],
  ['SCSI', machine('D2s_v5'), 'D16ds_v6'],
  ['spot', machine('D2s_v3', {}, { priority: 'Spot' }), 'B2ms'],
  ['subscription', machine('D2s_v3'), 'D8s_v3'],
  ['zone 1', machine('D2s_v3'), 'D8s_v5'],
])('a size that Azure refuses is refused first, with the words "%s"', async (words, properties, size) => {
  const withheld = { sizesWithheld: ['Standard_D8s_v3'], sizesWithheldInZone1: ['Standard_D8s_v5'] };
  const tenure = await start(properties, withheld);

  expect(await tenure.refusal('lab', resize(size))).toMatchObject({
    code: 'not-on-offer',
    detail: expect.stringContaining(words),
  });
  const directly = await azureDirectly(tenure.sim);
  const body = { properties: { hardwareProfile: { vmSize: `Standard_${size}` } } };
  expect((await directly.send('PATCH', idOf('Compute/virtualMachines', 'web'), body)).status).toBe(409);
});

test('of the sizes with the numbers asked for, one that suits the machine is taken', async () => {
  const tenure = await start(machine('D2s_v3'), { sizesWithheld: ['Standard_D4s_v3'] });

  await tenure.succeed('lab', { action: 'resize', cpus: 4, memoryMb: 16_384, allowRestart: true });

  expect((await tenure.deployment('lab')).machines[0].size).toBe('Standard_D4s_v5');
});

test('a look reads the list of sizes only for a size that is new to it, and can do without', async () => {
  const tenure = await start(machine('D2s_v3'));
  const reads = async () => (await tenure.sim.requests('GET', '/skus')).length;
  const before = await reads();
  await tenure.succeed('lab', { action: 'power-off' });
  expect(await reads()).toBe(before);

  await tenure.sim.set({ azure: { forbidden: ['skus'] } });
  await tenure.sim.outside(idOf('Compute/virtualMachines', 'web'), 'resize', { cpus: 4 });
  await tenure.succeed('lab', { action: 'refresh' });

  expect((await tenure.deployment('lab')).machines[0].cpus).toBe(4);
});

describe('a new disk', () => {
  const adding = { action: 'add-disk', name: 'more', sizeGb: 8 };
  const inBlob = { osDisk: { ...osDisk, vhd: { uri: 'https://files.blob.core.windows.net/vhds/web.vhd' } } };

  test.each([
    ['takes 4 data disks', machine('D2s_v3', { dataDisks: blank(4) }), adding],
    ['32767', machine('D2s_v3'), { ...adding, sizeGb: 40_000 }],
    ['unmanaged', machine('D2s_v3', inBlob), adding],
    ['unmanaged', machine('D2s_v3', inBlob), { action: 'snapshot' }],
  ])('or a snapshot is refused beforehand, with the words "%s"', async (words, properties, request) => {
    const tenure = await start(properties);

    expect((await tenure.refusal('lab', request)).detail).toContain(words);
  });

  test('is counted with the others in its file, against the size that the file gives', async () => {
    const tenure = await start(machine('D2s_v3'));
    const [nic, vm] = server('web', machine('D2s_v3'));
    const disks = ['a', 'b', 'c', 'd', 'e'].map((name) => ({ name, sizeGb: 8 }));
    const plan = async (size) => {
      const file = deploying(
        [nic, { ...vm, zones: ['1'] }],
        {},
        { machines: [{ name: 'web', size, disks }] },
      );
      return (await tenure.api.put('/v1/deployments/lab?dryRun=true', file)).body;
    };

    expect((await plan('Standard_D2s_v3')).detail).toContain('takes 4 data disks');
    expect((await plan('Standard_D4s_v3')).changes).toHaveLength(7);
  });

  test.each([
    ['zone', 'D2s_v3', disk('kept', 'Standard_LRS', {}, { zones: ['2'] })],
    ['premium storage', 'D16_v3', disk('kept', 'Premium_LRS', {}, { zones: ['1'] })],
    ['ultraSSDEnabled', 'D2s_v3', disk('kept', 'UltraSSD_LRS', {}, { zones: ['1'] })],
  ])('that was kept is refused beforehand, with the words "%s"', async (words, size, declaration) => {
    const tenure = await start(machine(size));
    await tenure.provision(deploying([declaration], {}, { name: 'store' }));
    await tenure.succeed('store', { action: 'destroy', keepDisks: true });
    const [{ id }] = await tenure.keptDisks();

    expect((await tenure.refusal('lab', { action: 'attach-disk', disk: id })).detail).toContain(words);
    const [nic, vm] = server('web', machine(size));
    const machines = [{ name: 'web', disks: [{ name: 'kept', id }] }];
    const file = deploying([nic, { ...vm, zones: ['1'] }], {}, { machines });
    expect((await tenure.api.put('/v1/deployments/lab?dryRun=true', file)).body.detail).toContain(words);
  });

  test.each([
    ['disks', 'takes 4 data disks', ['a', 'b', 'c', 'd', 'e'].map((name) => ({ name, sizeGb: 8 }))],
    ['disks[0].sizeGb', '32767', [{ name: 'a', sizeGb: 40_000 }]],
  ])('in a new spec is refused at %s, with the words "%s"', async (field, words, disks) => {
    const { api } = await startQuickly();
    const machines = [{ name: 'web', size: 'Standard_D2s_v3', disks }];

    const { body } = await api.post('/v1/deployments', deploying(server('web'), {}, { machines }));

    expect(body.errors).toEqual([{ path: `machines[0].${field}`, message: expect.stringContaining(words) }]);
  });
});

describe('growing a disk', () => {
  async function withData(sku, properties = {}) {
    const tenure = await startQuickly();
    const dataDisks = [
      { lun: 3, createOption: 'Attach', managedDisk: { id: idOf('Compute/disks', 'data') } },
    ];
    const [nic, vm] = server('web', machine('D2s_v3', { dataDisks }));
    const resources = [disk('data', sku, properties), nic, { ...vm, dependsOn: ['web-nic', 'data'] }];
    const [{ disks }] = (await tenure.provision(deploying(resources))).machines;
    return { tenure, boot: disks[0].name };
  }
  const growing = (sizeGb, more = {}) => ({ action: 'grow-disk', disk: 'data', sizeGb, ...more });

  test('past its largest size is refused', async () => {
    const { tenure, boot } = await withData('Premium_LRS');
    const refusal = async (request) =>
      (await tenure.refusal('lab', { ...request, allowRestart: true })).detail;

    expect(await refusal(growing(4096, { disk: boot }))).toContain('4095');
    expect(await refusal(growing(32_768))).toContain('32767');
  });

  test.each([
    ['past 4 TiB', {}, 5000, ['deallocate', 'detach-disk', 'grow-disk', 'attach-disk', 'start']],
    ['that is shared', { maxShares: 2 }, 16, ['deallocate', 'grow-disk', 'start']],
  ])('%s needs a restart, and leaves it in its place', async (_, properties, sizeGb, tasks) => {
    const { tenure } = await withData('Premium_LRS', properties);
    expect((await tenure.refusal('lab', growing(sizeGb))).code).toBe('needs-consent');
    const since = await fromNow(tenure);

    await tenure.succeed('lab', growing(sizeGb, { allowRestart: true }));

    expect((await since()).tasks).toEqual(tasks);
    const { body } = await (
      await azureDirectly(tenure.sim)
    ).send('GET', idOf('Compute/virtualMachines', 'web'));
    expect(body.properties.storageProfile.dataDisks).toMatchObject([{ lun: 3, name: 'data' }]);
    expect((await tenure.deployment('lab')).drift).toEqual([]);
  });

  test('that could not be put back after growing past 4 TiB is put back by the same request again', async () => {
    const { tenure } = await withData('Premium_LRS');
    await tenure.sim.set({ taskFaults: [{ kind: 'attach-disk', do: 'fail', times: 2 }] });
    expect((await tenure.act('lab', growing(5000, { allowRestart: true }))).status).toBe('failed');
    await tenure.sim.set({ taskFaults: [] });

    await tenure.succeed('lab', growing(5000, { allowRestart: true }));

    expect(await tenure.sim.inventory('disk')).toContainEqual(
      expect.objectContaining({ sizeGb: 5000, attachedTo: expect.any(String) }),
    );
  });

  test('of Premium SSD v2 has neither limit', async () => {
    const { tenure } = await withData('PremiumV2_LRS');
    const since = await fromNow(tenure);

    await tenure.succeed('lab', growing(40_000));

    expect((await since()).tasks).toEqual(['grow-disk']);
  });
});
