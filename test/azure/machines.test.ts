// Machines as Azure really has them: ephemeral disks, NICs that Compute makes, and ones that cannot be read.
import { sharedNetwork } from '../../simulator/azure/seed.ts';
import { azureDirectly, declare, deploying, idOf, nic, server } from '../support/azure.ts';
import { tenureCommand } from '../support/cli.ts';
import { fromNow, startQuickly } from '../support/platforms.ts';
import { goTo, jan } from '../support/timekeeping.ts';
import { Untidiness } from '../support/untidy.ts';

const fates = ({ receipt }) => receipt.map(({ name, outcome }) => `${name.split('_')[0]} ${outcome}`).sort();
const planFor = async ({ api }, request) =>
  (await api.post('/v1/deployments/lab/operations?dryRun=true', request)).body;

describe('a machine with an ephemeral OS disk', () => {
  const osDisk = { createOption: 'FromImage', caching: 'ReadOnly', diffDiskSettings: { option: 'Local' } };
  const spec = (more = {}) =>
    deploying(
      server('web', { hardwareProfile: { vmSize: 'Standard_D2s_v3' }, storageProfile: { osDisk } }),
      {},
      more,
    );
  const resize = { action: 'resize', size: 'Standard_D4s_v3', allowRestart: true };
  async function start(more = {}) {
    const tenure = await startQuickly();
    await tenure.provision(spec(more));
    return tenure;
  }

  test('is stopped without being deallocated, is shown as still billed, and is destroyed', async () => {
    const tenure = await start();
    const since = await fromNow(tenure);

    for (const request of [{}, {}, { hard: true }])
      await tenure.succeed('lab', { action: 'power-off', ...request });

    expect((await since()).tasks).toEqual(['powerOff']);
    expect((await tenureCommand(tenure, ['show', 'lab'])).out).toContain('off, still billed');
    const { receipt } = await tenure.succeed('lab', { action: 'destroy' });
    expect(receipt.map(({ kind, outcome }) => `${kind} ${outcome}`)).toEqual(
      ['machine', 'disk', 'other', 'deployment'].map((kind) => `${kind} deleted`),
    );
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('is ended by its lease', async () => {
    const tenure = await startQuickly({}, { config: { lease: { grace: '1h' } } });
    await tenure.provision(spec({ lease: '1h' }));

    await goTo(tenure, jan('07 10:05'));
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'off' }]);

    await goTo(tenure, jan('07 11:30'));
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('loses that disk to a resize, which the plan says and which needs consent', async () => {
    const tenure = await start();

    expect(await tenure.refusal('lab', resize)).toMatchObject({
      code: 'needs-consent',
      remedy: { params: { field: 'allowDataLoss' } },
    });
    const { changes } = await planFor(tenure, { ...resize, allowDataLoss: true });
    expect(changes.filter(({ losesData }) => losesData)).toMatchObject([
      { target: 'web', to: 'empty', note: expect.stringContaining('ephemeral') },
    ]);
    const command = ['resize', 'lab', '--size', resize.size, '--allow-restart', '--allow-data-loss'];
    expect((await tenureCommand(tenure, command, { answer: 'no' })).code).toBe(1);
    expect((await tenureCommand(tenure, [...command, '--yes'])).code).toBe(0);
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 4, power: 'on' }]);
  });

  test('is still known to lose that disk in a resize when an answer does not say so', async () => {
    const untidy = new Untidiness();
    const tenure = await startQuickly({}, { transportFor: untidy.transportFor });
    await tenure.provision(spec());
    const flaw = 'drop .properties.storageProfile.osDisk.diffDiskSettings';
    untidy.make([...untidy.possible.values()].findLast((each) => each.flaw === flaw));

    await tenure.succeed('lab', { action: 'refresh' });

    expect(untidy.timesMade).toBeGreaterThan(0);
    expect((await tenure.refusal('lab', resize)).remedy.params.field).toBe('allowDataLoss');
  });

  test('is not resized while it is protected, by an action or by a file', async () => {
    const tenure = await start({ protected: true });
    const file = spec({ protected: true, machines: [{ name: 'web', size: resize.size }] });

    const refusals = [
      await tenure.refusal('lab', { ...resize, allowDataLoss: true }),
      (await tenure.api.put('/v1/deployments/lab?allowRestart=true&allowDataLoss=true', file)).body,
    ];

    expect(refusals).toMatchObject([{ code: 'protected' }, { code: 'protected' }]);
  });

  test('refuses beforehand a snapshot, a larger disk, and a size that needs deallocating', async () => {
    const tenure = await start();
    const [{ name: disk }] = (await tenure.deployment('lab')).machines[0].disks;
    await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 8 });

    for (const request of [
      { action: 'snapshot' },
      { action: 'grow-disk', disk: 'data', sizeGb: 5000, allowRestart: true },
      { action: 'grow-disk', disk, sizeGb: 64, allowRestart: true },
      { ...resize, size: 'Standard_F4s_v2', allowDataLoss: true },
    ])
      expect((await tenure.refusal('lab', request)).detail).toContain('ephemeral');
  });
});

describe('the NIC and the address that Compute makes for a machine', () => {
  function withOwnNic(deleteOption) {
    const subnet = { id: `${sharedNetwork.id}/subnets/internal` };
    const publicIPAddressConfiguration = { name: 'ip', properties: { deleteOption } };
    const ipConfigurations = [{ name: 'main', properties: { subnet, publicIPAddressConfiguration } }];
    const networkInterfaceConfigurations = [{ name: 'nic', properties: { deleteOption, ipConfigurations } }];
    const [, vm] = server('web', { networkProfile: { networkInterfaceConfigurations } });
    return deploying([{ ...vm, dependsOn: [] }]);
  }

  test.each(['Detach', 'Delete'])('are deleted, and on the receipt, when marked %s', async (option) => {
    const tenure = await startQuickly({ azure: { listLagMs: 3000 } });
    await tenure.provision(withOwnNic(option));

    const { receipt } = await tenure.succeed('lab', { action: 'destroy' });

    expect(receipt.filter(({ kind }) => kind === 'other')).toMatchObject([
      { outcome: 'deleted' },
      { outcome: 'deleted' },
    ]);
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('are told from a NIC that was there before', async () => {
    const tenure = await startQuickly();
    await (await azureDirectly(tenure.sim)).make(nic('web-nic'));
    const before = await tenure.sim.everything();
    const link = { id: idOf('Network/networkInterfaces', 'web-nic'), properties: { deleteOption: 'Delete' } };
    const [, vm] = server('web', { networkProfile: { networkInterfaces: [link] } });
    await tenure.provision(deploying([{ ...vm, dependsOn: [] }]));

    await tenure.succeed('lab', { action: 'destroy' });

    expect(await tenure.sim.everything()).toEqual(before);
  });

  test.each([
    ['Detach', 'kept', 'kept'],
    ['Delete', null, 'deleted'],
  ])('marked %s, are in the plan and the receipt of remove-machines', async (option, to, outcome) => {
    const tenure = await startQuickly();
    await tenure.provision(withOwnNic(option));
    const request = { action: 'remove-machines', machines: ['web'] };

    const { changes } = await planFor(tenure, request);
    const { receipt } = await tenure.succeed('lab', request);

    expect(changes.filter(({ field }) => field === 'other')).toMatchObject([{ to }, { to }]);
    expect(receipt.filter(({ kind }) => kind === 'other')).toMatchObject([{ outcome }, { outcome }]);
    expect(await tenure.sim.inventory('other')).toHaveLength(outcome === 'kept' ? 2 : 0);
  });
});

test('someone else’s address that is marked to go with the machine does not', async () => {
  const tenure = await startQuickly();
  const id = await (await azureDirectly(tenure.sim)).make(declare('Network/publicIPAddresses', 'reserved'));
  const marked = { properties: { deleteOption: 'Delete' } };
  const networkInterfaces = [{ id: idOf('Network/networkInterfaces', 'web-nic'), ...marked }];
  const [itsNic, vm] = server('web', { networkProfile: { networkInterfaces } });
  itsNic.properties.ipConfigurations[0].properties.publicIPAddress = { id, ...marked };
  await tenure.provision(deploying([itsNic, vm]));

  await tenure.succeed('lab', { action: 'destroy' });

  expect(await tenure.sim.inventory()).toMatchObject([{ name: 'reserved' }]);
});

describe('what the account may no longer read', () => {
  async function startWithout(name) {
    const tenure = await startQuickly();
    const dataDisks = [{ name: 'data', lun: 0, createOption: 'Empty', diskSizeGB: 8 }];
    const storageProfile = { osDisk: { createOption: 'FromImage' }, dataDisks };
    await tenure.provision(deploying([...server('web'), ...server('db', { storageProfile })]));
    await tenure.sim.set({ azure: { forbidden: [name] } });
    await tenure.succeed('lab', { action: 'refresh' });
    return tenure;
  }
  async function expectToFinishLater(tenure) {
    await tenure.sim.set({ azure: { forbidden: [] } });
    await tenure.succeed('lab', { action: 'destroy' });
    expect(await tenure.sim.inventory()).toEqual([]);
  }

  test('a machine is neither gone nor drift, and the other is still stopped and deleted', async () => {
    const tenure = await startWithout('db');

    expect(await tenure.deployment('lab')).toMatchObject({
      status: 'ready',
      drift: [],
      stale: { reason: expect.stringMatching(/^db cannot be read.*AuthorizationFailed/) },
      machines: [{ name: 'db', power: 'unknown' }, { power: 'on' }],
    });
    await tenure.succeed('lab', { action: 'power-off', machines: ['web'] });
    const destroy = await tenure.act('lab', { action: 'destroy', keepDisks: true });

    expect(fates(destroy).filter((fate) => !fate.endsWith('left'))).toEqual(['web deleted', 'web deleted']);
    expect(destroy.receipt.find(({ name }) => name === 'db').reason).toContain('AuthorizationFailed');
    await expectToFinishLater(tenure);
  });

  test('a disk keeps its size on the record, and is all that a destroy leaves', async () => {
    const tenure = await startWithout('data');

    expect((await tenure.deployment('lab')).drift).toEqual([]);
    const { receipt } = await tenure.act('lab', { action: 'destroy' });

    expect(receipt.filter(({ outcome }) => outcome !== 'deleted')).toMatchObject([
      { name: 'data', outcome: 'left', reason: expect.stringContaining('AuthorizationFailed') },
    ]);
    await expectToFinishLater(tenure);
  });

  test('a machine that cannot be read when it is made fails the provision, and is not forgotten', async () => {
    const tenure = await startQuickly({ taskMs: 5000 });
    const provision = await tenure.submit('/deployments', deploying([...server('web'), ...server('db')]));
    await tenure.reach(provision, ({ waitingFor }) => waitingFor?.includes('Deploy the template'));
    await tenure.sim.set({ azure: { forbidden: ['db'] } });

    expect((await tenure.finish(provision)).error.detail).toMatch(/db cannot be read.*AuthorizationFailed/);
    await expectToFinishLater(tenure);
  });
});

test('a machine that has used up its own requests holds up no other deployment', async () => {
  const tenure = await startQuickly({ azure: { machineLimits: true } });
  const [{ platformId }] = (await tenure.provision(deploying(server('web')))).machines;
  await tenure.provision(deploying(server('db'), {}, { name: 'other' }));
  const directly = await azureDirectly(tenure.sim);
  while ((await directly.send('GET', platformId)).status !== 429);
  const held = await tenure.ask('lab', { action: 'power-off' });
  await tenure.reach(held, ({ waitingFor }) => waitingFor?.includes('fewer requests'));
  const throttledAt = tenure.clock.time;

  const { endedAt } = await tenure.succeed('other', { action: 'power-off' });

  expect(Date.parse(endedAt) - throttledAt).toBeLessThan(9000);
  expect((await tenure.finish(held)).status).toBe('succeeded');
});
