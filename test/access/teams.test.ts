import { startCompany, webShop } from '../support/teams.ts';
import { builtFrom, linuxServer, startTenure } from '../support/tenure.ts';

const schedule = { timeZone: 'UTC', rules: [{ days: 'mon-fri', stop: '19:00' }] };
const namesIn = ({ body }) => body.items.map(({ name }) => name);

describe('a new deployment', () => {
  test('is of the caller’s only team, and has to be given one if there are two', async () => {
    const { people } = await startCompany();

    const own = await people.operator.post('/v1/deployments', linuxServer());
    const unsure = await people.both.post('/v1/deployments', linuxServer('other'));

    expect(own.body).toMatchObject({ team: 'web', requestedBy: 'operator' });
    expect(unsure.body.detail).toBe('team: Required: one of "web", "data".');
  });

  test('is of the team called default, if that is one of the caller’s several', async () => {
    const { api } = await startTenure({ config: { teams: { web: {}, default: {} } } });

    expect((await api.post('/v1/deployments', linuxServer())).body).toMatchObject({ team: 'default' });
  });

  test('goes only on an endpoint that its team may use', async () => {
    const { people } = await startCompany({ web: { endpoints: ['vcd'] } });

    const { status, body } = await people.admin.post('/v1/deployments', webShop());

    expect([status, body.detail]).toEqual([
      403,
      'The team web may not use the endpoint vra8. It may use "vcd".',
    ]);
  });

  test('gets its team’s lease, within the company’s limits', async () => {
    const { tenure } = await startCompany({
      web: { lease: { default: '2d' } },
      config: { lease: { default: '9d', maxTerm: '10d' } },
    });

    const { lease, createdAt } = await tenure.provision(webShop());

    expect(Date.parse(lease.expiresAt) - Date.parse(createdAt)).toBe(2 * 86_400_000);
    expect((await tenure.refusal('shop', { action: 'extend-lease', by: '9d' })).code).toBe('lease-limit');
  });

  test('cannot have another team’s name, and learns nothing else of it', async () => {
    const { tenure, people } = await startCompany();
    await tenure.provision(webShop());

    const { body } = await people.neighbour.post('/v1/deployments', linuxServer());

    expect(body).toMatchObject({ code: 'name-taken', detail: 'The name "shop" is in use. Choose another.' });
  });
});

test.each([
  [undefined, ['sales'], 404],
  [['ops'], ['sales'], 404],
  [['ops'], ['ops'], 200],
  [['*'], [], 200],
])(
  'without teams and with the operators %j, someone in %j who unprotects gets %d',
  async (operators, groups, status) => {
    const tenure = await startTenure({ config: { operators } });
    await tenure.provision(linuxServer('shop', { protected: true }));
    const { token } = (await tenure.api.post('/_local/tokens', { user: 'anyone', groups })).body;

    const answer = await tenure.as(token).patch('/v1/deployments/shop', { protected: false });

    expect([answer.status, (await tenure.deployment()).protected]).toEqual([status, status !== 200]);
  },
);

test('an outsider’s list reads none of a team’s deployments, so no cursor can name one', async () => {
  const { tenure, people } = await startCompany();
  await tenure.provision(webShop());
  await tenure.idle();
  const itemsRead = async () => (await tenure.api.get('/_local/usage')).body.itemsRead;
  const before = await itemsRead();

  expect((await people.neighbour.get('/v1/deployments?team=web')).body).toEqual({ items: [] });
  expect((await people.nobody.get('/v1/deployments')).body).toEqual({ items: [] });
  expect(await itemsRead()).toBe(before);
});

test('a viewer is offered no action', async () => {
  const { tenure, people } = await startCompany();
  await tenure.provision(webShop());

  expect((await people.viewer.get('/v1/deployments/shop')).body.actions).toEqual([]);
  expect((await people.operator.get('/v1/deployments/shop')).body.actions).toContain('destroy');
});

test('a kept disk cannot be attached by another team', async () => {
  const { tenure, people } = await startCompany();
  await tenure.provision(builtFrom([{ name: 'db', disks: [{ name: 'data', sizeGb: 1 }] }], { team: 'web' }));
  await tenure.provision(builtFrom(['etl'], { name: 'lake', team: 'data' }));
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
  const [{ id }] = await tenure.keptDisks();
  const attachAs = async (person) =>
    (await people[person].post('/v1/deployments/lake/operations', { action: 'attach-disk', disk: id })).body
      .detail;

  expect(await attachAs('neighbour')).toContain('There is no kept disk');
  expect(await attachAs('both')).toContain('That disk belongs to the team web');
});

describe('moving to another team', () => {
  test('takes an operator of both, and the history goes along', async () => {
    const { tenure, people } = await startCompany();
    await tenure.provision(webShop());

    expect((await people.operator.patch('/v1/deployments/shop', { team: 'data' })).status).toBe(403);
    await people.both.patch('/v1/deployments/shop', { team: 'data', reason: 'Reorganised' });

    expect(namesIn(await people.operator.get('/v1/deployments'))).toEqual([]);
    expect(namesIn(await people.neighbour.get('/v1/deployments'))).toEqual(['shop']);
    expect((await people.neighbour.get('/v1/deployments/shop/spec')).body.team).toBe('data');
    expect((await people.neighbour.get('/v1/deployments/shop/events')).body.items.at(-1)).toMatchObject({
      message: 'The team is now data.',
      actor: 'both',
      trigger: 'api',
      reason: 'Reorganised',
    });
  });

  test('lets the new team retry what did not succeed before', async () => {
    const { tenure, people } = await startCompany({ web: { approvals: ['power-off'] } });
    await tenure.provision(webShop());
    const { id } = await tenure.ask('shop', { action: 'power-off' });
    await people.approver.post(`/v1/operations/${id}/reject`);
    await people.admin.patch('/v1/deployments/shop', { team: 'data' });

    expect((await people.operator.post(`/v1/operations/${id}/retry`)).status).toBe(404);
    expect((await people.neighbour.post(`/v1/operations/${id}/retry`)).status).toBe(202);
  });

  test('is no way round approvals or a quota', async () => {
    const { tenure, people } = await startCompany({
      web: { approvals: ['destroy'] },
      data: { quota: { machines: 0 } },
    });
    await tenure.provision(webShop());

    expect((await people.both.patch('/v1/deployments/shop', { team: 'data' })).body.code).toBe('forbidden');
    expect((await people.admin.patch('/v1/deployments/shop', { team: 'data' })).body.code).toBe(
      'quota-exceeded',
    );
  });

  test('is no way round the approval of a new deployment', async () => {
    const { tenure, people } = await startCompany({ data: { approvals: ['provision'] } });
    await tenure.provision(webShop());

    expect((await people.both.patch('/v1/deployments/shop', { team: 'data' })).body.code).toBe('forbidden');
    expect((await people.admin.patch('/v1/deployments/shop', { team: 'data' })).body.team).toBe('data');
  });
});

test('no team’s schedule gets to stop another team’s machines', async () => {
  const { tenure, people } = await startCompany();
  await people.operator.put('/v1/schedules/nights', schedule);
  await tenure.provision(webShop({ schedule: 'nights' }));
  const lake = linuxServer('lake', { team: 'data' });
  await tenure.provision(lake);

  const answers = [
    await people.both.patch('/v1/deployments/shop', { team: 'data' }),
    await people.both.patch('/v1/deployments/lake', { schedule: 'nights' }),
    await people.both.put('/v1/deployments/lake', { ...lake, schedule: 'nights' }),
    await people.both.post('/v1/deployments', { ...lake, name: 'pond', schedule: 'nights' }),
  ];

  expect(answers.map(({ body }) => body.errors?.[0].path)).toEqual(Array(4).fill('schedule'));
  expect((await people.both.patch('/v1/deployments/shop', { team: 'data', schedule: null })).status).toBe(
    200,
  );
});

test('a schedule that an administrator makes is everyone’s to use, and nobody else’s to edit', async () => {
  const { people } = await startCompany();
  await people.admin.put('/v1/schedules/nights', schedule);

  expect(
    (await people.operator.post('/v1/deployments', linuxServer('shop', { schedule: 'nights' }))).status,
  ).toBe(202);
  expect((await people.operator.put('/v1/schedules/nights', { ...schedule, enforce: true })).status).toBe(
    403,
  );
  expect((await people.operator.delete('/v1/schedules/nights')).status).toBe(403);
});

test('the audit trail says who, what, why and through which door, and outlives the deployment and its name', async () => {
  const { tenure, people } = await startCompany();
  const { id } = await tenure.provision(webShop());
  const destroy = await tenure.finish(
    (await people.operator.delete('/v1/deployments/shop', { reason: 'Sale is over' })).body,
  );
  const next = await tenure.provision(webShop({ team: 'data' }));

  const { items } = (await people.viewer.get(`/v1/deployments/shop/events?id=${id}`)).body;

  expect(next.formerIds).toEqual([id]);
  expect(items.filter(({ operationId }) => operationId === destroy.id)).toMatchObject([
    {
      type: 'operation.accepted',
      actor: 'operator',
      action: 'destroy',
      reason: 'Sale is over',
      trigger: 'api',
    },
    { type: 'operation.succeeded', platformRequestIds: [expect.any(String)] },
  ]);
  expect((await people.neighbour.get(`/v1/deployments/shop/events?id=${id}`)).status).toBe(404);
  expect((await people.viewer.get(`/v1/deployments/shop/events?id=${next.id}`)).status).toBe(404);
});

test.each(['post /v1/deployments', 'put /v1/deployments/shop'])(
  '%s takes a reason for the trail',
  async (route) => {
    const { people } = await startCompany();
    const [method, path] = route.split(' ');

    await people.operator[method](`${path}?reason=Winter+sale`, webShop());

    expect((await people.viewer.get('/v1/deployments/shop/events')).body.items[0].reason).toBe('Winter sale');
  },
);

test.each([
  [{ endpoints: ['vcf'] }, /teams\.web\.endpoints\[0\].*There is no endpoint "vcf"/s],
  [{ approvals: ['delete'] }, /teams\.web\.approvals\[0\]/],
  [{ lease: { default: '9d', maxTerm: '2d' } }, /teams\.web\.lease.*longer than maxTerm/s],
])('a team with %j stops the start', async (web, message) => {
  await expect(startCompany({ web })).rejects.toThrow(message);
});
