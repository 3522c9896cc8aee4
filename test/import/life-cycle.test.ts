import { azureDirectly, idOf, network, sandbox, server, templateOf } from '../support/azure.ts';
import { fromNow, platforms, startQuickly } from '../support/platforms.ts';
import { linuxServer, vApp } from '../support/tenure.ts';
import { vra8As } from '../support/vra8-colleague.ts';
import { imported, manage, unmanaged } from './support.ts';

const unmanagedOn = async ({ api }, endpoint, query = '') =>
  (await api.get(`/v1/endpoints/${endpoint}/unmanaged${query}`)).body;
const idsOf = (things) => things.map(({ id, platformId = id }) => platformId).sort();
const withData = { name: 'web', disks: [{ name: 'data', sizeGb: 5, keep: true }] };

test.each(platforms)(
  'on $name, an import only reads, and once managed the deployment is changed and destroyed',
  async ({ spec }) => {
    const tenure = await startQuickly({}, { config: { lease: { default: '14d' } } });
    const { endpoint, platformId, machines } = await unmanaged(tenure, spec(2));
    const there = await tenure.sim.inventory();
    const since = await fromNow(tenure);

    expect((await unmanagedOn(tenure, endpoint)).items).toMatchObject([
      { kind: 'deployment', platformId, placement: 'Sandbox' },
    ]);
    const { ownable } = (
      await tenure.api.get(`/v1/endpoints/${endpoint}/whereabouts?platformId=${platformId}`)
    ).body;
    const request = { endpoint, platformId, name: 'moved', owned: ownable ?? undefined };
    const { changes } = (await tenure.api.post('/v1/imports?dryRun=true', request)).body;
    expect(changes.filter(({ field }) => field === 'machine')).toHaveLength(2);
    expect((await tenure.deployment('moved')).code).toBe('not-found');

    const { id } = await imported(tenure, request);
    const deployment = await tenure.deployment('moved');
    expect(deployment).toMatchObject({
      status: 'ready',
      management: 'observe',
      platformId,
      lease: { expiresAt: null },
      schedule: null,
      drift: [],
    });
    expect(idsOf(deployment.machines)).toEqual(idsOf(machines));
    expect((await tenure.submit('/imports', request)).id).toBe(id);
    expect((await unmanagedOn(tenure, endpoint)).items).toEqual([]);
    expect((await tenure.refusal('moved', { action: 'destroy' })).remedy).toEqual({
      kind: 'manage',
      params: { deployment: 'moved' },
    });
    expect((await since()).requests.filter(({ method }) => method !== 'GET')).toEqual([]);

    await manage(tenure, 'moved');
    await tenure.succeed('moved', { action: 'power-off' });
    expect((await tenure.sim.inventory('machine')).map(({ power }) => power)).toEqual(['off', 'off']);
    const { receipt } = await tenure.succeed('moved', { action: 'destroy' });
    expect(await tenure.sim.inventory()).toEqual([]);
    expect(idsOf(receipt.filter(({ outcome }) => outcome === 'deleted'))).toEqual(
      expect.arrayContaining(idsOf(there)),
    );
  },
);

describe('one platform object never belongs to two records', () => {
  test('of simultaneous imports, one succeeds and the others hold nothing', async () => {
    const tenure = await startQuickly();
    const { platformId, machines } = await unmanaged(tenure, vApp(['web', 'db']));

    const answers = await Promise.all(
      [platformId, platformId, ...idsOf(machines)].map((id, index) =>
        tenure.api.post('/v1/imports', { endpoint: 'vcd', platformId: id, name: `try-${index}` }),
      ),
    );
    const codes = [];
    for (const { status, body } of answers)
      codes.push(status === 202 ? ((await tenure.finish(body)).error?.code ?? 'imported') : body.code);

    expect(codes.sort()).toEqual(['already-managed', 'already-managed', 'already-managed', 'imported']);
    expect((await tenure.api.get('/v1/deployments')).body.items).toMatchObject([
      { platformId, status: 'ready' },
    ]);
  });

  test('what Tenure made is refused: a vApp, its machine, and its disk whether attached or kept', async () => {
    const tenure = await startQuickly();
    const { platformId, machines } = await tenure.provision(vApp([withData]));
    const disk = machines[0].disks[1].platformId;
    const refusalOf = async (id) =>
      (await tenure.api.post('/v1/imports', { endpoint: 'vcd', platformId: id, name: 'again' })).body;

    for (const id of [platformId, machines[0].platformId, disk])
      expect(await refusalOf(id)).toMatchObject({
        code: 'already-managed',
        detail: expect.stringContaining('the deployment lab'),
      });
    await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
    await tenure.skip(1);

    expect(await refusalOf(disk)).toMatchObject({
      code: 'already-managed',
      detail: expect.stringContaining('kept disk'),
    });
    expect((await unmanagedOn(tenure, 'vcd')).items).toEqual([]);
  });

  test('a deployment that Tenure is making, and whose id it never heard, is refused', async () => {
    const tenure = await startQuickly({
      faults: [{ method: 'POST', path: '/composeVApp', do: 'lose-reply' }],
    });
    await tenure.submit('/deployments', vApp(['web']));
    const [{ id }] = await tenure.until(
      async () => (await tenure.sim.inventory('deployment')).at(0) && tenure.sim.inventory('deployment'),
    );

    const { body } = await tenure.api.post('/v1/imports', { endpoint: 'vcd', platformId: id, name: 'other' });

    expect((await tenure.deployment('lab')).platformId).toBeNull();
    expect(body.code).toBe('already-managed');
  });
});

test('an import that fails lets go of its name and of what it had claimed', async () => {
  const tenure = await startQuickly({}, { endpoint: { concurrency: 1 } });
  const { platformId } = await unmanaged(tenure, vApp(['web']));
  await tenure.submit('/deployments', vApp(['slow'], { name: 'ahead' }));
  const waiting = await tenure.submit('/imports', { endpoint: 'vcd', platformId });

  await tenure.api.post(`/v1/operations/${waiting.id}/cancel`);

  expect(await tenure.deployment('lab')).toMatchObject({ status: 'released', machines: [] });
  await imported(tenure, { endpoint: 'vcd', platformId });
});

test('a disk that an import does not list stays someone else’s, and can then be imported on its own', async () => {
  const tenure = await startQuickly();
  const { platformId, machines } = await unmanaged(tenure, vApp([withData]));
  await imported(tenure, { endpoint: 'vcd', platformId, listed: idsOf(machines) });
  await manage(tenure, 'lab');

  await tenure.succeed('lab', { action: 'destroy' });
  await tenure.skip(1);
  expect(await tenure.keptDisks()).toEqual([]);
  const [disk] = (await unmanagedOn(tenure, 'vcd')).items;
  await imported(tenure, { endpoint: 'vcd', platformId: disk.platformId });

  const [kept] = await tenure.keptDisks();
  expect(kept).toMatchObject({ platformId: machines[0].disks[1].platformId, sizeGb: 5, status: 'available' });
  await tenure.finish((await tenure.api.delete(`/v1/disks/${kept.id}`)).body);
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('on vRA 8, a deployment is not deleted while that would take a kept disk along', async () => {
  const tenure = await startQuickly();
  const { api } = await vra8As(tenure.sim);
  const make = async (collection, body) => {
    const answer = await api.post(`/iaas/api/${collection}?apiVersion=2021-07-15`, body);
    await tenure.skip(1);
    return answer.body;
  };
  const projectId = (await api.get('/iaas/api/projects')).body.content.find(
    ({ name }) => name === 'Sandbox',
  ).id;
  const { id: deploymentId } = await make('deployments', { name: 'lab', projectId });
  await make('block-devices', { name: 'data', projectId, deploymentId, capacityInGB: 5 });
  const [disk] = await tenure.sim.inventory('disk');
  await make('machines', { name: 'web', projectId, deploymentId, image: 'ubuntu', flavor: 'small' });
  const [machine] = await tenure.sim.inventory('machine');
  await make(`machines/${machine.id}/disks`, { blockDeviceId: disk.id });
  await imported(tenure, { endpoint: 'vra8', platformId: disk.id, listed: [machine.id, disk.id] });
  await manage(tenure, 'lab');

  const { error } = await tenure.act('lab', { action: 'destroy' });

  expect(error.detail).toContain('would delete the disk data');
  expect(idsOf(await tenure.sim.inventory())).toEqual([deploymentId, disk.id].sort());
});

test('on Azure, only what was confirmed as ours is ever deleted', async () => {
  const tenure = await startQuickly();
  const platformId = `${sandbox}/providers/Microsoft.Resources/deployments/Pair`;
  const template = templateOf([...server('ours'), ...server('theirs'), network('vnet')]);
  await (
    await azureDirectly(tenure.sim)
  ).send('PUT', platformId, { properties: { mode: 'Incremental', template } });
  await tenure.skip(5);
  const everything = idsOf(await tenure.sim.inventory());
  const owned = everything.filter((id) => /\/ours[^/]*$/.test(id));
  const stranger = await tenure.api.post('/v1/imports', {
    endpoint: 'azure',
    platformId,
    owned: [idOf('Network/virtualNetworks', 'shared-vnet')],
  });
  expect(stranger.body.errors).toMatchObject([{ path: 'owned[0]' }]);

  await imported(tenure, { endpoint: 'azure', platformId, owned: owned.map((id) => id.toUpperCase()) });
  await manage(tenure, 'Pair');
  await tenure.succeed('Pair', { action: 'power-off', machines: ['theirs'] });
  expect(
    (await tenure.refusal('Pair', { action: 'remove-machines', machines: ['theirs'] })).detail,
  ).toContain('never deletes theirs');
  const { changes } = (await tenure.api.delete('/v1/deployments/Pair?dryRun=true')).body;
  const { receipt } = await tenure.succeed('Pair', { action: 'destroy' });

  const rest = everything.filter((id) => !owned.includes(id) && id !== platformId.toLowerCase());
  expect([owned.length, rest.length]).toEqual([3, 4]);
  expect(JSON.stringify(changes.filter(({ to }) => to !== 'kept'))).not.toContain('theirs');
  expect(changes.flatMap(({ from, to }) => (to === 'kept' ? [from] : [])).sort()).toEqual(rest);
  expect(idsOf(await tenure.sim.inventory())).toEqual(rest);
  expect(idsOf(receipt.filter(({ outcome }) => outcome === 'kept'))).toEqual(rest);
});

test('what is unmanaged is listed by name, a page at a time', async () => {
  const tenure = await startQuickly();
  const colleague = await vra8As(tenure.sim);
  for (const name of ['Café (test)', 'api']) await colleague.deploy(name);
  await tenure.provision(linuxServer('bakery'));

  const first = await unmanagedOn(tenure, 'vra8', '?limit=2');
  const second = await unmanagedOn(tenure, 'vra8', `?limit=2&cursor=${encodeURIComponent(first.cursor)}`);

  expect([first, second].map(({ items }) => items.map(({ name }) => name))).toEqual([['api'], ['Cafe-test']]);
  expect(second.cursor).toBeUndefined();
});
