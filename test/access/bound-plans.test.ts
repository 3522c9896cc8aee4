// What is done is what was shown, to whoever confirmed it and to whoever approved it.
import { platforms, startQuickly } from '../support/platforms.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { builtFrom, vApp, webFarm } from '../support/tenure.ts';
import { officeHours, powerOf } from '../support/timekeeping.ts';
import { Untidiness } from '../support/untidy.ts';

const addDisk = { action: 'add-disk', name: 'late', sizeGb: 100 };
const planOf = async (api, action) =>
  (await api.post('/v1/deployments/lab/operations?dryRun=true', action)).body;
const hasLateDisk = async ({ sim }) => (await sim.inventory('disk')).some(({ sizeGb }) => sizeGb === 100);

test.each(platforms)(
  'on $name a destroy that is confirmed during the provision deletes what that makes',
  async ({ spec }) => {
    const tenure = await startQuickly({ taskMs: 5000 });
    await tenure.submit('/deployments', spec());
    const { planId, changes } = await planOf(tenure.api, { action: 'destroy' });
    expect(changes).toContainEqual(expect.objectContaining({ from: 'unfinished', losesData: true }));

    await tenure.succeed('lab', { action: 'destroy', planId });

    expect(await tenure.sim.inventory()).toEqual([]);
  },
);

test('such a destroy spares a kept disk that a colleague brings in, even one that is kept no longer', async () => {
  const tenure = await startQuickly({ taskMs: 5000 });
  await tenure.provision(
    vApp([{ name: 'a', disks: [{ name: 'late', sizeGb: 100, keep: true }] }], { name: 'old' }),
  );
  await tenure.succeed('old', { action: 'destroy' });
  const [{ id }] = (await tenure.api.get('/v1/disks')).body.items;
  const provision = await tenure.submit('/deployments', vApp(['a']));
  const { planId } = await planOf(tenure.api, { action: 'destroy' });
  await tenure.finish(provision);
  const spec = vApp([{ name: 'a', disks: [{ name: 'late', id, keep: false }] }]);
  await tenure.finish((await tenure.api.put('/v1/deployments/lab', spec)).body);
  expect((await tenure.api.get('/v1/disks')).body.items).toEqual([]);

  const { body } = await tenure.api.post('/v1/deployments/lab/operations', { action: 'destroy', planId });
  if (body.id) await tenure.finish(body);

  expect([body.code, await hasLateDisk(tenure)]).toEqual(['plan-changed', true]);
});

test('such a destroy spares a machine that a colleague’s update adds to a template', async () => {
  const tenure = await startQuickly({ taskMs: 5000 });
  const provision = await tenure.submit('/deployments', webFarm(1, 'lab'));
  const { planId } = await planOf(tenure.api, { action: 'destroy' });
  await tenure.finish(provision);
  await tenure.succeed('lab', { action: 'update-inputs', inputs: { count: 2 } });

  const { body } = await tenure.api.post('/v1/deployments/lab/operations', { action: 'destroy', planId });

  expect(body.code).toBe('plan-changed');
});

test('such a destroy spares a machine that a colleague adds, even if its disks are not shown', async () => {
  const untidy = new Untidiness();
  const tenure = await startQuickly({ taskMs: 5000 }, { transportFor: untidy.transportFor });
  const provision = await tenure.submit('/deployments', webFarm(1, 'lab'));
  const { planId } = await planOf(tenure.api, { action: 'destroy' });
  await tenure.finish(provision);
  untidy.make({
    route: 'GET /deployment/api/deployments/*/resources',
    flaw: 'drop .content[].properties.storage',
  });
  await tenure.succeed('lab', { action: 'update-inputs', inputs: { count: 2 }, allowDataLoss: true });

  const { body } = await tenure.api.post('/v1/deployments/lab/operations', { action: 'destroy', planId });

  expect(body.code).toBe('plan-changed');
});

test('such a destroy still spares a disk that a colleague adds', async () => {
  const tenure = await startQuickly({ taskMs: 5000 });
  await tenure.submit('/deployments', vApp(['a']));
  const { planId } = await planOf(tenure.api, { action: 'destroy' });
  await tenure.ask('lab', addDisk);

  const { error } = await tenure.act('lab', { action: 'destroy', planId });

  expect([error.code, await hasLateDisk(tenure)]).toEqual(['plan-changed', true]);
});

test.each(platforms)(
  'on $name a confirmed destroy does not delete a disk that a colleague was adding',
  async ({ spec }) => {
    const tenure = await startQuickly({ taskMs: 5000 });
    await tenure.provision(spec());
    const { planId } = await planOf(tenure.api, { action: 'destroy' });
    // The disk waits behind this, so that it cannot show before the destroy has been admitted.
    await tenure.ask('lab', { action: 'reboot' });
    await tenure.ask('lab', addDisk);

    const destroy = await tenure.act('lab', { action: 'destroy', planId });
    expect([destroy.error.code, await powerOf(tenure), await hasLateDisk(tenure)]).toEqual([
      'plan-changed',
      'on',
      true,
    ]);

    const retry = `/v1/operations/${destroy.id}/retry`;
    const { body: plan } = await tenure.api.post(`${retry}?dryRun=true`);
    await tenure.finish((await tenure.api.post(retry, { planId: plan.planId })).body);
    expect(await tenure.sim.inventory()).toEqual([]);
  },
);

test('a plan that has grown is refused at once, and one that has shrunk goes ahead', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a', 'b']));
  const small = await planOf(tenure.api, { action: 'destroy' });
  await tenure.succeed('lab', { ...addDisk, machines: ['a'] });
  const large = await planOf(tenure.api, { action: 'destroy' });

  expect((await tenure.api.delete(`/v1/deployments/lab?planId=${small.planId}`)).body.code).toBe(
    'plan-changed',
  );
  await tenure.succeed('lab', { action: 'remove-machines', machines: ['b'] });
  await tenure.succeed('lab', { action: 'destroy', planId: large.planId });
});

async function guarded(approvals, spec = vApp(['a'])) {
  const company = await startCompany({ web: { approvals } });
  await company.tenure.provision({ ...spec, team: 'web' });
  const approve = async ({ id }, body = {}, who = 'approver', query = '') =>
    (await company.people[who].post(`/v1/operations/${id}/approve${query}`, body)).body;
  return { ...company, approve, planFor: (operation) => approve(operation, {}, 'approver', '?dryRun=true') };
}

test('an approval is of the plan at the request, unless the approver is shown the present one', async () => {
  const { tenure, approve, planFor } = await guarded(['destroy']);
  const destroy = await tenure.ask('lab', { action: 'destroy' });
  const before = await planFor(destroy);
  await tenure.succeed('lab', addDisk);

  expect([(await approve(destroy)).code, (await approve(destroy, { planId: before.planId })).code]).toEqual([
    'plan-changed',
    'plan-changed',
  ]);
  const { planId, changes } = await planFor(destroy);
  expect(changes).toContainEqual(expect.objectContaining({ target: 'late', losesData: true }));
  expect(await tenure.finish(await approve(destroy, { planId }))).toMatchObject({ status: 'succeeded' });
});

test('an approver cannot approve more than the requester confirmed', async () => {
  const { tenure, approve, planFor } = await guarded(['destroy']);
  const { planId } = await planOf(tenure.api, { action: 'destroy' });
  const destroy = await tenure.ask('lab', { action: 'destroy', planId });
  await tenure.succeed('lab', addDisk);

  const refusal = await approve(destroy, { planId: (await planFor(destroy)).planId });

  expect(refusal.detail).toContain('admin confirmed less');
});

test('an approved apply may remove what its approver was shown', async () => {
  const { tenure, approve, planFor } = await guarded(['destroy'], vApp(['a', 'b']));
  const { body: apply } = await tenure.api.put('/v1/deployments/lab?allowDataLoss=true', vApp(['a']));
  await tenure.succeed('lab', { ...addDisk, machines: ['b'] });

  expect((await approve(apply)).code).toBe('plan-changed');
  const approved = await approve(apply, { planId: (await planFor(apply)).planId });
  expect([(await tenure.finish(approved)).status, await powerOf(tenure)]).toEqual(['succeeded', 'on']);
});

test.each([
  [true, 'succeeded', 2],
  [false, 'plan-changed', 1],
])(
  'a machine is deleted outside while an apply with allowDataLoss %s waits for its approver: %s',
  async (allowDataLoss, outcome, machines) => {
    const { tenure, approve, planFor } = await guarded(['resize'], vApp(['a', 'b']));
    const file = vApp([{ name: 'a', cpus: 4 }, 'b']);
    const { body: apply } = await tenure.api.put(
      `/v1/deployments/lab?allowDataLoss=${allowDataLoss}&allowRestart=true`,
      file,
    );
    await tenure.sim.outside((await tenure.deployment('lab')).machines[1].platformId, 'delete');

    const answer = await approve(apply, { planId: (await planFor(apply)).planId });

    expect(answer.code ?? (await tenure.finish(answer)).status).toBe(outcome);
    expect(await tenure.sim.inventory('machine')).toHaveLength(machines);
  },
);

test('the approver of a provision sees its inputs, except those that are secure', async () => {
  const { tenure, people } = await startCompany({ web: { approvals: ['provision'] } });
  const farm = await tenure.submit('/deployments', { ...webFarm(4), team: 'web' });
  const catalog = { item: 'Web Farm', inputs: { count: 1, adminPassword: 'Winter2030-x9Qz' } };
  const shop = await tenure.submit('/deployments', webShop({ catalog }));

  const planFor = async ({ id }) =>
    (await people.approver.post(`/v1/operations/${id}/approve?dryRun=true`)).body;

  expect((await planFor(farm)).changes).toContainEqual(
    expect.objectContaining({ field: 'inputs.count', to: 4 }),
  );
  expect(farm.details).toContain('the input count: 4');
  expect(JSON.stringify([await planFor(shop), shop, tenure.published])).not.toContain('Winter2030');
});

test.each([
  ['destroy', { action: 'remove-machines', machines: ['a'] }],
  ['destroy', { action: 'release' }],
  ['remove-machines', { action: 'destroy' }],
  ['remove-disk', { action: 'destroy' }],
  ['power-off', { action: 'suspend' }],
])('listing %s guards %j', async (listed, action) => {
  const { tenure } = await guarded(
    [listed],
    builtFrom([{ name: 'a', disks: [{ name: 'data', sizeGb: 1 }] }]),
  );

  expect((await tenure.ask('lab', action)).status).toBe('awaiting-approval');
});

test('a request from the Step Functions console needs two different approvers', async () => {
  const { tenure, approve } = await guarded(['destroy']);
  const { engine, stepFunctions } = tenure.service;
  engine.start(stepFunctions.teardown, 'by-hand', JSON.stringify({ deployment: 'lab' }));
  const [id] = await tenure.until(async () => {
    const { pending } = await tenure.deployment('lab');
    return pending.length > 0 && pending;
  });

  expect((await approve({ id })).waitingFor).toBe('a second approver of the team web');
  expect((await approve({ id })).code).toBe('forbidden');
  expect(await tenure.finish(await approve({ id }, {}, 'lead'))).toMatchObject({ status: 'succeeded' });
});

test('of two people who edit what they read, the second is refused and the first loses nothing', async () => {
  const tenure = await startQuickly();
  const { version } = await tenure.provision();
  await tenure.succeed('shop', { action: 'refresh' });
  const { headers } = await tenure.api.put('/v1/schedules/office', officeHours);

  const answers = [];
  for (const [tag, timeZone] of [
    ['a', 'UTC'],
    ['b', 'Asia/Tokyo'],
  ])
    answers.push(
      await tenure.api.patch('/v1/deployments/shop', { tags: { [tag]: '1' } }, { 'if-match': version }),
      await tenure.api.put(
        '/v1/schedules/office',
        { ...officeHours, timeZone },
        { 'if-match': headers.get('etag') },
      ),
    );

  expect(answers.map(({ status }) => status)).toEqual([200, 200, 412, 412]);
  expect((await tenure.deployment()).tags).toEqual({ a: '1' });
});

test.each(platforms)(
  'on $name a plan is about the snapshot that it showed, and not its namesake',
  async ({ spec }) => {
    const tenure = await startQuickly();
    await tenure.provision(spec());
    await tenure.succeed('lab', { action: 'snapshot', name: 's' });
    const actions = [
      { action: 'delete-snapshot', name: 's' },
      { action: 'snapshot', name: 's', replace: true },
    ];
    const plans = await Promise.all(actions.map((action) => planOf(tenure.api, action)));
    await tenure.skip(60);
    await tenure.succeed('lab', actions[1]);

    for (const [index, { planId }] of plans.entries())
      expect((await tenure.refusal('lab', { ...actions[index], planId })).code).toBe('plan-changed');
  },
);

test('a plan with many losses still holds after a change that loses nothing more, and not after one that does', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp([...'abcdefghijk']));
  const { planId } = await planOf(tenure.api, { action: 'destroy' });

  await tenure.succeed('lab', { ...addDisk, machines: ['a'] });
  expect((await tenure.refusal('lab', { action: 'destroy', planId })).code).toBe('plan-changed');

  await tenure.succeed('lab', { action: 'remove-disk', machines: ['a'], disk: 'late' });
  await tenure.succeed('lab', { action: 'power-off', machines: ['a'] });
  await tenure.succeed('lab', { action: 'destroy', planId });
});

test('a platform’s own action that deletes shows what is at risk, and is bound to that', async () => {
  const tenure = await startQuickly();
  await tenure.provision({ name: 'lab', endpoint: 'vra7', catalog: { item: 'Linux Server' } });
  const run = { action: 'run', name: 'Reprovision' };

  const { planId, changes } = await planOf(tenure.api, run);
  await tenure.succeed('lab', addDisk);

  expect(changes).toMatchObject([
    { to: 'Reprovision', losesData: true },
    { field: 'machine', to: 'at risk' },
  ]);
  expect((await tenure.refusal('lab', { ...run, planId })).code).toBe('plan-changed');
});
