// The example IPAM ends up with exactly the addresses of the machines that exist.
import { builtFrom, vApp, vcdMachine } from '../support/tenure.ts';
import { eventsOf } from '../support/timekeeping.ts';
import { catchUp, startWithHook, startWithIpam } from './support.ts';

const [FIRST, SECOND, THIRD] = ['10.30.0.201', '10.30.0.202', '10.30.0.203'];
const addressesOf = ({ machines }) => machines.flatMap(({ addresses }) => addresses);
const apply = (tenure, spec, query = '') => tenure.api.put(`/v1/deployments/lab${query}`, spec);

test('machines get their addresses from the hook, which the trail shows and the next apply leaves alone', async () => {
  const { tenure, leased } = await startWithIpam();
  const file = vApp(['web', 'db']);

  const deployment = await tenure.provision(file);

  expect([addressesOf(deployment).sort(), leased()]).toEqual([
    [FIRST, SECOND],
    [FIRST, SECOND],
  ]);
  expect(eventsOf(tenure, 'hook.succeeded')[0].message).toContain(
    `the host name of web to lab-web, web on lan at ${FIRST}`,
  );
  expect((await apply(tenure, file)).body).toEqual({ changes: [] });
  expect((await tenure.api.get('/v1/deployments/lab/spec')).body.machines[0].networks).toEqual([
    { name: 'lan' },
  ]);
});

test('each machine is given back once, whether an action, a file or a destroy takes it away', async () => {
  const { tenure, hook, leased } = await startWithIpam();
  await tenure.provision(vApp(['web', 'db']));

  await tenure.succeed('lab', { action: 'remove-machines', machines: ['web'] });
  expect(leased()).toEqual([SECOND]);
  await tenure.finish((await apply(tenure, vApp(['db', 'app', 'cache']))).body);
  expect([addressesOf(await tenure.deployment('lab')).sort(), leased()]).toEqual([
    [FIRST, SECOND, THIRD],
    [FIRST, SECOND, THIRD],
  ]);
  await tenure.finish((await apply(tenure, vApp(['db', 'app']), '?allowDataLoss=true')).body);
  await tenure.succeed('lab', { action: 'power-off' });
  await tenure.succeed('lab', { action: 'destroy' });

  expect(leased()).toEqual([]);
  expect(
    hook.calls
      .filter(({ point }) => point === 'after-destroy')
      .map(({ deployment: { whole, machines } }) => [whole, ...addressesOf({ machines }).sort()]),
  ).toEqual([
    [false, FIRST],
    [false, THIRD],
    [true, FIRST, SECOND],
  ]);
});

test.each([
  ['a machine', 'machine', [SECOND]],
  ['the deployment', 'deployment', []],
])(
  'when someone deletes %s outside, that is given back, and not again at the destroy',
  async (_, kind, left) => {
    const { tenure, hook, leased } = await startWithIpam();
    await tenure.provision(vApp(['a', 'b']));
    await tenure.sim.outside((await tenure.sim.inventory(kind))[0].id, 'delete');

    await catchUp(tenure, 61);
    await catchUp(tenure);

    expect(leased()).toEqual(left);
    await tenure.succeed('lab', { action: 'destroy' });
    expect(
      hook.calls.slice(1).flatMap(({ deployment }) => deployment.machines.map(({ name }) => name)),
    ).toEqual(['a', 'b']);
  },
);

test('a provision that fails gives its addresses back, and its retry asks again', async () => {
  const { tenure, hook, leased } = await startWithIpam({
    settings: { faults: [{ method: 'POST', path: 'composeVApp', do: 'status', status: 400 }] },
  });
  const failed = await tenure.finish(await tenure.submit('/deployments', vApp(['web'])));

  await catchUp(tenure);
  expect([failed.status, leased()]).toEqual(['failed', []]);

  expect((await tenure.retry(failed)).status).toBe('succeeded');
  expect([addressesOf(await tenure.deployment('lab')), leased()]).toEqual([[FIRST], [FIRST]]);
  expect(new Set(hook.calls.map(({ id }) => id)).size).toBe(3);
});

test('a machine that is made again before its end was reported does not lose its address to that report', async () => {
  const { tenure, leased } = await startWithIpam();
  await tenure.provision(vApp(['web', 'db']));
  const [first] = await tenure.sim.inventory('machine');
  await tenure.sim.outside(first.id, 'delete');
  await tenure.succeed('lab', { action: 'refresh' });
  await tenure.succeed('lab', { action: 'add-machines', machines: [vcdMachine(first.name)] });
  await catchUp(tenure);

  expect([addressesOf(await tenure.deployment('lab')).sort(), leased()]).toEqual([
    [FIRST, SECOND],
    [FIRST, SECOND],
  ]);
});

test('a retry that replaces a half-made machine gives back nothing of the new one', async () => {
  const { tenure, hook } = await startWithHook(['before-provision', 'after-destroy'], undefined, {
    settings: { taskFaults: [{ kind: 'create-machine', do: 'fail' }] },
  });
  const failed = await tenure.finish(await tenure.submit('/deployments', builtFrom(['web'])));
  const [halfMade] = await tenure.sim.inventory('machine');

  expect((await tenure.retry(failed)).status).toBe('succeeded');
  await catchUp(tenure);

  expect((await tenure.sim.inventory('machine'))[0].id).not.toBe(halfMade.id);
  expect(hook.points()).not.toContain('after-destroy');
});

test('a name that is used again at once first gives back what its last holder had', async () => {
  const { tenure, hook, leased } = await startWithIpam({
    settings: { faults: [{ method: 'POST', path: 'composeVApp', do: 'status', status: 400 }] },
  });
  await tenure.finish(await tenure.submit('/deployments', vApp(['web'])));

  await tenure.provision(vApp(['web']));

  expect([hook.points(), leased()]).toEqual([
    ['before-provision', 'after-destroy', 'before-provision'],
    [FIRST],
  ]);
});

test('a provision that is cancelled while the hook does not answer is given back too', async () => {
  const { tenure, hook, handle, leased } = await startWithIpam();
  hook.handle = (message) => ({
    ...handle(message),
    ...(message.point !== 'after-destroy' && { statusCode: 503 }),
  });
  const operation = await tenure.submit('/deployments', vApp(['web']));
  await tenure.reach(
    operation,
    ({ waitingFor }) => waitingFor === 'the hook gate to answer (it answered 503)',
  );

  await tenure.submit(`/operations/${operation.id}/cancel`);
  await catchUp(tenure);

  expect([leased(), await tenure.sim.inventory('machine')]).toEqual([[], []]);
});

test('a refusal makes nothing, and has the hook’s words', async () => {
  const { tenure } = await startWithIpam();
  await tenure.provision(vApp(['a', 'b', 'c']));

  const { error } = await tenure.act('lab', { action: 'add-machines', machines: [vcdMachine('d')] });

  expect(error).toMatchObject({
    code: 'hook-refused',
    detail: 'The hook gate refused: lan has no free address.',
  });
  expect(await tenure.sim.inventory('machine')).toHaveLength(3);
});

describe('an after-destroy that keeps failing', () => {
  async function destroyedWhileDown() {
    const started = await startWithIpam();
    await started.tenure.provision(vApp(['web']));
    started.hook.handle = () => ({ statusCode: 500 });
    return { ...started, destroy: await started.tenure.act('lab', { action: 'destroy' }) };
  }

  test('leaves the deployment destroyed and in need of attention, and a retry calls only the hook', async () => {
    const { tenure, hook, handle, leased, destroy } = await destroyedWhileDown();

    expect(destroy).toMatchObject({
      status: 'failed',
      retryable: true,
      error: { code: 'hook-failed', detail: expect.stringMatching(/^The destroy itself is done/) },
    });
    expect(await tenure.deployment('lab')).toMatchObject({
      status: 'destroyed',
      failure: { operationId: destroy.id },
      lastMachines: [{ name: 'web', addresses: [FIRST] }],
    });
    expect(eventsOf(tenure, 'hook.failed')).toHaveLength(1);

    hook.handle = handle;
    expect(await tenure.retry(destroy)).toMatchObject({ action: 'run-hooks', status: 'succeeded' });
    expect([leased(), (await tenure.deployment('lab')).failure]).toEqual([[], null]);
    expect(new Set(hook.calls.slice(1).map(({ id }) => id)).size).toBe(1);
  });

  test('is tried again with nobody asking, and people are told once', async () => {
    const { tenure, hook, handle, leased } = await destroyedWhileDown();
    await catchUp(tenure, 2);

    hook.handle = handle;
    await catchUp(tenure, 5);

    expect([leased(), eventsOf(tenure, 'hook.failed').length]).toEqual([[], 1]);
  });
});
