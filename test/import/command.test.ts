import { accounts } from '../../simulator/vra7/seed.ts';
import { sandbox } from '../support/azure.ts';
import { tenureCommand } from '../support/cli.ts';
import { platforms, startQuickly } from '../support/platforms.ts';
import { builtFrom, vApp } from '../support/tenure.ts';
import { vra7As } from '../support/vra7.ts';
import { importing, manage, outcomesOf, resource, SECRET, stateOf, unmanaged } from './support.ts';

const withData = { name: 'db', disks: [{ name: 'data', sizeGb: 5, keep: true }] };
const namesOn = async ({ api }) => (await api.get('/v1/deployments')).body.items.map(({ name }) => name);

async function shopInTerraform(tenure) {
  const { platformId, machines } = await unmanaged(tenure, vApp([withData, 'web'], { name: 'shop' }));
  return [
    resource('vcd_vapp', 'shop', platformId),
    resource(
      'vcd_vapp_vm',
      'vm',
      Object.fromEntries(machines.map(({ name, platformId }) => [name, platformId])),
    ),
    resource('vcd_independent_disk', 'data', machines[0].disks[1].platformId),
  ];
}

test('a state is previewed, imported, and imported again, and Terraform is told how to let go', async () => {
  const tenure = await startQuickly();
  const state = stateOf(
    ...(await shopInTerraform(tenure)),
    resource('vcd_vm', 'gone', 'urn:vcloud:vm:00000000-0000-4000-8000-000000000000'),
    resource('vra_machine', 'elsewhere', 'machine-1'),
    resource('dns_a_record_set', 'www', SECRET, { dependencies: ['vcd_vapp_vm.vm'] }),
  );
  const moved = [
    'vcd_vapp.shop',
    'vcd_vapp_vm.vm["db"]',
    'vcd_vapp_vm.vm["web"]',
    'vcd_independent_disk.data',
  ];
  const outcomes = (outcome) => ({
    ...Object.fromEntries(moved.map((address) => [address, outcome])),
    'vcd_vm.gone': 'not-found',
    'vra_machine.elsewhere': 'skipped',
    'dns_a_record_set.www': 'skipped',
  });

  const preview = await importing(tenure, state, 'vcd', '--dry-run', '--json');
  expect(outcomesOf(preview.items)).toEqual(outcomes('importable'));
  expect(await namesOn(tenure)).toEqual([]);

  const first = await importing(tenure, state, 'vcd');
  expect(first.code).toBe(0);
  expect(first.out.match(/^terraform state rm .*/gm)).toHaveLength(4);
  expect(first.out).toContain(`terraform state rm 'vcd_vapp_vm.vm["db"]'`);
  expect(first.out).toContain('from = vcd_vapp_vm.vm\n');
  expect(first.out).toContain('dns_a_record_set.www needs vcd_vapp_vm.vm');
  expect((await tenure.deployment('shop')).machines[0].disks[1]).toMatchObject({
    name: expect.stringMatching(/^data/),
    keep: true,
  });

  const second = await importing(tenure, state, 'vcd', '--json');
  expect([second.code, outcomesOf(second.items)]).toEqual([0, outcomes('already-managed')]);
  expect(await namesOn(tenure)).toEqual(['shop']);
  expect(JSON.stringify([preview, first, second, tenure.log, await tenure.sim.journal()])).not.toContain(
    SECRET,
  );
});

test('the preview can be imported, with a name edited on any one of a deployment’s items', async () => {
  const tenure = await startQuickly();
  const { items } = await importing(
    tenure,
    stateOf(...(await shopInTerraform(tenure))),
    'vcd',
    '--dry-run',
    '--json',
  );

  [items[1].name, items[2].name] = ['store', 'market'];
  expect(await importing(tenure, { items }, 'vcd')).toMatchObject({
    code: 2,
    err: expect.stringContaining('"store", "market"'),
  });
  items[2].name = 'shop';

  expect((await importing(tenure, { items }, 'vcd')).code).toBe(0);
  expect(await namesOn(tenure)).toEqual(['store']);
});

test('a vApp that also holds a machine which the state does not list is imported only with consent', async () => {
  const tenure = await startQuickly();
  const { machines } = await unmanaged(tenure, vApp(['mine', 'theirs']));
  const state = stateOf(resource('vcd_vapp_vm', 'mine', machines[0].platformId));

  const refused = await importing(tenure, state, 'vcd');
  expect(refused).toMatchObject({
    code: 1,
    out: expect.stringMatching(/also holds "theirs".*--include-unlisted/),
  });
  expect(refused.out).not.toContain('state rm');
  expect(await namesOn(tenure)).toEqual([]);

  expect((await importing(tenure, state, 'vcd', '--include-unlisted')).code).toBe(0);
  expect((await tenure.deployment('lab')).machines).toHaveLength(2);
});

test('vRA 8 machines group by their deployment, and a block device outlives the destroy', async () => {
  const tenure = await startQuickly();
  const { machines } = await unmanaged(tenure, builtFrom([withData, 'web']));
  const disk = machines[0].disks[1].platformId;
  const state = stateOf(
    resource(
      'vra_machine',
      'vm',
      machines.map(({ platformId }) => platformId),
    ),
    resource('vra_block_device', 'data', disk),
  );

  const { items } = await importing(tenure, state, 'vra8', '--json');
  await manage(tenure, 'lab');
  await tenure.succeed('lab', { action: 'destroy' });

  expect(items).toMatchObject(Array(3).fill({ name: 'lab', outcome: 'imported' }));
  expect(await tenure.sim.inventory()).toMatchObject([{ id: disk }]);
  expect(await tenure.keptDisks()).toMatchObject([{ name: 'data', platformId: disk }]);
});

test.each(['vra7_deployment', 'vra7_resource'])('a %s is found by the request that made it', async (type) => {
  const tenure = await startQuickly();
  const request = await (await vra7As(tenure.sim, accounts.tenure)).deploy('Linux Server');
  await tenure.skip(5);
  const [{ id }] = await tenure.sim.inventory('deployment');

  const { items } = await importing(tenure, stateOf(resource(type, 'server', request.id)), 'vra7', '--json');

  expect(items).toMatchObject([{ platformId: id, outcome: 'imported' }]);
  expect(await tenure.deployment(items[0].name)).toMatchObject({
    platformId: id,
    machines: [{ power: 'on' }],
  });
});

test.each(['azurerm_template_deployment', 'azurerm_resource_group_template_deployment'])(
  'the preview of an %s lists what can be confirmed as ours',
  async (type) => {
    const tenure = await startQuickly();
    const { platformId, machines } = await unmanaged(
      tenure,
      platforms.find(({ name }) => name === 'Azure').spec(),
    );
    const state = stateOf(resource(type, 'lab', platformId.replace(sandbox.toLowerCase(), sandbox)));

    const { items } = await importing(
      tenure,
      state,
      'azure',
      '--dry-run',
      '--json',
      '--owned',
      machines[0].platformId,
    );

    expect(items).toMatchObject([{ platformId, outcome: 'importable', owned: [machines[0].platformId] }]);
    expect(items[0].ownable).toHaveLength(3);
  },
);

test('discover imports only what is picked, and on a terminal only after a yes', async () => {
  const tenure = await startQuickly();
  for (const name of ['shop', 'lab']) await unmanaged(tenure, vApp(['web'], { name }));
  const discover = (args, options = {}) =>
    tenureCommand(tenure, ['discover', '--endpoint', 'vcd', ...args], options);

  expect((await discover([])).out).toMatch(
    /^lab +deployment +vcd +Sandbox +tenure +1 +1 +1024 +on.*\nshop /m,
  );
  expect(await discover(['--import', 'shpo'])).toMatchObject({
    code: 2,
    err: expect.stringContaining('Did you mean "shop"?'),
  });
  expect((await discover(['--import', 'shop'], { answer: 'no' })).code).toBe(1);
  expect(await namesOn(tenure)).toEqual([]);

  expect((await discover(['--import', 'shop'], { answer: 'yes' })).code).toBe(0);
  expect(await discover(['--import', 'shop', 'lab', '--yes'])).toMatchObject({
    code: 2,
    err: expect.stringContaining('Tenure already manages "shop" on vcd, so leave it out.'),
  });
  expect(await namesOn(tenure)).toEqual(['shop']);
});
