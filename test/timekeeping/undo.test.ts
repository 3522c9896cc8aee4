import { startWithHook, startWithIpam } from '../hooks/support.ts';
import { reachRollout } from '../rollouts/support.ts';
import { commandsOf } from '../support/cli.ts';
import { platforms } from '../support/platforms.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { builtFrom, linuxServer, startTenure, vApp } from '../support/tenure.ts';
import { eventsOf, goTo, jan, officeHours, powerOf, receiver } from '../support/timekeeping.ts';

const config = { undoWindow: '3d' };
const [DESTROY, RESTORE] = [{ action: 'destroy' }, { action: 'restore' }];
const post = (tenure, request, name = 'shop') =>
  tenure.api.post(`/v1/deployments/${name}/operations`, request);
const statusOf = async (tenure, name = 'shop') => (await tenure.deployment(name)).status;

async function recycledShop(spec = linuxServer(), options = {}) {
  const tenure = await startTenure({ config, ...options });
  await tenure.provision(spec);
  await tenure.succeed(spec.name, DESTROY);
  return tenure;
}

test.each(platforms.map((platform) => [platform.name, platform]))(
  'on %s a destroy keeps everything, and deletes it when its window ends',
  async (_, platform) => {
    const tenure = await startTenure({ config });
    const { name } = await tenure.provision(platform.spec());
    const idsThere = async () => (await tenure.sim.inventory()).map(({ id }) => id);
    const before = await idsThere();

    await tenure.succeed(name, DESTROY);
    expect(await tenure.deployment(name)).toMatchObject({
      status: 'recycled',
      lease: { destroyAt: expect.stringMatching(/^2030-01-10T09:0/) },
    });
    await goTo(tenure, jan('10 08:55'));
    expect([await idsThere(), await powerOf(tenure)]).toEqual([before, expect.not.stringContaining('on')]);

    await goTo(tenure, jan('10 09:30'));
    expect([await statusOf(tenure, name), await tenure.sim.inventory('machine')]).toEqual(['destroyed', []]);
  },
);

test('a restore brings back the power, the lease and the schedule, even in a freeze', async () => {
  const tenure = await startTenure({ config });
  await tenure.api.put('/v1/schedules/office', officeHours);
  const { lease } = await tenure.provision(
    vApp(['a', { name: 'b', power: 'off' }], { lease: '14d', schedule: 'office' }),
  );
  await tenure.succeed('lab', DESTROY);
  await goTo(tenure, jan('08 09:00'));
  expect(await powerOf(tenure)).toBe('off off');
  await tenure.api.post('/v1/pause', { freeze: true });

  await tenure.succeed('lab', RESTORE);

  expect(await tenure.deployment('lab')).toMatchObject({
    status: 'ready',
    schedule: 'office',
    drift: [],
    lease: { expiresAt: lease.expiresAt, destroyAt: null },
  });
  expect(await powerOf(tenure)).toBe('on off');
  await tenure.api.post('/v1/resume', {});
  await goTo(tenure, jan('11 18:05'));
  expect([await statusOf(tenure, 'lab'), await powerOf(tenure)]).toEqual(['ready', 'off off']);
});

test('a lease that ended meanwhile comes back expired, with a day to extend it in', async () => {
  const tenure = await recycledShop(linuxServer('shop', { lease: { term: '1d', grace: '0m' } }));
  await goTo(tenure, jan('09 09:00'));

  expect((await commandsOf(tenure)('restore shop')).out).toContain('its machines stay off');
  expect((await post(tenure, { action: 'power-on' })).body.detail).toBe('shop has expired.');
  await goTo(tenure, jan('09 09:05'));
  await goTo(tenure, jan('10 08:00'));

  expect([await statusOf(tenure), await powerOf(tenure)]).toEqual(['expired', 'off']);
  await tenure.succeed('shop', { action: 'extend-lease', by: '1d' });
  expect(await powerOf(tenure)).toBe('on');
});

test('what is recycled keeps its name, takes no change, and offers both ways on', async () => {
  const tenure = await recycledShop();

  const refusals = [
    await tenure.api.put('/v1/deployments/shop', linuxServer()),
    await tenure.api.post('/v1/deployments', linuxServer()),
    await post(tenure, { action: 'power-on' }),
    await post(tenure, { action: 'extend-lease', by: '7d' }),
    await tenure.api.patch('/v1/deployments/shop', { lease: '7d' }),
  ];

  for (const { status, body } of refusals)
    expect([status, body.remedy.kind]).toEqual([409, 'restore-or-destroy']);
});

test('a rollout’s plan says that being recycled is what is in the way', async () => {
  const tenure = await recycledShop();
  const rollout = { select: { names: ['shop'] }, steps: [{ action: 'reboot' }], batchSize: 1 };

  const { body } = await tenure.api.post('/v1/rollouts?dryRun=true', rollout);

  expect(body.items[0].obstacle).toContain('shop is recycled');
});

test('a rollout that was shown with a window destroys nothing for good when the setting has gone', async () => {
  const tenure = await startTenure({ config });
  await tenure.provision();
  const request = { select: { names: ['shop'] }, steps: [DESTROY], batchSize: 1, startAt: jan('07 12:00') };
  const { body: plan } = await tenure.api.post('/v1/rollouts?dryRun=true', request);
  const rollout = await tenure.submit('/rollouts', { ...request, planId: plan.planId });

  tenure.options.config = { ...tenure.options.config, undoWindow: undefined };
  await tenure.restart();
  await goTo(tenure, jan('07 12:00'));

  expect(plan.items).toMatchObject([{ undoWindow: '3d' }]);
  expect((await reachRollout(tenure, rollout)).items).toMatchObject([{ error: { code: 'plan-changed' } }]);
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
});

test('a second destroy leaves the window as it is, and --now ends it', async () => {
  const tenure = await recycledShop();
  const [run, { lease }] = [commandsOf(tenure), await tenure.deployment()];
  await goTo(tenure, jan('08 09:00'));

  expect((await run('destroy shop --yes')).out).toContain('tenure restore shop');
  expect((await run('list')).out).toMatch(/recycled.*2030-01-10 09:00/);
  expect((await tenure.deployment()).lease.destroyAt.slice(0, 16)).toBe(lease.destroyAt.slice(0, 16));
  expect((await run('destroy shop --yes --now')).code).toBe(0);

  expect([await tenure.sim.inventory(), (await run('restore shop')).code]).toEqual([[], 1]);
});

test('the plan, the approval and keepDisks are those of the request, and the end asks nobody', async () => {
  const { tenure, people } = await startCompany({ web: { ...config, approvals: ['destroy'] } });
  const file = builtFrom([{ name: 'db', disks: [{ name: 'data', sizeGb: 20 }] }], {
    name: 'shop',
    team: 'web',
  });
  await tenure.provision(file);
  const { body: plan } = await people.operator.delete('/v1/deployments/shop?dryRun=true');
  expect([plan.needsApproval, plan.changes[0].to, plan.changes.some(({ losesData }) => losesData)]).toEqual([
    true,
    expect.stringContaining('3d'),
    true,
  ]);

  const { body: operation } = await people.operator.post('/v1/deployments/shop/operations', {
    ...DESTROY,
    keepDisks: true,
  });
  expect(operation).toMatchObject({ action: 'recycle', status: 'awaiting-approval' });
  expect(await people.approver.post(`/v1/operations/${operation.id}/approve`, {})).toMatchObject({
    status: 200,
  });
  await tenure.finish(operation);
  await goTo(tenure, jan('10 09:30'));

  expect([await statusOf(tenure), await tenure.sim.inventory()]).toMatchObject([
    'destroyed',
    [{ kind: 'disk', sizeGb: 20 }],
  ]);
  expect((await tenure.api.put('/v1/deployments/shop', webShop())).status).toBe(202);
});

test('only its disks count against the quota, and a restore needs room for the rest', async () => {
  const { tenure, people } = await startCompany({ config, web: { quota: { machines: 1 } } });
  const usage = async () => (await tenure.api.get('/v1/teams/web')).body.usage;
  await tenure.provision(webShop());
  const { diskGb } = await usage();
  await tenure.succeed('shop', DESTROY);
  expect(await usage()).toEqual({ machines: 0, cpus: 0, memoryMb: 0, diskGb });

  await tenure.provision(webShop({ name: 'other' }));

  expect((await people.operator.post('/v1/deployments/shop/operations', RESTORE)).body.code).toBe(
    'quota-exceeded',
  );
});

test('the end of the window waits for its notice, and runs the hooks', async () => {
  const channel = Object.assign(await receiver(), { status: 500 });
  const { tenure, leased } = await startWithIpam({
    config: { ...config, notify: [{ webhook: channel.url, events: ['lease.recycled'] }] },
  });
  tenure.expectsErrors = true;
  await tenure.provision(vApp(['web']));
  await tenure.succeed('lab', DESTROY);
  await goTo(tenure, jan('10 09:30'));
  expect([(await tenure.deployment('lab')).lease, leased().length]).toMatchObject([
    { destroyAt: null, heldBecause: expect.stringContaining('is recycled') },
    1,
  ]);

  channel.status = 200;
  await goTo(tenure, jan('10 11:00'));
  await goTo(tenure, jan('13 11:30'));

  expect([await statusOf(tenure, 'lab'), leased()]).toEqual(['destroyed', []]);
});

test.each([
  [
    'its retry, even with the setting gone',
    async (tenure, failed) => {
      tenure.options.config = { ...tenure.options.config, undoWindow: undefined };
      await tenure.restart();
      return tenure.retry(failed);
    },
  ],
  ['another destroy', (tenure) => tenure.act('lab', DESTROY)],
])(
  'a machine that does not stop fails the destroy, and a restore starts them all after %s',
  async (_, carryOn) => {
    const tenure = await startTenure({ config });
    await tenure.provision(vApp(['db', { name: 'web', dependsOn: ['db'] }]));
    await tenure.sim.set({
      taskFaults: [
        { do: 'slow', ms: 1 },
        { do: 'fail', times: 2 },
      ],
    });

    const failed = await tenure.act('lab', DESTROY);

    expect([failed.status, await statusOf(tenure, 'lab'), await powerOf(tenure)]).toEqual([
      'failed',
      'ready',
      'on off',
    ]);
    expect((await carryOn(tenure, failed)).action).toBe('recycle');
    await tenure.succeed('lab', RESTORE);
    expect(await powerOf(tenure)).toBe('on on');
  },
);

test('a suspended machine keeps its memory, and is deleted with the rest', async () => {
  const tenure = await startTenure({ config });
  await tenure.provision(vApp(['a', 'b']));
  await tenure.succeed('lab', { action: 'suspend', machines: ['b'] });

  await tenure.succeed('lab', DESTROY);
  await tenure.succeed('lab', RESTORE);
  expect(await powerOf(tenure)).toBe('on suspended');

  await tenure.succeed('lab', DESTROY);
  await goTo(tenure, jan('10 09:30'));
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('ending the window early keeps the disks that the first destroy was to keep', async () => {
  const tenure = await startTenure({ config });
  await tenure.provision(builtFrom([{ name: 'db', disks: [{ name: 'data', sizeGb: 20 }] }]));
  await tenure.succeed('lab', { ...DESTROY, keepDisks: true });

  expect((await commandsOf(tenure)('destroy lab --yes --now')).code).toBe(0);

  expect(await tenure.sim.inventory()).toMatchObject([{ kind: 'disk', sizeGb: 20 }]);
});

test('what was deleted on its platform meanwhile is not said to be restored', async () => {
  const tenure = await recycledShop();
  await tenure.sim.outside((await tenure.deployment()).platformId, 'delete');
  await tenure.act('shop', { action: 'refresh' });

  expect((await tenure.refusal('shop', RESTORE)).detail).toContain('has gone from its platform');
  expect((await tenure.deployment()).actions).not.toContain('restore');
});

test('a destroy and its restore meet the hooks of the power that they change', async () => {
  const { tenure, hook } = await startWithHook(
    ['before-power-off', 'after-power-on', 'after-restore'],
    undefined,
    { config },
  );
  await tenure.provision(linuxServer('shop', { lease: '1d' }));

  await tenure.succeed('shop', DESTROY);
  await tenure.succeed('shop', RESTORE);
  expect(hook.points()).toEqual(['before-power-off', 'after-restore', 'after-power-on']);

  await tenure.succeed('shop', DESTROY);
  await goTo(tenure, jan('09 09:00'));
  await tenure.succeed('shop', RESTORE);
  expect([
    hook.points().slice(3, 5),
    hook.points().lastIndexOf('after-power-on'),
    await powerOf(tenure),
  ]).toEqual([['before-power-off', 'after-restore'], 2, 'off']);
});

test('the Teardown state machine recycles too, and a repeated key gives the first operation', async () => {
  const tenure = await startTenure({ config });
  await tenure.provision();
  await tenure.provision(linuxServer('other'));
  const destroy = () =>
    tenure.api.post('/v1/deployments/other/operations', DESTROY, { 'idempotency-key': 'once' });

  const { engine, stepFunctions } = tenure.service;
  engine.start(stepFunctions.teardown, 'by-hand', JSON.stringify({ deployment: 'shop' }));
  const { body: first } = await destroy();
  await goTo(tenure, jan('07 09:30'));

  expect([await statusOf(tenure), (await destroy()).body.id]).toEqual(['recycled', first.id]);
});

test.each([0, 1, 2, 4, 12])(
  'a restore that comes %i polls after the window’s end has exactly one winner',
  async (polls) => {
    const tenure = await recycledShop();
    tenure.clock.jumpTo(Date.parse(jan('10 09:30')));

    const ticked = tenure.tick();
    for (let poll = 0; poll < polls; poll++) await tenure.deployment();
    const { status } = await post(tenure, RESTORE);
    await ticked;
    await goTo(tenure, jan('10 10:00'));

    expect([
      status,
      await statusOf(tenure),
      await powerOf(tenure),
      eventsOf(tenure, 'lease.restored').length,
    ]).toEqual(status === 202 ? [202, 'ready', 'on', 1] : [409, 'destroyed', '', 0]);
  },
);
