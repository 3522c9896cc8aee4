import { vra8 } from './vra8-client.ts';

const disks = '/iaas/api/block-devices';
const machines = '/iaas/api/machines';

async function withAttachedDisk(switches = {}, settings = {}) {
  const vra = await vra8(switches);
  const machine = await vra.machine();
  const disk = await vra.disk(settings);
  await vra.outcome(vra.attach(machine, disk));
  return { vra, machine, disk };
}

test('a disk goes with its machine, and then answers 204 to a delete and 404 to a read', async () => {
  const { vra, machine, disk } = await withAttachedDisk();
  await vra.outcome(vra.delete(`${machines}/${machine}`));
  expect(await vra.inventory('disk')).toEqual([]);
  expect(await vra.delete(`${disks}/${disk}`)).toMatchObject({ status: 204, body: undefined });
  expect((await vra.get(`${disks}/${disk}`)).status).toBe(404);
});

test.each([
  [false, 200],
  [true, 404],
])(
  'with persistentIgnored %s, a persistent disk reads %i after its machine',
  async (persistentIgnored, status) => {
    const { vra, machine, disk } = await withAttachedDisk({ persistentIgnored }, { persistent: true });
    await vra.outcome(vra.delete(`${machines}/${machine}`));
    expect((await vra.get(`${disks}/${disk}`)).status).toBe(status);
  },
);

test('a detached disk outlives its machine, and its delete is tracked', async () => {
  const { vra, machine, disk } = await withAttachedDisk();
  await vra.outcome(vra.delete(`${machines}/${machine}/disks/${disk}`));
  expect((await vra.delete(`${machines}/${machine}/disks/${disk}`)).status).toBe(204);
  await vra.outcome(vra.delete(`${machines}/${machine}`));
  expect((await vra.read(`${disks}/${disk}`)).status).toBe('DETACHED');
  expect((await vra.delete(`${disks}/${disk}`)).status).toBe(202);
  vra.wait();
  expect(await vra.inventory('disk')).toEqual([]);
});

test.each([
  ['finished-tracker', 'FINISHED'],
  ['failed-tracker', 'FAILED'],
  [400, 400],
])('an attached disk is not deleted, which can look like %s', async (diskDeleteRefusal, seen) => {
  const { vra, disk } = await withAttachedDisk({ diskDeleteRefusal });
  const answer = await vra.delete(`${disks}/${disk}`);
  expect(answer.status === 202 ? (await vra.outcome(answer)).status : answer.status).toBe(seen);
  expect((await vra.read(`${disks}/${disk}`)).status).toBe('ATTACHED');
});

test('a persistent disk is deleted only with purge, and cannot be part of a machine’s create', async () => {
  const vra = await vra8();
  const disk = await vra.disk({ persistent: true });
  expect((await vra.orderMachine({ disks: [{ blockDeviceId: disk }] })).status).toBe(400);
  await vra.outcome(vra.delete(`${disks}/${disk}`));
  expect(await vra.dataDisks()).toHaveLength(1);
  await vra.outcome(vra.delete(`${disks}/${disk}?purge=true`));
  expect(await vra.dataDisks()).toEqual([]);
});

test('a forced delete leaves in vCenter a disk that vRA has forgotten', async () => {
  const { vra, disk } = await withAttachedDisk();
  await vra.outcome(vra.delete(`${disks}/${disk}?forceDelete=true`));
  expect((await vra.get(`${disks}/${disk}`)).status).toBe(404);
  expect(await vra.dataDisks()).toMatchObject([{ id: disk }]);
});

test('a disk grows, and never shrinks', async () => {
  const vra = await vra8();
  const resize = `${disks}/${await vra.disk()}?capacityInGB=`;
  expect((await vra.post(resize + 10)).status).toBe(204);
  expect((await vra.outcome(vra.post(resize + 20))).status).toBe('FINISHED');
  expect((await vra.outcome(vra.post(resize + 15))).status).toBe('FAILED');
  expect(await vra.dataDisks()).toMatchObject([{ sizeGb: 20 }]);
});

test('of two machines that race for a disk, one gets it', async () => {
  const vra = await vra8();
  const [first, second, disk] = [await vra.machine(), await vra.machine(), await vra.disk()];
  const answers = [await vra.attach(first, disk), await vra.attach(second, disk)];
  expect(answers).toMatchObject([{ status: 200 }, { status: 200 }]);
  expect((await vra.outcome(answers[1])).status).toBe('FAILED');
  expect(await vra.dataDisks()).toMatchObject([{ attachedTo: first }]);
});

test('a machine lists its boot disk and CD drive, and neither detaches', async () => {
  const vra = await vra8();
  const path = `${machines}/${await vra.machine()}/disks`;
  const drives = await vra.list(path);
  expect(drives.map(({ type }) => type).sort()).toEqual(['CDROM', 'HDD']);
  for (const { id } of drives) expect((await vra.outcome(vra.delete(`${path}/${id}`))).status).toBe('FAILED');
});

test('a deployment takes the detached disks that were created in it, and no others', async () => {
  const vra = await vra8();
  const { body } = await vra.post('/iaas/api/deployments', { name: 'shop', projectId: vra.projectId });
  await vra.disk({ deploymentId: body.id, persistent: true });
  const outside = await vra.disk();
  await vra.outcome(vra.delete(`/iaas/api/deployments/${body.id}`));
  expect(await vra.inventory()).toMatchObject([{ id: outside }]);
});

test.each([
  [false, 1],
  [true, 0],
])(
  'with detachedDisksStayInCatalogDeployment %s, %i detached template disk survives',
  async (detachedDisksStayInCatalogDeployment, count) => {
    const vra = await vra8({ detachedDisksStayInCatalogDeployment });
    const { path, machineId } = await vra.deploy('Linux Server', { disks: [{ label: 'data', size: 5 }] });
    const [{ id }] = await vra.dataDisks();
    await vra.outcome(vra.delete(`${machines}/${machineId}/disks/${id}`));
    await vra.outcome(vra.delete(path));
    expect(await vra.inventory()).toHaveLength(count);
  },
);

test('a disk that a colleague attached is lost with the machine', async () => {
  const vra = await vra8();
  const machine = await vra.machine();
  await vra.outside(machine, 'attach-disk', { name: 'theirs', sizeGb: 7 });
  expect(await vra.dataDisks()).toMatchObject([{ name: 'theirs', sizeGb: 7, attachedTo: machine }]);
  await vra.outside(machine, 'delete');
  expect(await vra.inventory('disk')).toEqual([]);
});
