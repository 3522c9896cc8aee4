import { accounts } from '../../simulator/vra8/seed.ts';
import { linuxServer, startTenure, webFarm } from '../support/tenure.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const withSwitches = (vra8, more = {}) => startTenure({ settings: { vra8, ...more } });
const awaitingApproval = ({ status }) => status === 'awaiting-approval';

describe('looking things up', () => {
  test('an item is matched exactly, within the project, on whichever page it is', async () => {
    const tenure = await withSwitches({ maxPageSize: 5 });

    const shop = await tenure.provision();

    // "TEST Linux Server" would have made two machines, and Production's namesake would be refused.
    expect(shop.machines).toMatchObject([{ component: 'Server' }]);
  });

  test('a page does not hide the 21st resource', async () => {
    const tenure = await withSwitches({ maxPageSize: 20 });

    expect((await tenure.provision(webFarm(45))).machines).toHaveLength(45);
  });

  test('inputs keep their JSON types, and text that is a number or a switch is converted', async () => {
    const tenure = await startTenure();

    const { platformId } = await tenure.provision({
      ...webFarm(),
      catalog: { item: 'Web Farm', inputs: { count: '3', monitored: 'true' } },
    });

    const { body } = await (await vra8As(tenure.sim)).api.get(`/deployment/api/deployments/${platformId}`);
    expect(body.inputs).toEqual({ count: 3, monitored: true, tier: 'test' });
  });

  test('a stranger’s deployment of the same name is neither adopted nor doubled', async () => {
    const tenure = await startTenure();
    await (await vra8As(tenure.sim)).deploy('shop');
    await tenure.skip(1);

    expect((await tenure.api.post('/v1/deployments', linuxServer())).body.code).toBe('name-taken');
    expect(await tenure.sim.inventory('deployment')).toHaveLength(1);
  });

  test('day-2 work does not depend on the catalog version, which may be withdrawn', async () => {
    const tenure = await startTenure();
    await tenure.provision(linuxServer('shop', { catalog: { item: 'Linux Server', version: '1' } }));
    await tenure.sim.set({ vra8: { withdrawnVersions: ['1'] } });

    await tenure.succeed('shop', { action: 'add-disk', name: 'data', sizeGb: 1 });
    await tenure.succeed('shop', { action: 'destroy' });
  });
});

describe('judging a request', () => {
  test('an unknown status is shown and watched, and COMPLETION is not the end', async () => {
    const tenure = await withSwitches({ runningStatus: 'REBALANCING' }, { taskMs: 30_000 });
    const provision = await tenure.submit('/deployments', linuxServer());

    await tenure.reach(provision, ({ platformStatus }) => platformStatus === 'REBALANCING');
    await tenure.reach(provision, ({ platformStatus }) => platformStatus === 'COMPLETION');

    expect((await tenure.finish(provision)).status).toBe('succeeded');
  });

  test('a delete whose workflow fails shows its text at once, and the machine stays managed', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.sim.set({
      taskFaults: [{ do: 'fail', message: 'Workflow "Remove from CMDB" raised an error' }],
    });

    const destroy = await tenure.act('shop', { action: 'destroy' });

    expect(destroy.error).toMatchObject({
      code: 'platform-failed',
      detail: expect.stringContaining('Remove from CMDB'),
    });
    expect(Date.parse(destroy.endedAt) - Date.parse(destroy.createdAt)).toBeLessThan(10_000);
    expect(await tenure.deployment()).toMatchObject({ status: 'ready', machines: [{ power: 'on' }] });
    expect((await tenure.retry(destroy)).status).toBe('succeeded');
  });

  test('a destroy waits days for its approval, and the record stays until absence is confirmed', async () => {
    const tenure = await withSwitches({ approvals: ['Delete'] });
    await tenure.provision();
    const destroy = await tenure.reach(await tenure.ask('shop', { action: 'destroy' }), awaitingApproval);

    await tenure.skip(3 * 24 * 60);

    expect(await tenure.operation(destroy.id)).toMatchObject({
      status: 'awaiting-approval',
      platformStatus: 'APPROVAL_PENDING',
      overdue: false,
    });
    expect((await tenure.deployment()).machines).toHaveLength(1);
    await tenure.sim.outside(destroy.platformRequestIds[0], 'approve');
    expect((await tenure.finish(destroy)).status).toBe('succeeded');
  });

  test('a rejection ends the operation, and no other way is tried', async () => {
    const tenure = await withSwitches({ approvals: ['Shutdown'] });
    await tenure.provision();
    const powerOff = await tenure.reach(await tenure.ask('shop', { action: 'power-off' }), awaitingApproval);

    await tenure.sim.outside(powerOff.platformRequestIds[0], 'reject');

    expect(await tenure.finish(powerOff)).toMatchObject({
      status: 'rejected',
      error: { code: 'approval-rejected' },
    });
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
  });

  test('a read that lags is waited for, and no second disk is made', async () => {
    const tenure = await startTenure({
      settings: { vra8: { readLagMs: 20_000 } },
      endpoint: { settleSeconds: 30 },
    });
    await tenure.provision();

    await tenure.succeed('shop', { action: 'add-disk', name: 'data', sizeGb: 1 });

    expect(await tenure.sim.inventory('disk')).toHaveLength(2);
  });

  test('someone else’s request is waited for by name, and not mistaken for ours', async () => {
    const tenure = await startTenure();
    const { platformId } = await tenure.provision();
    await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 60_000 }] });
    const theirs = await (await vra8As(tenure.sim)).run(platformId, 'Deployment.PowerOff');

    const addDisk = await tenure.ask('shop', { action: 'add-disk', name: 'data', sizeGb: 1 });

    await tenure.reach(addDisk, ({ waitingFor }) =>
      waitingFor?.includes(`${theirs.id} (PowerOff, by configadmin)`),
    );
    const ended = await tenure.finish(addDisk);
    expect(ended.status).toBe('succeeded');
    expect(ended.platformRequestIds).not.toContain(theirs.id);
  });

  test('a 409 is waited out', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.sim.set({ faults: [{ method: 'DELETE', do: 'status', status: 409, times: 3 }] });

    await tenure.succeed('shop', { action: 'destroy' });
  });
});

describe('choosing a power action', () => {
  test.each([
    ['the guest is asked first', {}, {}, ['Cloud.vSphere.Machine.Shutdown']],
    ['hard skips the asking', {}, { hard: true }, ['Deployment.PowerOff']],
    [
      'power is cut if the guest cannot answer',
      { vra8: { guestTools: false } },
      {},
      ['Cloud.vSphere.Machine.Shutdown', 'Deployment.PowerOff'],
    ],
    [
      'power is cut if the guest does nothing',
      { taskFaults: [{ kind: 'Shutdown', do: 'no-effect' }] },
      {},
      ['Cloud.vSphere.Machine.Shutdown', 'Deployment.PowerOff'],
    ],
    [
      'the machine’s action serves where the deployment has none',
      { vra8: { withheldActions: ['Deployment.PowerOff'] } },
      { hard: true },
      ['Cloud.vSphere.Machine.PowerOff'],
    ],
  ])('%s', async (_, settings, fields, tasks) => {
    const tenure = await startTenure({ settings });
    await tenure.provision();

    await tenure.succeed('shop', { action: 'power-off', ...fields });

    expect(await tenure.sim.tasks()).toEqual(['Create', ...tasks]);
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
  });

  test('all of a deployment’s machines take one request', async () => {
    const tenure = await startTenure();
    await tenure.provision(webFarm(4));

    await tenure.succeed('farm', { action: 'power-off', hard: true });
    await tenure.succeed('farm', { action: 'power-on' });

    expect(await tenure.sim.tasks()).toEqual(['Create', 'Deployment.PowerOff', 'Deployment.PowerOn']);
  });

  test('an action that is not on offer fails with the machine’s state and what is', async () => {
    const tenure = await withSwitches({ withheldActions: ['Suspend'] });
    const [machine] = (await tenure.provision()).machines;

    const { error } = await tenure.act('shop', { action: 'suspend' });

    expect(error.code).toBe('not-on-offer');
    expect(error.detail).toContain(`${machine.name} (on)`);
    expect(error.detail).toContain('"Cloud.vSphere.Machine.PowerOff"');
  });
});

describe('not knowing is never gone', () => {
  test.each([
    [
      'a gateway answers 404 for the whole service',
      { faults: [{ path: '/deployment/api', do: 'status', status: 404, times: 1000 }] },
    ],
    [
      'only the deployment’s own read answers 404',
      { faults: [{ path: '/deployment/api/deployments/', do: 'status', status: 404, times: 1000 }] },
    ],
    ['the account has lost the project', { vra8: { hiddenProjects: ['Sandbox'] } }],
    ['a maintenance page answers 200', { faults: [{ do: 'garbage', times: 1000 }] }],
  ])('when %s, a destroy fails and the record stays', async (_, settings) => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.sim.set(settings);

    const destroy = await tenure.ask('shop', { action: 'destroy' });
    await tenure.skip(3);

    expect((await tenure.finish(destroy)).status).toBe('failed');
    expect(await tenure.deployment()).toMatchObject({ status: 'ready', machines: [{ power: 'on' }] });
  });
});

describe('what no source confirms', () => {
  test('the other reading of each switch works too, with replies lost', async () => {
    const tenure = await withSwitches({
      reasonBecomesDescription: true,
      duplicateNames: 'refused',
      requestsOutliveDeployment: true,
      diskNamesGetDigits: false,
      newDeploymentHiddenMs: 0,
      deletedDeploymentLingersMs: 0,
      readLagMs: 0,
    });
    await tenure.sim.set({
      faults: ['/request', '/requests'].map((path) => ({ method: 'POST', path, do: 'lose-reply' })),
    });

    await tenure.provision(
      linuxServer('shop', { machines: [{ name: 'Server', disks: [{ name: 'data', sizeGb: 1 }] }] }),
    );
    await tenure.succeed('shop', { action: 'destroy' });

    expect(await tenure.sim.tasks()).toEqual(['Create', 'Cloud.vSphere.Machine.Add.Disk', 'Delete']);
  });

  test('another tool that shares our account is told apart by its description', async () => {
    const faults = [{ method: 'POST', path: '/request', do: 'lose-request' }];
    const tenure = await withSwitches({ reasonBecomesDescription: true }, { faults });
    const provision = await tenure.submit('/deployments', linuxServer());
    await tenure.idle();

    await (await vra8As(tenure.sim, accounts.tenure)).deploy('shop', { reason: 'Made by another tool' });

    expect((await tenure.finish(provision)).error.code).toBe('outcome-unknown');
  });
});
