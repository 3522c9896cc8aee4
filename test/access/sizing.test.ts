import { deploying, server } from '../support/azure.ts';
import { startCompany } from '../support/teams.ts';
import { vApp } from '../support/tenure.ts';

const usageOf = async (tenure) => (await tenure.api.get('/v1/teams/web')).body.usage;
const farm = (count, kind = 'catalog') => ({
  name: 'farm',
  endpoint: 'vra8',
  [kind]: { [kind === 'catalog' ? 'item' : 'name']: 'Web Farm', inputs: { count } },
});
const cluster = (count, more = {}) => ({
  name: 'farm',
  endpoint: 'vra7',
  catalog: { item: 'Web Farm', inputs: { Web: { _cluster: count, ...more } } },
});
const servers = (count, properties = {}) =>
  deploying(
    Array.from({ length: count }, (_, index) => server(`vm${index}`, properties)).flat(),
    {},
    { name: 'farm' },
  );

/** The clock stands still during a request, so a what-if has to be answered at once. */
async function startWith(quota, more = {}) {
  const company = await startCompany({ web: { quota, ...more } });
  await company.tenure.sim.set({ azure: { whatIfIsAsync: false } });
  const post = async (path, body) =>
    (await company.people.operator.post(`/v1/deployments${path}`, body)).body;
  return { ...company, post };
}

test.each([
  ['a catalog item on vRA 8', farm],
  ['a blueprint', (count) => farm(count, 'blueprint')],
  ['a catalog item on vRA 7', cluster],
  ['an ARM template', servers],
])('%s counts as the machines that it will make', async (_, specOf) => {
  const { tenure, post } = await startWith({ machines: 3, cpus: 100, memoryMb: 100_000 });

  expect((await post('', specOf(4))).detail).toContain('0 of its 3 machines, and this needs 4 more');
  const { size } = await post('?dryRun=true', specOf(3));
  const provision = await post('', specOf(3));
  expect((await post('', vApp([{ name: 'vm' }]))).code).toBe('quota-exceeded');

  expect((await tenure.finish(provision)).status).toBe('succeeded');
  expect(Object.keys(size)).toEqual(expect.arrayContaining(['machines', 'cpus', 'memoryMb']));
  expect(await usageOf(tenure)).toMatchObject(size);
});

test.each([
  ['an image on vCD', vApp([{ name: 'vm', disks: [{ name: 'data', sizeGb: 5 }] }])],
  ['a sizing policy', vApp([{ name: 'vm', size: 'small' }], { placement: 'Production' })],
  ['a request template', cluster(2, { cpu: 3 })],
  [
    'sized disks on Azure',
    servers(2, { storageProfile: { osDisk: { createOption: 'FromImage', diskSizeGB: 64 } } }),
  ],
])('every figure of %s is known beforehand', async (_, spec) => {
  const { tenure, post } = await startWith({ diskGb: 1000 });
  const { size, needsApproval } = await post('?dryRun=true', spec);

  await tenure.finish(await post('', spec));

  expect([size, needsApproval]).toEqual([await usageOf(tenure), undefined]);
});

test.each([
  ['vRA 8', farm(2), (count) => ({ count }), farm],
  ['vRA 7', cluster(2), (_cluster) => ({ Web: { _cluster } }), cluster],
])('an update on %s is held to it, as an action and from a file', async (_, spec, inputsOf, fileOf) => {
  const { tenure, people, post } = await startWith({ machines: 3 });
  await tenure.finish(await post('', spec));
  const update = (count) => post('/farm/operations', { action: 'update-inputs', inputs: inputsOf(count) });

  expect((await update(4)).code).toBe('quota-exceeded');
  expect((await people.operator.put('/v1/deployments/farm', fileOf(4))).body.code).toBe('quota-exceeded');
  expect((await tenure.finish(await update(3))).status).toBe('succeeded');
});

test('a request waits for an approver, and says why, if a limited figure cannot be known', async () => {
  const { tenure, people, post } = await startWith({ diskGb: 1000 });
  const why = 'vra8 cannot tell beforehand how many of these it adds: GB of disk.';

  expect((await people.operator.put('/v1/deployments/farm?dryRun=true', farm(2))).body).toMatchObject({
    needsApproval: true,
    whyApproval: expect.stringContaining(why),
  });
  const waiting = await post('', farm(2));
  expect(waiting).toMatchObject({ status: 'awaiting-approval', details: expect.stringContaining(why) });
  expect(waiting.waitingFor).toBe('an approver of the team web, since its size cannot be known');

  await people.approver.post(`/v1/operations/${waiting.id}/approve`);
  expect((await tenure.finish(waiting)).status).toBe('succeeded');
  expect((await tenure.provision({ ...farm(1), name: 'by-admin', team: 'web' })).status).toBe('ready');
});

test('a platform’s own action waits unless it is known to add nothing that is limited', async () => {
  const { tenure, post } = await startWith({ cpus: 4 });
  await tenure.finish(await post('', farm(1)));
  const waits = async (name, inputs) =>
    (await post('/farm/operations?dryRun=true', { action: 'run', name, inputs })).needsApproval;

  expect(await waits('Resize', { cpuCount: 16 })).toBe(true);
  expect(await waits('Update.Tags', { tags: [] })).toBeUndefined();
});

test('a revert cannot bring back a size that there is no room for', async () => {
  const { tenure, post } = await startWith({ cpus: 4 });
  await tenure.finish(await post('', vApp([{ name: 'vm', cpus: 4 }], { name: 'a' })));
  await tenure.succeed('a', { action: 'snapshot' });
  await tenure.succeed('a', { action: 'resize', cpus: 1, allowRestart: true });
  await tenure.finish(await post('', vApp([{ name: 'vm', cpus: 2 }], { name: 'b' })));

  expect((await post('/a/operations', { action: 'revert-snapshot' })).code).toBe('quota-exceeded');
});

test.each([
  [
    'an action on vRA 8',
    farm,
    (count) => ['post', '/operations', { action: 'update-inputs', inputs: { count } }],
  ],
  ['a file on vRA 7', cluster, (count) => ['put', '', cluster(count)]],
])('an update is sized again at its approval, as %s', async (_, specOf, updateTo) => {
  const { tenure, people, post } = await startWith({ machines: 4 }, { approvals: ['update-inputs'] });
  const approve = async ({ id }) => (await people.approver.post(`/v1/operations/${id}/approve`)).body;
  await tenure.finish(await post('', specOf(3)));
  const [method, path, body] = updateTo(4);
  const { body: growth } = await people.operator[method](`/v1/deployments/farm${path}`, body);

  const inputs = specOf(1).catalog.inputs;
  await tenure.finish(
    await approve(await post('/farm/operations', { action: 'update-inputs', inputs, allowDataLoss: true })),
  );
  await tenure.finish(await post('', { ...specOf(2), name: 'other' }));

  expect((await approve(growth)).detail).toContain('3 of its 4 machines, and this needs 3 more');
});

test('an update whose size can no longer be told is approved only once it can', async () => {
  const { tenure, people, post } = await startWith({ machines: 4 }, { approvals: ['update-inputs'] });
  await tenure.finish(await post('', farm(1)));
  const growth = await post('/farm/operations', { action: 'update-inputs', inputs: { count: 2 } });
  const approve = () => people.approver.post(`/v1/operations/${growth.id}/approve`);

  const ahead = await post('/farm/operations', { action: 'power-off' });
  expect((await approve()).body.code).toBe('plan-changed');
  await tenure.finish(ahead);

  expect((await approve()).status).toBe(200);
});

test('a scale set is no way round the number of machines', async () => {
  const { post } = await startWith({ machines: 3 });
  const type = 'Microsoft.Compute/virtualMachineScaleSets';
  const pool = {
    type,
    apiVersion: '2024-07-01',
    name: 'pool',
    location: 'westeurope',
    sku: { capacity: 30 },
  };

  expect((await post('?dryRun=true', deploying([pool]))).whyApproval).toContain('adds: machines.');
});
