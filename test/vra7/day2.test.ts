import { fromNow, startQuickly } from '../support/platforms.ts';
import { fromItem, vra7As } from '../support/vra7.ts';

const RECONFIGURE = 'Infrastructure.Machine.Action.Reconfigure';

/** Tenure with a deployment "lab" of one machine, set up as `settings` say. */
async function withServer(vra7 = {}, settings = {}) {
  const tenure = await startQuickly({ vra7 });
  const lab = await tenure.provision(
    fromItem('Linux Server', undefined, { machines: [{ name: 'Server', ...settings }] }),
  );
  return { tenure, lab, machine: lab.machines[0] };
}

const disksOf = async (tenure) => (await tenure.deployment('lab')).machines[0].disks;

describe('power', () => {
  test('the power change that did nothing: power is an action of its own, and is read back', async () => {
    const { tenure } = await withServer({}, { power: 'off' });
    const since = await fromNow(tenure);

    await tenure.succeed('lab', { action: 'power-on' });
    await tenure.succeed('lab', { action: 'power-on' });

    expect((await since()).tasks).toEqual(['Infrastructure.Machine.Action.PowerOn']);
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }]);
  });

  test('an action that is not on offer fails with the machine’s state and what is on offer', async () => {
    const { tenure } = await withServer({ withheldActions: ['PowerOn'] }, { power: 'off' });

    const { error } = await tenure.act('lab', { action: 'power-on' });

    expect(error.code).toBe('not-on-offer');
    expect(error.detail).toMatch(
      /does not offer Power On on vm0001, which is "Off"\. It offers .*"Reconfigure"/,
    );
  });

  test('a guest that does not answer has its power cut', async () => {
    const { tenure } = await withServer({ guestTools: false });
    const since = await fromNow(tenure);

    await tenure.succeed('lab', { action: 'power-off' });

    expect((await since()).tasks).toEqual([
      expect.stringMatching(/Shutdown$/),
      expect.stringMatching(/PowerOff$/),
    ]);
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'off' }]);
  });

  test.each(['fails', 'refused'])(
    'someone else’s request is named and waited for (a second one %s)',
    async (secondRequest) => {
      const { tenure, lab } = await withServer({ secondRequest });
      await tenure.sim.outside(lab.platformId, 'busy', { ms: 60_000 });

      const reboot = await tenure.ask('lab', { action: 'reboot' });

      await tenure.reach(reboot, ({ waitingFor }) => waitingFor?.includes('by colleague@acme.test'));
      expect((await tenure.finish(reboot)).status).toBe('succeeded');
      expect(await disksOf(tenure)).toEqual(lab.machines[0].disks);
    },
  );
});

describe('Reconfigure', () => {
  test('the disk that was never made is not recorded, and a resize that changed nothing fails too', async () => {
    const { tenure } = await withServer({ reconfiguresDisks: false });

    const addition = await tenure.act('lab', { action: 'add-disk', name: 'data', sizeGb: 20 });
    await tenure.sim.set({ taskFaults: [{ kind: RECONFIGURE, do: 'no-effect' }] });
    const resize = await tenure.act('lab', { action: 'resize', cpus: 2, allowRestart: true });

    expect([addition.error.code, resize.error.code]).toEqual(['no-effect', 'no-effect']);
    expect(await disksOf(tenure)).toHaveLength(1);
  });

  test('removing one of several like disks takes that one, though vRA renumbers the rest', async () => {
    const disks = ['a', 'b', 'c'].map((name) => ({ name, sizeGb: 16 }));
    const { tenure, machine } = await withServer({}, { disks });
    const [boot, , b, c] = machine.disks;

    await tenure.succeed('lab', { action: 'remove-disk', disk: 'a' });
    await tenure.succeed('lab', { action: 'remove-disk', disk: 'a' });
    await tenure.succeed('lab', { action: 'suspend' });

    expect(await tenure.sim.inventory('disk')).toMatchObject(
      [boot, b, c].map(({ platformId: id }) => ({ id })),
    );
    expect(await disksOf(tenure)).toEqual([boot, b, c]);
  });

  test('a disk that cannot be told apart on a parked machine is never reported as removed', async () => {
    const { tenure, machine } = await withServer(
      {},
      {
        disks: [
          { name: 'data', sizeGb: 5 },
          { name: 'logs', sizeGb: 6 },
        ],
      },
    );
    await tenure.sim.outside(machine.disks[2].platformId, 'delete');
    await tenure.sim.set({ taskFaults: [{ kind: RECONFIGURE, do: 'fail' }] });
    const removal = { action: 'remove-disk', disk: 'data' };

    const first = await tenure.submit('/deployments/lab/operations', removal);
    const queued = await tenure.submit('/deployments/lab/operations', removal);

    expect((await tenure.finish(first)).error.code).toBe('machine-parked');
    expect((await tenure.finish(queued)).error.detail).toContain('cannot be told apart');
    expect((await tenure.refusal('lab', removal)).detail).toContain('cannot be told apart');

    await tenure.succeed('lab', { action: 'run', name: 'Cancel Reconfigure' });
    await tenure.succeed('lab', removal);
    expect(await tenure.sim.inventory('disk')).toHaveLength(1);
  });

  test('what others added to a machine survives a change, and so does the deployment’s description', async () => {
    const { tenure, lab, machine } = await withServer();
    await tenure.sim.outside(machine.platformId, 'attach-disk', { name: 'theirs', sizeGb: 7 });
    await tenure.sim.outside(machine.platformId, 'tag', { key: 'Backup', value: 'nightly' });

    await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 7 });
    await tenure.succeed('lab', { action: 'update-inputs', inputs: { Server: { _cluster: 2 } } });

    const { description, components } = await (
      await vra7As(tenure.sim)
    ).read(`/deployments/${lab.platformId}`);
    expect(description).toMatch(/^lab \[tenure-[^ ]+\]$/);
    expect(components[0].data.Backup).toBe('nightly');
    expect((await disksOf(tenure)).map(({ name }) => name)).toEqual(['Hard disk 1', 'data', 'theirs']);
  });

  test.each(['stays-open', 'fails'])(
    'a failed one (its request %s) parks the machine, and names what frees it',
    async (parkedRequest) => {
      const { tenure, machine } = await withServer({ parkedRequest }, { power: 'off' });
      await tenure.sim.set({ taskFaults: [{ kind: RECONFIGURE, do: 'fail' }] });

      const resize = await tenure.act('lab', { action: 'resize', cpus: 2 });
      const powerOn = await tenure.act('lab', { action: 'power-on' });

      for (const { error } of [resize, powerOn])
        expect(error).toMatchObject({
          code: 'machine-parked',
          detail: expect.stringContaining('run "Cancel Reconfigure"'),
        });
      expect(powerOn.error.detail).toContain('Off (Reconfigure failed, waiting to retry)');
      expect((await tenure.deployment('lab')).machines).toMatchObject([
        { power: 'off', disks: machine.disks },
      ]);

      await tenure.succeed('lab', { action: 'run', name: 'Cancel Reconfigure' });

      expect((await tenure.retry(resize)).status).toBe('succeeded');
      expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 2 }]);
    },
  );

  test('an account that may not reconfigure still sees the disks, and can destroy', async () => {
    const { tenure, machine } = await withServer({ withheldActions: ['Reconfigure'] });

    expect(machine.disks).toMatchObject([{ boot: true, sizeGb: 16 }]);
    expect((await tenure.act('lab', { action: 'resize', cpus: 2, allowRestart: true })).error.code).toBe(
      'not-on-offer',
    );
    const { receipt } = await tenure.succeed('lab', { action: 'destroy' });
    expect(receipt.map(({ outcome }) => outcome)).toEqual(['deleted', 'deleted', 'deleted']);
  });
});

test('a snapshot deep in the tree is found, and no disk grows under one', async () => {
  const { tenure, machine } = await withServer();
  for (const cpus of [2, 3, 4]) {
    await tenure.sim.outside(machine.platformId, 'resize', { cpus });
    await tenure.succeed('lab', { action: 'snapshot', name: `with "${cpus}"` });
  }

  await tenure.succeed('lab', { action: 'revert-snapshot', name: 'with "3"' });
  await tenure.succeed('lab', { action: 'delete-snapshot', name: 'with "2"' });
  const growth = await tenure.act('lab', { action: 'grow-disk', disk: 'Hard disk 1', sizeGb: 30 });

  expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 3 }]);
  expect(await tenure.sim.inventory('other')).toMatchObject([{ name: 'with "3"' }, { name: 'with "4"' }]);
  expect(growth.error.detail).toContain('while it has a snapshot');
  expect(await tenure.sim.tasks()).not.toContain(RECONFIGURE);
});

describe('scaling', () => {
  const scale = (counts, more = {}) => ({
    action: 'update-inputs',
    inputs: Object.fromEntries(Object.entries(counts).map(([name, _cluster]) => [name, { _cluster }])),
    ...more,
  });
  const componentsIn = async ({ sim }) => (await sim.inventory('machine')).map(({ component }) => component);

  test('out needs no consent, in does, and the number that is there already needs no request', async () => {
    const tenure = await startQuickly();
    await tenure.provision(fromItem('Two Tier'));
    const since = await fromNow(tenure);

    await tenure.succeed('lab', scale({ App: 3 }));
    await tenure.succeed('lab', scale({ App: '3', Db: 1 }));

    expect((await tenure.refusal('lab', scale({ App: 1 }))).code).toBe('needs-consent');
    await tenure.succeed('lab', scale({ App: 1, Db: 2 }, { allowDataLoss: true }));

    expect(await componentsIn(tenure)).toEqual(['App', 'Db', 'Db']);
    expect((await tenure.deployment('lab')).machines).toHaveLength(3);
    expect((await since()).tasks.map((kind) => kind.split('.').at(-1))).toEqual([
      'scaleout',
      'scaleout',
      'scalein',
    ]);
  });

  test('only the number that is read back counts, and a retry makes up the rest', async () => {
    const tenure = await startQuickly({
      taskFaults: [
        { kind: 'scale', do: 'no-effect' },
        { kind: 'scale', do: 'fail' },
      ],
    });
    await tenure.provision(fromItem('Two Tier'));

    const idle = await tenure.act('lab', scale({ App: 3 }));
    const partial = await tenure.retry(idle);

    expect([idle.error.code, partial.error.code]).toEqual(['no-effect', 'platform-failed']);
    expect((await tenure.deployment('lab')).machines).toHaveLength(3);
    expect((await tenure.retry(partial)).status).toBe('succeeded');
    expect(await componentsIn(tenure)).toEqual(['App', 'Db', 'App', 'App']);
  });

  test('no other input can be updated', async () => {
    const { tenure } = await withServer();
    const refusalOf = (inputs) => tenure.refusal('lab', { action: 'update-inputs', inputs });

    expect(await refusalOf({ Server: { cpu: 2 } })).toMatchObject({
      code: 'unsupported',
      detail: expect.stringContaining('Resize a machine'),
    });
    expect((await refusalOf({ _cluster: 2 })).code).toBe('unsupported');
    expect((await refusalOf({ Server: { _cluster: 0 } })).code).toBe('invalid-input');
    expect((await tenure.act('lab', scale({ server: 2 }))).error.detail).toContain('Did you mean "Server"?');
    expect(await tenure.sim.tasks()).toEqual(['Provision']);
  });
});

test('run starts what is on offer with checked inputs, and goes round neither protection nor Tenure’s own actions', async () => {
  const { tenure, lab } = await withServer();
  await tenure.api.patch('/v1/deployments/lab', { protected: true });
  const run = (name, more = {}) => ({ action: 'run', name, ...more });
  const refusals = [
    [run('Destroy'), 'unsupported', 'Use destroy'],
    [run('Destroy', { machines: ['Server'] }), 'unsupported', 'Use remove-machines'],
    [run('Scale In'), 'unsupported', 'Use update-inputs'],
    [run('Reconfigure', { inputs: { disks: [] } }), 'unsupported', 'Use add-disk'],
    [run('Reprovision'), 'protected', 'is protected'],
    [run('Reconfigure', { inputs: { customProperties: [] } }), 'protected', 'may delete'],
    [run('Change Lease'), 'invalid-input', 'Required'],
    [run('Change Owner', { inputs: { owner: 'me' } }), 'invalid-input', 'provider-NewOwner'],
    [run('Defragment'), 'not-on-offer', '"Install Tools"'],
  ];

  for (const [action, code, words] of refusals)
    expect({ action, ...(await tenure.refusal('lab', action)) }).toMatchObject({
      action,
      code,
      detail: expect.stringContaining(words),
    });
  const owner = { type: 'entityRef', classId: 'principal', id: 'colleague@acme.test' };
  await tenure.succeed('lab', run('changeowner', { inputs: { 'provider-NewOwner': owner } }));
  await tenure.succeed('lab', run('install tools'));

  const { owners } = await (await vra7As(tenure.sim)).read(`/deployments/${lab.platformId}`);
  expect(owners).toMatchObject([{ id: owner.id }]);
  expect((await tenure.sim.tasks()).at(-1)).toBe('Infrastructure.Machine.Action.InstallTools');
  const { items } = (await tenure.api.get('/v1/deployments/lab/offers')).body;
  expect(items).toEqual(
    expect.arrayContaining([
      { name: 'Expire', machine: null },
      { name: 'Power Cycle', machine: 'vm0001' },
    ]),
  );
  expect(items.filter(({ name }) => /Destroy|Scale|Console/.test(name))).toEqual([]);
});
