// The platform decides what an update deletes, so a plan lists all that it could, and consent covers no more.
import { setTimeout } from 'node:timers/promises';
import { directTransport } from '../support/loopback.ts';
import { planFor } from '../support/outsiders.ts';
import { startQuickly } from '../support/platforms.ts';
import { webFarm } from '../support/tenure.ts';
import { powerOf } from '../support/timekeeping.ts';
import { fromItem } from '../support/vra7.ts';

const put = async ({ api }, file) => (await api.put('/v1/deployments/lab?allowDataLoss=true', file)).body;
const addDisk = ({ name }) => ({ action: 'add-disk', machines: [name], name: 'later', sizeGb: 100 });

describe.each([
  ['vRA 8', (count) => webFarm(count, 'lab')],
  ['vRA 7', (_cluster) => fromItem('Web Farm', { Web: { _cluster } })],
])('on %s', (_, farm) => {
  const scaleIn = { action: 'update-inputs', inputs: farm(1).catalog.inputs, allowDataLoss: true };

  test('a plan to scale in names each machine, and does not cover a disk that is added later', async () => {
    const tenure = await startQuickly();
    const { machines } = await tenure.provision(farm(2));
    const { planId, changes } = await planFor(tenure, scaleIn);
    await tenure.succeed('lab', addDisk(machines[1]));

    expect(changes.filter(({ to }) => to === 'at risk')).toMatchObject(
      machines.map(({ platformId }) => ({ from: platformId, losesData: true })),
    );
    expect(await tenure.refusal('lab', { ...scaleIn, planId })).toMatchObject({ code: 'plan-changed' });

    await tenure.succeed('lab', { ...scaleIn, planId: (await planFor(tenure, scaleIn)).planId });
    expect(await powerOf(tenure)).toBe('on');
  });

  test('an apply that scales in does not delete a disk that was added while it waited', async () => {
    const tenure = await startQuickly();
    const { machines } = await tenure.provision(farm(2));
    await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 60_000 }] });
    await tenure.ask('lab', addDisk(machines[1]));

    const { error } = await tenure.finish(await put(tenure, farm(1)));

    expect([error?.code, await powerOf(tenure)]).toEqual(['plan-changed', 'on on']);
  });

  test('behind another operation, an apply that scales in meets protection, and works without it', async () => {
    const tenure = await startQuickly();
    await tenure.provision({ ...farm(2), protected: true });
    await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 60_000 }] });
    await tenure.ask('lab', { action: 'reboot' });
    await tenure.idle();

    expect(await put(tenure, farm(1))).toMatchObject({ code: 'protected' });
    await tenure.api.patch('/v1/deployments/lab', { protected: false });

    expect(await tenure.finish(await put(tenure, farm(1)))).toMatchObject({ status: 'succeeded' });
  });
});

test('an apply shows what it could delete although vRA 8 turns busy while it is planned', async () => {
  let [isHolding, hasReadUpdate, sendAddition] = [false, false, undefined];
  // The disk's request reaches vRA just after the plan has read that none is running.
  const transportFor = (endpoint) => async (request) => {
    const send = () => directTransport(endpoint)(request);
    const isRequests = new URL(request.url).pathname.endsWith('/requests');
    if (isHolding && isRequests && request.method === 'POST')
      return new Promise((resolve) => (sendAddition = () => send().then(resolve)));
    const response = await send();
    hasReadUpdate ||= request.url.includes('Deployment.Update');
    if (isHolding && isRequests && hasReadUpdate) {
      isHolding = false;
      await sendAddition();
    }
    return response;
  };
  const tenure = await startQuickly({}, { transportFor });
  const { machines } = await tenure.provision(webFarm(2, 'lab'));
  await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 60_000 }] });
  isHolding = true;
  await tenure.ask('lab', addDisk(machines[1]));
  while (!sendAddition) await setTimeout(1);

  const { body } = await tenure.api.put('/v1/deployments/lab?dryRun=true', webFarm(1, 'lab'));

  expect(body.changes.filter(({ to }) => to === 'at risk')).toHaveLength(2);
});

test('consent to an empty replacement does not let the update drop a protected deployment’s disk', async () => {
  const tenure = await startQuickly();
  const { machines } = await tenure.provision({ ...webFarm(2, 'lab'), protected: true });
  await tenure.sim.outside(machines[1].platformId, 'delete');
  await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 60_000 }] });
  await tenure.ask('lab', addDisk(machines[0]));

  const { error } = await tenure.act('lab', { action: 'repair-drift', allowDataLoss: true });

  expect(error).toMatchObject({ code: 'needs-consent' });
  expect(await tenure.sim.inventory('disk')).toContainEqual(expect.objectContaining({ sizeGb: 100 }));
});
