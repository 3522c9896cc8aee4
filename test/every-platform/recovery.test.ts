import { jsonApi } from '../support/http.ts';
import { fromNow, platforms, startQuickly, tasksOf } from '../support/platforms.ts';
import { can, eachPart } from './abilities.ts';

// Tenure searches for a lost request for this long before it sends it again.
const soonSettled = { endpoint: { settleSeconds: 2 } };

describe.each(platforms)('on $name', (platform) => {
  const { spec, calls, logins, countSnapshots, briefSessions } = platform;

  /** Spoils each call of an action once, and expects the action's work to be done exactly once all the same. */
  async function despite(fault, tenure, action, run) {
    await tenure.sim.set({ faults: calls[action].map(({ method, path }) => ({ method, path, ...fault })) });
    const since = await fromNow(tenure);

    const result = await run();

    const { faults: unused } = (await jsonApi(tenure.sim.control).get('/settings')).body;
    expect({ action, unused, tasks: (await since()).tasks }).toEqual({
      action,
      unused: [],
      tasks: tasksOf(calls[action]),
    });
    return result;
  }

  test.each(['lose-request', 'lose-reply'])(
    'with %s on each kind of call, its work is done once',
    async (how) => {
      const tenure = await startQuickly({}, soonSettled);
      const spoiled = (action, run) => despite({ do: how }, tenure, action, run);
      const succeed = (request) => spoiled(request.action, () => tenure.succeed('lab', request));

      const lab = await spoiled('provision', () => tenure.provision(spec()));
      const [machine] = lab.machines;
      await succeed({ action: 'add-disk', name: 'data', sizeGb: 20 });
      await succeed({ action: 'reboot' });
      await succeed({ action: 'snapshot' });

      expect(await tenure.sim.inventory('deployment')).toMatchObject([{ id: lab.platformId }]);
      expect(await tenure.sim.inventory('machine')).toMatchObject([{ id: machine.platformId, power: 'on' }]);
      expect(await tenure.sim.inventory('disk')).toHaveLength(2);
      expect(await countSnapshots(tenure.sim, machine)).toBe(1);

      // Each of these would be one more call for the destroy.
      if (platform.looseParts) {
        await tenure.succeed('lab', { action: 'delete-snapshot' });
        await tenure.succeed('lab', { action: 'remove-disk', disk: 'data' });
      }
      await succeed({ action: 'destroy' });

      expect(await tenure.sim.inventory()).toEqual([]);

      if (!can(platform, 'remove-machines')) return;
      const [stays, goes] = (await tenure.provision(spec(2))).machines;
      await succeed({ action: 'remove-machines', machines: [goes.name] });

      expect(await tenure.sim.inventory('machine')).toMatchObject([{ id: stays.platformId, power: 'on' }]);
    },
  );

  test('a create ends with one deployment, whatever a gateway answers in the platform’s place', async () => {
    const tenure = await startQuickly({}, soonSettled);
    const faults = [{ do: 'status-after', status: 504 }, { do: 'status', status: 502 }, { do: 'garbage' }];
    const made = [];

    for (const fault of faults)
      made.push(
        await despite(fault, tenure, 'provision', () => tenure.provision(spec(1, [], { name: fault.do }))),
      );

    expect(await tenure.sim.inventory('deployment')).toMatchObject(
      made.map(({ platformId: id }) => ({ id })),
    );
  });

  test('after a restart in the middle, an operation follows the same request, and the next has its turn', async () => {
    const tenure = await startQuickly({ taskFaults: [{ do: 'slow', ms: 60_000 }] }, { onDisk: true });
    const provision = await tenure.submit('/deployments', spec());
    const next = await tenure.ask('lab', { action: 'reboot' });
    await tenure.reach(provision, ({ platformStatus }) => /in_?progress|running/i.test(platformStatus));

    await tenure.restart();
    await tenure.skip(1);

    expect([(await tenure.finish(provision)).status, (await tenure.finish(next)).status]).toEqual([
      'succeeded',
      'succeeded',
    ]);
    expect(await tenure.sim.tasks()).toEqual(tasksOf([...calls.provision, ...calls.reboot]));
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
  });

  test('a slow request is overdue, not failed, and outlasts its session', async () => {
    const tenure = await startQuickly({ ...briefSessions, taskFaults: [{ do: 'slow', ms: 90 * 60_000 }] });
    const provision = await tenure.submit('/deployments', spec());
    await tenure.until(async () => (await tenure.sim.tasks()).length > 0);

    for (const minutes of [1, 40, 40]) await tenure.skip(minutes);

    expect(await tenure.operation(provision.id)).toMatchObject({ status: 'running', overdue: true });
    await tenure.skip(10);
    expect((await tenure.finish(provision)).status).toBe('succeeded');
    expect(tenure.published.filter(({ type }) => type === 'operation.overdue')).toHaveLength(1);
    expect((await tenure.sim.requests('POST', logins)).length).toBeGreaterThan(1);
    expect(await tenure.sim.tasks()).toEqual(tasksOf(calls.provision));
  });

  test('an outage during a request is shown, and waited out', async () => {
    const tenure = await startQuickly();
    const provision = await tenure.submit('/deployments', spec());
    await tenure.until(async () => (await tenure.sim.tasks()).length > 0);
    await tenure.sim.set({ faults: [{ do: 'status', status: 503, times: 1000 }] });

    await tenure.reach(provision, ({ waitingFor }) => waitingFor?.includes('answered 503'));
    await tenure.skip(60);
    await tenure.sim.set({ faults: [] });

    expect((await tenure.finish(provision)).status).toBe('succeeded');
    expect(await tenure.sim.tasks()).toEqual(tasksOf(calls.provision));
  });

  test('neither an endpoint that stays down nor a session that has lapsed is taken for gone', async () => {
    const tenure = await startQuickly(briefSessions);
    await tenure.provision(spec());
    await tenure.sim.set({ faults: [{ do: 'lose-request', times: 1000 }] });

    const doomed = await tenure.ask('lab', { action: 'destroy' });
    await tenure.skip(20);
    const failed = await tenure.finish(doomed);

    expect(failed.error).toMatchObject({
      code: 'endpoint-unavailable',
      detail: expect.stringContaining('is not answering'),
    });
    expect(await tenure.deployment('lab')).toMatchObject({ status: 'ready', machines: [{ power: 'on' }] });

    await tenure.sim.set({ faults: [] });
    await tenure.skip(31);
    const destroy = await tenure.succeed('lab', { action: 'destroy' });

    expect(destroy.receipt.map(({ kind, outcome }) => `${kind} ${outcome}`)).toEqual(
      eachPart(platform, 'deleted'),
    );
    expect(await tenure.sim.requests('POST', logins)).toHaveLength(2);
    expect(await tenure.sim.inventory()).toEqual([]);
  });
});
