import { body, OFF, startVcd, TASK_MS } from './vcd-client.ts';

const BUSY = { http: 400, minorErrorCode: 'BUSY_ENTITY' };

describe('busy entities', () => {
  test("someone else's task refuses ours at once, in each of three wordings", async () => {
    const vcd = await startVcd();
    const [, vm] = await vcd.vapp(['a'], OFF);
    await vcd.sim.outside(vm.id, 'busy', { ms: 5000 });
    const task = (await vcd.get(vm.href)).first('Task');
    const tail = `VAPP_UPDATE_VM\\(com.vmware.vcloud.entity.task:${task.id.split(':').at(-1)}\\)$`;

    for (const form of [`is busy.* ${tail}`, `cloud administrator. ${tail}`, 'is busy.* VAPP_UPDATE_VM.$'])
      expect(await vcd.power(vm, 'powerOn')).toMatchObject({ ...BUSY, message: expect.stringMatching(form) });
    await vcd.finish({ ...task, http: 202 });
    expect((await vcd.power(vm, 'powerOn')).http).toBe(202);
  });

  test('a new vApp is at 0 and busy, stays at 0 a little longer, and reads 1 if empty', async () => {
    const vcd = await startVcd();
    const vapp = await vcd.compose('shop');
    expect(vapp).toMatchObject({ http: 201, status: '0' });
    expect(vapp.first('Task').operationName).toBe('vdcComposeVapp');
    expect(await vcd.recompose(vapp, ['a'])).toMatchObject(BUSY);

    vcd.wait(TASK_MS);
    expect((await vcd.get(vapp.first('Task').href)).status).toBe('success');
    expect((await vcd.get(vapp.href)).status).toBe('0');
    expect((await vcd.recompose(vapp, ['a'])).http).toBe(400);
    vcd.wait(200);
    expect((await vcd.get(vapp.href)).status).toBe('1');
  });

  test.each([
    [false, 400],
    [true, 202],
  ])('with siblingTasksOverlap %s, a task on a sibling gets %i', async (siblingTasksOverlap, http) => {
    const vcd = await startVcd({ siblingTasksOverlap });
    const [vapp, a, b] = await vcd.vapp(['a', 'b']);
    await vcd.undeploy(a);

    expect((await vcd.undeploy(b)).http).toBe(http);
    expect(await vcd.recompose(vapp, ['c'])).toMatchObject(BUSY);
  });

  test('a machine that is starting holds its network against other vApps', async () => {
    const vcd = await startVcd();
    const [, vm] = await vcd.vapp(['a'], OFF);
    const [other] = await vcd.vapp([], OFF, 'other');
    await vcd.power(vm, 'powerOn');

    expect(await vcd.recompose(other, ['b'])).toMatchObject({
      ...BUSY,
      message: expect.stringContaining('entity.network'),
    });
    await vcd.set({ deployHoldsNetworks: false });
    vcd.wait(TASK_MS);
    await vcd.finish(vcd.undeploy(vm));
    await vcd.power(vm, 'powerOn');
    expect((await vcd.recompose(other, ['b'])).http).toBe(202);
  });
});

describe('waiting and cancelling', () => {
  test.each([
    ['approve', 'success', 'on'],
    ['reject', 'aborted', 'off'],
  ])('a task is preRunning until someone acts: %s', async (act, status, power) => {
    const vcd = await startVcd({ approvals: ['vappDeploy'] });
    const [, vm] = await vcd.vapp(['a'], OFF);
    const task = await vcd.power(vm, 'powerOn');
    vcd.wait(10 * TASK_MS);
    expect((await vcd.get(task.href)).status).toBe('preRunning');

    await vcd.sim.outside(task.id, act);
    vcd.wait(TASK_MS);
    expect((await vcd.get(task.href)).status).toBe(status);
    expect(await vcd.sim.inventory('machine')).toMatchObject([{ power }]);
  });

  test.each([
    [false, 'success'],
    [true, 'canceled'],
  ])(
    'with cancelStopsRunningTasks %s, a cancelled task ends as %s',
    async (cancelStopsRunningTasks, status) => {
      const vcd = await startVcd({ cancelStopsRunningTasks });
      const [, vm] = await vcd.vapp(['a']);
      const task = await vcd.undeploy(vm);

      expect((await vcd.post(`${task.href}/action/cancel`)).http).toBe(204);
      expect(await vcd.finish(task)).toMatchObject({ status, cancelRequested: 'true' });
    },
  );

  test("past the organization's limits tasks are queued, and then refused", async () => {
    const vcd = await startVcd({ runningTaskLimit: 1, queuedTaskLimit: 1 });
    const tasks = [(await vcd.compose('one')).first('Task'), (await vcd.compose('two')).first('Task')];
    const after = (ms) => (
      vcd.wait(ms),
      Promise.all(tasks.map(async ({ href }) => (await vcd.get(href)).status))
    );

    expect((await vcd.compose('three')).http).toBe(400);
    expect(await after(TASK_MS / 2)).toEqual(['running', 'queued']);
    expect(await after(TASK_MS)).toEqual(['success', 'running']);
    expect(await vcd.sim.inventory('deployment')).toHaveLength(2);
  });
});

describe('batches', () => {
  test.each([
    ['sum', 3],
    ['longest', 1],
  ])('with batchTakes %s, three machines take as long as %i', async (batchTakes, units) => {
    const vcd = await startVcd({ batchTakes });
    await vcd.vapp(['a', 'b', 'c']);
    const [{ startedAt, endedAt }] = (await vcd.sim.journal()).tasks;
    expect(Math.round((Date.parse(endedAt) - Date.parse(startedAt)) / TASK_MS)).toBe(units);
  });

  test.each([
    [{ vcd: { failingMachines: ['c'] } }, ['a', 'b']],
    [{ taskFaults: [{ kind: 'vdcRecomposeVapp', do: 'fail' }] }, ['a', 'b']],
    [{ vcd: { vmQuota: 3 } }, ['a', 'b', 'c']],
    [{ vcd: { failingMachines: ['c'], failedBatchKeepsMachines: false } }, []],
  ])('a recompose that fails by %j leaves %j', async (settings, left) => {
    const vcd = await startVcd();
    const [vapp] = await vcd.vapp([]);
    await vcd.sim.set(settings);

    const task = await vcd.finish(vcd.recompose(vapp, ['a', 'b', 'c', 'd']));
    expect(task).toMatchObject({ http: 200, status: 'error' });
    expect(await vcd.machineNames()).toEqual(left);
  });

  test('an old failure stays among the tasks of its vApp', async () => {
    const vcd = await startVcd({ failingMachines: ['bad'] });
    const [vapp] = await vcd.vapp([]);
    await vcd.finish(vcd.recompose(vapp, ['bad']));
    await vcd.finish(vcd.recompose(vapp, ['good']));

    expect((await vcd.get(vapp.href)).all('Task').map(({ status }) => status)).toEqual(['error', 'success']);
  });

  test('a vApp whose creation failed keeps its name until it is deleted', async () => {
    const vcd = await startVcd({ failingMachines: ['bad'] });
    const [vapp] = await vcd.vapp(['bad']);
    expect(vapp.status).toBe('-1');
    expect((await vcd.recompose(vapp, ['a'])).http).toBe(400);
    expect((await vcd.compose('shop')).minorErrorCode).toBe('DUPLICATE_NAME');

    await vcd.finish(vcd.delete(vapp.href));
    expect((await vcd.compose('shop')).http).toBe(201);
  });

  test('a reply can be lost after the change was made', async () => {
    const vcd = await startVcd();
    await vcd.sim.set({ faults: [{ path: 'composeVApp', do: 'lose-reply' }] });

    await expect(vcd.compose('shop')).rejects.toThrow('fetch failed');
    expect(await vcd.sim.inventory('deployment')).toMatchObject([{ name: 'shop' }]);
  });

  test('the names of vApps clash across VDCs, of machines in a vApp, and of disks never', async () => {
    const vcd = await startVcd();
    const [vapp] = await vcd.vapp(['a']);

    expect((await vcd.compose('shop', [], '', 'Production')).minorErrorCode).toBe('DUPLICATE_NAME');
    expect((await vcd.recompose(vapp, ['a'])).http).toBe(400);
    expect((await vcd.disk('data')).id).not.toBe((await vcd.disk('data')).id);
  });

  test('instantiating a template brings all its machines', async () => {
    const vcd = await startVcd();
    const [template] = await vcd.find('vAppTemplate', 'name==two-tier');
    const params = body('InstantiateVAppTemplateParams', `<Source href="${template.href}"/>`, 'name="shop"');

    await vcd.finish(vcd.post(`${vcd.hrefs.Sandbox}/action/instantiateVAppTemplate`, params));
    expect(await vcd.machineNames()).toEqual(['web', 'db']);
    expect(await vcd.sim.tasks()).toEqual(['vdcInstantiateVapp']);
  });
});
