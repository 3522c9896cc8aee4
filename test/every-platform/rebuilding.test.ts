// A retry clears what a failed creation left, as long as no machine can have run in it.
import { startQuickly } from '../support/platforms.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { linuxServer, vApp, webFarm } from '../support/tenure.ts';
import { eventsOf, powerOf } from '../support/timekeeping.ts';
import { fromItem } from '../support/vra7.ts';

const blueprint = { name: 'lab', endpoint: 'vra8', blueprint: { name: 'Linux Server', version: '2' } };
const ways = [
  { name: 'a vRA 8 catalog item', file: linuxServer('lab'), creation: 'Create', deletion: 'Delete' },
  { name: 'a vRA 8 blueprint', file: blueprint, creation: 'Create', deletion: 'Delete' },
  { name: 'a vApp', file: vApp(['db']), creation: 'vdcComposeVapp', deletion: 'vdcDeleteVapp' },
];

async function failedProvision(file, kind, options = {}) {
  const tenure = await startQuickly({ taskFaults: [{ kind, do: 'fail' }] }, options);
  const failed = await tenure.finish(await tenure.submit('/deployments', file));
  const [shell] = await tenure.sim.inventory('deployment');
  return { tenure, failed, shell };
}

async function expectRebuilt(tenure, shell) {
  const [built, ...others] = await tenure.sim.inventory('deployment');
  expect([built.id === shell.id, others, await powerOf(tenure)]).toEqual([false, [], 'on']);
  expect(await tenure.deployment('lab')).toMatchObject({ status: 'ready', platformId: built.id, drift: [] });
  expect(eventsOf(tenure, 'deployment.missing')).toEqual([]);
}

describe.each(ways)('for $name', ({ file, creation, deletion }) => {
  test('a retry after a failure builds again, and a destroy then leaves nothing', async () => {
    const { tenure, failed, shell } = await failedProvision(file, creation);

    expect(await tenure.retry(failed)).toMatchObject({ status: 'succeeded' });

    await expectRebuilt(tenure, shell);
    await tenure.succeed('lab', { action: 'destroy' });
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('a retry after a cancel builds again, though the deployment is protected', async () => {
    const tenure = await startQuickly({
      taskFaults: [{ kind: creation, do: 'slow' }],
      vcd: { cancelStopsRunningTasks: true },
    });
    const provision = await tenure.submit('/deployments', { ...file, protected: true });
    const shell = await tenure.until(async () => (await tenure.sim.inventory('deployment'))[0]);
    await tenure.api.post(`/v1/operations/${provision.id}/cancel`);
    expect((await tenure.finish(provision)).status).toBe('cancelled');
    expect((await tenure.deployment('lab')).status).toBe('cancelled');

    expect(await tenure.retry(provision)).toMatchObject({ status: 'succeeded' });

    await expectRebuilt(tenure, shell);
  });

  test.each(['clearing', 'building'])('a retry that fails at %s can be retried', async (part) => {
    const { tenure, failed, shell } = await failedProvision(file, creation);
    await tenure.sim.set({ taskFaults: [{ kind: part === 'clearing' ? deletion : creation, do: 'fail' }] });

    const again = await tenure.retry(failed);

    expect([again.status, (await tenure.retry(again)).status]).toEqual(['failed', 'succeeded']);
    await expectRebuilt(tenure, shell);
  });

  test('a retry whose answers are lost makes one deployment', async () => {
    const { tenure, failed, shell } = await failedProvision(file, creation);
    const creations = ['/request', '/blueprint-requests', '/composeVApp'];
    const lost = [{ method: 'DELETE' }, ...creations.map((path) => ({ method: 'POST', path }))];
    await tenure.sim.set({ faults: lost.map((fault) => ({ ...fault, do: 'lose-reply' })) });

    expect(await tenure.retry(failed)).toMatchObject({ status: 'succeeded' });

    await expectRebuilt(tenure, shell);
  });
});

test('on vRA 7, a retry clears a deployment that was kept with no machine', async () => {
  const tenure = await startQuickly({ vra7: { keepsFailedDeployments: true }, taskFaults: [{ do: 'fail' }] });
  const failed = await tenure.finish(await tenure.submit('/deployments', fromItem('Linux Server')));
  const [shell] = await tenure.sim.inventory('deployment');

  expect(await tenure.retry(failed)).toMatchObject({ status: 'succeeded' });

  await expectRebuilt(tenure, shell);
});

test('clearing a shell is no destroy, and needs no approval', async () => {
  const settings = { taskMs: 100, taskFaults: [{ do: 'fail' }] };
  const { tenure } = await startCompany({ web: { approvals: ['destroy'] }, settings });
  const failed = await tenure.finish(await tenure.submit('/deployments', webShop()));

  expect(await tenure.retry(failed)).toMatchObject({ status: 'succeeded' });
  expect(eventsOf(tenure, 'operation.awaiting-approval')).toEqual([]);
});

test('a failed deployment that holds a machine is left to a destroy, and the advice says so', async () => {
  const { tenure, failed, shell } = await failedProvision(webFarm(2, 'lab'), 'Create');
  await tenure.sim.outside(shell.id, 'add-machine', { name: 'theirs' });
  await tenure.skip(1);
  const advice = expect.stringMatching(/Destroy lab and create it again\. Protection and approvals apply/);

  const retry = await tenure.retry(failed);

  expect([retry.error.detail, await powerOf(tenure)]).toEqual([advice, 'on']);
  expect((await tenure.deployment('lab')).whyNoRetry).toEqual(advice);
  expect((await tenure.api.post(`/v1/operations/${retry.id}/retry`)).body.detail).toEqual(advice);
});
