import { builtFrom, linuxServer, startTenure, webFarm } from '../support/tenure.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const powerChanges = async (tenure) => (await tenure.sim.journal()).power.slice(1).map(({ to }) => to);
const withInputs = (inputs) => linuxServer('shop', { catalog: { item: 'Linux Server', inputs } });
const logs = { label: 'logs', size: 5 };

describe.each([
  ['made from machines', builtFrom(['a'])],
  ['from the catalog', linuxServer('lab')],
])('on a deployment %s', (_, spec) => {
  test('a machine is resized to a flavor by its name', async () => {
    const tenure = await startTenure();
    await tenure.provision(spec);

    await tenure.succeed('lab', { action: 'resize', size: 'large', allowRestart: true });

    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 4, memoryMb: 8192, power: 'on' }]);
  });

  test('of several snapshots, the one that is meant has to be named', async () => {
    const tenure = await startTenure();
    await tenure.provision(spec);
    for (const name of ['before (v1)', 'after']) await tenure.succeed('lab', { action: 'snapshot', name });

    expect((await tenure.refusal('lab', { action: 'revert-snapshot' })).detail).toContain(
      '"after", "before (v1)"',
    );
    await tenure.succeed('lab', { action: 'revert-snapshot', name: 'before (v1)' });
    await tenure.succeed('lab', { action: 'delete-snapshot', name: 'before (v1)' });

    const [left, ...others] = await tenure.sim.inventory('other');
    const { snapshots } = (await tenure.deployment('lab')).machines[0];
    expect([snapshots, others]).toMatchObject([[{ name: 'after', platformId: left.id }], []]);
  });

  test('run starts a machine’s own action, checked against its schema', async () => {
    const tenure = await startTenure();
    const { platformId, machines } = await tenure.provision(spec);
    const tags = [{ key: 'backup', value: 'daily' }];

    const wrong = await tenure.refusal('lab', {
      action: 'run',
      name: 'Update.Tags',
      inputs: { tags: 'daily' },
    });
    await tenure.succeed('lab', { action: 'run', name: 'Update.Tags', inputs: { tags } });

    expect(wrong.errors).toMatchObject([{ path: 'inputs.tags', message: expect.stringContaining('array') }]);
    const { body } = await (
      await vra8As(tenure.sim)
    ).api.get(`/deployment/api/deployments/${platformId}/resources/${machines[0].platformId}`);
    expect(body.properties.tags).toEqual(tags);
  });
});

test('an IaaS machine grows while it runs where it can, and is not restarted unasked where it cannot', async () => {
  const tenure = await startTenure();
  await tenure.provision(builtFrom(['a']));

  const failed = await tenure.act('lab', { action: 'resize', cpus: 2 });
  await tenure.sim.set({ vra8: { hotAdd: true } });
  await tenure.succeed('lab', { action: 'resize', cpus: 2, allowRestart: true });

  expect(failed.error.remedy).toEqual({ kind: 'consent', params: { field: 'allowRestart' } });
  expect(await powerChanges(tenure)).toEqual([]);
});

describe('updating inputs', () => {
  test('a new size and one more disk need no consent to a loss, and the other inputs keep their values', async () => {
    const tenure = await startTenure();
    await tenure.provision(withInputs({ totalMemoryMB: 4096, disks: [logs] }));

    await tenure.succeed('shop', { action: 'update-inputs', inputs: { cpuCount: 4 }, allowRestart: true });
    await tenure.succeed('shop', {
      action: 'update-inputs',
      inputs: { disks: [logs, { label: 'more', size: 1 }] },
    });

    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 4, memoryMb: 4096 }]);
    expect((await tenure.deployment()).machines[0].disks.map(({ name }) => name).slice(1)).toEqual([
      'logs',
      'more',
    ]);
  });

  test('one that could drop a disk needs consent', async () => {
    const tenure = await startTenure();
    await tenure.provision(withInputs({ disks: [logs] }));

    const shorter = await tenure.refusal('shop', { action: 'update-inputs', inputs: { disks: [] } });
    await tenure.succeed('shop', { action: 'add-disk', name: 'data', sizeGb: 1 });
    const reapplied = await tenure.refusal('shop', {
      action: 'update-inputs',
      inputs: { cpuCount: 2 },
      allowRestart: true,
    });

    expect([shorter.code, reapplied.code]).toEqual(['needs-consent', 'needs-consent']);
    expect(reapplied.detail).toContain('"data"');
    await tenure.succeed('shop', { action: 'update-inputs', inputs: { disks: [] }, allowDataLoss: true });
    expect((await tenure.deployment()).machines[0].disks).toHaveLength(1);
  });

  test('consent is asked for again when a disk was added while the update queued', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.ask('shop', { action: 'add-disk', name: 'data', sizeGb: 1 });

    const update = await tenure.act('shop', {
      action: 'update-inputs',
      inputs: { cpuCount: 2 },
      allowRestart: true,
    });

    expect(update.error.code).toBe('needs-consent');
    expect(await tenure.sim.inventory('disk')).toHaveLength(2);
  });

  test('no consent covers a disk marked keep', async () => {
    const tenure = await startTenure();
    await tenure.provision(
      linuxServer('shop', {
        machines: [{ name: 'Server', disks: [{ name: 'data', sizeGb: 1, keep: true }] }],
      }),
    );

    const { detail } = await tenure.refusal('shop', {
      action: 'update-inputs',
      inputs: { cpuCount: 2 },
      allowDataLoss: true,
    });

    expect(detail).toContain('Detach it first');
  });

  test('an update that failed can be made again, and its echoed inputs do not ride along with the next', async () => {
    const tenure = await startTenure();
    await tenure.provision(withInputs({ disks: [logs] }));
    await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
    const failed = await tenure.act('shop', {
      action: 'update-inputs',
      inputs: { cpuCount: 4, disks: [] },
      allowRestart: true,
      allowDataLoss: true,
    });

    await tenure.succeed('shop', { action: 'update-inputs', inputs: { cpuCount: 4 }, allowRestart: true });

    expect(failed.error.code).toBe('platform-failed');
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 4 }]);
    expect(await tenure.sim.inventory('disk')).toHaveLength(2);
  });

  test('one that succeeds and changes nothing is not believed', async () => {
    const tenure = await startTenure();
    await tenure.provision();
    await tenure.sim.set({ taskFaults: [{ do: 'no-effect' }] });

    const { error } = await tenure.act('shop', {
      action: 'update-inputs',
      inputs: { cpuCount: 4 },
      allowRestart: true,
    });

    expect(error).toMatchObject({ code: 'no-effect', detail: expect.stringContaining('is 1, not 4') });
  });

  test('a deployment scales out through COMPLETION, and a machine of it can be removed', async () => {
    const tenure = await startTenure();
    await tenure.provision(webFarm(2));

    await tenure.succeed('farm', { action: 'update-inputs', inputs: { count: 3 } });
    await tenure.succeed('farm', { action: 'remove-machines', machines: ['Web[0]'] });

    expect((await tenure.deployment('farm')).machines.map(({ component }) => component)).toEqual([
      'Web[1]',
      'Web[2]',
    ]);
    expect(await tenure.sim.inventory('machine')).toHaveLength(2);
  });
});

describe('what is on offer', () => {
  test('an item with only per-resource actions says so, and those still work', async () => {
    const tenure = await startTenure({ settings: { vra8: { withheldActions: ['Deployment.Update'] } } });
    await tenure.provision();

    const refusal = await tenure.refusal('shop', {
      action: 'update-inputs',
      inputs: { cpuCount: 2 },
      allowRestart: true,
    });

    expect(refusal).toMatchObject({
      code: 'not-on-offer',
      detail: expect.stringContaining('Deployment.ChangeLease'),
    });
    await tenure.succeed('shop', {
      action: 'run',
      name: 'Cloud.vSphere.Machine.Snapshot.Create',
      inputs: { name: 'one' },
    });
    expect((await tenure.deployment()).machines[0].snapshots).toMatchObject([{ name: 'one' }]);
  });

  test('run changes the owner, and refuses what is unknown, invalid now, or Tenure’s own to do', async () => {
    const tenure = await startTenure();
    const { platformId } = await tenure.provision(linuxServer('shop', { protected: true }));
    const run = (name, inputs = {}) => ({ action: 'run', name, inputs });

    await tenure.succeed('shop', run('ChangeOwner', { 'New Owner': 'configadmin' }));

    expect(
      (await (await vra8As(tenure.sim)).api.get(`/deployment/api/deployments/${platformId}`)).body.ownedBy,
    ).toBe('configadmin');
    expect((await tenure.refusal('shop', run('Teleport'))).detail).toMatch(
      /Deployment.ChangeOwner.*Machine.Reboot/,
    );
    expect((await tenure.refusal('shop', run('refresh'))).code).toBe('protected');
    expect((await tenure.refusal('shop', run('PowerOn'))).detail).toContain('in its present state');
    expect((await tenure.refusal('shop', run('Deployment.Delete'))).detail).toContain('Use destroy');
    expect(
      (await tenure.refusal('shop', { action: 'add-machines', machines: [{ name: 'a', image: 'ubuntu' }] }))
        .code,
    ).toBe('unsupported');
  });

  test('a deployment lists the actions that are possible now', async () => {
    const tenure = await startTenure();
    await tenure.provision(linuxServer('shop', { protected: true }));

    const { actions } = await tenure.deployment();
    const offers = (await tenure.api.get('/v1/deployments/shop/offers')).body.items.map(({ name }) => name);

    expect(actions).toEqual(expect.arrayContaining(['power-off', 'resize', 'update-inputs']));
    expect(
      actions.filter((action) => ['power-on', 'destroy', 'add-machines', 'revert-snapshot'].includes(action)),
    ).toEqual([]);
    expect(offers).toEqual(
      expect.arrayContaining(['Deployment.ChangeLease', 'Cloud.vSphere.Machine.Shutdown']),
    );
    expect(offers.filter((name) => /PowerOn|Delete$|Console/.test(name))).toEqual([]);
  });

  test('an endpoint’s catalog lists each item’s inputs, and what machines can be made from', async () => {
    const tenure = await startTenure();

    const { items } = (await tenure.api.get('/v1/endpoints/vra8/catalog')).body;

    expect(items.find(({ kind, name }) => kind === 'catalog' && name === 'Web Farm').inputs).toMatchObject([
      { name: 'count', type: 'integer', default: 2 },
      { name: 'tier', choices: ['test', 'live'] },
      { name: 'monitored' },
      { name: 'adminPassword', secure: true },
    ]);
    expect(items.map(({ kind, name }) => `${kind} ${name}`)).toEqual(
      expect.arrayContaining(['blueprint Linux Server', 'image ubuntu', 'size small', 'network lan']),
    );
  });
});
