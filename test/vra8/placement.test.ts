// Constraints and custom properties, and names that mean different things in different regions.
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { blueprints, catalog, east, lan, projects, west, westernLanId } from '../../simulator/vra8/seed.ts';
import { builtFrom, linuxServer, startTenure, vApp } from '../support/tenure.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const inTheWest = (project, more = {}) =>
  startTenure({ settings: { vra8: { projectsInTheWest: [project] }, taskMs: 500 }, ...more });
const data = { name: 'data', sizeGb: 20 };
const refusalOf = async ({ api }, spec) => (await api.post('/v1/deployments', spec)).body;

async function asVraHas(tenure, collection, name) {
  await tenure.skip(1);
  const { content } = (await (await vra8As(tenure.sim)).api.get(`/iaas/api/${collection}`)).body;
  return content.filter((each) => each.name.startsWith(name) && !each.name.endsWith('boot-disk'));
}

test('a machine goes where its constraints say, with its properties, and its disks follow it', async () => {
  const tenure = await inTheWest('Sandbox');
  const machine = { name: 'a', constraints: ['site:west', '!pci:soft'], properties: { owner: 'ops' } };

  await tenure.provision(builtFrom([{ ...machine, disks: [{ ...data, properties: { tier: 'gold' } }] }]));
  await tenure.succeed('lab', { action: 'add-disk', name: 'data2', sizeGb: 1 });

  const { externalRegionId } = west;
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ memoryMb: 1024 }]);
  expect(await asVraHas(tenure, 'machines', 'a')).toMatchObject([
    { externalRegionId, customProperties: { owner: 'ops' } },
  ]);
  expect(await asVraHas(tenure, 'block-devices', 'data')).toMatchObject([
    { externalRegionId, status: 'ATTACHED', customProperties: { tier: 'gold' } },
    { externalRegionId, status: 'ATTACHED' },
  ]);
});

test('a disk that lands away from its machine fails with both regions, and the next try replaces it', async () => {
  const tenure = await inTheWest('Sandbox');
  await tenure.provision(builtFrom(['a']));

  const { error } = await tenure.act('lab', { action: 'add-disk', ...data, constraints: ['site:west'] });
  await tenure.succeed('lab', { action: 'add-disk', ...data });

  expect(error.detail).toMatch(/datacenter-2.*datacenter-1/);
  expect(await asVraHas(tenure, 'block-devices', 'data')).toMatchObject([
    { externalRegionId: east.externalRegionId },
  ]);
});

test('a name is looked up in the project’s own regions', async () => {
  const tenure = await inTheWest('Production');

  await tenure.provision(builtFrom([{ name: 'a', networks: ['lan'] }]));

  expect(await tenure.sim.inventory('machine')).toMatchObject([{ memoryMb: 2048 }]);
});

test('a network that is in two of its regions is refused with the ids, and an id is taken', async () => {
  const tenure = await inTheWest('Sandbox');

  const { detail } = await refusalOf(tenure, builtFrom([{ name: 'a', networks: ['lan'] }]));

  for (const id of [lan.id, westernLanId]) expect(detail).toContain(id);
  await tenure.provision(builtFrom([{ name: 'a', networks: [lan.id] }]));
});

test.each([{ catalog: { item: catalog.at(-1).id } }, { blueprint: { name: blueprints[1].id } }])(
  'a project and a source are found by their ids: %j',
  async (source) => {
    const tenure = await inTheWest('Production');

    const { machines } = await tenure.provision({
      name: 'lab',
      endpoint: 'vra8',
      placement: projects[0].id,
      ...source,
    });

    expect(machines.map(({ component }) => component)).toEqual(['Web[0]', 'Web[1]']);
  },
);

test('a flavor means what it does in its machine’s region', async () => {
  const tenure = await inTheWest('Sandbox');
  await tenure.provision(builtFrom([{ name: 'a', size: 'large' }]));

  await tenure.succeed('lab', { action: 'resize', size: 'small', allowRestart: true });

  expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 1, memoryMb: 2048 }]);
});

test('what cannot be honoured is refused by its field, before anything is made', async () => {
  const tenure = await inTheWest('Sandbox');
  const one = (settings) => builtFrom([{ name: 'a', ...settings }]);
  const fromCatalog = (settings, more = {}) =>
    linuxServer('lab', { machines: [{ name: 'Server', ...settings }], ...more });
  const placed = { disks: [{ ...data, constraints: ['site:west'] }] };
  const refusals = [
    [one({ constraints: ['site:wets'] }), 'constraints[0]', 'site:west'],
    [one({ constraints: ['site:west:firm:x'] }), 'constraints[0]', 'key:value'],
    [one({ disks: [{ ...data, constraints: ['tier:gold'] }] }), 'disks[0].constraints[0]', 'site:east'],
    [
      one({ disks: [{ name: 'data', id: 'kept', properties: { a: 'b' } }] }),
      'disks[0].properties',
      'kept disk',
    ],
    [one({ placementPolicy: 'rack-1' }), 'placementPolicy', 'constraints'],
    [one({ customization: { enabled: true } }), 'customization', 'userData'],
    [one({ networks: [{ name: lan.id, addressing: 'dhcp' }] }), 'networks[0].addressing', 'address'],
    [fromCatalog({ properties: { a: 'b' } }), 'properties', 'inputs'],
    [fromCatalog(placed), 'disks[0].constraints', 'keep'],
    [fromCatalog(placed, { endpoint: 'vra7' }), 'disks[0].constraints', 'no such setting'],
    [
      vApp([{ name: 'a', disks: [{ ...data, properties: { a: 'b' } }] }]),
      'disks[0].properties',
      'no such setting',
    ],
  ];

  for (const [spec, field, words] of refusals)
    expect((await refusalOf(tenure, spec)).errors).toEqual([
      { path: `machines[0].${field}`, message: expect.stringContaining(words) },
    ]);
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('a file that changes where an existing disk should be is refused, and the same file plans nothing', async () => {
  const tenure = await inTheWest('Sandbox');
  const file = (site) => builtFrom([{ name: 'a', disks: [{ ...data, constraints: [`site:${site}`] }] }]);
  await tenure.provision(file('east'));
  const plan = async (site) => (await tenure.api.put('/v1/deployments/lab?dryRun=true', file(site))).body;

  expect((await plan('east')).changes).toEqual([]);
  expect((await plan('west')).errors).toMatchObject([{ path: 'machines[0].disks[0].constraints' }]);
});

describe.each([
  ['one of its own machines', builtFrom([{ name: 'a' }])],
  ['a template’s machine', linuxServer('lab', { machines: [{ name: 'Server' }] })],
])('a disk that is added later to %s', (_, spec) => {
  const disk = { ...data, keep: true };
  const settings = { constraints: ['site:east'], properties: { tier: 'gold' } };
  const withDisk = (more) => ({
    ...spec,
    machines: [{ ...spec.machines[0], disks: [{ ...disk, ...more }] }],
  });
  const plan = async ({ api }, more) =>
    (await api.put('/v1/deployments/lab?dryRun=true', withDisk(more))).body;

  async function added(more) {
    const tenure = await inTheWest('Sandbox');
    await tenure.provision(spec);
    await tenure.succeed('lab', { action: 'add-disk', ...disk, ...more });
    return tenure;
  }

  test.each([settings, {}])('with %j, a file cannot give it other properties', async (first) => {
    const tenure = await added(first);

    expect((await plan(tenure, first)).changes).toEqual([]);
    expect((await plan(tenure, { properties: { tier: 'tin' } })).errors).toMatchObject([
      { path: 'machines[0].disks[0].properties' },
    ]);
  });

  test('a repair makes it again with its properties', async () => {
    const tenure = await added(settings);
    const [{ id }] = await asVraHas(tenure, 'block-devices', 'data');
    await tenure.sim.outside(id, 'delete');
    await tenure.skip(1);
    await tenure.succeed('lab', { action: 'refresh' });

    await tenure.succeed('lab', { action: 'repair-drift', allowDataLoss: true });

    expect(await asVraHas(tenure, 'block-devices', 'data')).toMatchObject([
      { customProperties: settings.properties },
    ]);
  });
});

test('the values of properties are in no plan, message, event, export or record', async () => {
  const tenure = await inTheWest('Production');
  const [first, second] = ['machine-secret', 'pin9'];
  const spec = builtFrom([
    { name: 'a', properties: { first }, disks: [{ ...data, properties: { second } }] },
  ]);
  await tenure.sim.set({
    taskFaults: [{ kind: 'create-disk', do: 'fail', message: `Bad ${first} or ${second}.` }],
  });

  const plan = (await tenure.api.post('/v1/deployments?dryRun=true', spec)).body;
  const failed = await tenure.finish(await tenure.submit('/deployments', spec));
  await tenure.retry(failed);
  const added = await tenure.succeed('lab', {
    action: 'add-disk',
    name: 'more',
    sizeGb: 1,
    properties: { first },
  });
  const { deployments, operations } = openStore(tenure.service.table, tenure.clock);
  const stored = [await deployments.get('lab'), await operations.get(added.id)];
  const exported = (await tenure.api.get('/v1/deployments/lab/spec')).body;

  expect([plan.changes.length > 0, failed.error.detail, exported.name]).toEqual([
    true,
    expect.stringContaining('Bad'),
    'lab',
  ]);
  expect(JSON.stringify([plan, failed, added, stored, exported, tenure.published, tenure.log])).not.toMatch(
    /machine-secret|pin9/,
  );
});
