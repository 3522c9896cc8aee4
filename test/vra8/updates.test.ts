// What an update would do is asked of vRA, and is never read from the names or the values of its inputs.
import { planFor } from '../support/outsiders.ts';
import { linuxServer, startTenure, webFarm } from '../support/tenure.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const appliance = (inputs = {}) => ({
  name: 'shop',
  endpoint: 'vra8',
  catalog: { item: 'Appliance 1', inputs },
});
const update = (inputs, more = {}) => ({ action: 'update-inputs', inputs, ...more });
const consentAskedFor = async (tenure, request) =>
  (await tenure.refusal('shop', request)).remedy?.params.field;
const restarts = async ({ sim }) => (await sim.journal()).power.filter(({ to }) => to === 'off').length;

async function provisioned(spec, vra8 = {}) {
  const tenure = await startTenure({ settings: { vra8, taskMs: 500 } });
  return { tenure, ...(await tenure.provision(spec)) };
}

describe('a disk that vRA lists in the deployment, and that the template does not have', () => {
  test('it is not lost to an update unasked when Tenure added it', async () => {
    const { tenure } = await provisioned(linuxServer());
    await tenure.succeed('shop', { action: 'add-disk', name: 'data', sizeGb: 1 });

    expect(await tenure.refusal('shop', update({ cpuCount: 1 }))).toMatchObject({
      code: 'needs-consent',
      detail: expect.stringContaining('the template does not have "data"'),
    });
  });

  test('it is known by its request when it was added before the import', async () => {
    const tenure = await startTenure();
    const { api, deploy } = await vra8As(tenure.sim);
    const id = await deploy('shop', { inputs: { disks: [{ label: 'logs', size: 1 }] } });
    await tenure.skip(1);
    const [machine] = await tenure.sim.inventory('machine');
    await api.post(`/deployment/api/deployments/${id}/resources/${machine.id}/requests`, {
      actionId: 'Cloud.vSphere.Machine.Add.Disk',
      inputs: { name: 'theirs', capacityGb: 1 },
    });
    await tenure.skip(1);
    await tenure.finish(await tenure.submit('/imports', { name: 'shop', endpoint: 'vra8', platformId: id }));
    await tenure.api.patch('/v1/deployments/shop', { management: 'full' });

    const { detail } = await tenure.refusal('shop', update({ cpuCount: 1 }));

    expect(detail).toMatch(/the template does not have "theirs-\d+"\./);
  });
});

describe('with vRA’s plan', () => {
  test('a larger number that makes the machine again needs consent', async () => {
    const { tenure } = await provisioned(appliance());

    expect(await tenure.refusal('shop', update({ release: 2 }, { allowRestart: true }))).toMatchObject({
      code: 'needs-consent',
      detail: expect.stringContaining('makes "Appliance" again'),
    });
  });

  test('an input that resizes a running machine needs consent, whatever it is called, and is read back', async () => {
    const { tenure } = await provisioned(appliance());

    expect(await consentAskedFor(tenure, update({ workers: 2 }))).toBe('allowRestart');
    await tenure.sim.set({ taskFaults: [{ do: 'no-effect' }] });
    const { error } = await tenure.act('shop', update({ workers: 2 }, { allowRestart: true }));

    expect(error).toMatchObject({ code: 'no-effect', detail: expect.stringContaining('is 1, not 2') });
  });

  test('a machine that is off is resized without consent', async () => {
    const { tenure } = await provisioned(appliance());
    await tenure.succeed('shop', { action: 'power-off' });

    await tenure.succeed('shop', update({ workers: 2 }));

    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 2, power: 'off' }]);
  });

  test('an input that only sounds like a size needs no consent, and no size is expected of it', async () => {
    const { tenure } = await provisioned(appliance());

    await tenure.succeed('shop', update({ cpuCount: 8 }));

    expect([await restarts(tenure), await tenure.sim.inventory('machine')]).toMatchObject([0, [{ cpus: 1 }]]);
  });

  test('a resize is kept by the input that the plan shows to set it, and no other input is touched', async () => {
    const { tenure, platformId } = await provisioned(appliance());
    await tenure.succeed('shop', { action: 'resize', cpus: 4, allowRestart: true });

    await tenure.succeed('shop', update({ cpuCount: 2 }));

    const { api } = await vra8As(tenure.sim);
    const { inputs } = (await api.get(`/deployment/api/deployments/${platformId}`)).body;
    expect(inputs).toEqual({ release: 1, workers: 4, cpuCount: 2 });
  });

  test('the plan of an apply shows the restart, and the apply needs consent to it', async () => {
    const { tenure } = await provisioned(appliance());

    const { changes } = (await tenure.api.put('/v1/deployments/shop?dryRun=true', appliance({ workers: 2 })))
      .body;
    const { remedy } = (await tenure.api.put('/v1/deployments/shop', appliance({ workers: 2 }))).body;

    expect(changes).toMatchObject([{ field: 'inputs.workers', restarts: true, losesData: false }]);
    expect(remedy.params.field).toBe('allowRestart');
  });

  test('a machine that was started while the update queued is not restarted unasked', async () => {
    const { tenure } = await provisioned(appliance());
    await tenure.succeed('shop', { action: 'power-off' });
    await tenure.ask('shop', { action: 'power-on' });

    const { error } = await tenure.act('shop', update({ workers: 2 }));

    expect([error?.code, await restarts(tenure)]).toEqual(['needs-consent', 1]);
  });

  test('a plan that is slow is waited for', async () => {
    const { tenure } = await provisioned(webFarm(1, 'shop'));
    await tenure.sim.set({ vra8: { planRunsForReads: 1 } });

    await tenure.succeed('shop', update({ count: 2 }));

    expect(await tenure.sim.inventory('machine')).toHaveLength(2);
  });
});

describe.each([
  ['the account has only the catalog', linuxServer(), { catalogOnly: true }],
  [
    'the draft that it was made from has been edited',
    { name: 'shop', endpoint: 'vra8', blueprint: { name: 'Linux Server' } },
    { draftsEditedAt: '2999-01-01T00:00:00Z' },
  ],
])('with no plan, since %s', (_, spec, vra8) => {
  test('any changed input needs both consents, and the plan of the request says so', async () => {
    const { tenure } = await provisioned(spec);
    await tenure.sim.set({ vra8 });
    const consenting = update({ cpuCount: 2 }, { allowDataLoss: true, allowRestart: true });

    expect(await consentAskedFor(tenure, update({ cpuCount: 2 }))).toBe('allowDataLoss');
    expect(await consentAskedFor(tenure, update({ cpuCount: 2 }, { allowDataLoss: true }))).toBe(
      'allowRestart',
    );
    expect((await planFor(tenure, consenting, 'shop')).changes[0]).toMatchObject({
      restarts: true,
      losesData: true,
    });
    await tenure.succeed('shop', consenting);

    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 2 }]);
  });
});

describe.each(['only-updates', 'a-new-deployment'])('with a plan that shows %s', (planShows) => {
  const withDisk = linuxServer('shop', {
    catalog: { item: 'Linux Server', inputs: { disks: [{ label: 'logs', size: 1 }] } },
  });

  test.each([
    ['a machine', webFarm(2, 'shop'), { count: 1 }],
    ['a disk', withDisk, { disks: [] }],
  ])('%s is not lost unasked', async (_, spec, inputs) => {
    const { tenure } = await provisioned(spec, { planShows });

    expect(await consentAskedFor(tenure, update(inputs, { allowRestart: true }))).toBe('allowDataLoss');
  });
});

test('with no plan, the inputs from before an update that failed need consent too, since some of it may have been done', async () => {
  const { tenure } = await provisioned(webFarm(1, 'shop'), { catalogOnly: true });
  await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
  await tenure.act('shop', update({ count: 3 }, { allowDataLoss: true, allowRestart: true }));

  expect(await consentAskedFor(tenure, update({ count: 1 }, { allowRestart: true }))).toBe('allowDataLoss');
});
