import { linuxServer, startTenure } from '../support/tenure.ts';

describe('provisioning', () => {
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

describe('teardown', () => {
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
    expect((await tenure.api.put('/v1/deployments/shop', linuxServer())).body.remedy.kind).toBe('recreate');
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
