import { fromNow, platforms, startQuickly, tasksOf } from '../support/platforms.ts';
import { askingFor, can, testRefusals } from './abilities.ts';

const byId = (a, b) => a.id.localeCompare(b.id);
const switchesIn = ({ power }) => power.map(({ to }) => to);

describe.each(platforms)('on $name', (platform) => {
  const { spec, calls, countSnapshots } = platform;

  testRefusals(platform);

  test('machines get their settings, and the record holds what the platform really has', async () => {
    const tenure = await startQuickly();

    const lab = await tenure.provision(
      spec(2, [
        { power: 'off', disks: [{ name: 'data', sizeGb: 20 }] },
        askingFor(platform, { cpus: 2, memoryMb: 4096 }),
      ]),
    );

    const [deployments, machines, disks] = await Promise.all(
      ['deployment', 'machine', 'disk'].map(tenure.sim.inventory),
    );
    expect(lab).toMatchObject({ status: 'ready', team: 'default', owner: 'admin' });
    expect(deployments).toMatchObject([{ id: lab.platformId }]);
    expect(lab.machines).toMatchObject([
      { power: 'off', disks: [{ boot: true }, { boot: false, name: 'data', sizeGb: 20 }] },
      { power: 'on', cpus: 2, memoryMb: 4096, disks: [{ boot: true }] },
    ]);
    // A platform may add a suffix to the name that was asked for.
    expect(machines.sort(byId)).toMatchObject(
      lab.machines
        .map(({ platformId: id, name, power, cpus, memoryMb }) => ({
          id,
          name: expect.stringContaining(name),
          power,
          cpus,
          memoryMb,
        }))
        .sort(byId),
    );
    expect(disks.sort(byId)).toMatchObject(
      lab.machines
        .flatMap(({ platformId: attachedTo, disks }) =>
          disks.map(({ platformId: id, sizeGb }) => ({ id, sizeGb, attachedTo })),
        )
        .sort(byId),
    );
  });

  test('each power action reaches the named machine and no other', async () => {
    const tenure = await startQuickly();
    const [, target] = (await tenure.provision(spec(2))).machines;
    const cases = [
      ['reboot', ['off', 'on']],
      ['reset', ['off', 'on']],
      can(platform, 'suspend') ? ['suspend', ['suspended']] : ['power-off', ['off']],
      ['power-on', ['on']],
      ['power-off', ['off']],
    ].filter(([action]) => can(platform, action));

    for (const [action, switches] of cases) {
      const since = await fromNow(tenure);

      await tenure.succeed('lab', { action, machines: [target.name] });

      expect({ action, changes: (await since()).power }).toMatchObject({
        action,
        changes: switches.map((to) => ({ machine: target.platformId, to })),
      });
      const { machines } = await tenure.deployment('lab');
      expect(machines.map(({ power }) => power)).toEqual(['on', switches.at(-1)]);
    }
  });

  test('already there is success with no call, and the platform decides that, not a stale record', async () => {
    const tenure = await startQuickly();
    const [machine] = (await tenure.provision(spec())).machines;

    await tenure.succeed('lab', { action: 'power-on' });

    expect(await tenure.sim.tasks()).toEqual(tasksOf(calls.provision));

    await tenure.sim.outside(machine.platformId, 'power-off');
    await tenure.succeed('lab', { action: 'power-on' });

    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
  });

  test('the power change that did nothing fails as no-effect, and can be retried', async () => {
    const tenure = await startQuickly();
    await tenure.provision(spec(1, [{ power: 'off' }]));
    await tenure.sim.set({ taskFaults: [{ do: 'no-effect', times: 100 }] });

    const failed = await tenure.act('lab', { action: 'power-on' });

    expect(failed.error).toMatchObject({
      code: 'no-effect',
      detail: expect.stringContaining('is "off", not "on"'),
    });
    await tenure.sim.set({ taskFaults: [] });
    expect(await tenure.retry(failed)).toMatchObject({ status: 'succeeded', retryOf: failed.id });
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
  });

  test('a retry reboots only the machines that were not rebooted', async () => {
    const tenure = await startQuickly();
    const { machines } = await tenure.provision(spec(2));
    await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 100 }, { do: 'fail' }] });
    const failed = await tenure.act('lab', { action: 'reboot' });

    expect([failed.status, (await tenure.retry(failed)).status]).toEqual(['failed', 'succeeded']);

    const stops = (await tenure.sim.journal()).power.filter(({ to }) => to === 'off');
    expect(stops.map(({ machine }) => machine).sort()).toEqual(
      machines.map(({ platformId }) => platformId).sort(),
    );
  });

  test('a resize that may restart needs consent, and leaves the power as it was', async () => {
    const tenure = await startQuickly();
    await tenure.provision(spec(1, [askingFor(platform, { cpus: 4, memoryMb: 8192 })]));
    const fewerCpus = { action: 'resize', ...askingFor(platform, { cpus: 2, memoryMb: 8192 }, { cpus: 2 }) };
    const lessMemory = askingFor(platform, { cpus: 2, memoryMb: 4096 }, { memoryMb: 4096 });
    const shrink = { ...fewerCpus, allowRestart: true };

    const refusal = await tenure.refusal('lab', fewerCpus);
    const plan = await tenure.api.post('/v1/deployments/lab/operations?dryRun=true', shrink);
    await tenure.succeed('lab', shrink);

    expect(refusal).toMatchObject({ code: 'needs-consent', remedy: { params: { field: 'allowRestart' } } });
    expect(plan.body.changes).toMatchObject([{ field: 'cpus', from: 4, to: 2, restarts: true }]);
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 2, memoryMb: 8192, power: 'on' }]);

    const since = await fromNow(tenure);
    await tenure.succeed('lab', { action: 'power-off' });
    await tenure.succeed('lab', { action: 'resize', ...lessMemory });

    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 2, memoryMb: 4096, power: 'off' }]);
    expect(switchesIn(await since())).toEqual(['off']);
  });

  test('a snapshot is taken, never replaced in silence, reverted to and deleted', async () => {
    const tenure = await startQuickly();
    const [machine] = (await tenure.provision(spec())).machines;
    const recorded = async () => (await tenure.deployment('lab')).machines[0];
    const take = { action: 'snapshot', name: 'before (v1)' };
    await tenure.succeed('lab', take);
    const [old] = (await recorded()).snapshots;
    await tenure.sim.outside(machine.platformId, 'resize', { cpus: 2 });

    expect((await tenure.refusal('lab', take)).code).toBe('needs-consent');
    await tenure.succeed('lab', { ...take, replace: true });

    expect(await countSnapshots(tenure.sim, machine)).toBe(1);
    const { snapshots } = await recorded();
    expect(snapshots).toMatchObject([{ name: take.name }]);
    expect(snapshots[0].platformId).not.toBe(old.platformId);

    if (can(platform, 'revert-snapshot')) {
      await tenure.sim.outside(machine.platformId, 'resize', { cpus: 3 });
      await tenure.succeed('lab', { action: 'revert-snapshot' });

      const { cpus, power } = await recorded();
      expect(cpus).toBe(2);
      expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus, power }]);
    }

    await tenure.succeed('lab', { action: 'delete-snapshot' });

    expect(await countSnapshots(tenure.sim, machine)).toBe(0);
    expect((await recorded()).snapshots).toEqual([]);
  });
});
