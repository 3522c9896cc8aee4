import { jsonApi } from '../support/http.ts';
import { linuxServer, startTenure } from '../support/tenure.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const cancel = (tenure, { id }) => tenure.submit(`/operations/${id}/cancel`);
const resolve = (tenure, { id }, body) => tenure.api.post(`/v1/operations/${id}/resolve`, body);

describe('cancelling', () => {
  test('a queued operation ends at once, and the one behind it still runs', async () => {
    const tenure = await startTenure();
    await tenure.submit('/deployments', linuxServer());
    const destroy = await tenure.ask('shop', { action: 'destroy' });
    const powerOff = await tenure.ask('shop', { action: 'power-off' });

    expect(await cancel(tenure, destroy)).toMatchObject({ status: 'cancelled', done: true });

    await tenure.finish(powerOff);
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
  });

  test('a running one stops the platform’s request, and keeps what was made on record', async () => {
    const tenure = await startTenure({ settings: { taskFaults: [{ do: 'slow' }] } });
    const provision = await tenure.submit('/deployments', linuxServer());
    await tenure.reach(provision, ({ platformStatus }) => platformStatus === 'PENDING');

    await cancel(tenure, provision);

    expect((await tenure.finish(provision)).status).toBe('cancelled');
    const [leftOver] = await tenure.sim.inventory();
    expect(await tenure.deployment()).toMatchObject({
      status: 'cancelled',
      platformId: leftOver.id,
      unresolved: [],
    });
  });

  test('a destroy that sleeps on an approval is withdrawn at once, before anyone can approve it', async () => {
    const tenure = await startTenure({ settings: { vra8: { approvals: ['Delete'] } } });
    await tenure.provision();
    const destroy = await tenure.reach(
      await tenure.ask('shop', { action: 'destroy' }),
      ({ platformStatus }) => platformStatus,
    );
    await tenure.skip(30);

    await cancel(tenure, destroy);
    await tenure.idle();

    expect((await tenure.operation(destroy.id)).status).toBe('cancelled');
    await expect(tenure.sim.outside(destroy.platformRequestIds[0], 'approve')).rejects.toThrow(
      'No platform can approve',
    );
  });

  test('a call that will not stop stays unresolved until a refresh sees its end', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    const faults = [
      { method: 'POST', path: '/deployment/api/requests/', do: 'status', status: 403, times: 10 },
    ];
    await tenure.sim.set({ faults, taskFaults: [{ do: 'slow', ms: 600_000 }] });
    const addDisk = await tenure.ask('shop', { action: 'add-disk', name: 'data', sizeGb: 5 });
    await tenure.idle();

    await cancel(tenure, addDisk);

    expect((await tenure.finish(addDisk)).error.detail).toContain('may still be running');
    expect((await tenure.deployment()).unresolved).toMatchObject([{ operationId: addDisk.id }]);
    await tenure.skip(15);
    await tenure.succeed('shop', { action: 'refresh' });
    expect(await tenure.deployment()).toMatchObject({
      unresolved: [],
      machines: [{ disks: [{ boot: true }, { name: 'data' }] }],
    });
  });

  test('an operation that has succeeded can be neither cancelled nor retried', async () => {
    const tenure = await startTenure();
    const { id } = await tenure.finish(await tenure.submit('/deployments', linuxServer()));

    for (const verb of ['cancel', 'retry']) {
      expect(await tenure.api.post(`/v1/operations/${id}/${verb}`)).toMatchObject({
        status: 409,
        body: { code: 'wrong-state' },
      });
    }
  });
});

describe('an outcome that cannot be learned', () => {
  /** Our request is lost, and a colleague makes a deployment of the same name while we look for ours. */
  async function doubtfulProvision() {
    const tenure = await startTenure({
      settings: { faults: [{ method: 'POST', path: '/request', do: 'lose-request' }] },
    });
    const started = await tenure.submit('/deployments', linuxServer());
    await tenure.idle();
    const theirs = await (await vra8As(tenure.sim)).deploy('shop');
    return { tenure, theirs, provision: await tenure.finish(started) };
  }

  test('nothing is sent again or adopted, by a retry either, and a destroy reports it as left', async () => {
    const { tenure, provision } = await doubtfulProvision();

    const retry = await tenure.retry(provision);
    const destroy = await tenure.act('shop', { action: 'destroy' });

    expect(provision.error).toMatchObject({
      code: 'outcome-unknown',
      remedy: { kind: 'resolve', params: { operationId: provision.id } },
    });
    expect(retry.error.code).toBe('outcome-unknown');
    expect(destroy).toMatchObject({
      status: 'failed',
      receipt: [{ kind: 'deployment', name: 'shop', outcome: 'left' }],
    });
    expect((await tenure.api.post('/v1/deployments', linuxServer())).body.code).toBe('name-taken');
    expect(await tenure.sim.tasks()).toEqual(['Create']);
  });

  test('resolved as not made, the destroy succeeds and the stranger’s deployment stays', async () => {
    const { tenure, provision } = await doubtfulProvision();

    await resolve(tenure, provision, { outcome: 'not-made' });

    await tenure.succeed('shop', { action: 'destroy' });
    expect(await tenure.sim.inventory('machine')).toHaveLength(1);
  });

  test('resolved as made, a retry carries on with it', async () => {
    const { tenure, provision, theirs } = await doubtfulProvision();

    await resolve(tenure, provision, { outcome: 'made', platformId: theirs });

    expect((await tenure.retry(provision)).status).toBe('succeeded');
    expect(await tenure.deployment()).toMatchObject({ status: 'ready', platformId: theirs, unresolved: [] });
  });

  test('a wrong id is refused, and so is anyone but an administrator', async () => {
    const { tenure, provision } = await doubtfulProvision();
    const managed = await tenure.provision(linuxServer('shop-2'));
    const unrelated = await (await vra8As(tenure.sim)).deploy('payroll');
    await tenure.skip(1);
    const { token } = (await tenure.api.post('/_local/tokens', { user: 'developer', groups: ['web'] })).body;

    const codes = [];
    for (const platformId of [undefined, crypto.randomUUID(), unrelated, managed.platformId]) {
      codes.push((await resolve(tenure, provision, { outcome: 'made', platformId })).body.code);
    }
    codes.push((await resolve({ api: tenure.as(token) }, provision, { outcome: 'not-made' })).body.code);
    codes.push(
      (await resolve({ api: jsonApi(tenure.service.url) }, provision, { outcome: 'not-made' })).body.code,
    );

    expect(codes).toEqual([
      'invalid-input',
      'invalid-input',
      'invalid-input',
      'wrong-state',
      'forbidden',
      'unauthenticated',
    ]);
    expect((await tenure.deployment()).unresolved).toHaveLength(1);
  });
});
