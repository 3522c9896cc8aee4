// An operation that waits for days holds its deployment. What keeps machines alive, or stops them, still gets through.
import { startQuickly } from '../support/platforms.ts';
import { linuxServer, vApp } from '../support/tenure.ts';
import { eventsOf, jan, officeHours, powerOf } from '../support/timekeeping.ts';

/** Unlike `goTo`, it does not wait for every operation to end. */
async function pass(tenure, ...times) {
  for (const time of times) {
    await tenure.idle();
    tenure.clock.jumpTo(Date.parse(jan(time)));
    for (let minute = 0; minute < 8; minute++) {
      await tenure.tick();
      await tenure.skip(1);
    }
  }
}

async function rebootThatWaits(more = {}) {
  const tenure = await startQuickly({ vra8: { approvals: ['Create'] } });
  await tenure.provision(vApp(['a'], more));
  const other = await tenure.submit('/deployments', linuxServer());
  return { tenure, reboot: await tenure.ask('lab', { action: 'reboot', after: other.id }) };
}

test('a renewal lets an operation wait until the platform’s lease is about to end, and then overtakes it', async () => {
  const { tenure, reboot } = await rebootThatWaits();

  await pass(tenure, '11 10:00');
  expect((await tenure.operation(reboot.id)).done).toBe(false);
  await pass(tenure, '13 12:00', '15 10:00');

  expect(await powerOf(tenure)).toBe('on');
  expect((await tenure.operation(reboot.id)).error.detail).toMatch(/made way for .* \(renew-lease\)/);
});

test('an expiry overtakes a wait that a renewal is already queued behind', async () => {
  const { tenure } = await rebootThatWaits({ lease: '5d' });

  await pass(tenure, '11 10:00', '12 10:00');

  expect(await powerOf(tenure)).toBe('off');
});

test('an expiry overtakes a wait that a schedule’s stop is already queued behind', async () => {
  const tenure = await startQuickly({ vra8: { approvals: ['Snapshot.Create'] } });
  await tenure.api.put('/v1/schedules/office', officeHours);
  await tenure.provision(linuxServer('lab', { lease: '2d', schedule: 'office' }));
  await tenure.ask('lab', { action: 'snapshot' });

  await pass(tenure, '07 19:00', '09 10:00', '09 11:00');

  expect(await powerOf(tenure)).toBe('off');
});

test('a deployment is still read while its operation waits for the platform’s approver', async () => {
  const tenure = await startQuickly({ vra8: { approvals: ['Snapshot.Create'] } });
  const { machines } = await tenure.provision(linuxServer('lab'));
  await tenure.ask('lab', { action: 'snapshot' });
  await pass(tenure, '07 09:30');

  await tenure.sim.outside(machines[0].platformId, 'power-off');
  await tenure.sim.outside(machines[0].platformId, 'add-machine', { name: 'theirs' });
  await pass(tenure, '07 11:00');

  const { machines: seen, strangers } = await tenure.deployment('lab');
  expect(seen.find(({ name }) => name !== 'theirs').lastPowerChange).toMatchObject({
    to: 'off',
    cause: 'outside',
  });
  expect(strangers).toMatchObject([{ name: 'theirs' }]);
});

test('where the platform takes no renewal during its approval, its lease is warned of and named as the cause', async () => {
  const tenure = await startQuickly({
    vra7: { leaseDays: 5, archiveDays: 30, approvalsBefore: ['Snapshot'] },
  });
  await tenure.provision(linuxServer('lab', { endpoint: 'vra7' }));
  await tenure.ask('lab', { action: 'snapshot' });

  await pass(tenure, '10 10:00', '10 12:00', '11 20:00', '12 10:00', '12 12:00');

  expect(eventsOf(tenure, 'lease.warning')).not.toEqual([]);
  expect([await powerOf(tenure), eventsOf(tenure, 'lease.platform-expired').length]).toEqual(['off', 1]);
});

test('a stop that an extension has made pointless overtakes nothing', async () => {
  const tenure = await startQuickly();
  await tenure.provision(linuxServer('lab', { lease: '10m' }));
  await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 3_600_000 }] });
  const adding = await tenure.ask('lab', { action: 'add-disk', name: 'data', sizeGb: 5 });
  await pass(tenure, '07 09:11');

  await tenure.ask('lab', { action: 'extend-lease', by: '7d' });
  await pass(tenure, '07 09:40', '07 10:10');

  expect([(await tenure.finish(adding)).status, await powerOf(tenure)]).toEqual(['succeeded', 'on']);
});

test('a renewal overtakes a destroy that is still waiting for another operation, and warns of nothing', async () => {
  const tenure = await startQuickly({ vra8: { approvals: ['Create'] } });
  await tenure.provision(vApp(['a']));
  const other = await tenure.submit('/deployments', linuxServer());
  await tenure.ask('lab', { action: 'destroy', after: other.id });

  await pass(tenure, '10 22:00', '11 10:00', '13 09:05', '15 10:00');

  expect([await powerOf(tenure), eventsOf(tenure, 'lease.warning')]).toEqual(['on', []]);
});

test('a deployment that cannot be read behind a wait is stale', async () => {
  const { tenure } = await rebootThatWaits();
  await tenure.sim.set({
    faults: [{ method: 'GET', path: '/api/vApp', do: 'status', status: 503, times: 500 }],
  });

  await pass(tenure, '07 11:00');

  expect((await tenure.deployment('lab')).stale).toMatchObject({ reason: expect.stringContaining('503') });
});

test('a colleague’s machine that appears during an update that asks for none is theirs', async () => {
  const tenure = await startQuickly({ taskMs: 600_000 });
  const { platformId } = await tenure.provision(linuxServer('lab'));
  const update = await tenure.ask('lab', {
    action: 'update-inputs',
    inputs: { cpuCount: 4 },
    allowRestart: true,
  });
  await tenure.skip(2);

  await tenure.sim.outside(platformId, 'add-machine', { name: 'theirs' });
  await tenure.finish(update);

  expect((await tenure.deployment('lab')).strangers).toMatchObject([{ name: 'theirs' }]);
});

test('a machine that an update has made is ours while that waits for an approval after the work', async () => {
  const tenure = await startQuickly({ vra7: { approvalsAfter: ['ScaleOut'] } });
  await tenure.provision(linuxServer('lab', { endpoint: 'vra7' }));
  await tenure.ask('lab', { action: 'update-inputs', inputs: { Server: { _cluster: 2 } } });

  await pass(tenure, '07 09:10', '07 11:00');

  const { machines, strangers } = await tenure.deployment('lab');
  expect([machines.length, strangers]).toEqual([2, []]);
});
