import { startTenure, vApp, vcdMachine } from '../support/tenure.ts';

const eight = Array.from({ length: 8 }, (_, index) => `vm-${index}`);
const sized = eight.map((name) => ({ name, cpus: 2, memoryMb: 4096 }));
const withSwitches = (vcd, more = {}) => startTenure({ settings: { vcd, taskMs: 500, ...more } });
const namesOf = (machines) => machines.map(({ name }) => name).sort();
const remove = (name) => ({ action: 'remove-machines', machines: [name] });
const add = (name, more = {}) => ({ action: 'add-machines', machines: [vcdMachine(name, more)] });

/** What the platform does from now on. */
async function fromNow({ sim }) {
  const before = await sim.journal();
  return async () => {
    const { tasks, power } = await sim.journal();
    return {
      tasks: tasks.slice(before.tasks.length).map(({ kind }) => kind),
      power: power.slice(before.power.length),
    };
  };
}

describe('the number of tasks', () => {
  test.each([
    [true, 3],
    [false, 11],
  ])(
    '8 sized, running machines (sizing at creation: %s) take %i to provision and 2 to destroy',
    async (sizesAtCreation, count) => {
      const tenure = await withSwitches({ sizesAtCreation });

      await tenure.provision(vApp(sized));

      expect(await tenure.sim.tasks()).toHaveLength(count);
      expect(await tenure.sim.inventory('machine')).toMatchObject(
        eight.map(() => ({ cpus: 2, memoryMb: 4096, power: 'on' })),
      );
      const since = await fromNow(tenure);
      await tenure.succeed('lab', { action: 'destroy' });
      expect((await since()).tasks).toEqual(['vappUndeployPowerOff', 'vdcDeleteVapp']);
      expect(await tenure.sim.inventory()).toEqual([]);
    },
  );

  test('power goes to the vApp only when it is meant for all its machines', async () => {
    const tenure = await withSwitches({});
    await tenure.provision(vApp(['a', 'b', { name: 'c', power: 'off' }]));
    expect((await tenure.sim.journal()).power).toHaveLength(2);
    const since = await fromNow(tenure);

    await tenure.succeed('lab', { action: 'power-on' });
    await tenure.succeed('lab', { action: 'power-off', machines: ['a', 'b'] });

    expect((await since()).tasks).toEqual(['vappDeploy', 'vappUndeployPowerOff', 'vappUndeployPowerOff']);
    expect(await tenure.sim.inventory('machine')).toMatchObject([
      { power: 'off' },
      { power: 'off' },
      { power: 'on' },
    ]);
  });

  test.each([{ repeatedSources: false }, { maxBatchItems: 2 }])(
    'a server that refuses the batch (%o) gets smaller calls',
    async (switches) => {
      const tenure = await withSwitches(switches);

      expect(namesOf((await tenure.provision(vApp(['a', 'b', 'c']))).machines)).toEqual(['a', 'b', 'c']);
    },
  );
});

describe('the vApp that was power-cycled', () => {
  test('4 simultaneous removals from a running vApp of 8 share their calls, and the other 4 keep running', async () => {
    const tenure = await withSwitches({});
    const { machines } = await tenure.provision(vApp(eight));
    const since = await fromNow(tenure);

    const operations = await Promise.all(eight.slice(0, 4).map((name) => tenure.ask('lab', remove(name))));

    for (const [index, operation] of operations.entries()) {
      const { status, receipt, platformRequestIds } = await tenure.finish(operation);
      expect(status).toBe('succeeded');
      expect(receipt).toMatchObject([
        { name: eight[index], outcome: 'deleted' },
        { kind: 'disk', outcome: 'deleted' },
      ]);
      expect(platformRequestIds.length).toBeGreaterThan(0);
    }
    const { tasks, power } = await since();
    expect(tasks.filter((kind) => kind === 'vdcRecomposeVapp')).toHaveLength(1);
    expect(power.map(({ machine }) => machine).sort()).toEqual(
      machines
        .slice(0, 4)
        .map(({ platformId }) => platformId)
        .sort(),
    );
    expect(await tenure.sim.inventory('machine')).toMatchObject(
      eight.slice(4).map((name) => ({ name, power: 'on' })),
    );
  });

  test('a rider’s independent disk is detached first, and kept', async () => {
    const tenure = await withSwitches({});
    await tenure.provision(vApp(['a', { name: 'b', disks: [{ name: 'data', sizeGb: 5, keep: true }] }, 'c']));
    await tenure.ask('lab', remove('a'));

    const { receipt } = await tenure.succeed('lab', remove('b'));

    const [kept] = await tenure.keptDisks();
    expect(receipt).toContainEqual(
      expect.objectContaining({ name: 'data', outcome: 'kept', platformId: kept.platformId }),
    );
    expect((await tenure.sim.inventory('disk')).map(({ id }) => id)).toContain(kept.platformId);
  });

  test('a rider can be cancelled until a call is saved for it, and not after', async () => {
    const tenure = await withSwitches({});
    await tenure.provision(vApp(['a', 'b', 'c']));
    const [holder, early, late] = [
      await tenure.ask('lab', remove('a')),
      await tenure.ask('lab', remove('b')),
      await tenure.ask('lab', remove('c')),
    ];

    await tenure.submit(`/operations/${early.id}/cancel`);
    await tenure.reach(holder, ({ waitingFor }) => waitingFor?.includes('Power off c'));

    expect((await tenure.api.post(`/v1/operations/${late.id}/cancel`)).body.detail).toContain('too late');
    expect((await tenure.finish(late)).status).toBe('succeeded');
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ name: 'b', power: 'on' }]);
  });

  test('nothing rides past a different action, or ahead of its condition', async () => {
    const tenure = await withSwitches({});
    await tenure.provision(vApp(['a', 'b', 'c']));
    await tenure.sim.set({ taskFaults: [{ kind: 'Reboot', do: 'fail' }] });
    await tenure.ask('lab', remove('a'));
    const reboot = await tenure.ask('lab', { action: 'reboot', machines: ['b'] });

    const conditional = await tenure.act('lab', { ...remove('b'), after: reboot.id });

    expect(conditional.error.code).toBe('prerequisite-failed');
    expect(namesOf(await tenure.sim.inventory('machine'))).toEqual(['b', 'c']);
  });
});

describe('adding machines to a running vApp', () => {
  test('queued additions share a recompose, and a stopped sibling stays stopped', async () => {
    const tenure = await withSwitches({});
    await tenure.provision(vApp([{ name: 'a', power: 'off' }, 'b']));
    const since = await fromNow(tenure);
    await tenure.ask('lab', { action: 'reboot', machines: ['b'] });
    const operations = [];
    for (const action of [add('c'), add('d', { cpus: 4, networks: ['dmz'] }), add('e'), add('c')])
      operations.push(await tenure.ask('lab', action));

    const ended = [];
    for (const operation of operations)
      ended.push((await tenure.finish(operation)).error?.code ?? 'succeeded');

    expect(ended).toEqual(['succeeded', 'succeeded', 'succeeded', 'invalid-input']);
    expect((await since()).tasks.filter((kind) => kind === 'vdcRecomposeVapp')).toHaveLength(1);
    expect((await tenure.deployment('lab')).machines).toMatchObject([
      { power: 'off' },
      { power: 'on' },
      { name: 'c', power: 'on' },
      { name: 'd', power: 'on', cpus: 4, addresses: [expect.stringMatching(/^10\.40\./)] },
      { name: 'e', power: 'on' },
    ]);
  });

  test('a rider that cannot be made fails alone', async () => {
    const tenure = await withSwitches({ failingMachines: ['bad'], failedBatchKeepsMachines: false });
    await tenure.provision(vApp(['a']));
    await tenure.ask('lab', { action: 'reboot' });
    const [good, bad] = [await tenure.ask('lab', add('good')), await tenure.ask('lab', add('bad'))];

    expect([(await tenure.finish(good)).status, (await tenure.finish(bad)).status]).toEqual([
      'succeeded',
      'failed',
    ]);
    expect(namesOf(await tenure.sim.inventory('machine'))).toEqual(['a', 'good']);
  });

  test('a batch that fails in part records exactly the machines that exist, and a retry makes only the rest', async () => {
    const tenure = await withSwitches({ failingMachines: ['c'] });
    const failed = await tenure.finish(await tenure.submit('/deployments', vApp(['a', 'b', 'c', 'd'])));
    const made = await tenure.sim.inventory('machine');

    expect(failed.error.code).toBe('platform-failed');
    expect((await tenure.deployment('lab')).machines).toMatchObject(
      made.map(({ id, name }) => ({ name, platformId: id })),
    );
    expect(namesOf(made)).toEqual(['a', 'b']);
    await tenure.sim.set({ vcd: { failingMachines: [] } });
    expect((await tenure.retry(failed)).status).toBe('succeeded');
    expect(await tenure.sim.inventory('machine')).toMatchObject([
      ...made.map(({ id }) => ({ id })),
      { name: 'c' },
      { name: 'd' },
    ]);
  });
});

describe('a busy entity', () => {
  test('someone else’s task is waited out, and the operation names it', async () => {
    const tenure = await withSwitches({});
    const { machines } = await tenure.provision(vApp(['a', 'b']));
    await tenure.sim.outside(machines[1].platformId, 'busy', { ms: 20 * 60_000 });

    const powerOff = await tenure.ask('lab', { action: 'power-off', machines: ['a'] });

    await tenure.reach(powerOff, ({ waitingFor }) =>
      /Task urn:vcloud:task:.* on b, by colleague/.test(waitingFor),
    );
    await tenure.skip(20);
    expect((await tenure.finish(powerOff)).status).toBe('succeeded');
  });

  test.each(['full', 'task-only', 'no-task'])(
    'a lock on a shared network is waited out, whatever its message (%s)',
    async (busyMessage) => {
      const tenure = await withSwitches(
        { busyMessage },
        { taskFaults: [{ kind: 'vappDeploy', do: 'slow', ms: 15_000 }] },
      );
      await tenure.reach(await tenure.submit('/deployments', vApp(['a'])), ({ step }) => step === 'Start');

      await tenure.provision(vApp(['a'], { name: 'other' }));

      expect((await tenure.sim.requests('POST', 'recomposeVApp')).map(({ status }) => status)).toContain(400);
    },
  );
});
