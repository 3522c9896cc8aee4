import { strangersIn } from '../../functions/rules/inventory/strangers.ts';
import { fromNow, platforms, startQuickly } from '../support/platforms.ts';
import { anHourOn, planFor, startWithRecords } from '../support/outsiders.ts';
import { linuxServer, startTenure, webFarm } from '../support/tenure.ts';

const theirs = ({ changes }) =>
  changes.filter(({ losesData, note }) => losesData && /someone else’s/.test(note));

// On Azure a deployment is only what its template wrote, and any disk can be detached.
describe.each(platforms.filter(({ name }) => name !== 'Azure'))('on $name', ({ name, spec }) => {
  test('a colleague’s machine is not taken for ours, and a destroy’s plan says whose it is', async () => {
    const { tenure, recordOf } = await startWithRecords();
    const { platformId } = await tenure.provision(spec());
    await tenure.sim.outside(platformId, 'add-machine', { name: 'theirs' });
    const { id } = (await tenure.sim.inventory('machine')).find((each) => each.name === 'theirs');
    await tenure.skip(1);

    const plan = await planFor(tenure, { action: 'destroy' });
    const { drift } = await anHourOn(tenure);

    expect(theirs(plan)).toMatchObject([{ field: 'machine', from: id }, { field: 'disk' }]);
    expect(strangersIn(await recordOf('lab'))).toEqual([{ kind: 'machine', name: 'theirs', platformId: id }]);
    expect(drift).toEqual([]);
    await tenure.succeed('lab', { action: 'destroy', planId: plan.planId });
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  // A disk that is added to such a machine later can always be detached, and is then left alone.
  if (name !== 'vRA 8 machines')
    test('a disk that a colleague made part of our machine is theirs, though an operation sees it first', async () => {
      const { tenure, recordOf } = await startWithRecords();
      const [machine] = (await tenure.provision(spec())).machines;
      await tenure.sim.outside(machine.platformId, 'add-disk', { name: 'theirs', sizeGb: 7 });
      const { id } = (await tenure.sim.inventory('disk')).find(({ sizeGb }) => sizeGb === 7);

      await tenure.succeed('lab', { action: 'add-disk', name: 'ours', sizeGb: 7 });

      expect(strangersIn(await recordOf('lab'))).toMatchObject([{ kind: 'disk', platformId: id }]);
      expect(theirs(await planFor(tenure, { action: 'destroy' }))).toMatchObject([
        { from: id, note: expect.stringContaining('7 GB') },
      ]);
    });

  test('a machine that was renamed on the platform is not made a second time', async () => {
    const tenure = await startQuickly();
    const [machine] = (await tenure.provision(spec())).machines;
    const file = spec(1, [{ name: machine.name, disks: [{ name: 'data', sizeGb: 5 }] }]);
    await tenure.finish((await tenure.api.put('/v1/deployments/lab', file)).body);
    await tenure.sim.outside(machine.platformId, 'rename', { name: 'renamed' });
    const since = await fromNow(tenure);
    const apply = async (given) => (await tenure.api.put('/v1/deployments/lab', given)).body;

    expect(await apply(file)).toEqual({ changes: [] });
    expect((await anHourOn(tenure)).drift).toEqual([]);
    expect(await apply({ ...file, machines: [{ ...file.machines[0], name: 'renamed' }] })).toEqual({
      changes: [],
    });
    // Not even when someone else's machine has taken the old name.
    await tenure.sim.outside(machine.platformId, 'add-machine', { name: machine.name });
    await tenure.skip(1);
    expect(await apply(file)).toEqual({ changes: [] });
    expect((await since()).tasks).toEqual([]);

    await tenure.succeed('lab', { action: 'power-off', machines: ['renamed'] });
    const stopped = (await tenure.sim.inventory('machine')).filter(({ power }) => power === 'off');
    expect(stopped).toMatchObject([{ id: machine.platformId, name: 'renamed' }]);
  });
});

test.each(platforms)(
  'on $name, all that Tenure made is its own, and a plan has each size',
  async ({ spec }) => {
    const { tenure, recordOf } = await startWithRecords();
    await tenure.provision(spec(2, [{ disks: [{ name: 'data', sizeGb: 5 }] }]));
    await anHourOn(tenure);

    const { changes } = await planFor(tenure, { action: 'destroy' });

    expect(strangersIn(await recordOf('lab'))).toEqual([]);
    expect(changes.filter(({ target }) => target === 'data')).toMatchObject([{ note: '5 GB.' }]);
    expect(changes.filter(({ field }) => field === 'machine').map(({ note }) => note)).toEqual(
      Array(2).fill(expect.stringMatching(/^\d+ CPUs?, [\d.]+ GB, power on\.$/)),
    );
  },
);

test('the machines that an update makes are ours', async () => {
  const { tenure, recordOf } = await startWithRecords();
  await tenure.provision(webFarm(1, 'lab'));

  await tenure.succeed('lab', { action: 'update-inputs', inputs: { count: 3 } });

  expect([(await anHourOn(tenure)).machines.length, strangersIn(await recordOf('lab'))]).toEqual([3, []]);
});

const logs = { label: 'logs', size: 5 };

test.each([
  ['adds a disk, with nobody else about', { disks: [logs] }, false, []],
  ['adds no disk', { cpuCount: 2 }, true, [7]],
  ['adds a disk too, so that either could be theirs', { disks: [logs] }, true, [5, 7]],
])('a disk that a colleague adds during an update that %s', async (_, inputs, doesMeddle, strangeSizes) => {
  const tenure = await startTenure({ settings: { vra8: { updateRemovesAddedDisks: false } } });
  const [machine] = (await tenure.provision(linuxServer('lab'))).machines;
  const update = await tenure.ask('lab', { action: 'update-inputs', inputs, allowRestart: true });
  await tenure.reach(update, ({ platformRequestIds }) => platformRequestIds.length > 0);
  if (doesMeddle) await tenure.sim.outside(machine.platformId, 'add-disk', { name: 'theirs', sizeGb: 7 });

  expect(await tenure.finish(update)).toMatchObject({ status: 'succeeded' });

  const { strangers, machines } = await anHourOn(tenure);
  const sizeOf = ({ platformId }) => machines[0].disks.find((disk) => disk.platformId === platformId).sizeGb;
  expect(strangers.map(sizeOf).sort()).toEqual(strangeSizes);
});

test('a file does not take over a colleague’s machine by naming it', async () => {
  const tenure = await startQuickly();
  const { spec } = platforms.find(({ name }) => name === 'vCD');
  const { platformId } = await tenure.provision(spec());
  await tenure.sim.outside(platformId, 'add-machine', { name: 'vm-1' });

  const { body } = await tenure.api.put('/v1/deployments/lab', spec(2, [{}, { cpus: 4 }]));

  expect(body.errors).toMatchObject([{ path: 'machines[1].name', message: expect.stringMatching(/adopt/) }]);
});

test.each(platforms)('on $name, a create’s plan shows disk sizes and networks', async ({ spec }) => {
  const tenure = await startQuickly();
  const file = spec(1, [{ disks: [{ name: 'data', sizeGb: 5 }] }]);
  const [machine] = file.machines;
  if (machine.image) machine.networks = ['lan'];

  const { body } = await tenure.api.put('/v1/deployments/lab?dryRun=true', file);

  const shown = body.changes.filter(({ target }) => target === machine.name);
  const values = Object.fromEntries(shown.map(({ field, to }) => [field, to]));
  expect([values['disks.data.sizeGb'], values.networks]).toEqual([5, machine.networks]);
});
