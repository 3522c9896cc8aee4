import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { serve } from '../../examples/hooks/serve.js';
import { tickets } from '../../examples/hooks/tickets.js';
import { withoutSecretInputs } from '../../functions/rules/operations/redaction.ts';
import { afterTest, temporaryFolder } from '../support/cleanup.ts';
import { commandsOf } from '../support/cli.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { linuxServer, startTenure, vApp, webFarm } from '../support/tenure.ts';
import { eventsOf, goTo, jan, powerOf } from '../support/timekeeping.ts';
import { callBack, hookServer, startWithHook } from './support.ts';

const later = () => ({ statusCode: 202 });
const isWaiting = ({ waitingFor }) => waitingFor?.endsWith('to call back');

test('the company’s hooks run before the team’s, each in its order, and a dry run lists them and calls none', async () => {
  const hook = await hookServer();
  const named = (name, on, more = {}) => ({ name, on, webhook: hook.url, ...more });
  const { tenure } = await startCompany({
    config: {
      hooks: [
        named('cmdb', ['after-reboot', 'before-reboot']),
        named('prod', 'before-reboot', { select: { tags: { env: 'prod' } } }),
      ],
    },
    web: { hooks: [named('drain', 'before-reboot')] },
    data: { hooks: [named('theirs', 'before-reboot')] },
  });
  await tenure.provision(webShop({ tags: { env: 'dev' } }));
  const order = ['cmdb before-reboot', 'drain before-reboot', 'cmdb after-reboot'];

  const { body: plan } = await tenure.api.post('/v1/deployments/shop/operations?dryRun=true', {
    action: 'reboot',
  });
  expect([plan.hooks.map(({ name, point }) => `${name} ${point}`), hook.calls]).toEqual([order, []]);
  const { id } = await tenure.succeed('shop', { action: 'reboot' });

  expect(hook.calls.map(({ hook, point }) => `${hook} ${point}`)).toEqual(order);
  expect(hook.calls[0]).toMatchObject({
    operation: { id, action: 'reboot', actor: 'admin' },
    deployment: {
      name: 'shop',
      team: 'web',
      tags: { env: 'dev' },
      machines: [{ addresses: [expect.any(String)] }],
    },
  });
});

test('the example’s ticket holds a destroy, with no slot, through a restart of the service', async () => {
  const [desk, headers] = [tickets(), path.join(temporaryFolder(), 'headers.json')];
  writeFileSync(headers, '{"Authorization": "Bearer desk"}');
  const signingSecret = async () => (await tenure.api.get('/v1/hooks')).body.items[0].signingSecret;
  const server = await serve(desk.handle, { signingSecret });
  afterTest(server.close);
  const hooks = [
    { name: 'ticket', on: 'before-destroy', webhook: server.url, headers: { file: headers }, timeout: '3d' },
  ];
  const tenure = await startTenure({ config: { hooks }, endpoint: { concurrency: 1 } });
  await tenure.provision();
  const destroy = await tenure.ask('shop', { action: 'destroy' });
  await tenure.reach(destroy, isWaiting);

  await tenure.provision(linuxServer('other'));
  const before = tenure.service.url;
  await tenure.restart();
  const [[id, ticket]] = desk.open;
  ticket.callbackUrl = ticket.callbackUrl.replace(before, tenure.service.url);
  expect([ticket.title, await powerOf(tenure)]).toEqual(['admin asks to destroy shop', 'on on']);
  expect(await desk.close(id, { isApproved: true })).toBe(true);

  expect((await tenure.finish(destroy)).status).toBe('succeeded');
});

describe('a callback', () => {
  async function waitingDestroy(options = {}) {
    const { tenure, hook } = await startWithHook('before-destroy', later, options);
    await tenure.provision();
    const destroy = await tenure.ask('shop', { action: 'destroy' });
    await tenure.reach(destroy, isWaiting);
    return { tenure, destroy, url: hook.calls[0].callbackUrl };
  }

  test('works once, changes nothing if it is wrong, and its secret is kept nowhere', async () => {
    const { tenure, destroy, url } = await waitingDestroy();

    expect(await callBack(`${url}0`, { outcome: 'continue' })).toBe(404);
    expect(await callBack(url.replace('shop', 'other'), { outcome: 'continue' })).toBe(404);
    expect(await callBack(url, { outcome: 'maybe' })).toBe(400);
    expect(await callBack(url, { outcome: 'stop', detail: 'Still in use' })).toBe(200);
    expect(await callBack(url, { outcome: 'continue' })).toBe(404);

    expect((await tenure.finish(destroy)).error).toMatchObject({
      code: 'hook-refused',
      detail: expect.stringContaining('Still in use'),
    });
    const seen = [
      tenure.log,
      tenure.published,
      tenure.service.table.records('deployment'),
      await tenure.deployment(),
    ];
    expect(JSON.stringify(seen)).not.toContain(new URL(url).searchParams.get('token'));
  });

  test('that comes after the timeout is too late', async () => {
    const { tenure, destroy, url } = await waitingDestroy();

    expect((await tenure.finish(destroy)).error).toMatchObject({
      code: 'hook-failed',
      detail: 'The hook gate did not call back within 10m.',
    });

    expect([await callBack(url, { outcome: 'continue' }), await powerOf(tenure)]).toEqual([404, 'on']);
  });

  test('does not outrank protection that was turned on meanwhile', async () => {
    const { tenure, destroy, url } = await waitingDestroy();

    await tenure.api.patch('/v1/deployments/shop', { protected: true });
    await callBack(url, { outcome: 'continue' });

    expect((await tenure.finish(destroy)).error.code).toBe('protected');
  });
});

test('trouble is tried again under one id, and with onFailure: continue only warns', async () => {
  const { tenure, hook } = await startWithHook('before-reboot', () => ({ statusCode: 429 }), {
    hook: { timeout: '1m', onFailure: 'continue' },
  });
  await tenure.provision();

  const { warnings } = await tenure.succeed('shop', { action: 'reboot' });

  expect(warnings).toMatchObject([
    { code: 'hook-failed', detail: expect.stringContaining('it answered 429') },
  ]);
  expect([
    hook.calls.length > 2,
    new Set(hook.calls.map(({ id, callbackUrl }) => id + callbackUrl)).size,
  ]).toEqual([true, 1]);
});

test('an after hook that failed is called again by tenure hook run, and the work is not done again', async () => {
  const { tenure, hook } = await startWithHook('after-reboot', () => ({ statusCode: 400 }));
  await tenure.provision();
  await tenure.act('shop', { action: 'reboot' });
  const [{ failure, actions }, tasks] = [await tenure.deployment(), await tenure.sim.tasks()];
  expect([failure.remedy.kind, actions]).toEqual(['run-hooks', expect.arrayContaining(['run-hooks'])]);

  hook.handle = () => ({});
  expect((await commandsOf(tenure)('hook run shop')).code).toBe(0);

  expect([(await tenure.deployment()).failure, hook.points(), await tenure.sim.tasks()]).toEqual([
    null,
    ['after-reboot', 'after-reboot'],
    tasks,
  ]);
});

test('a refusal stops a destroy, also with onFailure: continue', async () => {
  const { tenure } = await startWithHook('before-destroy', () => ({ statusCode: 409 }), {
    hook: { onFailure: 'continue' },
  });
  await tenure.provision();

  expect([(await tenure.act('shop', { action: 'destroy' })).error.code, await powerOf(tenure)]).toEqual([
    'hook-refused',
    'on',
  ]);
});

test('an answer that is not valid fails the hook with the field, and nothing is made', async () => {
  const { tenure, hook } = await startWithHook('before-provision');
  const cases = [
    ['<html>', /not JSON/],
    [{ tags: { note: 'x'.repeat(300_000) } }, /larger than 256 KiB/],
    [{ machines: [{ name: 'web', hostname: 'no spaces' }] }, /machines\[0]\.hostname/],
    [{ machines: [{ name: 'wbe' }] }, /machines\[0]\.name: There is no machine "wbe"/],
    [{ machines: [{ name: 'web', networks: ['nowhere'] }] }, /machines\[0]\.networks\[0]/],
    [{ machines: [{ name: 'web', cpus: 64 }] }, /machines\[0]\.cpus/],
    [{ inputs: { size: 'huge' } }, /inputs: This deployment lists its machines/],
  ];

  for (const [body, cause] of cases) {
    hook.handle = () => ({ body });
    const { error } = await tenure.finish(await tenure.submit('/deployments', vApp(['web'])));
    expect(error).toMatchObject({ code: 'hook-failed', detail: expect.stringMatching(cause) });
  }
  expect(await tenure.sim.tasks()).toEqual([]);
});

test('inputs and tags that a hook sets are used, and stay until the file itself changes', async () => {
  const { tenure } = await startWithHook('before-provision', () => ({
    body: { inputs: { count: 2 }, tags: { ci: '4711' } },
  }));
  const file = (count) => ({ ...webFarm(count), tags: { env: 'dev' } });
  const plan = async (count) =>
    (await tenure.api.put('/v1/deployments/farm?dryRun=true', file(count))).body.changes;

  const { machines, tags } = await tenure.provision(file(1));

  expect([machines.length, tags]).toEqual([2, { env: 'dev', ci: '4711' }]);
  expect([await plan(1), await plan(2)]).toEqual([[], []]);
  expect(await plan(3)).not.toEqual([]);
});

test('no secure input is sent to a hook', async () => {
  const { tenure, hook } = await startWithHook(['before-provision', 'after-provision']);

  await tenure.provision({
    name: 'shop',
    endpoint: 'vra8',
    catalog: { item: 'Web Farm', inputs: { count: 1, adminPassword: 'Correct-horse-9' } },
  });

  expect([hook.calls.length, JSON.stringify(hook.calls).includes('Correct-horse-9')]).toEqual([2, false]);
});

test.each([
  ['an object', { login: { user: 'root' } }, '{"user":"root"}'],
  ['a list', { keys: ['a', 'b'] }, '["a","b"]'],
  ['a text with a quote, inside an object', { login: { password: 'a"b' } }, 'a"b'],
  ['a text with a quote, inside JSON text', { login: '{"password":"a\\"b"}' }, 'a"b'],
])('a secure input that is %s is left out', (_, inputs, secret) => {
  expect(withoutSecretInputs({ ...inputs, count: 1 }, [secret])).toEqual({ count: 1 });
});

test.each([
  ['its answer', (detail) => ({ statusCode: 422, body: { detail } })],
  ['its callback', async (detail) => (await callBack(detail, { outcome: 'stop', detail }), later())],
])('a hook that quotes its callback address in %s does not give its secret away', async (_, answer) => {
  const { tenure } = await startWithHook('before-provision', ({ callbackUrl }) => answer(callbackUrl));

  const { error } = await tenure.finish(await tenure.submit('/deployments', linuxServer()));

  expect(error.detail).toContain('/v1/callbacks/shop?token=(secret)');
});

test('a call that is still owed cannot be dismissed, and the command line does not offer that', async () => {
  const { tenure } = await startWithHook('after-provision', () => ({ statusCode: 400 }));
  await tenure.finish(await tenure.submit('/deployments', linuxServer()));
  const run = commandsOf(tenure);

  expect((await run('show shop')).out).toContain('give the call up: tenure hook skip shop');
  expect(await run('dismiss shop')).toMatchObject({ code: 1, err: expect.stringContaining('still owed') });
});

test('a hook that refuses a lease’s destroy is reported, and an administrator can skip it', async () => {
  const { tenure } = await startWithHook('before-destroy', () => ({
    statusCode: 403,
    body: { detail: 'No backup yet' },
  }));
  await tenure.provision(linuxServer('shop', { lease: { term: '1h', grace: '0m' } }));
  await goTo(tenure, jan('07 10:05'));
  await goTo(tenure, jan('07 10:10'));
  expect(eventsOf(tenure, 'lease.failed')[0]).toMatchObject({
    message: expect.stringContaining('No backup yet'),
    remedy: { kind: 'skip-hook' },
  });

  expect((await commandsOf(tenure)('hook skip shop gate --reason Scratch')).code).toBe(0);
  await goTo(tenure, jan('07 10:10'));

  expect((await tenure.deployment()).status).toBe('destroyed');
  expect(eventsOf(tenure, 'hook.skipped')[0]).toMatchObject({ actor: 'admin', reason: 'Scratch' });
});

test('only an administrator gets a deployment out of a hook', async () => {
  const hooks = [
    {
      name: 'cmdb',
      on: 'after-destroy',
      webhook: (await hookServer()).url,
      select: { tags: { env: 'prod' }, team: 'web' },
    },
  ];
  const {
    tenure,
    people: { both, admin },
  } = await startCompany({ config: { hooks } });
  await tenure.provision(webShop({ tags: { env: 'prod' } }));

  const tries = [
    await both.patch('/v1/deployments/shop', { tags: {} }),
    await both.patch('/v1/deployments/shop', { team: 'data' }),
    await both.put('/v1/deployments/shop', webShop({ tags: { env: 'dev' } })),
    await both.post('/v1/deployments/shop/operations', { action: 'release' }),
  ];
  await admin.patch('/v1/deployments/shop', { tags: {} });

  expect(tries.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
  expect((await admin.delete('/v1/deployments/shop?dryRun=true')).body.hooks).toEqual([
    { name: 'cmdb', point: 'after-destroy' },
  ]);
});

test('an operation that meets no hook goes through no state of theirs', async () => {
  async function transitionsOfReboot({ tenure }) {
    const count = async () => (await tenure.api.get('/_local/usage')).body.transitions;
    await tenure.provision();
    const before = await count();
    await tenure.succeed('shop', { action: 'reboot' });
    return (await count()) - before;
  }

  const [without, unmet, met] = [
    await transitionsOfReboot({ tenure: await startTenure() }),
    await transitionsOfReboot(await startWithHook('before-destroy')),
    await transitionsOfReboot(await startWithHook(['before-reboot', 'after-reboot'])),
  ];

  expect(unmet).toBe(without);
  expect(met).toBeGreaterThan(without);
});

test('with no hooks, a destroyed deployment still keeps its machines, their addresses and its spec', async () => {
  const tenure = await startTenure();
  const { machines } = await tenure.provision(vApp(['db', 'web'], { tags: { env: 'dev' } }));
  const last = machines.map(({ name, platformId, addresses }) => ({ name, platformId, addresses }));
  await tenure.succeed('lab', { action: 'power-off' });

  await tenure.succeed('lab', { action: 'destroy' });

  expect((await tenure.deployment('lab')).lastMachines).toEqual(last);
  expect(eventsOf(tenure, 'operation.succeeded').at(-1)).toMatchObject({
    action: 'destroy',
    tags: { env: 'dev' },
    machines: last,
  });
  const { body: spec } = await tenure.api.get('/v1/deployments/lab/spec');
  expect((await tenure.provision(spec)).machines).toHaveLength(2);
});
