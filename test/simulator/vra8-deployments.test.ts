import { DAY, deployments, MINUTE, vra8 } from './vra8-client.ts';

describe('logging in', () => {
  test('a token lapses when idle, and with age however much it is used', async () => {
    const [idle, old] = [await vra8({ tokenIdleMs: 25 * MINUTE }), await vra8({ tokenLifeMs: 30 * MINUTE })];
    for (const vra of [idle, old]) vra.wait(26 * MINUTE);
    expect(await idle.read(deployments)).toMatchObject({ status: 404, message: 'Token not found' });
    expect((await old.get(deployments)).status).toBe(200);
    old.wait(5 * MINUTE);
    expect((await old.get(deployments)).status).toBe(404);
  });

  test('release 9 announces itself, and takes each refresh token once', async () => {
    const vra = await vra8();
    expect((await vra.get('/automation/config.json')).status).toBe(404);
    await vra.set({ vra8: { release: '9' } });
    expect(atob((await vra.read('/automation/config.json')).applicationVersion)).toContain('9.0.0.0');
    const redeem = (token) =>
      vra.post('/tm/oauth/tenant/acme/token', `grant_type=refresh_token&refresh_token=${token}`, {
        'content-type': 'application/x-www-form-urlencoded',
      });
    const { body } = await redeem('simulated-api-token');
    expect(
      (await vra.get(deployments, undefined, { authorization: `Bearer ${body.access_token}` })).status,
    ).toBe(200);
    expect((await redeem('simulated-api-token')).status).toBe(400);
    expect((await redeem(body.refresh_token)).status).toBe(200);
  });
});

describe('blueprints', () => {
  const requests = '/blueprint/api/blueprint-requests';
  async function requestBlueprint(vra, inputs) {
    const [{ id: blueprintId }] = await vra.list('/blueprint/api/blueprints?name=Linux Server');
    return vra.post(requests, {
      blueprintId,
      blueprintVersion: '2',
      deploymentName: 'shop',
      projectId: vra.projectId,
      inputs,
    });
  }

  test('a request is accepted with 202, and builds what the catalog item does', async () => {
    const vra = await vra8();
    const { status, body } = await requestBlueprint(vra, { cpuCount: 2 });
    vra.wait();
    expect(status).toBe(202);
    expect(await vra.list(`${requests}?deploymentId=${body.deploymentId}`)).toMatchObject([
      { status: 'FINISHED' },
    ]);
    expect(await vra.inventory('machine')).toMatchObject([{ cpus: 2, power: 'on' }]);
  });

  test('a 201 can be a failure with no deployment', async () => {
    const { status, body } = await requestBlueprint(await vra8(), { cpuCount: 'two' });
    expect([status, body.status, body.deploymentId]).toEqual([201, 'FAILED', undefined]);
    expect(body.failureMessage).toContain('cpuCount');
  });

  test('a cancelled request builds nothing', async () => {
    const vra = await vra8();
    const path = `${requests}/${(await requestBlueprint(vra, {})).body.id}`;
    await vra.post(`${path}/actions/cancel`);
    vra.wait();
    expect((await vra.read(path)).status).toBe('CANCELLED');
    expect(await vra.inventory('machine')).toEqual([]);
  });
});

describe('requests', () => {
  test('one passes through COMPLETION, blocks others, and is still cancelable when done', async () => {
    const vra = await vra8();
    const { act } = await vra.deploy();
    const answer = await act('PowerOff');
    expect(answer).toMatchObject({ status: 200, body: { status: 'PENDING' } });
    expect((await act('PowerOff')).status).toBe(409);
    for (const status of ['INPROGRESS', 'COMPLETION']) {
      vra.wait(430);
      expect((await vra.read(`/deployment/api/requests/${answer.body.id}`)).status).toBe(status);
    }
    expect(await vra.outcome(answer)).toMatchObject({
      status: 'SUCCESSFUL',
      cancelable: true,
      completedAt: expect.stringMatching(/\.\d{6}Z$/),
    });
  });

  test('one waits for approval, and can be rejected', async () => {
    const vra = await vra8({ approvals: ['PowerOff'] });
    const answer = await (await vra.deploy()).act('PowerOff');
    expect((await vra.outcome(answer)).status).toBe('APPROVAL_PENDING');
    await vra.outside(answer.body.id, 'reject');
    expect((await vra.outcome(answer)).status).toBe('APPROVAL_REJECTED');
  });

  test('a failed delete leaves the deployment, and one that works shows before the 404', async () => {
    const vra = await vra8();
    const { path } = await vra.deploy();
    await vra.set({ taskFaults: [{ do: 'fail', message: 'No.' }] });
    const request = `/deployment/api/requests/${(await vra.outcome(vra.delete(path))).id}`;
    expect((await vra.read(path)).status).toBe('DELETE_FAILED');
    expect(await vra.list(`${request}/events`)).toContainEqual(expect.objectContaining({ details: 'No.' }));
    await vra.post(`${request}?action=dismiss`);
    expect((await vra.read(request)).dismissed).toBe(true);

    await vra.delete(path);
    vra.wait(1050);
    expect((await vra.read(path)).status).toBe('DELETE_SUCCESSFUL');
    vra.wait();
    expect((await vra.get(path)).status).toBe(404);
  });

  test('a create times out after two hours', async () => {
    const vra = await vra8();
    await vra.set({ taskFaults: [{ do: 'slow', ms: DAY }] });
    const { path } = await vra.deploy();
    vra.wait(120 * MINUTE);
    expect((await vra.read(path)).status).toBe('CREATE_FAILED');
  });
});

describe('reads', () => {
  test('the default page hides the 21st resource', async () => {
    const vra = await vra8();
    const { path } = await vra.deploy('Web Farm', { count: 20 });
    expect(await vra.read(`${path}/resources`)).toMatchObject({
      numberOfElements: 20,
      totalElements: 21,
      last: false,
    });
  });

  test('types are mixed, and an invalid action stays listed', async () => {
    const vra = await vra8();
    const { machinePath } = await vra.deploy();
    expect((await vra.read(machinePath)).properties).toMatchObject({
      cpuCount: 1,
      coreCount: '1',
      hasSnapshots: 'false',
      constraints: [{}],
    });
    expect(await vra.read(`${machinePath}/actions`)).toContainEqual(
      expect.objectContaining({ name: 'PowerOn', valid: false }),
    );
  });

  test('they miss a change for a moment, and move when nothing has changed', async () => {
    const vra = await vra8();
    const { path, machinePath, actOnMachine } = await vra.deploy();
    await actOnMachine('Add.Disk', { name: 'data', capacityGb: 5 });
    vra.wait(1050);
    expect((await vra.read(machinePath)).properties.attachedDisks).toEqual([]);
    vra.wait(90 * MINUTE);
    expect((await vra.read(machinePath)).properties.attachedDisks).toHaveLength(1);
    expect((await vra.read(path)).lastUpdatedBy).toBe('system-user');
  });

  test('a machine deleted in vCenter stays listed until an update rebuilds it', async () => {
    const vra = await vra8();
    const { path, machineId, machinePath, act } = await vra.deploy();
    await vra.outside(machineId, 'delete');
    expect((await vra.read(machinePath)).syncStatus).toBe('MISSING');
    await vra.outcome(act('Update'));
    expect(await vra.list(`${path}/resources`)).toMatchObject([{ syncStatus: 'SUCCESS' }]);
  });
});

describe('day-2 actions', () => {
  test('an update resets omitted inputs, matches disks by label, and drops added ones', async () => {
    const vra = await vra8();
    const { act, actOnMachine } = await vra.deploy('Linux Server', {
      cpuCount: 4,
      disks: [
        { label: 'a', size: 1 },
        { label: 'b', size: 1 },
      ],
    });
    const [, kept] = await vra.dataDisks();
    await vra.outcome(actOnMachine('Add.Disk', { name: 'added', capacityGb: 5 }));
    await vra.outcome(act('Update', { disks: [{ label: 'b', size: 2 }] }));
    expect(await vra.dataDisks()).toEqual([{ ...kept, sizeGb: 2 }]);
    expect(await vra.inventory('machine')).toMatchObject([{ cpus: 1 }]);
  });

  test('a failed update still echoes its inputs', async () => {
    const vra = await vra8();
    const { path, act } = await vra.deploy('Web Farm');
    await vra.set({ taskFaults: [{ do: 'fail' }] });
    await vra.outcome(act('Update', { count: 1 }));
    expect(await vra.read(path)).toMatchObject({ status: 'UPDATE_FAILED', inputs: { count: 1 } });
    expect(await vra.inventory('machine')).toHaveLength(2);
    await vra.outcome(act('Update', { count: 1 }));
    expect(await vra.inventory('machine')).toHaveLength(1);
  });

  test('a resize restarts the machine, and a revert chosen from the schema undoes it', async () => {
    const vra = await vra8();
    const { machinePath, actOnMachine } = await vra.deploy();
    await vra.outcome(actOnMachine('Snapshot.Create', { name: 'before' }));
    await vra.outcome(actOnMachine('Resize', { cpuCount: 2 }));
    expect(await vra.powerChanges()).toEqual(['on', 'off', 'on']);
    const { schema } = await vra.read(`${machinePath}/actions/Cloud.vSphere.Machine.Snapshot.Revert`);
    expect((await actOnMachine('Snapshot.Revert', { snapshotId: 'before' })).status).toBe(400);
    await vra.outcome(
      actOnMachine('Snapshot.Revert', { snapshotId: schema.properties.snapshotId.oneOf[0].const }),
    );
    expect(await vra.inventory('machine')).toMatchObject([{ cpus: 1, memoryMb: 2048 }]);
  });

  test('disks do not shrink, and removing a disk or a machine deletes it', async () => {
    const vra = await vra8();
    const { machinePath, actOnMachine } = await vra.deploy('Linux Server', {
      disks: [{ label: 'a', size: 5 }],
    });
    const link = `/resources/disks/${(await vra.dataDisks())[0].id}`;
    expect((await vra.outcome(actOnMachine('Compute.Disk.Resize', { capacityGb: 39 }))).status).toBe(
      'FAILED',
    );
    await vra.outcome(actOnMachine('Resize.Compute.Disk', { selectDisk: link, capacityGb: 6 }));
    expect(await vra.inventory('disk')).toMatchObject([{ sizeGb: 40 }, { sizeGb: 6 }]);
    await vra.outcome(actOnMachine('Remove.Disk', { diskId: link }));
    expect(await vra.dataDisks()).toEqual([]);
    await vra.outcome(vra.delete(machinePath));
    expect(await vra.inventory()).toMatchObject([{ kind: 'deployment' }]);
  });

  test('tags are replaced whole, and the owner and name can change', async () => {
    const vra = await vra8();
    const { path, machineId, machinePath, act, actOnMachine } = await vra.deploy();
    const tags = [{ key: 'env', value: 'dev' }];
    await vra.outside(machineId, 'tag', { key: 'backup', value: 'daily' });
    await vra.outcome(actOnMachine('Update.Tags', { tags }));
    await vra.outcome(act('ChangeOwner', { 'New Owner': 'configadmin' }));
    expect((await vra.read(machinePath)).properties.tags).toEqual(tags);
    expect((await vra.patch(path, { name: 'store' })).body).toMatchObject({
      name: 'store',
      ownedBy: 'configadmin',
    });
  });

  test('a lease expires late, and keeps the machines off until it is renewed', async () => {
    const vra = await vra8({ leaseDays: 1 });
    const { path, act } = await vra.deploy();
    expect((await vra.read(path)).leaseExpireAt).toBe('2030-01-08T09:00:00Z');
    vra.wait(DAY + 9 * MINUTE);
    expect(await vra.powerChanges()).toEqual(['on']);
    vra.wait(7 * MINUTE);
    expect(await vra.powerChanges()).toEqual(['on', 'off']);
    expect((await act('PowerOn')).status).toBe(400);
    expect((await act('ChangeLease', { 'Lease Expiration Date': '2031-01-01T00:00:00Z' })).status).toBe(400);
    await vra.outcome(act('ChangeLease', { 'Lease Expiration Date': '2030-02-01T00:00:00Z' }));
    expect((await vra.outcome(act('PowerOn'))).status).toBe('SUCCESSFUL');
  });
});
