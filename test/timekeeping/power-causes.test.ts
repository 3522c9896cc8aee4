// Why each machine is off, and what happens to it next.
import { platforms, startQuickly } from '../support/platforms.ts';
import { vApp } from '../support/tenure.ts';
import { goTo, jan, officeHours, powerOf } from '../support/timekeeping.ts';

async function started(spec = vApp(['a', 'b'])) {
  const tenure = await startQuickly();
  for (const name of ['office', 'other']) await tenure.api.put(`/v1/schedules/${name}`, officeHours);
  const { machines } = await tenure.provision(spec);
  return { tenure, machines, whyOff: async () => (await tenure.deployment('lab')).whyOff };
}

test.each(platforms)('on $name a schedule never starts a machine whose file says off', async ({ spec }) => {
  const { tenure } = await started(spec(2, [{ power: 'on' }, { power: 'off' }], { schedule: 'office' }));
  const asBuilt = await powerOf(tenure);

  await goTo(tenure, jan('07 18:05'));
  expect(await powerOf(tenure)).toBe('off off');
  await goTo(tenure, jan('08 06:05'));
  expect(await powerOf(tenure)).toBe(asBuilt);
});

test('an extension does not start a standby machine that was started from outside', async () => {
  const { tenure, machines } = await started(vApp(['a', { name: 'b', power: 'off' }], { lease: '1h' }));
  await tenure.sim.outside(machines[1].platformId, 'power-on');
  await goTo(tenure, jan('07 10:05'));

  await tenure.succeed('lab', { action: 'extend-lease', by: '1d' });

  expect(await powerOf(tenure)).toBe('on off');
});

test.each(platforms)(
  'on $name starting one of two stopped machines does not change who stopped the other',
  async ({ spec }) => {
    const { tenure, machines, whyOff } = await started(spec(2));
    await tenure.succeed('lab', { action: 'power-off' });

    await tenure.succeed('lab', { action: 'power-on', machines: [machines[0].name] });

    expect(await whyOff()).toContain(`admin stopped "${machines[1].name}" at`);
  },
);

test('the schedule that stopped it is named, and not the one that it has now', async () => {
  const { tenure, whyOff } = await started(vApp(['a'], { schedule: 'office' }));
  await goTo(tenure, jan('07 18:05'));

  await tenure.api.patch('/v1/deployments/lab', { schedule: 'other' });

  expect(await whyOff()).toMatch(/^The schedule office stopped it/);
});

test('a person is not named once someone else has started and stopped it', async () => {
  const { tenure, machines, whyOff } = await started(vApp(['a']));
  await tenure.succeed('lab', { action: 'power-off' });

  for (const act of ['power-on', 'power-off']) {
    await tenure.sim.outside(machines[0].platformId, act);
    await tenure.succeed('lab', { action: 'refresh' });
  }

  expect(await whyOff()).toContain('outside Tenure stopped it');
});

test('a destroy that was cancelled is named as what stopped it', async () => {
  const { tenure, whyOff } = await started(vApp(['a']));
  await tenure.sim.set({
    taskFaults: [{ kind: 'Undeploy', do: 'slow', ms: 600_000 }],
    faults: [{ path: '/action/cancel', do: 'status', status: 403 }],
  });
  const destroy = await tenure.ask('lab', { action: 'destroy' });
  await tenure.reach(destroy, ({ waitingFor }) => waitingFor?.includes('to finish'));
  await tenure.api.post(`/v1/operations/${destroy.id}/cancel`);
  await tenure.finish(destroy);

  await goTo(tenure, jan('07 11:00'));

  expect(await whyOff()).toContain('The destroy that admin asked for left it stopped');
});

test('what is next for machines that are off already is their start', async () => {
  const { tenure } = await started(vApp(['a'], { schedule: 'office' }));

  await tenure.succeed('lab', { action: 'power-off' });

  expect((await tenure.deployment('lab')).next).toMatchObject({ action: 'power-on', at: jan('08 06:00') });
});
