import { platforms, startQuickly } from '../support/platforms.ts';
import { goTo, jan } from '../support/timekeeping.ts';
import { can } from './abilities.ts';

const DAY = 86_400_000;
const before = { action: 'snapshot', allMachines: true, name: 'before' };
const listed = async ({ api }) => (await api.get('/v1/snapshots')).body.items;

describe.each(platforms)('on $name', (platform) => {
  const { spec, countSnapshots } = platform;

  test('all machines are snapshotted, reverted and rid of their snapshots at once', async () => {
    const tenure = await startQuickly();
    const { machines } = await tenure.provision(spec(2));

    await tenure.succeed('lab', before);

    const items = await listed(tenure);
    expect(items).toMatchObject(
      machines.map(({ name }) => ({ deployment: 'lab', machine: name, name: 'before', expiresAt: null })),
    );
    for (const { createdAt } of items) expect(tenure.clock.time - Date.parse(createdAt)).toBeLessThan(60_000);
    if (can(platform, 'revert-snapshot'))
      await tenure.succeed('lab', { ...before, action: 'revert-snapshot' });

    await tenure.succeed('lab', { action: 'delete-snapshot', ids: [items[0].platformId] });
    expect(await listed(tenure)).toEqual([items[1]]);
    await tenure.succeed('lab', { ...before, action: 'delete-snapshot' });
    await tenure.succeed('lab', { ...before, action: 'delete-snapshot' });
    expect(await listed(tenure)).toEqual([]);
  });

  test('a destroy shows each snapshot as a loss on its machine, and loses none that it did not show', async () => {
    const tenure = await startQuickly();
    const { machines } = await tenure.provision(spec(2));
    const destroy = (body, query = '') =>
      tenure.api.post(`/v1/deployments/lab/operations${query}`, { action: 'destroy', ...body });
    const early = (await destroy({}, '?dryRun=true')).body;
    await tenure.succeed('lab', before);
    expect((await destroy({ planId: early.planId })).body.code).toBe('plan-changed');

    const { planId, changes } = (await destroy({}, '?dryRun=true')).body;
    const { receipt } = await tenure.succeed('lab', { action: 'destroy', planId });

    for (const { name: machine, disks } of machines) {
      const snapshot = { target: 'before', field: 'snapshot', machine, losesData: true };
      expect(changes).toContainEqual(expect.objectContaining(snapshot));
      expect(receipt).toContainEqual(expect.objectContaining({ name: 'before', kind: 'snapshot', machine }));
      for (const { platformId } of disks) {
        expect(changes.filter(({ from }) => from === platformId)).toMatchObject([{ field: 'disk', machine }]);
        expect(receipt).toContainEqual(expect.objectContaining({ platformId, kind: 'disk', machine }));
      }
    }
    const inPlan = changes
      .filter(({ field }) => field === 'snapshot')
      .map(({ from, machine }) => [from, machine]);
    const onReceipt = receipt
      .filter(({ kind }) => kind === 'snapshot')
      .map(({ platformId, machine }) => [platformId, machine]);
    expect(inPlan.sort()).toEqual(onReceipt.sort());
  });

  test('one that expires is deleted on time, though the deployment is protected', async () => {
    const tenure = await startQuickly();
    const [machine] = (await tenure.provision(spec(1, [], { protected: true }))).machines;
    await tenure.succeed('lab', { ...before, expiresIn: '3d' });
    const [{ createdAt, expiresAt }] = await listed(tenure);
    expect((Date.parse(expiresAt) - Date.parse(createdAt)) / DAY).toBeCloseTo(3);

    await goTo(tenure, jan('10 08:55'));
    expect(await countSnapshots(tenure.sim, machine)).toBe(1);
    await goTo(tenure, jan('10 09:10'));

    expect([await countSnapshots(tenure.sim, machine), await listed(tenure)]).toEqual([0, []]);
  });

  test('a later snapshot of the same name does not inherit the expiry', async () => {
    const tenure = await startQuickly();
    const [machine] = (await tenure.provision(spec())).machines;
    await tenure.succeed('lab', { ...before, expiresIn: '1d' });
    await tenure.succeed('lab', { ...before, replace: true });

    await goTo(tenure, jan('09 09:00'));

    expect(await countSnapshots(tenure.sim, machine)).toBe(1);
    expect(await listed(tenure)).toMatchObject([{ name: 'before', expiresAt: null }]);
  });

  test('those of an operation that failed halfway, and of a retry whose answer was lost, expire too', async () => {
    const tenure = await startQuickly();
    await tenure.provision(spec(2));
    const [{ method, path, task }] = platform.calls.snapshot;
    await tenure.sim.set({ taskFaults: [{ kind: task, do: 'fail' }] });
    const failed = await tenure.act('lab', { ...before, expiresIn: '1d' });
    await tenure.sim.set({ faults: [{ method, path, do: 'lose-reply' }] });

    expect([failed.status, (await tenure.retry(failed)).status]).toEqual(['failed', 'succeeded']);
    expect(await listed(tenure)).toMatchObject(Array(2).fill({ expiresAt: expect.any(String) }));

    await goTo(tenure, jan('08 12:00'));
    expect(await listed(tenure)).toEqual([]);
  });
});
