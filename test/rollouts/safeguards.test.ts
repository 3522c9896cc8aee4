import { startCompany } from '../support/teams.ts';
import { builtFrom, linuxServer, startTenure } from '../support/tenure.ts';
import { jan } from '../support/timekeeping.ts';
import {
  provisionWave,
  reachRollout,
  reboots,
  rebootTasks,
  runRollout,
  startWave,
  statuses,
  WAVE,
} from './support.ts';

const destroys = (more = {}) => reboots({ steps: [{ action: 'destroy' }], maxFailures: 9, ...more });

test('what is wrong with a request is named at its field, and nothing starts', async () => {
  const tenure = await startWave(2);
  const cases = [
    [{ select: { tags: { patch: 'wave-2' } } }, 'select', /No deployment matches/],
    [{ select: {} }, 'select', /at least one of/],
    [{ select: { tags: {} } }, 'select.tags', /at least one tag/],
    [{ select: { names: ['a', 'z'] } }, 'select.names', /no deployment "z"/],
    [{ select: { endpoint: 'vra9' } }, 'select.endpoint', /Did you mean/],
    [{ expect: 1 }, 'expect', /selects 2 deployments \("a", "b"\), not 1/],
    [{ batchSize: undefined }, 'batchSize', /Required/],
    [{ startAt: jan('01 02:00') }, 'startAt', /in the past/],
    [{ steps: [{ action: 'destroy' }, { action: 'reboot' }] }, 'steps[0].action', /last step/],
  ];

  for (const [fields, path, message] of cases)
    expect((await tenure.api.post('/v1/rollouts', reboots(fields))).body.errors).toEqual([
      { path, message: expect.stringMatching(message) },
    ]);
  expect((await tenure.api.get('/v1/rollouts')).body.items).toEqual([]);
});

test('names are taken in the order given, and every part of a selector must match', async () => {
  const tenure = await startWave(3);
  await tenure.api.patch('/v1/deployments/b', { owner: 'leaver@example.com' });
  const members = async (select) =>
    (await tenure.api.post('/v1/rollouts?dryRun=true', reboots({ select }))).body.items.map(
      ({ deployment }) => deployment,
    );

  expect(await members({ names: ['C', 'a', 'c'] })).toEqual(['c', 'a']);
  expect(await members({ ...WAVE, endpoint: 'vra8', owner: 'Leaver@example.com' })).toEqual(['b']);
});

test('a request that is repeated with its key is one rollout', async () => {
  const tenure = await startWave(1);
  const key = { 'idempotency-key': 'night' };
  const first = await reachRollout(tenure, await tenure.submit('/rollouts', destroys(), key));

  expect(await tenure.submit('/rollouts', destroys(), key)).toMatchObject({
    id: first.id,
    status: 'succeeded',
  });
  expect((await tenure.api.post('/v1/rollouts', reboots(), key)).body.code).toBe('idempotency-key-reused');
});

test('a protected deployment fails in its turn, as the dry run says', async () => {
  const tenure = await startWave(2);
  await tenure.api.patch('/v1/deployments/a', { protected: true });

  const plan = (await tenure.api.post('/v1/rollouts?dryRun=true', destroys())).body;
  const rollout = await runRollout(tenure, destroys({ planId: plan.planId }));

  expect(plan).toMatchObject({
    destructive: true,
    items: [
      { obstacle: expect.stringContaining('protected') },
      { obstacle: null, losses: expect.arrayContaining([expect.objectContaining({ field: 'machine' })]) },
    ],
  });
  expect(rollout.items).toMatchObject([{ error: { code: 'protected' } }, { status: 'succeeded' }]);
  expect(await tenure.sim.inventory('machine')).toHaveLength(1);
});

test('a plan binds the members', async () => {
  const tenure = await startWave(1);
  const { planId } = (await tenure.api.post('/v1/rollouts?dryRun=true', destroys())).body;
  await tenure.provision(linuxServer('late', WAVE));

  expect((await tenure.api.post('/v1/rollouts', destroys({ planId }))).body.code).toBe('plan-changed');
});

test('it loses nothing that came after it was accepted, nor a later holder of a name', async () => {
  const tenure = await startTenure();
  await tenure.provision(builtFrom(['web'], WAVE));
  await tenure.provision(linuxServer('shop', WAVE));
  const accepted = await tenure.submit('/rollouts', destroys({ startAt: jan('07 12:00') }));
  await tenure.succeed('lab', { action: 'add-disk', name: 'orders', sizeGb: 10 });
  await tenure.succeed('shop', { action: 'destroy' });
  await tenure.provision(linuxServer('shop', WAVE));

  const { items } = await reachRollout(tenure, accepted);

  expect(items.map(({ error }) => error.detail)).toEqual([
    expect.stringMatching(/would now also lose "disk orders"/),
    expect.stringMatching(/passed to another deployment/),
  ]);
  expect(await tenure.sim.inventory('machine')).toHaveLength(2);
});

test('a step may delete the snapshot that an earlier step took', async () => {
  const tenure = await startWave(1);
  const steps = ['snapshot', 'reboot', 'delete-snapshot'].map((action) => ({
    action,
    ...(action !== 'reboot' && { name: 'before' }),
  }));

  expect((await runRollout(tenure, reboots({ steps }))).status).toBe('succeeded');
  expect((await tenure.deployment('a')).machines[0].snapshots).toEqual([]);
});

describe('in a company', () => {
  async function company(web = {}) {
    const { tenure, people } = await startCompany({ web });
    await provisionWave(tenure, 2, { team: 'web' });
    await tenure.provision(linuxServer('warehouse', { ...WAVE, team: 'data' }));
    return { tenure, people };
  }

  test('it takes only what its requester may operate, and others cannot see or stop it', async () => {
    const { tenure, people } = await company();

    const accepted = (await people.operator.post('/v1/rollouts', reboots({ startAt: jan('07 12:00') }))).body;

    expect((await people.viewer.post('/v1/rollouts', reboots())).status).toBe(403);
    expect((await people.viewer.post(`/v1/rollouts/${accepted.id}/cancel`)).status).toBe(403);
    expect((await people.neighbour.get(`/v1/rollouts/${accepted.id}`)).status).toBe(404);
    expect((await people.neighbour.get('/v1/rollouts')).body.items).toEqual([]);
    await tenure.api.patch('/v1/deployments/b', { team: 'data' });
    expect(statuses(await reachRollout(tenure, accepted))).toBe('succeeded failed');
    expect(await rebootTasks(tenure)).toHaveLength(1);
  });

  test('each operation waits for an approver who is not its requester', async () => {
    const { tenure, people } = await company({ approvals: ['reboot'] });
    const accepted = (await people.lead.post('/v1/rollouts', reboots())).body;
    const { items } = await reachRollout(
      tenure,
      accepted,
      (rollout) => statuses(rollout) === 'running running',
    );
    const [first, second] = items.map(({ operations }) => `/v1/operations/${operations[0]}`);

    expect(items[0].waitingFor).toBe('an approval of its reboot');
    expect((await people.lead.post(`${first}/approve`)).status).toBe(403);
    await people.approver.post(`${first}/approve`);
    await people.approver.post(`${second}/reject`);

    expect((await reachRollout(tenure, accepted)).items).toMatchObject([
      { status: 'succeeded' },
      { error: { code: 'approval-rejected' } },
    ]);
    expect(await rebootTasks(tenure)).toHaveLength(1);
  });
});
