import { deployments, MINUTE, vra8 } from './vra8-client.ts';

const machines = '/iaas/api/machines';

test('a new machine is searchable late, is renamed, and gets its address after power-on', async () => {
  const vra = await vra8();
  const { status, body } = await vra.orderMachine();
  expect([status, body.status, body.resources]).toEqual([202, 'INPROGRESS', undefined]);
  expect(await vra.list(machines)).toEqual([]);
  vra.wait(500);
  expect(await vra.list(machines)).toMatchObject([{ provisioningStatus: 'PROVISIONING' }]);
  vra.wait(550);
  const [path] = (await vra.read(body.selfLink)).resources;
  const machine = await vra.read(path);
  expect([machine.powerState, machine.address]).toEqual(['ON', undefined]);
  expect(machine.name).not.toBe('web');
  vra.wait();
  expect((await vra.read(path)).address).toMatch(/^10\.20\./);
});

test('a static address that is taken fails the tracker, and leaves a machine to delete', async () => {
  const vra = await vra8();
  const [lan] = await vra.list("/iaas/api/fabric-networks?$filter=name eq 'lan'");
  const nics = [{ fabricNetworkId: lan.id, addresses: ['10.20.0.5'] }];
  expect((await vra.read(`${machines}/${await vra.machine({ nics })}`)).address).toBe('10.20.0.5');
  expect(await vra.outcome(vra.orderMachine({ nics }))).toMatchObject({
    status: 'FAILED',
    message: expect.stringContaining('already allocated'),
  });
  expect(await vra.inventory('machine')).toMatchObject([{ power: 'on' }, { power: 'off' }]);
});

test.each([
  { image: 'plan9' },
  { flavor: 'huge' },
  { projectId: 'none' },
  { nics: [{ fabricNetworkId: 'none' }] },
])('a machine with %j is refused', async (wrong) => {
  const vra = await vra8();
  expect((await vra.orderMachine(wrong)).status).toBe(400);
  expect(await vra.inventory()).toEqual([]);
});

test('a filter’s tag halves may match different tags, and a dotted key matches nothing', async () => {
  const vra = await vra8();
  await vra.machine({
    tags: [
      { key: 'a', value: '1' },
      { key: 'b', value: '2' },
    ],
    customProperties: { mark: "it's", 'x.y': 'z' },
  });
  const count = async (filter) => (await vra.list(`${machines}?$filter=${filter}`)).length;
  expect(await count("tags.item.key eq 'a' and tags.item.value eq '2'")).toBe(1);
  expect(await count("(name eq 'db*' or name eq 'web*') and customProperties.mark eq 'it''s'")).toBe(1);
  expect(await count("name ne 'web*'")).toBe(0);
  expect(await count("customProperties.x.y eq 'z'")).toBe(0);
  expect((await vra.get(`${machines}?$filter=name like 'web'`)).status).toBe(400);
});

test('250 machines come in pages, with a total only on request', async () => {
  const vra = await vra8();
  await vra.machine({ machineCount: 250 });
  expect(await vra.read(machines)).toEqual({ content: expect.any(Array), numberOfElements: 100 });
  expect(await vra.read(`${machines}?$top=999&$count=true`)).toMatchObject({
    numberOfElements: 200,
    totalElements: 250,
  });
  expect(await vra.list(`${machines}?$skip=200`)).toHaveLength(50);
});

test.each([
  ['fails', 'FAILED'],
  ['waits', 'FINISHED'],
])('machines work side by side, but a second task on one %s', async (iaasSecondTask, status) => {
  const vra = await vra8({ iaasSecondTask });
  const [first, second] = [await vra.machine(), await vra.machine()];
  for (const id of [first, second]) await vra.post(`${machines}/${id}/operations/shutdown`);
  const again = await vra.post(`${machines}/${first}/operations/power-on`);
  vra.wait(1100);
  expect(await vra.list(machines)).toMatchObject([{ powerState: 'GUEST_OFF' }, { powerState: 'GUEST_OFF' }]);
  expect((await vra.outcome(again)).status).toBe(status);
});

test.each([
  [false, 'name=large', 4, ['on', 'off', 'on']],
  [false, 'name=large&rebootMachine=false', 2, ['on']],
  [true, 'cpuCount=4&rebootMachine=false', 4, ['on']],
  [true, 'name=small&rebootMachine=false', 2, ['on']],
])('with hotAdd %s, a resize by %s leaves %i CPUs', async (hotAdd, query, cpus, power) => {
  const vra = await vra8({ hotAdd });
  const id = await vra.machine({ flavor: 'medium' });
  await vra.outcome(vra.post(`${machines}/${id}/operations/resize?${query}`));
  expect(await vra.inventory('machine')).toMatchObject([{ cpus }]);
  expect(await vra.powerChanges()).toEqual(power);
});

test('snapshots are a bare array, and a revert needs apiVersion', async () => {
  const vra = await vra8();
  const path = `${machines}/${await vra.machine()}`;
  await vra.outcome(vra.post(`${path}/operations/snapshots`, { name: 'before' }));
  const [{ id }] = await vra.read(`${path}/snapshots`);
  expect((await vra.post(`${path}/operations/revert/${id}`)).status).toBe(400);
  await vra.outcome(vra.post(`${path}/operations/revert/${id}?apiVersion=2021-07-15`));
  expect((await vra.read(path)).powerState).toBe('OFF');
  await vra.outcome(vra.delete(`${path}/snapshots/${id}`));
  expect(await vra.inventory('other')).toEqual([]);
});

test.each([
  ['deployment-service', 1, undefined],
  ['custom-properties', undefined, '1'],
  ['nowhere', undefined, undefined],
])('a machine’s size can be shown in %s', async (iaasSizeShownIn, inResource, inProperties) => {
  const vra = await vra8({ iaasSizeShownIn });
  const { id, deploymentId, customProperties } = await vra.read(`${machines}/${await vra.machine()}`);
  expect((await vra.read(`${deployments}/${deploymentId}/resources/${id}`)).properties?.cpuCount).toBe(
    inResource,
  );
  expect(customProperties.cpuCount).toBe(inProperties);
});

test.each([
  ['failed-tracker', 202],
  [404, 404],
  [204, 204],
])('deleting a missing machine can answer with %s', async (missingMachineDelete, status) => {
  const vra = await vra8({ missingMachineDelete });
  expect((await vra.delete(`${machines}/none`)).status).toBe(status);
});

test.each([
  ['no-effect', 'FINISHED'],
  ['fail', 'FAILED'],
  ['slow', 'FAILED'],
])('a delete with the fault %s ends as %s, and the machine stays', async (fault, status) => {
  const vra = await vra8();
  const path = `${machines}/${await vra.machine()}`;
  await vra.set({ taskFaults: [{ kind: 'iaas:delete-machine', do: fault, ms: 180 * MINUTE }] });
  const answer = await vra.delete(path);
  expect((await vra.read(path)).provisioningStatus).toBe('SUSPEND');
  vra.wait(181 * MINUTE);
  expect((await vra.outcome(answer)).status).toBe(status);
  expect((await vra.read(path)).provisioningStatus).toBe('READY');
});

test('a create whose reply is lost still makes its machine', async () => {
  const vra = await vra8();
  await vra.set({ faults: [{ method: 'POST', path: machines, do: 'lose-reply' }] });
  await expect(vra.orderMachine()).rejects.toThrow();
  vra.wait();
  expect(await vra.inventory('machine')).toMatchObject([{ power: 'on' }]);
});
