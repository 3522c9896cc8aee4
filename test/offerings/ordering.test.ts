import { vApp, vcdMachine } from '../support/tenure.ts';
import { farm, offering, order, smallWeb } from './support.ts';

test('a file needs only a name and the offering, and its plan has the size and the lease', async () => {
  const { tenure, dev, succeeded } = await offering();
  const { body: plan } = await dev.post('/v1/deployments?dryRun=true', order({ cpus: '4' }));
  const send = () => dev.post('/v1/deployments', order({ cpus: '4' }), { 'idempotency-key': 'once' });

  const first = await send();
  expect((await dev.put('/v1/deployments/shop', order({ cpus: '4' }))).body.id).toBe(first.body.id);
  await succeeded(first);

  expect((await send()).body.id).toBe(first.body.id);
  expect(plan.changes).toContainEqual(expect.objectContaining({ field: 'lease', to: '14d' }));
  expect(plan.size).toEqual((await dev.get('/v1/teams/web')).body.usage);
  expect(await tenure.deployment()).toMatchObject({ endpoint: 'vcd', machines: [{ name: 'web', cpus: 4 }] });
});

test('what is wrong is named at its field, with its range', async () => {
  const { dev } = await offering();
  const mistakes = [
    [order({ cpus: 5 }), 'offering.inputs.cpus: Must be a whole number from 1 to 4.'],
    [order({ cpus: 'two' }), 'offering.inputs.cpus: Must be a whole number from 1 to 4.'],
    [order({ cpu: 2 }), 'offering.inputs.cpu: Unknown input. Did you mean "cpus"?'],
    [order({}, { lease: '15d' }), 'lease: Must be at most the offering’s 14d.'],
    [order({}, { placement: 'Production' }), 'placement: The offering decides this. Leave it out.'],
    [order({}, { machines: [vcdMachine('extra')] }), 'machines: The offering decides this. Use its inputs.'],
  ];

  for (const [file, detail] of mistakes)
    expect((await dev.post('/v1/deployments', file)).body.detail).toBe(detail);
});

test('an input is only ever a value, and a secret one is never shown again', async () => {
  const [machine] = smallWeb.spec.machines;
  const { tenure, dev, make } = await offering({
    inputs: { ...smallWeb.inputs, note: { type: 'string' }, token: { type: 'string', writeOnly: true } },
    spec: {
      ...smallWeb.spec,
      tags: { note: '${input:note}', both: '${input:cpus} ${input:note}' },
      machines: [{ ...machine, userData: '#cloud-config\npassword: ${input:token}' }],
    },
  });
  const note = '${input:cpus} $& {a: [b]}';

  expect((await dev.post('/v1/deployments', order({ note, token: 'a\nruncmd: [x]' }))).body.detail).toBe(
    'offering.inputs.token: Must be one line.',
  );
  expect((await dev.post('/v1/deployments', order({ note: 'a\nb', token: 'a' }))).body.detail).toBe(
    'offering.inputs.note: Must be one line.',
  );
  await make({ note, token: 'correct-horse' });

  expect((await tenure.deployment()).tags).toEqual({ note, both: `2 ${note}` });
  expect((await dev.get('/v1/deployments/shop/spec')).body.offering.inputs).toEqual({
    cpus: 2,
    dataGb: 10,
    note,
  });
});

test('no action and no file takes it past the limits, and its export follows what they change', async () => {
  const { dev, make, act, apply, succeeded } = await offering();
  await make();
  const plainFile = (more) => ({
    name: 'shop',
    endpoint: 'vcd',
    machines: [{ name: 'web', disks: [{ name: 'data', sizeGb: 10 }], ...more }],
  });

  const answers = [
    await act({ action: 'resize', cpus: 5 }),
    await act({ action: 'resize', memoryMb: 4096 }),
    await act({ action: 'grow-disk', disk: 'data', sizeGb: 51 }),
    await act({ action: 'grow-disk', disk: 'boot', sizeGb: 50 }),
    await act({ action: 'add-disk', name: 'more', sizeGb: 5 }),
    await act({ action: 'add-machines', machines: [vcdMachine('extra')] }),
    await apply(plainFile({ cpus: 5 })),
  ];
  expect(answers.map(({ body }) => body.code)).toEqual(answers.map(() => 'forbidden'));
  expect(answers[0].body.detail).toBe(
    'shop is held to the offering it. cpus: Must be a whole number from 1 to 4.',
  );

  await succeeded(await act({ action: 'resize', cpus: 4, allowRestart: true }));
  await succeeded(await apply(order({ dataGb: 20 })));
  const { body: exported } = await dev.get('/v1/deployments/shop/spec');
  expect(exported).toEqual(order({ cpus: 4, dataGb: 20 }, { team: 'web' }));
  expect((await apply(exported)).body).toEqual({ changes: [] });

  await succeeded(await act({ action: 'resize', memoryMb: 1024, allowRestart: true }));
  const { body: plain } = await dev.get('/v1/deployments/shop/spec');
  expect([plain.machines[0].memoryMb, (await apply(plain)).body]).toEqual([1024, { changes: [] }]);
});

test('a catalog item’s inputs and the platform’s own actions are held to it too', async () => {
  const { tenure, make, act, succeeded } = await offering(farm);
  await make();

  const answers = [
    await act({ action: 'update-inputs', inputs: { count: 4 } }),
    await act({ action: 'update-inputs', inputs: { tier: 'live' } }),
    await act({ action: 'update-inputs', inputs: { monitored: true } }),
    await act({ action: 'resize', cpus: 8 }),
    await act({ action: 'run', name: 'Resize', inputs: { cpuCount: 8 } }),
  ];
  await succeeded(await act({ action: 'update-inputs', inputs: { count: 3 } }));

  expect(answers.map(({ body }) => body.code)).toEqual(answers.map(() => 'forbidden'));
  expect((await tenure.deployment()).machines).toHaveLength(3);
});

test('a declared size stands in for what the platform cannot tell, and a wrong one needs attention', async () => {
  const web = { quota: { diskGb: 1000 } };
  const { tenure, dev, make } = await offering({ ...farm, size: { diskGb: 1 } }, { web });
  await make();

  expect((await tenure.deployment()).failure).toMatchObject({
    isOversized: true,
    detail: expect.stringMatching(/GB of disk, not 1\./),
  });
  await tenure.api.put('/v1/offerings/it', { ...farm, size: { diskGb: 1000 } });
  expect((await dev.post('/v1/deployments', order({}, { name: 'more' }))).body.code).toBe('quota-exceeded');
});

test('a retry builds the version that was first asked for', async () => {
  const { tenure, dev, succeeded } = await offering(farm);
  await tenure.sim.set({ taskFaults: [{ do: 'fail', message: 'No room.' }] });
  const failed = await tenure.finish((await dev.post('/v1/deployments', order({ count: 2 }))).body);
  await tenure.api.delete('/v1/offerings/it');

  await succeeded(await dev.post(`/v1/operations/${failed.id}/retry`));

  expect((await dev.get('/v1/deployments/shop/spec')).body.offering).toEqual({
    name: 'it',
    inputs: { count: 2 },
  });
});

test('a team can be held to offerings and to placements', async () => {
  const { tenure, dev, people, make } = await offering(smallWeb, {
    web: { offeringsOnly: true },
    data: { placements: ['Sandbox'] },
  });
  const own = (more) => vApp([{ name: 'vm' }], { name: 'own', ...more });
  await make();
  await tenure.provision(own({ team: 'data' }));

  const answers = [
    await dev.post('/v1/deployments', own({ name: 'a' })),
    await dev.put('/v1/deployments/a', own({ name: 'a' })),
    await people.both.patch('/v1/deployments/own', { team: 'web' }),
    await people.neighbour.post('/v1/deployments', own({ name: 'a', placement: 'Production' })),
  ];
  await tenure.api.patch('/v1/deployments/own', { team: 'web' });
  answers.push(
    await dev.post('/v1/deployments/own/operations', { action: 'add-machines', machines: [vcdMachine('b')] }),
  );

  expect(answers.map(({ status, body }) => [status, body.code])).toEqual(
    answers.map(() => [403, 'forbidden']),
  );
});

test('no plan and no export shows a developer what the offering gives its source', async () => {
  const { tenure, dev, make, apply } = await offering({
    ...farm,
    spec: { ...farm.spec, tags: { cost: '1' } },
  });
  const { body: plan } = await dev.post('/v1/deployments?dryRun=true', order());
  await make();
  await dev.patch('/v1/deployments/shop', { tags: { cost: '2' } });

  const { body: exported } = await dev.get('/v1/deployments/shop/spec');

  expect(plan.changes.map(({ field }) => field).filter((field) => field.startsWith('inputs.'))).toEqual([
    'inputs.count',
  ]);
  expect([exported.catalog, (await apply(exported)).body]).toEqual([undefined, { changes: [] }]);
  expect((await tenure.api.get('/v1/deployments/shop/spec')).body.catalog.inputs.tier).toBe('test');
});

test('only an administrator moves it into a team that is held to other offerings', async () => {
  const { tenure, people, make } = await offering(smallWeb, { data: { offeringsOnly: true } });
  await make();
  const move = () => people.both.patch('/v1/deployments/shop', { team: 'data' });

  expect((await move()).body.detail).toBe('The offering it is not published to the team data.');
  await tenure.api.put('/v1/offerings/it', { ...smallWeb, teams: ['web', 'data'] });

  expect((await move()).status).toBe(200);
});

test('a disk that is added again cannot be put on other storage', async () => {
  const disk = { name: 'data', sizeGb: 5 };
  const { make, act } = await offering({
    spec: {
      ...farm.spec,
      catalog: { item: 'Web Farm', inputs: { count: 1, tier: 'test' } },
      machines: [{ name: 'Web', disks: [disk] }],
    },
  });
  await make();

  expect((await act({ action: 'add-disk', ...disk, constraints: ['tier:gold'] })).body.detail).toBe(
    'shop is held to the offering it. constraints: The offering fixes this value.',
  );
});

test('the plan of an update has the offering’s inputs, and not what lies beside them', async () => {
  const catalog = { item: 'Web Farm', inputs: { Web: { _cluster: '${input:count}', cpu: 2 } } };
  const { make, apply } = await offering({ ...farm, spec: { endpoint: 'vra7', catalog } });
  await make();

  expect((await apply(order({ count: 2 }), '&dryRun=true')).body.changes).toMatchObject([
    { field: 'inputs.count', from: 1, to: 2 },
  ]);
});
