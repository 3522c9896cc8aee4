import { vApp } from '../support/tenure.ts';
import { idsIn, inProduction, onlyMachine, refusalOf, startWith } from './support.ts';

test('the catalog lists the policies, and by id those that share a name', async () => {
  const tenure = await startWith({}, { byEndpoint: { vcd: { placement: 'Production' } } });

  const { items } = (await tenure.api.get('/v1/endpoints/vcd/catalog')).body;

  expect(items).toContainEqual({ kind: 'size', name: 'large', description: '4 CPUs, 8192 MB' });
  expect(items.filter(({ kind }) => kind === 'placement-policy')).toEqual([
    { kind: 'placement-policy', name: 'site-a' },
    ...Array(2).fill({
      kind: 'placement-policy',
      name: expect.stringMatching(/^urn:/),
      description: 'licensed',
    }),
  ]);
});

test.each([[{}], [{ policiesAtCreation: false }], [{ versions: ['33.0'] }]])(
  'with %j, a machine gets its policies, and keeps its placement through a resize and a new disk',
  async (switches) => {
    const tenure = await startWith({ defaultPolicy: 'small', ...switches });
    const lab = await tenure.provision(
      inProduction([{ name: 'a', size: 'large', placementPolicy: 'site-a' }]),
    );
    expect(await onlyMachine(tenure)).toMatchObject({
      cpus: 4,
      memoryMb: 8192,
      policies: ['large', 'site-a'],
    });
    expect(lab.machines[0].size).toBe('large');

    await tenure.succeed('lab', { action: 'resize', size: 'small', allowRestart: true });
    await tenure.succeed('lab', { action: 'add-disk', name: 'logs', sizeGb: 1 });

    expect(await onlyMachine(tenure)).toMatchObject({ cpus: 2, power: 'on', policies: ['small', 'site-a'] });
    expect((await tenure.deployment('lab')).drift).toEqual([]);
  },
);

test('numbers that the policy fixes otherwise are refused with the sizes, before a machine is stopped', async () => {
  const tenure = await startWith({ defaultPolicy: 'small' });
  expect(await refusalOf(tenure, { cpus: 8 })).toMatch(/machines\[0\].cpus: .*small fixes it at 2.*large/);
  await tenure.provision(inProduction([{ name: 'a', cpus: 2 }]));

  const { detail } = await tenure.refusal('lab', { action: 'resize', memoryMb: 4096, allowRestart: true });

  expect(detail).toMatch(/memoryMb: .*small fixes it at 2048.*large/);
});

test('a policy that leaves numbers open is applied though it changes none, and they stay in the export', async () => {
  const tenure = await startWith();
  await tenure.provision(inProduction([{ name: 'a', cpus: 2, power: 'off' }]));

  await tenure.succeed('lab', { action: 'resize', size: 'two-cpus' });
  await tenure.succeed('lab', { action: 'resize', memoryMb: 4096 });

  expect(await onlyMachine(tenure)).toMatchObject({ memoryMb: 4096, policies: ['two-cpus'] });
  expect(JSON.stringify((await tenure.api.get('/v1/deployments/lab/spec')).body)).toContain(
    '"memoryMb":4096',
  );
});

test('a file changes a size by its policy, and then has nothing more to do', async () => {
  const tenure = await startWith();
  const file = (size) => inProduction([{ name: 'a', size, power: 'off' }]);
  await tenure.provision(file('small'));

  await tenure.finish((await tenure.api.put('/v1/deployments/lab', file('large'))).body);

  expect(await onlyMachine(tenure)).toMatchObject({ cpus: 4, policies: ['large'] });
  expect((await tenure.api.put('/v1/deployments/lab?dryRun=true', file('large'))).body.changes).toEqual([]);
});

test('what does not exist is refused with the candidates', async () => {
  const tenure = await startWith();

  expect(await refusalOf(tenure, { size: 'smal' })).toMatch(/size: .*Did you mean "small"/);
  expect(await refusalOf(tenure, { size: 'site-a' })).toMatch(/size: .*Choose from .*large/);
  expect(await refusalOf(tenure, { placementPolicy: 'site-b' })).toMatch(/placementPolicy: .*"site-a"/);
});

test('what shares its name is refused with the ids, and each of those is accepted', async () => {
  const tenure = await startWith();
  const second = async (machine) => idsIn(await refusalOf(tenure, machine))[1];
  const template = await second({ image: 'Linux/twin' });
  expect(await second({ image: 'Linux/twin/db' })).toBe(template);
  expect(await refusalOf(tenure, { image: template })).toContain(`${template}/db`);
  const [placementPolicy, network] = [
    await second({ placementPolicy: 'licensed' }),
    await second({ networks: ['backend'] }),
  ];
  const [other] = idsIn(await refusalOf(tenure, { networks: ['backend'] }));
  expect(await refusalOf(tenure, { networks: [network, other] })).toContain(
    'only one network called backend',
  );

  const lab = await tenure.provision(
    inProduction([{ name: 'a', image: `${template}/db`, placementPolicy, networks: [network] }]),
  );

  expect(lab.machines).toMatchObject([{ memoryMb: 768, addresses: ['10.61.0.10'] }]);
  const machines = [{ name: 'b', image: 'Linux/ubuntu', networks: [other] }];
  expect((await tenure.refusal('lab', { action: 'add-machines', machines })).detail).toContain(
    'only one network',
  );
});

test('one CPU is given to a copy of a template with two cores to a socket', async () => {
  const tenure = await startWith();

  await tenure.provision(vApp([{ name: 'a', image: 'Linux/imported', cpus: 1 }]));

  expect(await onlyMachine(tenure)).toMatchObject({ cpus: 1 });
});
