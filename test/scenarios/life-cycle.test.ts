import { linuxServer, startTenure, webFarm } from '../support/tenure.ts';

const outcomesOf = ({ receipt }) => receipt.map(({ kind, outcome }) => `${kind} ${outcome}`);

describe('provisioning', () => {
  test('the record holds what the platform really has', async () => {
    const tenure = await startTenure();
    const inputs = { cpuCount: 2, totalMemoryMB: 4096, disks: [{ label: 'logs', size: 5 }] };

    const shop = await tenure.provision(linuxServer('shop', { catalog: { item: 'Linux Server', inputs } }));

    const [[deployment], [machine], disks] = await Promise.all(
      ['deployment', 'machine', 'disk'].map(tenure.sim.inventory),
    );
    expect(shop).toMatchObject({
      status: 'ready',
      platformId: deployment.id,
      team: 'default',
      owner: 'admin',
    });
    expect(shop.machines).toMatchObject([
      { platformId: machine.id, name: machine.name, power: 'on', cpus: 2, memoryMb: 4096 },
    ]);
    expect(shop.machines[0].disks).toMatchObject([
      { platformId: disks[0].id, boot: true, sizeGb: 40 },
      { platformId: disks[1].id, boot: false, sizeGb: 5, name: 'logs' },
    ]);
  });

  test('a spec’s machines get their extra disks and their power', async () => {
    const tenure = await startTenure();
    const machines = [{ name: 'Server', power: 'off', disks: [{ name: 'data', sizeGb: 20 }] }];

    const shop = await tenure.provision(linuxServer('shop', { machines }));

    expect(shop.machines[0].disks[1]).toMatchObject({ name: 'data', sizeGb: 20 });
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
    expect(await tenure.sim.inventory('disk')).toHaveLength(2);
  });

  test('a create that fails on the platform is still recorded, and can be destroyed', async () => {
    const tenure = await startTenure({
      settings: { taskFaults: [{ do: 'fail', message: 'No placement has room.' }] },
    });

    const failed = await tenure.finish(await tenure.submit('/deployments', linuxServer()));

    expect(failed.error).toMatchObject({
      code: 'platform-failed',
      detail: expect.stringContaining('No placement has room.'),
    });
    const [leftOver] = await tenure.sim.inventory();
    expect(await tenure.deployment()).toMatchObject({ status: 'failed', platformId: leftOver.id });
    expect((await tenure.api.post(`/v1/operations/${failed.id}/retry`)).body.detail).toContain(
      'Destroy shop and create it again',
    );
    await tenure.succeed('shop', { action: 'destroy' });
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('applying the same file again changes nothing, and a different one never replaces the machine', async () => {
    const tenure = await startTenure();
    const spec = linuxServer('shop', { catalog: { item: 'Linux Server', version: '1' } });
    const first = await tenure.api.put('/v1/deployments/shop', spec);
    expect((await tenure.api.put('/v1/deployments/shop', spec)).body.id).toBe(first.body.id);
    await tenure.finish(first.body);

    const same = await tenure.api.put('/v1/deployments/shop', spec);
    const newer = await tenure.api.put('/v1/deployments/shop', {
      ...spec,
      catalog: { ...spec.catalog, version: '2' },
    });

    expect(same).toMatchObject({ status: 200, body: { changes: [] } });
    expect(newer).toMatchObject({ status: 422, body: { code: 'unsupported' } });
    expect(await tenure.sim.tasks()).toEqual(['Create']);
  });
});

describe('power', () => {
  test.each([
    ['power-off', 'off', ['off']],
    ['suspend', 'suspended', ['suspended']],
    ['reboot', 'on', ['off', 'on']],
    ['reset', 'on', ['off', 'on']],
  ])('%s reaches the named machine and no other', async (action, power, switches) => {
    const tenure = await startTenure();
    const [, target] = (await tenure.provision(webFarm(3))).machines;

    await tenure.succeed('farm', { action, machines: [target.name] });

    const changes = (await tenure.sim.journal()).power.slice(3);
    expect(changes).toMatchObject(switches.map((to) => ({ machine: target.platformId, to })));
    expect((await tenure.deployment('farm')).machines.map((machine) => machine.power)).toEqual([
      'on',
      power,
      'on',
    ]);
  });

  test('a machine that is already there is success, with no call', async () => {
    const tenure = await startTenure();
    await tenure.provision();

    await tenure.succeed('shop', { action: 'power-on' });

    expect(await tenure.sim.tasks()).toEqual(['Create']);
  });

  test('the platform decides what is needed, not a stale record', async () => {
    const tenure = await startTenure();
    const [machine] = (await tenure.provision()).machines;
    await tenure.sim.outside(machine.platformId, 'power-off');

    await tenure.succeed('shop', { action: 'power-on' });

    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
  });

  test('the power change that did nothing fails as no-effect, and can be retried', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.succeed('shop', { action: 'power-off' });
    await tenure.sim.set({ taskFaults: [{ do: 'no-effect', times: 100 }] });

    const failed = await tenure.act('shop', { action: 'power-on' });

    expect(failed.error).toMatchObject({
      code: 'no-effect',
      detail: expect.stringContaining('is "off", not "on"'),
    });
    await tenure.sim.set({ taskFaults: [] });
    expect(await tenure.retry(failed)).toMatchObject({ status: 'succeeded', retryOf: failed.id });
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
  });

  test('a retry reboots only the machines that were not rebooted', async () => {
    const tenure = await startTenure();
    const { machines } = await tenure.provision(webFarm(2));
    await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 1000 }, { do: 'fail' }] });
    const failed = await tenure.act('farm', { action: 'reboot' });

    expect([failed.status, (await tenure.retry(failed)).status]).toEqual(['failed', 'succeeded']);

    const stops = (await tenure.sim.journal()).power.filter(({ to }) => to === 'off');
    expect(stops.map(({ machine }) => machine)).toEqual(machines.map(({ platformId }) => platformId));
  });
});

describe('adding a disk', () => {
  test('it keeps the name that was asked for, and the same request again changes nothing', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    const action = { action: 'add-disk', name: 'data', sizeGb: 20 };

    await tenure.succeed('shop', action);
    await tenure.succeed('shop', action);

    const [, made, ...others] = await tenure.sim.inventory('disk');
    expect(others).toEqual([]);
    expect((await tenure.deployment()).machines[0].disks[1]).toMatchObject({
      name: 'data',
      platformId: made.id,
      sizeGb: 20,
    });
  });

  test('disks are told apart by id, however the platform orders and names them', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    const names = ['data', 'data-2', 'dat'];

    for (const name of names) await tenure.succeed('shop', { action: 'add-disk', name, sizeGb: 10 });

    const made = (await tenure.sim.inventory('disk')).slice(1);
    const { disks } = (await tenure.deployment()).machines[0];
    expect(names.map((name) => disks.find((disk) => disk.name === name).platformId)).toEqual(
      made.map(({ id }) => id),
    );
  });

  test('a disk that was never made is not recorded', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.sim.set({ taskFaults: [{ do: 'no-effect' }] });

    const failed = await tenure.act('shop', { action: 'add-disk', name: 'data', sizeGb: 20 });

    expect(failed.error.code).toBe('no-effect');
    expect((await tenure.deployment()).machines[0].disks).toHaveLength(1);
  });
});

describe('teardown', () => {
  test('the receipt accounts for everything that the platform had', async () => {
    const tenure = await startTenure();
    await tenure.provision(webFarm(2));
    const before = await tenure.sim.inventory();

    const { receipt } = await tenure.finish((await tenure.api.delete('/v1/deployments/farm')).body);

    const lines = receipt.map(({ kind, platformId, outcome }) => `${kind} ${platformId} ${outcome}`);
    expect(lines.sort()).toEqual(before.map(({ kind, id }) => `${kind} ${id} deleted`).sort());
    expect(await tenure.sim.inventory()).toEqual([]);
    expect(await tenure.deployment('farm')).toMatchObject({ status: 'destroyed', machines: [] });
  });

  test('it can be repeated, during and after, with one delete', async () => {
    const tenure = await startTenure();
    await tenure.provision();

    const [first, during] = [
      await tenure.ask('shop', { action: 'destroy' }),
      await tenure.ask('shop', { action: 'destroy' }),
    ];
    const ended = [
      await tenure.finish(first),
      await tenure.finish(during),
      await tenure.act('shop', { action: 'destroy' }),
    ];

    expect(ended.map(({ status }) => status)).toEqual(['succeeded', 'succeeded', 'succeeded']);
    expect(outcomesOf(ended[2])).toEqual([
      'machine already-gone',
      'disk already-gone',
      'deployment already-gone',
    ]);
    expect(await tenure.sim.tasks()).toEqual(['Create', 'Delete']);
  });

  test('a deployment deleted by someone else reads as missing, and destroying it succeeds', async () => {
    const tenure = await startTenure();
    await tenure.sim.outside((await tenure.provision()).platformId, 'delete');

    await tenure.succeed('shop', { action: 'refresh' });

    expect(await tenure.deployment()).toMatchObject({ status: 'missing', machines: [] });
    expect((await tenure.api.post('/v1/deployments/shop/operations', { action: 'power-on' })).body.code).toBe(
      'missing',
    );
    const destroy = await tenure.succeed('shop', { action: 'destroy' });
    expect(outcomesOf(destroy)).toEqual([
      'machine already-gone',
      'disk already-gone',
      'deployment already-gone',
    ]);
    expect(tenure.published.filter(({ type }) => type === 'deployment.missing')).toHaveLength(1);
  });

  test('a machine that someone else deleted is told apart from those that we did', async () => {
    const tenure = await startTenure();
    const [gone] = (await tenure.provision(webFarm(2))).machines;
    await tenure.sim.outside(gone.platformId, 'delete');

    const destroy = await tenure.succeed('farm', { action: 'destroy' });

    expect(outcomesOf(destroy).slice(0, 2)).toEqual(['machine already-gone', 'machine deleted']);
  });

  test('the destroy that left the machine running fails, and says what is left', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.sim.set({ taskFaults: [{ kind: 'Delete', do: 'no-effect' }] });

    const destroy = await tenure.act('shop', { action: 'destroy' });

    expect(destroy.error.code).toBe('no-effect');
    expect(outcomesOf(destroy)).toEqual(['machine left', 'disk left', 'deployment left']);
    expect((await tenure.deployment()).status).toBe('ready');
  });

  test('a name is used again with a new id, which a late request cannot hit', async () => {
    const tenure = await startTenure();
    const first = await tenure.provision();
    await tenure.succeed('shop', { action: 'destroy' });

    const second = await tenure.provision(linuxServer('SHOP'));
    const late = await tenure.api.delete('/v1/deployments/shop', undefined, { 'if-match': first.id });

    expect(second.id).not.toBe(first.id);
    expect(late).toMatchObject({ status: 412, body: { code: 'precondition-failed' } });
    expect((await tenure.api.get('/v1/deployments/shop/operations')).body.items).toMatchObject([
      { action: 'provision' },
    ]);
  });

  test('release forgets a deployment and deletes nothing, then or later', async () => {
    const tenure = await startTenure();
    await tenure.provision();

    await tenure.succeed('shop', { action: 'release' });

    expect((await tenure.deployment()).status).toBe('released');
    expect((await tenure.api.delete('/v1/deployments/shop')).body.code).toBe('wrong-state');
    expect((await tenure.api.put('/v1/deployments/shop', linuxServer())).body.detail).toContain('recreate');
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
  });
});

describe('protection', () => {
  test('it refuses a destroy until it is lifted', async () => {
    const tenure = await startTenure();
    await tenure.provision(linuxServer('shop', { protected: true }));

    expect(await tenure.api.delete('/v1/deployments/shop')).toMatchObject({
      status: 409,
      body: { code: 'protected' },
    });
    expect((await tenure.api.delete('/v1/deployments/shop?dryRun=true')).status).toBe(409);

    await tenure.api.patch('/v1/deployments/shop', { protected: false });
    await tenure.succeed('shop', { action: 'destroy' });
  });

  test('it stops a destroy that was already waiting in the queue', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.ask('shop', { action: 'power-off' });
    const destroy = await tenure.ask('shop', { action: 'destroy' });

    await tenure.api.patch('/v1/deployments/shop', { protected: true });

    expect((await tenure.finish(destroy)).error.code).toBe('protected');
    expect(await tenure.sim.inventory('machine')).toHaveLength(1);
  });

  test('it is refused, not pretended, once the destroy has begun', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.ask('shop', { action: 'destroy' });
    await tenure.idle();

    const late = await tenure.api.patch('/v1/deployments/shop', { protected: true });

    expect(late).toMatchObject({ status: 409, body: { code: 'wrong-state' } });
    expect(await tenure.deployment()).toMatchObject({ status: 'destroying', protected: false });
  });
});
