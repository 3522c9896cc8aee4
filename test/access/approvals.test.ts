import { startCompany, webShop } from '../support/teams.ts';
import { builtFrom, vApp, vcdMachine } from '../support/tenure.ts';

const DAY = 24 * 60;

async function withDestroyPending(asker = 'operator') {
  const company = await startCompany({ web: { approvals: ['destroy'] } });
  await company.tenure.provision(webShop());
  const { body: destroy } = await company.people[asker].delete('/v1/deployments/shop');
  const decide = (person, verb, body = undefined) =>
    company.people[person].post(`/v1/operations/${destroy.id}/${verb}`, body);
  return { ...company, destroy, decide };
}

test('a pending request holds nothing up, and goes ahead once it is approved', async () => {
  const { tenure, people, destroy, decide } = await withDestroyPending();
  expect(destroy).toMatchObject({ status: 'awaiting-approval', waitingFor: 'an approver of the team web' });

  await tenure.succeed('shop', { action: 'power-off' });
  await tenure.tick();
  expect((await people.approver.get('/v1/operations?status=awaiting-approval')).body.items).toMatchObject([
    { id: destroy.id },
  ]);
  expect(await tenure.sim.tasks()).not.toContain('Delete');
  await decide('approver', 'approve', { reason: 'Agreed' });

  expect((await tenure.finish(destroy)).status).toBe('succeeded');
  expect(await tenure.sim.tasks()).toContain('Delete');
  expect(tenure.published).toContainEqual(
    expect.objectContaining({ type: 'operation.approved', actor: 'approver', reason: 'Agreed' }),
  );
});

test.each(['lead', 'admin'])('the %s cannot approve their own request', async (person) => {
  const { tenure, destroy, decide } = await withDestroyPending(person);

  expect((await decide(person, 'approve')).body).toMatchObject({ code: 'forbidden' });
  expect((await tenure.operation(destroy.id)).status).toBe('awaiting-approval');
  expect(tenure.published.map(({ type }) => type)).not.toContain('operation.approved');
});

test('a rejection ends it, and a retry has to be approved too', async () => {
  const { tenure, destroy, decide } = await withDestroyPending();

  const { body } = await decide('approver', 'reject', { reason: 'Still in use' });

  expect(body).toMatchObject({ status: 'rejected', error: { detail: 'approver rejected it: Still in use' } });
  expect((await decide('lead', 'approve')).body.code).toBe('wrong-state');
  expect((await tenure.submit(`/operations/${destroy.id}/retry`)).status).toBe('awaiting-approval');
});

test('of a yes and a no at once, one counts', async () => {
  const { tenure, destroy, decide } = await withDestroyPending();

  const [yes, no] = await Promise.all([decide('approver', 'approve'), decide('lead', 'reject')]);

  expect([yes.status, no.status].sort()).toEqual([200, 409]);
  expect((await tenure.finish(destroy)).status).toBe(yes.status === 200 ? 'succeeded' : 'rejected');
});

test.each([
  ['the tick', ({ tenure }) => tenure.tick()],
  ['a late approval', ({ decide }) => decide('approver', 'approve')],
])('after three days %s finds that it has lapsed', async (_, meet) => {
  const pending = await withDestroyPending();
  await pending.tenure.skip(3 * DAY);

  await meet(pending);

  expect(await pending.tenure.operation(pending.destroy.id)).toMatchObject({
    status: 'rejected',
    error: { code: 'approval-lapsed' },
  });
  expect((await pending.tenure.deployment()).status).toBe('ready');
});

test('it can be cancelled, and cannot be approved past a protection that came later', async () => {
  const { tenure, destroy, decide } = await withDestroyPending();
  await tenure.api.patch('/v1/deployments/shop', { protected: true });

  expect((await decide('approver', 'approve')).body.code).toBe('protected');
  expect((await decide('operator', 'cancel')).body.status).toBe('cancelled');
  expect((await tenure.deployment()).pending).not.toContain(destroy.id);
});

test('it ends when its deployment goes another way', async () => {
  const { tenure, people, destroy } = await withDestroyPending();

  const release = await tenure.ask('shop', { action: 'release' });
  await people.approver.post(`/v1/operations/${release.id}/approve`);
  await tenure.finish(release);

  expect((await tenure.operation(destroy.id)).error.code).toBe('superseded');
});

test('a pending provision holds its name, and its lease starts with the approval', async () => {
  const { tenure, people } = await startCompany({ web: { approvals: ['provision'] } });
  const provision = await tenure.submit('/deployments', webShop({ lease: '1d' }));
  await tenure.skip(2 * DAY);
  await tenure.tick();
  expect((await people.operator.post('/v1/deployments', webShop())).body.code).toBe('name-taken');
  expect(await tenure.sim.tasks()).toEqual([]);

  const approvedAt = tenure.clock.time;
  await people.approver.post(`/v1/operations/${provision.id}/approve`);
  await tenure.finish(provision);

  const { status, lease } = await tenure.deployment();
  expect(status).toBe('ready');
  // Each reading of the test's clock takes a millisecond.
  expect((Date.parse(lease.expiresAt) - approvedAt) / 1000).toBeCloseTo(DAY * 60, 1);
});

test('a file is no way round an approval', async () => {
  const { tenure, people } = await startCompany({ web: { approvals: ['remove-machines'] } });
  await tenure.provision(builtFrom(['a', 'b'], { team: 'web' }));

  const tagged = await people.operator.put(
    '/v1/deployments/lab',
    builtFrom(['a', 'b'], { tags: { x: 'y' } }),
  );
  await tenure.finish(tagged.body);
  const smaller = await people.operator.put('/v1/deployments/lab?allowDataLoss=true', builtFrom(['a']));

  expect(smaller.body.status).toBe('awaiting-approval');
  expect(tenure.published.at(-1).message).toMatch(/asks for apply of lab \(.*delete \S*b/);
  expect((await people.approver.get(`/v1/operations/${smaller.body.id}`)).body.details).toMatch(
    /delete \S*b/,
  );
  await people.approver.post(`/v1/operations/${smaller.body.id}/approve`);
  expect((await tenure.finish(smaller.body)).status).toBe('succeeded');
});

test('nor is a file that undoes what is ahead of it in the queue', async () => {
  const { tenure, people } = await startCompany({ web: { approvals: ['power-on'] } });
  const file = vApp([{ name: 'a', power: 'on' }], { team: 'web' });
  await tenure.provision(file);
  await tenure.ask('lab', { action: 'power-off' });

  expect((await people.operator.put('/v1/deployments/lab', file)).body.status).toBe('awaiting-approval');
});

test('nor is detaching a disk to delete it, or replacing a snapshot', async () => {
  const { tenure, people } = await startCompany({ web: { approvals: ['remove-disk', 'delete-snapshot'] } });
  await tenure.provision(
    vApp([{ name: 'a', disks: [{ name: 'data', sizeGb: 1, keep: true }] }], { team: 'web' }),
  );
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
  await tenure.succeed('lab', { action: 'snapshot', name: 'old' });
  const [disk] = await tenure.keptDisks();

  const deletion = (await people.operator.delete(`/v1/disks/${disk.id}`)).body;
  const replacement = await tenure.ask('lab', { action: 'snapshot', name: 'new', replace: true });

  expect([deletion.status, replacement.status]).toEqual(['awaiting-approval', 'awaiting-approval']);
  await people.approver.post(`/v1/operations/${deletion.id}/approve`);
  expect((await tenure.finish(deletion)).status).toBe('succeeded');
});

test('a kept disk’s pending deletion ends when the disk is attached again', async () => {
  const { tenure, people } = await startCompany({ web: { approvals: ['destroy'] } });
  await tenure.provision(
    vApp([{ name: 'a', disks: [{ name: 'data', sizeGb: 1, keep: true }] }], { team: 'web' }),
  );
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
  const [disk] = await tenure.keptDisks();
  const deletion = (await people.operator.delete(`/v1/disks/${disk.id}`)).body;

  await tenure.succeed('lab', { action: 'attach-disk', disk: disk.id });
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });

  expect(await tenure.operation(deletion.id)).toMatchObject({
    status: 'cancelled',
    error: { code: 'superseded' },
  });
});

test('nothing can be built on a provision that was not approved', async () => {
  const { tenure, people } = await startCompany({ web: { approvals: ['provision'] } });
  await tenure.submit('/deployments', vApp(['a'], { team: 'web' }));

  for (const request of [
    { action: 'add-machines', machines: [vcdMachine('b')] },
    { action: 'repair-drift' },
  ]) {
    const { status, body } = await people.operator.post('/v1/deployments/lab/operations', request);
    if (status === 202) await tenure.finish(body);
  }

  expect(await tenure.sim.tasks()).toEqual([]);
});

test('the approver is told what is asked, and no value that may be secret', async () => {
  const { tenure } = await startCompany({ web: { approvals: ['add-machines', 'resize', 'update-inputs'] } });
  await tenure.provision(vApp(['a'], { team: 'web' }));
  await tenure.provision(webShop());

  await tenure.ask('lab', { action: 'resize', machines: ['a'], cpus: 4, allowRestart: true });
  await tenure.ask('lab', { action: 'add-machines', machines: [vcdMachine('b', { userData: 'hunter2' })] });
  await tenure.ask('shop', { action: 'update-inputs', inputs: { cpuCount: 2 }, allowRestart: true });

  expect(tenure.published.slice(-3).map(({ message }) => /\((.*)\)/.exec(message)[1])).toEqual([
    'machines: a; CPUs: 4; may restart',
    'machine: b, image: Linux/ubuntu',
    'inputs: cpuCount; may restart',
  ]);
});

test('what is to follow a pending request cannot get into the queue ahead of it', async () => {
  const { tenure, people } = await startCompany({ web: { approvals: ['power-off', 'power-on'] } });
  const approve = async ({ id }) => (await people.approver.post(`/v1/operations/${id}/approve`)).body;
  await tenure.provision(webShop());
  const off = await tenure.ask('shop', { action: 'power-off' });
  const on = await tenure.ask('shop', { action: 'power-on', after: off.id });

  expect((await tenure.refusal('shop', { action: 'refresh', after: off.id })).code).toBe('wrong-state');
  expect((await approve(on)).code).toBe('wrong-state');
  await approve(off);
  expect((await tenure.finish(await approve(on))).status).toBe('succeeded');
});

test('only so many can wait, and they leave the queue open', async () => {
  const { tenure } = await withDestroyPending();
  for (let count = 1; count < 50; count++) await tenure.ask('shop', { action: 'destroy' });

  expect((await tenure.refusal('shop', { action: 'destroy' })).code).toBe('queue-full');
  await tenure.succeed('shop', { action: 'power-off' });
});

describe('a lease’s destroy', () => {
  async function expired() {
    const company = await startCompany({
      web: { approvals: ['destroy', 'power-off'], lease: { grace: '1h' } },
    });
    const { tenure } = company;
    await tenure.provision(webShop({ lease: '1h' }));
    const pass = async (minutes) => {
      await tenure.skip(minutes);
      await tenure.tick();
      await tenure.until(async () => (await tenure.deployment()).queue.length === 0);
      await tenure.tick();
      return tenure.deployment();
    };
    await pass(61);
    const { pending, lease } = await pass(61);
    return { ...company, pass, pending, lease };
  }

  test('waits for an approver, is asked for once, and says so', async () => {
    const { tenure, people, pass, pending, lease } = await expired();
    expect(lease).toMatchObject({
      heldBecause: expect.stringContaining('waits for an approver'),
      remedy: { kind: 'approve', params: { operationId: pending[0] } },
    });
    expect(await pass(DAY)).toMatchObject({ status: 'expired', pending, machines: [{ power: 'off' }] });

    await people.approver.post(`/v1/operations/${pending[0]}/approve`);

    expect(await tenure.finish({ id: pending[0] })).toMatchObject({ status: 'succeeded', trigger: 'lease' });
  });

  test('is asked for again a day after a no', async () => {
    const { people, pass, pending } = await expired();

    await people.approver.post(`/v1/operations/${pending[0]}/reject`);

    expect((await pass(DAY - 60)).pending).toEqual([]);
    expect((await pass(61)).pending).toHaveLength(1);
  });

  test('is withdrawn by an extension', async () => {
    const { tenure, people, pending } = await expired();

    await tenure.succeed('shop', { action: 'extend-lease', by: '2d' });

    expect((await people.approver.post(`/v1/operations/${pending[0]}/approve`)).body.code).toBe(
      'wrong-state',
    );
    expect(await tenure.deployment()).toMatchObject({ status: 'ready', machines: [{ power: 'on' }] });
  });
});
