import { linuxServer, startTenure } from '../support/tenure.ts';

const addDisk = { action: 'add-disk', name: 'data', sizeGb: 20 };
const spoil = (method, path, how, more = {}) => ({ faults: [{ method, path, do: how, ...more }] });
const waitingFor = (words) => (operation) => operation.waitingFor?.includes(words);

/** Makes the table refuse writes from the first for which `isFatal` holds, until it is mended. */
function failingTable() {
  const table = {
    isFatal: undefined,
    isDown: false,
    mend: () => Object.assign(table, { isFatal: undefined, isDown: false }),
  };
  const adjustHost = (host) => {
    host.aws.dynamoDb.middlewareStack.add((next) => (request) => {
      const item = request.input.Item;
      table.isDown ||= !!item && !!table.isFatal?.(item.sk.S, JSON.parse(item.data.S));
      if (table.isDown && item) throw new Error('The table is out of reach.');
      return next(request);
    });
    return host;
  };
  return { table, adjustHost };
}

describe('a lost request or reply', () => {
  const ways = [
    ['lose-reply', {}],
    ['lose-request', {}],
    ['status-after', { status: 504 }],
    ['status', { status: 502 }],
    ['garbage', {}],
  ];

  test.each(ways)('%s on a create ends with one deployment', async (how, more) => {
    const tenure = await startTenure({ settings: spoil('POST', '/request', how, more) });

    const shop = await tenure.provision();

    expect(await tenure.sim.inventory('deployment')).toMatchObject([{ id: shop.platformId }]);
  });

  test.each([
    ['add-disk', 'lose-reply', addDisk, 'Cloud.vSphere.Machine.Add.Disk'],
    ['add-disk', 'lose-request', addDisk, 'Cloud.vSphere.Machine.Add.Disk'],
    ['reboot', 'lose-reply', { action: 'reboot' }, 'Cloud.vSphere.Machine.Reboot'],
    ['destroy', 'lose-reply', { action: 'destroy' }, 'Delete'],
    ['destroy', 'lose-request', { action: 'destroy' }, 'Delete'],
  ])('%s with %s is carried out once', async (name, how, action, task) => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.sim.set(spoil(name === 'destroy' ? 'DELETE' : 'POST', '/deployment/api', how));

    await tenure.succeed('shop', action);

    expect(await tenure.sim.tasks()).toEqual(['Create', task]);
  });

  test('one empty search proves nothing: a deployment that is slow to appear is not made again', async () => {
    const settings = { ...spoil('POST', '/request', 'lose-reply'), vra8: { newDeploymentHiddenMs: 35_000 } };
    const tenure = await startTenure({ settings, endpoint: { settleSeconds: 30 } });

    await tenure.provision();

    expect(await tenure.sim.tasks()).toEqual(['Create']);
  });
});

describe('a service that dies', () => {
  test('after a restart an operation follows the same request', async () => {
    const tenure = await startTenure({ onDisk: true, settings: { taskMs: 20_000 } });
    const provision = await tenure.submit('/deployments', linuxServer());
    const next = await tenure.ask('shop', { action: 'power-off' });
    await tenure.reach(provision, ({ platformStatus }) => platformStatus === 'INPROGRESS');

    await tenure.restart();

    expect([(await tenure.finish(provision)).status, (await tenure.finish(next)).status]).toEqual([
      'succeeded',
      'succeeded',
    ]);
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
  });

  test.each([
    ['before the operation reaches its queue', (kind) => kind === 'deployment'],
    ['before it takes a slot', (kind) => kind === 'slots'],
    ['before its call is saved', (_, record) => record.calls?.length > 0],
    ['before the call’s handle is saved', (_, record) => record.calls?.[0]?.handle],
    ['before its outcome is decided', (_, record) => record.ended?.length > 0],
    ['before its outcome is filed', (_, record) => record.outcome],
    ['before its slot is freed', (_, record) => record.holders?.length === 0],
  ])('dying %s loses nothing and repeats nothing', async (_, isFatal) => {
    const { table, adjustHost } = failingTable();
    const tenure = await startTenure({ onDisk: true, adjustHost, endpoint: { concurrency: 1 } });
    tenure.expectsErrors = true;
    table.isFatal = isFatal;
    await tenure.api.post('/v1/deployments', linuxServer());
    while (!table.isDown) {
      tenure.clock.jumpTo(tenure.clock.time + 100);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }

    await tenure.service.close();
    table.mend();
    await tenure.start();

    const [provision] = (await tenure.api.get('/v1/operations')).body.items;
    expect((await tenure.finish(provision)).status).toBe('succeeded');
    expect(await tenure.sim.tasks()).toEqual(['Create']);
    await tenure.succeed('shop', { action: 'refresh' });
    expect(tenure.published.filter(({ operationId }) => operationId === provision.id).at(-1).type).toBe(
      'operation.succeeded',
    );
  });

  test('a tick finds nothing to do once all has ended', async () => {
    const tenure = await startTenure();
    await tenure.provision();

    expect(await tenure.tick()).toEqual({ due: 0, failed: 0 });
  });
});

describe('a platform that is slow or away', () => {
  test('a slow request is overdue, not failed, and outlasts its token', async () => {
    const tenure = await startTenure({ settings: { taskFaults: [{ do: 'slow', ms: 90 * 60_000 }] } });
    const provision = await tenure.submit('/deployments', linuxServer());

    for (const minutes of [1, 40, 40]) await tenure.skip(minutes);

    expect(await tenure.operation(provision.id)).toMatchObject({ status: 'running', overdue: true });
    await tenure.skip(10);
    expect((await tenure.finish(provision)).status).toBe('succeeded');
    expect(tenure.published.filter(({ type }) => type === 'operation.overdue')).toHaveLength(1);
  });

  test('an outage during a request is shown, and waited out', async () => {
    const tenure = await startTenure();
    const provision = await tenure.submit('/deployments', linuxServer());
    await tenure.idle();
    await tenure.sim.set({ faults: [{ do: 'status', status: 503, times: 1000 }] });

    await tenure.reach(provision, waitingFor('answered 503'));
    await tenure.skip(60);
    await tenure.sim.set({ faults: [] });

    expect((await tenure.finish(provision)).status).toBe('succeeded');
  });

  test('an endpoint that stays down fails a destroy, and the machine is not taken for gone', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.sim.set({ faults: [{ do: 'lose-request', times: 1000 }] });

    const destroy = await tenure.act('shop', { action: 'destroy' });

    expect(destroy.error).toMatchObject({
      code: 'endpoint-unavailable',
      detail: expect.stringContaining('is not answering'),
    });
    expect(await tenure.deployment()).toMatchObject({ status: 'ready', machines: [{ power: 'on' }] });
  });

  test('Retry-After is obeyed', async () => {
    const tenure = await startTenure({
      settings: spoil('POST', '/request', 'status', { status: 429, retryAfter: 45 }),
    });

    await tenure.provision();

    const [refused, accepted] = await tenure.sim.requests('POST', '/request');
    expect(Date.parse(accepted.at) - Date.parse(refused.at)).toBeGreaterThanOrEqual(45_000);
  });
});
