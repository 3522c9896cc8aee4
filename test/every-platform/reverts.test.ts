import { anHourOn, planFor } from '../support/outsiders.ts';
import { platforms, startQuickly, vcdDirectly } from '../support/platforms.ts';
import { vApp } from '../support/tenure.ts';
import { eventsOf, powerOf } from '../support/timekeeping.ts';
import { can } from './abilities.ts';

const revert = { action: 'revert-snapshot' };
const lossesIn = ({ changes }) => changes.filter(({ losesData }) => losesData);

describe.each(platforms.filter((platform) => can(platform, 'revert-snapshot')))('on $name', ({ spec }) => {
  async function withSnapshot() {
    const tenure = await startQuickly();
    const [machine] = (await tenure.provision(spec(1, [{ size: undefined, cpus: 2 }]))).machines;
    await tenure.succeed('lab', { action: 'snapshot', name: 'before' });
    return { tenure, machine };
  }

  test('the plan of a revert names each disk and size that is lost, and the machine runs again', async () => {
    const { tenure } = await withSnapshot();
    await tenure.succeed('lab', { action: 'add-disk', name: 'later', sizeGb: 7 });
    await tenure.succeed('lab', { action: 'resize', cpus: 4, allowRestart: true });
    const disks = await tenure.sim.inventory('disk');

    const plan = await planFor(tenure, revert);
    await tenure.succeed('lab', { ...revert, planId: plan.planId });

    const left = (await tenure.sim.inventory('disk')).map(({ id }) => id);
    const deleted = disks.filter(({ id }) => !left.includes(id));
    expect(lossesIn(plan)).toMatchObject([
      { field: 'state', restarts: true, note: expect.stringContaining('started again') },
      ...deleted.map(({ id }) => ({ field: 'disks.later', from: id, to: null })),
      { field: 'cpus', from: 4, to: 2 },
    ]);
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 2, power: 'on' }]);
    expect([(await anHourOn(tenure)).drift, eventsOf(tenure, 'drift.found')]).toEqual([[], []]);
  });

  test('a machine that is off stays off, though its snapshot was taken while it ran', async () => {
    const { tenure } = await withSnapshot();
    await tenure.sim.set({ vra7: { revertPowersOff: false }, vra8: { revertPowersOff: false } });
    await tenure.succeed('lab', { action: 'power-off' });

    const { changes } = await planFor(tenure, revert);
    await tenure.succeed('lab', revert);

    expect(changes).toMatchObject([{ restarts: false, note: expect.stringContaining('is off afterwards') }]);
    expect(await powerOf(tenure)).toBe('off');
  });

  test('a revert that was confirmed does not also undo a resize that came after its plan', async () => {
    const { tenure } = await withSnapshot();
    const { planId } = await planFor(tenure, revert);
    await tenure.succeed('lab', { action: 'resize', cpus: 4, allowRestart: true });

    expect(await tenure.refusal('lab', { ...revert, planId })).toMatchObject({ code: 'plan-changed' });
  });
});

test('where a revert succeeded and the start did not, a retry only starts the machine', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['db']));
  await tenure.succeed('lab', { action: 'snapshot' });
  await tenure.sim.set({ taskFaults: [{ kind: 'vappDeploy', do: 'fail' }] });

  const failed = await tenure.act('lab', revert);

  expect([failed.status, (await tenure.retry(failed)).status]).toEqual(['failed', 'succeeded']);
  expect((await tenure.sim.tasks()).filter((kind) => kind.includes('Revert'))).toHaveLength(1);
  expect(await powerOf(tenure)).toBe('on');
});

test('of someone else’s snapshot, the plan says what may be lost', async () => {
  const tenure = await startQuickly();
  const file = vApp([{ name: 'db', disks: [{ name: 'data', sizeGb: 5 }] }]);
  const [{ platformId }] = (await tenure.provision(file)).machines;
  const colleague = await vcdDirectly(tenure.sim);
  await colleague('POST', platformId, '/action/createSnapshot', {
    type: 'application/vnd.vmware.vcloud.createSnapshotParams+xml',
    text: '<CreateSnapshotParams xmlns="http://www.vmware.com/vcloud/v1.5"/>',
  });
  await tenure.skip(1);

  expect(lossesIn(await planFor(tenure, revert))).toMatchObject([
    { field: 'state', note: expect.stringContaining('no record') },
    { field: 'disks.data', note: expect.stringContaining('if it was added') },
  ]);
});
