import { linuxServer, startTenure } from '../support/tenure.ts';

const names = (count) => Array.from({ length: count }, (_, index) => `app-${index}`);

function mostAtOnce(tasks) {
  const runningAt = (time) =>
    tasks.filter(({ startedAt, endedAt }) => startedAt <= time && time < endedAt).length;
  return Math.max(...tasks.map(({ startedAt }) => runningAt(startedAt)));
}

describe('a deployment’s queue', () => {
  test('requests wait their turn, and none is refused as busy', async () => {
    const tenure = await startTenure();
    const provision = await tenure.submit('/deployments', linuxServer());
    const waiting = [];
    for (const action of ['power-off', 'power-on', 'suspend'])
      waiting.push(await tenure.ask('shop', { action }));

    expect(waiting[2]).toMatchObject({
      status: 'queued',
      waitingFor: `operation ${provision.id} (provision)`,
    });
    for (const operation of waiting) expect((await tenure.finish(operation)).status).toBe('succeeded');
    expect((await tenure.sim.journal()).power.map(({ to }) => to)).toEqual(['on', 'off', 'on', 'suspended']);
  });

  test('simultaneous requests all run', async () => {
    const tenure = await startTenure();
    await tenure.provision();

    const operations = await Promise.all(
      names(5).map((name) => tenure.ask('shop', { action: 'add-disk', name, sizeGb: 1 })),
    );

    for (const operation of operations) expect((await tenure.finish(operation)).status).toBe('succeeded');
    expect(await tenure.sim.inventory('disk')).toHaveLength(6);
  });

  test('of simultaneous requests for one name, one wins', async () => {
    const tenure = await startTenure();

    const answers = await Promise.all(
      ['shop', 'Shop', 'SHOP'].map((name) => tenure.api.post('/v1/deployments', linuxServer(name))),
    );

    expect(answers.map(({ status, body }) => body.code ?? status).sort()).toEqual([
      202,
      'name-taken',
      'name-taken',
    ]);
    await tenure.finish(answers.find(({ status }) => status === 202).body);
    expect(await tenure.sim.inventory('deployment')).toHaveLength(1);
  });

  test('an action runs only after the operation that it names has succeeded', async () => {
    const tenure = await startTenure({ endpoint: { concurrency: 1 } });
    await tenure.provision();
    await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
    const replacement = await tenure.submit('/deployments', linuxServer('new-shop'));

    const destroy = await tenure.act('shop', { action: 'destroy', after: replacement.id });

    expect(destroy.error.code).toBe('prerequisite-failed');
    expect((await tenure.deployment()).status).toBe('ready');
  });
});

describe('an endpoint’s slots', () => {
  test('no more operations work at once than its concurrency, and they start in order without a tick', async () => {
    const tenure = await startTenure({ endpoint: { concurrency: 2 } });
    const operations = [];
    for (const name of names(5)) operations.push(await tenure.submit('/deployments', linuxServer(name)));

    expect(operations[4]).toMatchObject({ status: 'queued', waitingFor: 'a free slot on vra8' });
    const last = await tenure.finish(operations[4]);

    expect(Date.parse(last.endedAt) - Date.parse(last.createdAt)).toBeLessThan(30_000);
    expect(mostAtOnce((await tenure.sim.journal()).tasks)).toBe(2);
    expect((await tenure.sim.inventory('deployment')).at(-1).name).toBe('app-4');
  });

  test('an operation that waits for a person gives its slot back', async () => {
    const tenure = await startTenure({
      endpoint: { concurrency: 1 },
      settings: { vra8: { approvals: ['Delete'] } },
    });
    await tenure.provision();
    const destroy = await tenure.ask('shop', { action: 'destroy' });

    await tenure.provision(linuxServer('other'));

    expect((await tenure.operation(destroy.id)).status).toBe('awaiting-approval');
  });
});

describe('idempotency keys', () => {
  const key = { 'idempotency-key': 'deploy-42' };

  test('the same key and body give the first operation, at once or after it has ended', async () => {
    const tenure = await startTenure();
    const send = () => tenure.submit('/deployments', linuxServer(), key);

    const together = await Promise.all([send(), send(), send()]);
    await tenure.finish(together[0]);
    const later = await send();

    expect(new Set([...together, later].map(({ id }) => id)).size).toBe(1);
    expect(later.status).toBe('succeeded');
    expect(await tenure.sim.tasks()).toEqual(['Create']);
  });

  test('a repeated apply gives the first operation too', async () => {
    const tenure = await startTenure();
    const apply = async () => (await tenure.api.put('/v1/deployments/shop', linuxServer(), key)).body;

    const first = await tenure.finish(await apply());

    expect(await apply()).toEqual(first);
  });

  test('a repeated destroy does not hit the name’s next holder', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    const first = await tenure.finish((await tenure.api.delete('/v1/deployments/shop', undefined, key)).body);
    await tenure.provision();

    const repeat = await tenure.api.delete('/v1/deployments/shop', undefined, key);

    expect(repeat.body.id).toBe(first.id);
    expect(await tenure.deployment()).toMatchObject({ status: 'ready', queue: [] });
  });

  test('another body is refused, and another caller’s key is their own', async () => {
    const tenure = await startTenure({ config: { operators: ['*'] } });
    await tenure.submit('/deployments', linuxServer(), key);
    const { token } = (await tenure.api.post('/_local/tokens', { user: 'pipeline' })).body;

    const reused = await tenure.api.post('/v1/deployments', linuxServer('other'), key);
    const theirs = await tenure.as(token).post('/v1/deployments', linuxServer('other'), key);

    expect(reused).toMatchObject({ status: 422, body: { code: 'idempotency-key-reused' } });
    expect(theirs).toMatchObject({ status: 202, body: { actor: 'pipeline' } });
  });
});

describe('a dry run', () => {
  test('it tells what would change, going by the platform, and changes nothing', async () => {
    const tenure = await startTenure();
    const [machine] = (await tenure.provision()).machines;
    await tenure.sim.outside(machine.platformId, 'power-off');

    const power = await tenure.api.post('/v1/deployments/shop/operations?dryRun=true', {
      action: 'power-on',
    });
    const destroy = await tenure.api.delete('/v1/deployments/shop?dryRun=true');
    const create = await tenure.api.post('/v1/deployments?dryRun=true', linuxServer('other'));
    const patch = await tenure.api.patch('/v1/deployments/shop?dryRun=true', { protected: true });

    expect(power.body).toEqual({
      planId: expect.any(String),
      changes: [
        { target: machine.name, field: 'power', from: 'off', to: 'on', restarts: false, losesData: false },
      ],
    });
    expect(destroy.body.changes.filter(({ losesData }) => losesData).map(({ field }) => field)).toEqual([
      'machine',
      'disk',
    ]);
    expect(create.body.changes).toMatchObject([
      { target: 'other', to: 'Linux Server' },
      { field: 'placement', to: 'Sandbox' },
    ]);
    expect(patch.body.changes).toMatchObject([{ field: 'protected', from: false, to: true }]);
    expect(await tenure.sim.tasks()).toEqual(['Create']);
    expect((await tenure.api.get('/v1/operations')).body.items).toHaveLength(1);
    expect((await tenure.api.get('/v1/deployments')).body.items).toMatchObject([
      { name: 'shop', protected: false },
    ]);
  });

  test.each(['dryrun=true', 'dry-run=true', 'dryRun=maybe', 'dryRun'])(
    '?%s is refused, not taken for a real run',
    async (query) => {
      const tenure = await startTenure();
      await tenure.submit('/deployments', linuxServer());

      const answer = await tenure.api.delete(`/v1/deployments/shop?${query}`);

      expect(answer).toMatchObject({ status: 400, body: { code: 'invalid-input' } });
      expect((await tenure.deployment()).queue).toHaveLength(1);
    },
  );
});

describe('events and lists', () => {
  test('the trail and the bus tell the same story, which outlives the deployment', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    const destroy = await tenure.succeed('shop', { action: 'destroy', reason: 'The trial is over' });

    const { items } = (await tenure.api.get('/v1/deployments/shop/events')).body;

    expect(items).toMatchObject([
      { sequence: 1, type: 'operation.accepted', action: 'provision', actor: 'admin', trigger: 'api' },
      { sequence: 2, type: 'operation.succeeded', action: 'provision' },
      { sequence: 3, type: 'operation.accepted', action: 'destroy', reason: 'The trial is over' },
      { sequence: 4, type: 'operation.succeeded', platformRequestIds: destroy.platformRequestIds },
    ]);
    expect(destroy.platformRequestIds).toHaveLength(1);
    expect([...new Map(tenure.published.map((event) => [event.id, event])).values()]).toEqual(items);
  });

  test('every list can be read in pages, with filters', async () => {
    const tenure = await startTenure();
    for (const [index, name] of names(5).entries()) {
      await tenure.submit(
        '/deployments',
        linuxServer(name, { tags: { odd: index % 2 === 1, place: 'a,b=c' } }),
      );
    }
    for (const owner of names(3)) await tenure.api.patch('/v1/deployments/app-0', { owner });
    async function all(path, field) {
      const values = [];
      for (let cursor = ''; cursor !== undefined;) {
        const { body } = await tenure.api.get(
          `/v1${path}${cursor && `&cursor=${encodeURIComponent(cursor)}`}`,
        );
        values.push(...body.items.map((item) => item[field]));
        cursor = body.cursor;
      }
      return values;
    }

    expect(await all('/deployments?limit=2', 'name')).toEqual(names(5));
    expect(await all('/deployments?limit=2&tag=odd=false&tag=place=a,b=c', 'name')).toEqual([
      'app-0',
      'app-2',
      'app-4',
    ]);
    expect(await all('/deployments?status=ready', 'name')).toEqual([]);
    expect(await all('/operations?limit=2', 'deployment')).toEqual(names(5).reverse());
    expect(await all('/deployments/app-0/events?limit=3', 'sequence')).toEqual([1, 2, 3, 4]);
  });
});
