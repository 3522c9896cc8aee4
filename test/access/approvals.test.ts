import { startCompany, webShop } from '../support/teams.ts';
import { builtFrom } from '../support/tenure.ts';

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
  const { tenure, destroy } = await withDestroyPending();

  await tenure.succeed('shop', { action: 'release' });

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

  expect(await tenure.deployment()).toMatchObject({
    status: 'ready',
    lease: { expiresAt: new Date(approvedAt + DAY * 60_000).toISOString() },
  });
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
    expect(lease.heldBecause).toContain(`tenure op approve ${pending[0]}`);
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
