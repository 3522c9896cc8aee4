import { tenureCommand } from '../support/cli.ts';
import { anHourOn } from '../support/outsiders.ts';
import { fromNow, platforms, startQuickly } from '../support/platforms.ts';
import { linuxServer, vApp } from '../support/tenure.ts';
import { eventsOf, officeHours, powerOf } from '../support/timekeeping.ts';

describe.each(platforms)('on $name', ({ name, spec, sizeNames }) => {
  const sized = sizeNames ? {} : { size: undefined, cpus: 2 };

  test('the drift that was not there: our own change, a foreign tag and a new look report nothing', async () => {
    const tenure = await startQuickly();
    const { machines } = await tenure.provision(spec(2, [{ ...sized, power: 'on' }]));
    const on = { machines: [machines[0].name] };
    await tenure.succeed('lab', { action: 'add-disk', ...on, name: 'data', sizeGb: 10 });
    await tenure.succeed('lab', { action: 'grow-disk', ...on, disk: 'data', sizeGb: 12, allowRestart: true });
    await tenure.succeed('lab', { action: 'power-off', ...on });
    await tenure.sim.outside(machines[0].platformId, 'tag', { key: 'backup', value: 'daily' });
    await tenure.sim.outside(machines[1].platformId, 'power-off');
    const [since, usage] = [await fromNow(tenure), (await tenure.api.get('/_local/usage')).body];

    const { drift, machines: seen } = await anHourOn(tenure);

    expect([drift, eventsOf(tenure, 'drift.found'), seen.map(({ power }) => power)]).toEqual([
      [],
      [],
      ['off', 'off'],
    ]);
    expect([(await since()).tasks, (await tenure.api.get('/_local/usage')).body.transitions]).toEqual([
      [],
      usage.transitions,
    ]);
  });

  test('a new address, and machines listed in another order, are no drift and no change', async () => {
    const tenure = await startQuickly();
    const file = spec(2);
    const [{ platformId }] = (await tenure.provision(file)).machines;
    await tenure.sim.outside(platformId, 're-register', { address: '10.9.9.9' });

    const { drift, machines } = await anHourOn(tenure);

    expect(machines.find((machine) => machine.platformId === platformId).addresses).toContain('10.9.9.9');
    expect([drift, (await tenure.api.put('/v1/deployments/lab?dryRun=true', file)).body.changes]).toEqual([
      [],
      [],
    ]);
  });

  test('a real change is one line and one event, until it is repaired or accepted', async () => {
    const tenure = await startQuickly();
    const [machine] = (await tenure.provision(spec(1, [sized]))).machines;
    await tenure.sim.outside(machine.platformId, 'resize', { cpus: 4 });

    await anHourOn(tenure);
    const line = { machine: machine.name, field: 'cpus', wanted: machine.cpus, actual: 4 };
    expect((await anHourOn(tenure)).drift).toEqual([line]);
    expect(eventsOf(tenure, 'drift.found')).toMatchObject([{ drift: [line] }]);

    await tenure.succeed('lab', { action: 'repair-drift' });
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: machine.cpus, power: 'on' }]);

    await tenure.sim.outside(machine.platformId, 'resize', { cpus: 4 });
    await tenure.skip(1);
    await tenure.succeed('lab', { action: 'accept-drift' });
    expect([(await anHourOn(tenure)).drift, eventsOf(tenure, 'drift.found').length]).toEqual([[], 1]);
  });

  test('one machine of several deleted outside is drift, and is made again where the platform can', async () => {
    const tenure = await startQuickly();
    const [, lost] = (await tenure.provision(spec(2))).machines;
    await tenure.sim.outside(lost.platformId, 'delete');

    expect(await anHourOn(tenure)).toMatchObject({
      status: 'ready',
      drift: [{ machine: lost.name, field: 'machine', wanted: 'present', actual: 'missing' }],
    });

    const canRebuild = name !== 'Azure';
    if (!canRebuild)
      expect((await tenure.refusal('lab', { action: 'repair-drift' })).remedy.kind).toBe('accept-drift');
    await tenure.succeed(
      'lab',
      canRebuild ? { action: 'repair-drift', allowDataLoss: true } : { action: 'accept-drift' },
    );
    expect([(await anHourOn(tenure)).drift, await powerOf(tenure)]).toEqual([
      [],
      canRebuild ? 'on on' : 'on',
    ]);
  });

  test('machines with data disks that were all deleted by hand are missing by name, and destroying succeeds', async () => {
    const tenure = await startQuickly();
    const { machines } = await tenure.provision(spec(2));
    await tenure.succeed('lab', {
      action: 'add-disk',
      machines: [machines[0].name],
      name: 'data',
      sizeGb: 5,
    });
    for (const { platformId } of machines) await tenure.sim.outside(platformId, 'delete');

    const { drift } = await anHourOn(tenure);

    expect(drift).toMatchObject(machines.map((machine) => ({ machine: machine.name, actual: 'missing' })));
    await tenure.succeed('lab', { action: 'destroy' });
    expect(await tenure.sim.inventory('disk')).toEqual([]);
  });

  test('an endpoint that is down or refuses us makes the record stale, never missing', async () => {
    const tenure = await startQuickly();
    await tenure.provision(spec());

    for (const status of [503, 403]) {
      await tenure.sim.set({ faults: [{ do: 'status', status, times: 1000 }] });
      expect(await anHourOn(tenure)).toMatchObject({
        status: 'ready',
        stale: { since: expect.any(String) },
        drift: [],
        machines: [{}],
      });
    }
    await tenure.sim.set({ faults: [] });

    expect([(await anHourOn(tenure)).stale, eventsOf(tenure, 'deployment.stale').length]).toEqual([null, 1]);
  });
});

test('a vApp deleted by hand is missing, with its machines by name, and destroying it succeeds', async () => {
  const tenure = await startQuickly();
  const { platformId } = await tenure.provision(
    vApp([{ name: 'a', disks: [{ name: 'data', sizeGb: 5 }] }, 'b']),
  );
  await tenure.sim.outside(platformId, 'delete');

  expect(await anHourOn(tenure)).toMatchObject({
    status: 'missing',
    drift: [{ machine: 'a' }, { machine: 'b' }],
  });
  expect([eventsOf(tenure, 'deployment.missing').length, eventsOf(tenure, 'drift.found').length]).toEqual([
    1, 0,
  ]);
  await tenure.succeed('lab', { action: 'destroy' });
});

test('power is drift only where a file asks for it, and no schedule outranks that', async () => {
  const tenure = await startQuickly();
  const [machine] = (await tenure.provision(vApp([{ name: 'a', power: 'on' }]))).machines;
  await tenure.api.put('/v1/schedules/office', officeHours);
  await tenure.sim.outside(machine.platformId, 'power-off');

  expect(await tenureCommand(tenure, ['drift', 'lab', '--check'])).toMatchObject({
    code: 3,
    out: expect.stringMatching(/lab +a +power +on +off/),
  });
  expect((await tenure.api.patch('/v1/deployments/lab', { schedule: 'office' })).body.drift).toEqual([]);
  expect((await tenureCommand(tenure, ['drift', '--check'])).code).toBe(0);
});

test('an outside change is not taken for ours because an operation came after it', async () => {
  const tenure = await startQuickly();
  const [machine] = (await tenure.provision()).machines;
  await tenure.sim.outside(machine.platformId, 'resize', { cpus: 8 });
  await tenure.skip(1);

  await tenure.succeed('shop', { action: 'add-disk', name: 'data', sizeGb: 5 });

  expect((await tenure.deployment()).drift).toMatchObject([{ field: 'cpus', actual: 8 }]);
});

test('refreshes are spread over the hour', async () => {
  const tenure = await startQuickly();
  const names = [...'abcdefgh'];
  for (const name of names) await tenure.provision(linuxServer(name));

  for (let minute = 0; minute < 61; minute += 3) {
    await tenure.skip(3);
    await tenure.tick();
  }

  const times = (await tenure.api.get('/v1/deployments')).body.items.map(({ observedAt, confirmedAt }) =>
    (confirmedAt ?? observedAt).slice(11, 16),
  );
  expect(times.filter((time) => time < '09:29')).toEqual([]);
  expect(new Set(times).size).toBeGreaterThan(1);
});
