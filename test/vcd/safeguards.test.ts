// Roundabout ways to lose data, to leave a machine down, or to go round a person.
import { startTenure, vApp, vcdMachine } from '../support/tenure.ts';

const withSwitches = (vcd = {}, more = {}) => startTenure({ settings: { vcd, taskMs: 200, ...more } });
const kept = { name: 'data', sizeGb: 5, keep: true };
const remove = (name) => ({ action: 'remove-machines', machines: [name] });
const add = (name, more = {}) => ({ action: 'add-machines', machines: [vcdMachine(name, more)] });

test('removing a disk again does not hit the one that has taken its id', async () => {
  const tenure = await withSwitches();
  await tenure.provision(vApp([{ name: 'a', disks: [{ name: 'old', sizeGb: 1 }] }]));
  await tenure.succeed('lab', { action: 'remove-disk', disk: 'old' });
  await tenure.succeed('lab', { action: 'add-disk', name: 'precious', sizeGb: 2 });

  expect((await tenure.refusal('lab', { action: 'remove-disk', disk: 'old' })).detail).toContain(
    'no disk "old"',
  );
  expect(await tenure.sim.inventory('disk')).toHaveLength(2);
});

test('a 500 that never passes is tried three times, and the machine is started again', async () => {
  const tenure = await withSwitches();
  await tenure.provision(vApp(['a']));
  await tenure.sim.set({ faults: [{ path: 'reconfigureVm', do: 'status', status: 500, times: 100 }] });

  const { error } = await tenure.act('lab', { action: 'resize', cpus: 2, allowRestart: true });

  expect(error.detail).toMatch(/sent 3 times.*answered 500/);
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 1, power: 'on' }]);
});

test('a retry puts back the disk and the power that the first try could not', async () => {
  const tenure = await withSwitches();
  const [machine] = (await tenure.provision(vApp([{ name: 'a', disks: [kept] }]))).machines;
  await tenure.sim.set({ taskFaults: [{ kind: 'Attach', do: 'fail' }] });
  const failed = await tenure.act('lab', {
    action: 'grow-disk',
    disk: 'data',
    sizeGb: 9,
    allowRestart: true,
  });

  expect([failed.status, (await tenure.retry(failed)).status]).toEqual(['failed', 'succeeded']);

  expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
  expect(await tenure.sim.inventory('disk')).toContainEqual(
    expect.objectContaining({ sizeGb: 9, attachedTo: machine.platformId }),
  );
});

test('what a failed creation left of a disk is deleted and made again, never kept', async () => {
  const tenure = await withSwitches({}, { taskFaults: [{ kind: 'CreateDisk', do: 'fail' }] });
  const failed = await tenure.finish(
    await tenure.submit('/deployments', vApp([{ name: 'a', disks: [kept] }])),
  );

  expect((await tenure.retry(failed)).status).toBe('succeeded');

  expect(await tenure.sim.inventory('disk')).toMatchObject([
    { attachedTo: expect.any(String) },
    { attachedTo: expect.any(String) },
  ]);
});

test('an independent disk that is not to be kept is detached before its machine goes, and then deleted', async () => {
  const tenure = await withSwitches({ attachedDiskOnDelete: 'refused' });
  await tenure.provision(vApp([{ name: 'a', disks: [kept] }]));
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
  const [{ id }] = await tenure.keptDisks();
  await tenure.succeed('lab', add('b', { disks: [{ name: 'data', id, keep: false }] }));

  await tenure.succeed('lab', { action: 'destroy' });

  expect(await tenure.sim.inventory()).toEqual([]);
});

test('a name whose first machine failed and was deleted can be added again', async () => {
  const tenure = await withSwitches();
  await tenure.provision(vApp(['a']));
  await tenure.sim.set({ taskFaults: [{ kind: 'vappDeploy', do: 'fail' }] });
  await tenure.act('lab', add('x'));
  await tenure.sim.outside((await tenure.sim.inventory('machine'))[1].id, 'delete');

  await tenure.succeed('lab', add('x'));

  expect(await tenure.sim.inventory('machine')).toMatchObject([{ name: 'a' }, { name: 'x', power: 'on' }]);
});

test('guests that cannot be asked to stop do not end the sharing of calls', async () => {
  const tenure = await withSwitches({ guestTools: false });
  await tenure.provision(vApp([...['a', 'b'].map((name) => ({ name, disks: [kept] })), 'c']));

  await tenure.ask('lab', remove('a'));
  await tenure.succeed('lab', remove('b'));

  expect((await tenure.sim.tasks()).filter((kind) => kind === 'vdcRecomposeVapp')).toHaveLength(2);
});

test('when an approver declines a shared call, no rider sends it again', async () => {
  const tenure = await withSwitches();
  await tenure.provision(vApp(['a', 'b', 'c']));
  await tenure.sim.set({ vcd: { approvals: ['vdcRecomposeVapp'] } });
  const operations = [await tenure.ask('lab', remove('a')), await tenure.ask('lab', remove('b'))];
  const waiting = await tenure.reach(operations[0], ({ status }) => status === 'awaiting-approval');

  await tenure.sim.outside(waiting.platformRequestIds.at(-1), 'reject');

  for (const operation of operations) expect((await tenure.finish(operation)).status).toBe('rejected');
  expect(await tenure.sim.inventory('machine')).toHaveLength(3);
});

test('addresses that cannot all be given are refused beforehand, and a static one is not lost to the pool', async () => {
  const tenure = await withSwitches();
  const tooMany = vApp(
    Array.from({ length: 21 }, (_, index) => ({ name: `vm-${index}`, networks: ['dmz'] })),
  );
  const networks = [{ name: 'lan', address: '10.30.0.2' }];

  expect((await tenure.api.post('/v1/deployments', tooMany)).body.detail).toContain('pool has 20 free');
  await tenure.provision(vApp(['a', { name: 'b', networks }]));
  expect((await tenure.refusal('lab', add('c', { networks }))).detail).toContain('b already has 10.30.0.2');
});
