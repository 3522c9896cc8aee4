// Machines that no template made, as the portal's users and Terraform leave them.
import { sharedNetwork } from '../../simulator/azure/seed.ts';
import { imported, importing, manage, outcomesOf, resource, stateOf, unmanaged } from '../import/support.ts';
import { azureDirectly, declare, deploying, idOf, server } from '../support/azure.ts';
import { tenureCommand } from '../support/cli.ts';
import { startQuickly } from '../support/platforms.ts';
import { goTo, jan, officeHours } from '../support/timekeeping.ts';

const [WEB, NIC, DATA] = [
  idOf('Compute/virtualMachines', 'web'),
  idOf('Network/networkInterfaces', 'web-nic'),
  idOf('Compute/disks', 'data'),
];
const discover = (tenure, ...args) => tenureCommand(tenure, ['discover', '--endpoint', 'azure', ...args]);
const namesOn = async ({ sim }) => (await sim.inventory()).map(({ name }) => name).sort();

/** A machine with a NIC, a public address and a data disk, and a disk that is on no machine. */
async function startWithPlainMachine(options = {}, properties = {}) {
  const tenure = await startQuickly({}, options);
  const { make } = await azureDirectly(tenure.sim);
  const subnet = { id: `${sharedNetwork.id}/subnets/internal` };
  const publicIPAddress = { id: await make(declare('Network/publicIPAddresses', 'web-ip')) };
  const ipConfigurations = [{ properties: { subnet, publicIPAddress } }];
  await make(declare('Network/networkInterfaces', 'web-nic', { ipConfigurations }));
  for (const name of ['data', 'spare']) await make(declare('Compute/disks', name, { diskSizeGB: 8 }));
  const dataDisks = [{ lun: 0, createOption: 'Attach', deleteOption: 'Delete', managedDisk: { id: DATA } }];
  const storageProfile = { osDisk: { name: 'boot', createOption: 'FromImage' }, dataDisks };
  await make(server('web', { storageProfile, ...properties })[1]);
  await tenure.skip(1);
  return tenure;
}

test('discover lists machines and loose disks, and a machine that a template made only as that deployment', async () => {
  const tenure = await startWithPlainMachine();
  await tenure.provision(deploying(server('managed'), {}, { name: 'managed' }));
  const { platformId } = await unmanaged(tenure, deploying(server('old')));
  const names = async () => JSON.parse((await discover(tenure, '--json')).out).items.map(({ name }) => name);

  expect(await names()).toEqual([expect.stringMatching(/^lab-/), 'spare', 'web']);

  await tenure.sim.outside(platformId, 'delete');
  expect(await names()).toEqual(['old', 'spare', 'web']);
  expect((await discover(tenure, '--import-all', '--yes')).code).toBe(0);
  expect(await names()).toEqual([]);
  expect(await tenure.keptDisks()).toMatchObject([{ name: 'spare' }]);
});

test('an imported machine takes every action, and its destroy keeps its data and its address', async () => {
  const tenure = await startWithPlainMachine();
  const { out } = await discover(tenure, '--import', 'web', '--yes');
  await manage(tenure, 'web');

  expect(out).toContain('web: data outlives its machine');
  expect(out).toMatch(/web +kept +\S+\/web-ip/);
  expect(await tenure.deployment('web')).toMatchObject({
    status: 'ready',
    platformId: WEB.toLowerCase(),
    placement: 'Sandbox',
    machines: [{ addresses: ['10.0.3.4', expect.any(String)], disks: [{ boot: true }, { keep: true }] }],
  });
  for (const request of [
    { action: 'power-off' },
    { action: 'power-on' },
    { action: 'reboot' },
    { action: 'resize', cpus: 2, memoryMb: 4096, allowRestart: true },
    { action: 'add-disk', name: 'logs', sizeGb: 4 },
    { action: 'grow-disk', disk: 'boot', sizeGb: 64, allowRestart: true },
    { action: 'snapshot' },
    { action: 'delete-snapshot' },
    { action: 'detach-disk', disk: 'data' },
  ])
    await tenure.succeed('web', request);
  await tenure.succeed('web', { action: 'attach-disk', disk: (await tenure.keptDisks())[0].id });
  await tenure.succeed('web', { action: 'remove-disk', disk: 'logs' });
  const { receipt } = await tenure.succeed('web', { action: 'destroy' });

  expect(Object.fromEntries(receipt.map(({ name, outcome }) => [name, outcome]))).toEqual({
    ...{ web: 'deleted', boot: 'deleted', 'web-nic': 'deleted' },
    ...{ data: 'kept', 'web-ip': 'kept' },
  });
  expect(await namesOn(tenure)).toEqual(['data', 'spare', 'web-ip']);
});

test('an imported machine follows a schedule, and is ended by a lease', async () => {
  const tenure = await startWithPlainMachine({ config: { lease: { grace: '1h' } } });
  await tenure.api.put('/v1/schedules/office', officeHours);
  await discover(tenure, '--import', 'web', '--own-all', '--yes');
  await tenure.api.patch('/v1/deployments/web', { management: 'full', schedule: 'office', lease: '1d' });
  const powerAt = async (time) => {
    await goTo(tenure, jan(time));
    return (await tenure.sim.inventory('machine'))[0]?.power;
  };

  expect([await powerAt('07 18:05'), await powerAt('08 08:05')]).toEqual(['off', 'on']);
  expect(await powerAt('08 09:05')).toBe('off');
  await goTo(tenure, jan('08 10:30'));
  expect(await namesOn(tenure)).toEqual(['data', 'spare']);
});

test('a file with a template is refused for a machine that none made, and its own export changes nothing', async () => {
  const tenure = await startWithPlainMachine();
  await discover(tenure, '--import', 'web', '--own-all', '--yes');
  await tenure.api.patch('/v1/deployments/web', { management: 'full' });
  const plan = async (file) => (await tenure.api.put('/v1/deployments/web?dryRun=true', file)).body;
  const exported = (await tenure.api.get('/v1/deployments/web/spec')).body;

  expect(await plan({ ...deploying(server('other')), name: 'web' })).toMatchObject({
    code: 'unsupported',
    errors: [{ path: 'template' }],
  });
  expect((await plan(exported)).changes).toEqual([]);
});

test('a machine that is deleted outside is missing once its NIC has gone too', async () => {
  const tenure = await startWithPlainMachine();
  await discover(tenure, '--import', 'web', '--yes');
  for (const id of [WEB, NIC]) await tenure.sim.outside(id, 'delete');

  await tenure.succeed('web', { action: 'refresh' });

  expect((await tenure.deployment('web')).status).toBe('missing');
});

test('a deployment whose machine was imported by itself is refused, and nothing says what its destroy would delete', async () => {
  const tenure = await startQuickly();
  await unmanaged(tenure, deploying(server('web')));
  await imported(tenure, { endpoint: 'azure', platformId: WEB });

  const { code, out } = await discover(tenure, '--import-all', '--own-all', '--yes');

  expect([code, out]).toEqual([1, expect.stringContaining('already belongs to the deployment web')]);
  expect(out).not.toContain('deleted');
});

test('a machine of a scale set is refused, with the reason', async () => {
  const virtualMachineScaleSet = { id: idOf('Compute/virtualMachineScaleSets', 'pool') };
  const tenure = await startWithPlainMachine({}, { virtualMachineScaleSet });

  expect(await discover(tenure, '--import', 'web', '--yes')).toMatchObject({
    code: 1,
    out: expect.stringContaining('web is managed by pool'),
  });
});

describe('from a Terraform state', () => {
  const others = [
    resource('azurerm_subnet', 'tiers', ['a', 'b']),
    resource('azurerm_public_ip', 'web', idOf('Network/publicIPAddresses', 'web-ip')),
  ];

  test('a machine comes with its NIC and its disk, and the other types are named', async () => {
    const tenure = await startWithPlainMachine();
    const state = stateOf(
      resource('azurerm_network_interface', 'web', NIC),
      resource('azurerm_linux_virtual_machine', 'web', WEB),
      resource('azurerm_managed_disk', 'data', DATA),
      resource('azurerm_virtual_machine_data_disk_attachment', 'data', `${WEB}/dataDisks/data`),
      ...others,
    );

    const { code, out } = await importing(tenure, state, 'azure');

    expect(code).toBe(0);
    expect(out.match(/\/web-ip$/gm)).toHaveLength(1);
    expect(out.match(/^terraform state rm .*/gm)).toHaveLength(4);
    expect(out).toMatch(
      /does not import these types.*\n {2}azurerm_public_ip \(1\)\n {2}azurerm_subnet \(2\)/,
    );
    await manage(tenure, 'web');
    await tenure.succeed('web', { action: 'destroy' });
    expect(await namesOn(tenure)).toEqual(['data', 'spare', 'web-ip']);
  });

  test.each(['azurerm_windows_virtual_machine', 'azurerm_virtual_machine'])(
    'what is on an %s and not in the state is named, and never deleted',
    async (type) => {
      const tenure = await startWithPlainMachine();
      const list = await importing(
        tenure,
        stateOf(resource(type, 'web', WEB)),
        'azure',
        '--dry-run',
        '--json',
      );

      const { items } = await importing(tenure, list.out, 'azure', '--json');

      expect(outcomesOf(items)).toEqual({ [`${type}.web`]: 'imported' });
      expect(items[0].notes).toEqual(
        ['data', 'web-nic'].map((name) => expect.stringMatching(`^${name} is never deleted.*did not list`)),
      );
      await manage(tenure, 'web');
      await tenure.succeed('web', { action: 'destroy' });
      expect(await namesOn(tenure)).toEqual(['data', 'spare', 'web-ip', 'web-nic']);
      expect(await tenure.keptDisks()).toEqual([]);
    },
  );

  test('a preview that finds nothing to import fails', async () => {
    expect((await importing(await startQuickly(), stateOf(...others), 'azure', '--dry-run')).code).toBe(1);
  });
});
