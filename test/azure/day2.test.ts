import { writeFileSync } from 'node:fs';
import { azureDirectly, declare, deploying, server } from '../support/azure.ts';
import { tenureCommand } from '../support/cli.ts';
import { fromNow, startQuickly } from '../support/platforms.ts';
import { wiretap } from '../support/wiretap.ts';

async function withOneMachine(settings = {}, options = {}, more = {}) {
  const tenure = await startQuickly(settings, options);
  const [machine] = (await tenure.provision(deploying(server('web'), {}, more))).machines;
  return {
    tenure,
    id: machine.platformId,
    recorded: async () => (await tenure.deployment('lab')).machines[0],
  };
}

test('the machine that was stopped and still billed is shown as such, and powering off deallocates it', async () => {
  const { tenure, id, recorded } = await withOneMachine();
  await tenure.sim.outside(id, 'power-off');
  await tenure.succeed('lab', { action: 'refresh' });

  expect(await recorded()).toMatchObject({ power: 'off', stillAllocated: true });
  expect((await tenure.deployment('lab')).actions).toContain('power-off');
  expect((await tenureCommand(tenure, ['show', 'lab'])).out).toContain('off, still billed');

  const since = await fromNow(tenure);
  for (const request of [
    { action: 'power-off' },
    { action: 'power-on' },
    { action: 'power-off', hard: true },
  ])
    await tenure.succeed('lab', request);

  expect((await since()).tasks).toEqual(['deallocate', 'start', 'powerOff', 'deallocate']);
  expect(await recorded()).toMatchObject({ power: 'off', stillAllocated: false });
  const { body } = await (await azureDirectly(tenure.sim)).send('GET', `${id}/instanceView`);
  expect(body.statuses[1].code).toBe('PowerState/deallocated');
});

test('a failed resize is not believed for showing the new size, and its retry resizes', async () => {
  const { tenure, recorded } = await withOneMachine();
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });

  const failed = await tenure.act('lab', { action: 'resize', cpus: 2, memoryMb: 4096, allowRestart: true });

  expect(failed.error.code).toBe('platform-failed');
  // This clears the machine's failed state, and leaves the wrong size showing.
  await tenure.succeed('lab', { action: 'reboot' });
  expect((await recorded()).cpus).toBeUndefined();
  expect((await tenure.retry(failed)).status).toBe('succeeded');
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 2, memoryMb: 4096, power: 'on' }]);

  // The same numbers, on other hardware.
  const since = await fromNow(tenure);
  await tenure.succeed('lab', { action: 'resize', size: 'standard_f2s_v2', allowRestart: true });

  expect((await since()).tasks).toEqual(['deallocate', 'update-machine', 'start']);
  expect(await recorded()).toMatchObject({ size: 'Standard_F2s_v2', power: 'on' });
});

test('a snapshot is one of each disk, and outlives neither its deletion nor its machine', async () => {
  const disks = [
    { name: 'a', sizeGb: 8 },
    { name: 'b', sizeGb: 8 },
  ];
  const { tenure, recorded } = await withOneMachine({}, {}, { machines: [{ name: 'web', disks }] });
  const snapshots = async () => (await tenure.sim.inventory()).filter(({ id }) => id.includes('/snapshots/'));
  for (const name of ['first', 'second']) await tenure.succeed('lab', { action: 'snapshot', name });

  expect(await snapshots()).toHaveLength(6);
  await tenure.succeed('lab', { action: 'delete-snapshot', name: 'first' });
  expect(await snapshots()).toHaveLength(3);
  expect((await recorded()).snapshots).toMatchObject([{ name: 'second' }]);

  await tenure.succeed('lab', { action: 'remove-machines', machines: ['web'] });
  expect(await tenure.sim.inventory()).toMatchObject([{ kind: 'deployment' }, { name: 'web-nic' }]);
});

test('someone else’s operation is waited for, and is not taken for a reboot that was lost', async () => {
  const { tenure, id } = await withOneMachine();
  await tenure.sim.outside(id, 'busy', { ms: 30_000 });
  await tenure.sim.set({ faults: [{ method: 'POST', path: '/restart', do: 'lose-request' }] });
  const reboot = await tenure.ask('lab', { action: 'reboot' });

  await tenure.reach(reboot, ({ waitingFor }) => waitingFor?.includes('Another operation is running on web'));
  await tenure.reach(reboot, ({ waitingFor }) => waitingFor?.includes('to confirm'));
  await tenure.sim.outside(id, 'busy', { ms: 100 });

  expect((await tenure.finish(reboot)).error.code).toBe('outcome-unknown');
  expect(await tenure.sim.tasks()).toEqual(['deploy']);
  // A reboot leaves nothing behind, so nobody has to resolve it before a destroy can succeed.
  await tenure.succeed('lab', { action: 'destroy' });
  expect(await tenure.sim.inventory('machine')).toEqual([]);
});

test('when one operation is throttled, no other sends the endpoint anything until the time is up', async () => {
  const { tenure } = await withOneMachine({ azure: { machineLimits: true } });
  await tenure.provision(deploying(server('db'), {}, { name: 'other' }));
  await tenure.sim.set({ faults: [{ path: '/deallocate', do: 'status', status: 429, retryAfter: 120 }] });
  const first = await tenure.ask('lab', { action: 'power-off' });
  await tenure.reach(first, ({ waitingFor }) => waitingFor?.includes('asks for fewer requests'));

  await tenure.succeed('other', { action: 'power-off' });

  expect((await tenure.finish(first)).status).toBe('succeeded');
  const { requests } = await tenure.sim.journal();
  const [throttled, next] = requests.slice(requests.findIndex(({ status }) => status === 429));
  expect(Date.parse(next.at) - Date.parse(throttled.at)).toBeGreaterThanOrEqual(120_000);
});

test('a deployment that takes more reads than Azure allows at once is read slowly, and never throttled', async () => {
  const tenure = await startQuickly({ azure: { readBucket: 55, pageSize: 100 } });
  const { clock } = tenure;
  const sleep = clock.sleep.bind(clock);
  // A handler's pause takes no real time here, and moves the clock as four side by side would.
  clock.sleep = async (ms, signal) => (signal ? sleep(ms, signal) : void (clock.time += Math.ceil(ms / 4)));
  const copy = { name: 'accounts', count: 80 };

  await tenure.provision(
    deploying([declare('Storage/storageAccounts', "[concat('files', copyIndex())]", {}, { copy })]),
  );

  expect(await tenure.sim.inventory('other')).toHaveLength(80);
  expect((await tenure.sim.journal()).requests.filter(({ status }) => status === 429)).toEqual([]);
});

test.each([
  { statusOrigin: 'http://127.0.0.1:9' },
  { statusHeaders: 'location', idCaseVaries: false, attachedDiskStatus: 400, readOperations: false },
  { statusHeaders: 'none', pageSize: 1 },
  { statusLifeMs: 0 },
])('work is followed to its end, and the token goes to no other origin, with %j', async (azure) => {
  const { exchanges, transportFor } = wiretap();
  const { tenure } = await withOneMachine(
    { azure: { ...azure, whatIfIsAsync: false }, taskMs: 1200 },
    { transportFor },
  );

  await tenure.succeed('lab', { action: 'power-off' });
  await tenure.succeed('lab', { action: 'destroy' });

  expect(await tenure.sim.inventory()).toEqual([]);
  expect(new Set(exchanges.map(({ request }) => new URL(request.url).origin))).toEqual(
    new Set([tenure.sim.config.endpoints.azure.url]),
  );
});

test('a wrong secret is refused in Azure’s words, and is not repeated', async () => {
  const tenure = await startQuickly();
  const { file } = tenure.sim.config.endpoints.azure.credentials;
  writeFileSync(file, JSON.stringify({ appId: 'unknown-app', password: 'wrong-secret' }));

  const { body } = await tenure.api.post('/v1/deployments', deploying(server('web')));

  expect(body).toMatchObject({ code: 'login-refused', detail: expect.stringContaining('AADSTS700016') });
  expect(body.detail).not.toContain('wrong-secret');
});

// Real ones have 3,000 characters, and a destroy makes three calls for each machine on one record.
test('a signed status address is stored only until its call has succeeded', async () => {
  const { tenure } = await withOneMachine();
  const { table } = tenure.service;
  const [put, most] = [table.put.bind(table), { addresses: 0 }];
  table.put = (item, ...rest) => {
    most.addresses = Math.max(most.addresses, item.data.split('&s=signature').length - 1);
    return put(item, ...rest);
  };

  await tenure.succeed('lab', { action: 'destroy' });

  expect(most.addresses).toBe(1);
});
