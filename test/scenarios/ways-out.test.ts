// Every wait ends, and the end of an operation says what is so.
import { withoutSecrets } from '../../functions/rules/operations/redaction.ts';
import { deploying, server } from '../support/azure.ts';
import { platforms, startQuickly } from '../support/platforms.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { builtFrom, linuxServer, startTenure, vApp } from '../support/tenure.ts';
import { eventsOf, goTo, jan, officeHours, powerOf } from '../support/timekeeping.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const DAY = 24 * 60;
const forEver = { do: 'slow', ms: 400 * 86_400_000 };

async function waitingForAddress(more = {}) {
  const tenure = await startQuickly({ vra8: { addressLagMs: forEver.ms } });
  const provision = await tenure.submit('/deployments', builtFrom(['a'], { waitFor: 'address', ...more }));
  await tenure.reach(provision, ({ waitingFor }) => waitingFor?.includes('an address'));
  return { tenure, provision };
}

describe('a wait for an address that never comes', () => {
  test('ends, and says what exists', async () => {
    const { tenure, provision } = await waitingForAddress();

    await tenure.skip(125);

    expect((await tenure.operation(provision.id)).error).toMatchObject({
      code: 'timed-out',
      detail: expect.stringMatching(/an address on "a".* lab now has "a \(on\)"/),
    });
  });

  test('does not keep an expired machine running', async () => {
    const { tenure } = await waitingForAddress({ lease: '10m' });

    await goTo(tenure, jan('07 09:15'));

    expect([await powerOf(tenure), tenure.clock.now() < jan('07 09:30')]).toEqual(['off', true]);
  });

  test('makes way for a destroy', async () => {
    const { tenure, provision } = await waitingForAddress();

    const destroy = await tenure.succeed('lab', { action: 'destroy' });

    expect((await tenure.operation(provision.id)).error.detail).toContain(
      `made way for operation ${destroy.id}`,
    );
    expect(await tenure.sim.inventory()).toEqual([]);
  });
});

test.each(platforms)(
  'on $name a task that never ends does not hold its operation for ever',
  async ({ spec }) => {
    const tenure = await startQuickly();
    await tenure.provision(spec());
    await tenure.sim.set({ taskFaults: [forEver] });
    const reboot = await tenure.ask('lab', { action: 'reboot' });

    for (const minutes of [1, 2 * DAY + 1]) await tenure.skip(minutes);

    expect((await tenure.finish(reboot)).error.code).toBe('timed-out');
  },
);

test('a wait for a vApp that stays busy ends', async () => {
  const tenure = await startQuickly();
  const { platformId } = await tenure.provision(vApp(['a']));
  await tenure.sim.outside(platformId, 'busy', { ms: forEver.ms });
  const stop = await tenure.ask('lab', { action: 'power-off' });

  for (const minutes of [1, DAY + 1]) await tenure.skip(minutes);

  expect((await tenure.finish(stop)).error.code).toBe('timed-out');
});

test('resolving works from the retry, shows on both, and lets either be retried', async () => {
  const tenure = await startTenure({
    settings: { faults: [{ method: 'POST', path: '/request', do: 'lose-request' }] },
  });
  const first = await tenure.submit('/deployments', linuxServer());
  await tenure.idle();
  const theirs = await (await vra8As(tenure.sim)).deploy('shop');
  const retry = await tenure.retry(await tenure.finish(first));

  await tenure.api.post(`/v1/operations/${retry.id}/resolve`, { outcome: 'made', platformId: theirs });

  for (const { id } of [first, retry])
    expect(await tenure.operation(id)).toMatchObject({
      error: { code: 'resolved' },
      resolution: { outcome: 'made' },
    });
  const next = await tenure.retry(first);
  expect([next.status, (await tenure.retry(retry)).id]).toEqual(['succeeded', next.id]);
});

test('a call that is still running cannot be resolved as not made', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a']));
  await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 3_600_000 }] });
  const addDisk = await tenure.ask('lab', { action: 'add-disk', name: 'data', sizeGb: 1, keep: true });
  await tenure.idle();
  await tenure.submit(`/operations/${addDisk.id}/cancel`);
  await tenure.finish(addDisk);

  const { body } = await tenure.api.post(`/v1/operations/${addDisk.id}/resolve`, { outcome: 'not-made' });

  expect(body.detail).toContain('is still running on vcd');
});

test('a cancel that comes too late is said to have', async () => {
  const tenure = await startQuickly({ taskMs: 20_000 });
  await tenure.provision(vApp(['a']));
  const stop = await tenure.ask('lab', { action: 'power-off', hard: true });
  await tenure.idle();

  await tenure.submit(`/operations/${stop.id}/cancel`);

  expect(await tenure.finish(stop)).toMatchObject({
    status: 'succeeded',
    warnings: [{ code: 'cancel-too-late' }],
  });
});

test('a cancelled Azure provision says which machines it has left running', async () => {
  const tenure = await startQuickly({ taskFaults: [{ do: 'slow', ms: 600_000 }] });
  const [secondNic, second] = server('second');
  const resources = [...server('first'), { ...secondNic, dependsOn: ['first'] }, second];
  const provision = await tenure.submit('/deployments', deploying(resources));
  await tenure.until(async () => (await tenure.sim.inventory('machine')).length > 0);

  await tenure.submit(`/operations/${provision.id}/cancel`);

  expect((await tenure.finish(provision)).error.detail).toContain('lab now has "first (on)"');
});

test('a machine that cannot be started again after a failed resize is reported', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a']));
  await tenure.sim.set({ taskFaults: ['vappUpdateVm', 'vappDeploy'].map((kind) => ({ kind, do: 'fail' })) });

  const { warnings } = await tenure.act('lab', { action: 'resize', cpus: 4, allowRestart: true });

  expect([warnings, await powerOf(tenure)]).toMatchObject([[{ code: 'clean-up-failed' }], 'off']);
  expect([eventsOf(tenure, 'operation.warning').length, tenure.log.at(-1).message]).toEqual([
    1,
    'Putting things back failed',
  ]);
});

test('a failed start needs attention through the evening’s stop, until a start succeeds', async () => {
  const tenure = await startQuickly();
  await tenure.api.put('/v1/schedules/office', officeHours);
  await tenure.provision(vApp(['a'], { schedule: 'office' }));
  await goTo(tenure, jan('07 18:05'));
  await tenure.sim.set({ taskFaults: [{ kind: 'vappDeploy', do: 'fail' }] });

  for (const time of ['08 06:00', '08 18:05']) await goTo(tenure, jan(time));
  expect((await tenure.deployment('lab')).failure).toMatchObject({ action: 'power-on' });

  await goTo(tenure, jan('09 06:05'));
  expect((await tenure.deployment('lab')).failure).toBeNull();
});

test('a failure can be dismissed', async () => {
  const tenure = await startQuickly();
  await tenure.provision();
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  const { id } = await tenure.act('shop', { action: 'destroy' });
  expect((await tenure.deployment()).failure.operationId).toBe(id);

  expect((await tenure.api.patch('/v1/deployments/shop', { failure: null })).body.failure).toBeNull();
});

test.each([
  ['reject', 'rejected'],
  ['cancel', 'cancelled'],
])('after a %s, a provision that made nothing is %s, and has no lease', async (verb, status) => {
  const { tenure, people } = await startCompany({ web: { approvals: ['provision'] } });
  const { id } = await tenure.submit('/deployments', webShop({ lease: '1d' }));

  await people.lead.post(`/v1/operations/${id}/${verb}`);

  const { actions, ...deployment } = await tenure.deployment();
  expect(deployment).toMatchObject({ status, failure: null, lease: { expiresAt: null } });
  expect(actions).not.toContain('extend-lease');
});

test('a kept disk shows that its deletion awaits approval, and has events', async () => {
  const { tenure } = await startCompany({ web: { approvals: ['remove-disk'] } });
  await tenure.provision(
    vApp([{ name: 'a', disks: [{ name: 'data', sizeGb: 1, keep: true }] }], { team: 'web' }),
  );
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
  const [{ id }] = await tenure.keptDisks();

  const { body: deletion } = await tenure.api.delete(`/v1/disks/${id}`);

  const { items } = (
    await tenure.api.get(`/v1/deployments/${encodeURIComponent(deletion.deployment)}/events`)
  ).body;
  expect([await tenure.keptDisks(), items]).toMatchObject([
    [{ status: 'awaiting-approval' }],
    [{ type: 'operation.awaiting-approval' }],
  ]);
});

test.each([
  [['Winter2030', 'Winter2030-x9Qz'], 'bad Winter2030-x9Qz!', 'bad (secret)!'],
  [['abcd', 'cdef'], 'abcdef and abcd', '(secret) and (secret)'],
  [['pa"ss', 'secret'], '{"p":"pa\\"ss"} pa%22ss', '{"p":"(secret)"} (secret)'],
])('no part of the secrets %j is left in a message', (secrets, text, expected) => {
  expect(withoutSecrets(text, { secrets })).toBe(expected);
});

test('a failure still needs attention after another action has failed and then succeeded', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a']));
  await tenure.sim.set({ taskFaults: [{ kind: 'vdcDeleteVapp', do: 'fail' }] });
  const destroy = await tenure.act('lab', { action: 'destroy' });

  await tenure.sim.set({ faults: [{ method: 'PUT', path: 'leaseSettings', do: 'status', status: 400 }] });
  expect((await tenure.act('lab', { action: 'renew-lease' })).status).toBe('failed');
  await tenure.succeed('lab', { action: 'renew-lease' });

  expect((await tenure.deployment('lab')).failure).toMatchObject({ operationId: destroy.id });
});

test('dismissing a failure brings the one before it into view', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a']));
  await tenure.sim.set({ taskFaults: [{ do: 'fail', times: 2 }] });
  const first = await tenure.act('lab', { action: 'snapshot' });
  await tenure.act('lab', { action: 'reboot' });

  const { body } = await tenure.api.patch('/v1/deployments/lab', { failure: null });

  expect(body.failure).toMatchObject({ operationId: first.id });
});
