import { writeFileSync } from 'node:fs';
import { builtFrom, linuxServer, startTenure, webFarm } from '../support/tenure.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const withSwitches = (vra8, more = {}) => startTenure({ settings: { vra8, ...more } });
const machine = (name, more = {}) => ({ name, image: 'ubuntu', ...more });
const namesIn = ({ machines }) => machines.map(({ name }) => name);
const blueprint = (more = {}) => ({
  name: 'lab',
  endpoint: 'vra8',
  blueprint: { name: 'Linux Server', ...more },
});

describe('a deployment made of machines', () => {
  test('they are made side by side, with their names, sizes, addresses and user data', async () => {
    const tenure = await withSwitches({ addressLagMs: 20_000 });
    const userData = '#cloud-config\nruncmd: ["echo \'<&>\'"]';
    const machines = [
      machine('a', { size: 'medium', networks: [{ name: 'lan', address: '10.20.0.5' }], userData }),
      machine('b', { cpus: 3, memoryMb: 3072, networks: ['lan'] }),
      machine('c', { power: 'off' }),
    ];

    const lab = await tenure.provision({ name: 'lab', endpoint: 'vra8', waitFor: 'address', machines });

    expect(lab.machines).toMatchObject([
      { name: 'a', cpus: 2, memoryMb: 4096, addresses: ['10.20.0.5'] },
      { name: 'b', cpus: 3, memoryMb: 3072, addresses: [expect.any(String)] },
      { name: 'c', cpus: 1, power: 'off' },
    ]);
    const creates = (await tenure.sim.journal()).tasks.filter(({ kind }) => kind === 'iaas:create-machine');
    expect(creates[2].startedAt < creates[0].endedAt).toBe(true);
    const { body } = await (
      await vra8As(tenure.sim)
    ).api.get(`/iaas/api/machines/${lab.machines[0].platformId}`);
    expect(body.bootConfig.content).toBe(userData);
  });

  test('250 machines are read whole and torn down', async () => {
    const tenure = await startTenure({ endpoint: { timeoutSeconds: 30 } });

    const lab = await tenure.provision(builtFrom(Array.from({ length: 250 }, (_, index) => `node-${index}`)));
    const destroy = await tenure.succeed('lab', { action: 'destroy' });

    expect(new Set(namesIn(lab)).size).toBe(250);
    expect(destroy.receipt.filter(({ outcome }) => outcome === 'deleted')).toHaveLength(501);
    expect(await tenure.sim.inventory()).toEqual([]);
  }, 240_000);

  test('250 machines of a catalog item are too', async () => {
    const tenure = await startTenure();

    expect((await tenure.provision(webFarm(250))).machines).toHaveLength(250);

    expect((await tenure.succeed('farm', { action: 'destroy' })).receipt).toHaveLength(502);
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test.each([true, false])(
    'when one fails (leaving a machine: %s), a retry makes only that one',
    async (failedCreateLeavesMachine) => {
      const tenure = await withSwitches(
        { failedCreateLeavesMachine },
        { taskFaults: [{ kind: 'create-machine', do: 'fail' }] },
      );
      const failed = await tenure.finish(await tenure.submit('/deployments', builtFrom(['a', 'b', 'c'])));
      const good = (await tenure.sim.inventory('machine')).filter(({ power }) => power === 'on');

      expect([failed.error.code, (await tenure.retry(failed)).status]).toEqual([
        'platform-failed',
        'succeeded',
      ]);

      expect(namesIn(await tenure.deployment('lab'))).toEqual(['a', 'b', 'c']);
      expect(await tenure.sim.inventory('machine')).toMatchObject([...good, { power: 'on' }]);
    },
  );

  test('machines are added and removed without touching the others', async () => {
    const tenure = await startTenure();
    const [stays] = (
      await tenure.provision(
        builtFrom(['a', { name: 'b', disks: [{ name: 'data', sizeGb: 1, keep: true }] }]),
      )
    ).machines;

    await tenure.succeed('lab', { action: 'add-machines', machines: [machine('c', { cpus: 2 })] });
    const removal = await tenure.succeed('lab', { action: 'remove-machines', machines: ['b'] });

    expect(namesIn(await tenure.deployment('lab'))).toEqual(['a', 'c']);
    expect(removal.receipt.map(({ outcome }) => outcome).sort()).toEqual(['deleted', 'deleted', 'kept']);
    expect(
      (await tenure.sim.journal()).power.filter((change) => change.machine === stays.platformId),
    ).toHaveLength(1);
    expect(
      (await tenure.refusal('lab', { action: 'add-machines', machines: [machine('A')] })).detail,
    ).toContain('already a machine');
  });

  test('a wrong image, size or network is refused with the choices, before anything is made', async () => {
    const tenure = await startTenure();
    const cases = [
      [
        { image: 'ubunto' },
        'machines[0].image: There is no image mapping called "ubunto". Did you mean "ubuntu"?',
      ],
      [{ size: 'huge' }, '"small", "medium", "large"'],
      [{ networks: ['wan'] }, 'machines[0].networks[0]: There is no network'],
      [{ networks: [{ name: 'lan', address: '10.0.0.256' }] }, 'Must be an address'],
      [{ hostname: 'a' }, 'Set it in userData'],
      [{ cpus: 2 }, 'either a named size, or the CPUs'],
      [{ image: undefined }, 'machines[0].image: Required'],
    ];

    for (const [settings, words] of cases) {
      expect(
        (await tenure.api.post('/v1/deployments', builtFrom([{ name: 'a', ...settings }]))).body.detail,
      ).toContain(words);
    }

    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test.each([
    [
      {
        iaasSizeShownIn: 'custom-properties',
        iaasSecondTask: 'waits',
        diskDeleteRefusal: 400,
        missingMachineDelete: 404,
      },
      2,
    ],
    [
      {
        iaasSizeShownIn: 'nowhere',
        searchLagMs: 0,
        iaasRepeatedPowerFails: false,
        missingMachineDelete: 204,
      },
      undefined,
    ],
  ])('the other readings of what no source confirms work too (%#)', async (switches, cpus) => {
    const tenure = await withSwitches(switches);
    await tenure.provision(builtFrom([{ name: 'a', disks: [{ name: 'data', sizeGb: 1 }] }]));

    await tenure.succeed('lab', { action: 'resize', cpus: 2, allowRestart: true });

    expect((await tenure.deployment('lab')).machines[0].cpus).toBe(cpus);
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 2 }]);
    await tenure.succeed('lab', { action: 'destroy' });
    expect(await tenure.sim.inventory()).toEqual([]);
  });
});

describe('a blueprint', () => {
  test('it is requested with typed inputs, once even if the reply is lost, and gives its outputs', async () => {
    const tenure = await startTenure({
      settings: { faults: [{ method: 'POST', path: 'blueprint-requests', do: 'lose-reply' }] },
    });

    const lab = await tenure.provision(blueprint({ version: '2', inputs: { cpuCount: '4' } }));

    expect(lab).toMatchObject({ machines: [{ cpus: 4 }], outputs: { machines: [lab.machines[0].name] } });
    expect(await tenure.sim.tasks()).toEqual(['Create']);
  });

  test('a failure, a rejection and a wrong version each say so', async () => {
    const tenure = await startTenure({
      settings: { taskFaults: [{ do: 'fail', message: 'No zone matches.' }] },
    });
    const failed = await tenure.finish(await tenure.submit('/deployments', blueprint()));
    await tenure.sim.set({ vra8: { approvals: ['Create'] } });
    const second = await tenure.submit('/deployments', { ...blueprint(), name: 'other' });
    const waiting = await tenure.reach(second, ({ status }) => status === 'awaiting-approval');

    await tenure.sim.outside(waiting.platformRequestIds.at(-1), 'reject');

    expect(failed.error.detail).toContain('No zone matches.');
    expect((await tenure.finish(second)).status).toBe('rejected');
    expect(
      (await tenure.api.post('/v1/deployments', { ...blueprint({ version: '9' }), name: 'x' })).body.detail,
    ).toContain('no version "9"');
  });
});

describe('VCF Automation 9', () => {
  async function release9(credentials, endpoint, vra8 = {}) {
    const tenure = await startTenure({
      settings: { vra8: { release: '9', ...vra8 } },
      byEndpoint: { vra8: endpoint },
    });
    if (credentials)
      writeFileSync(tenure.sim.config.endpoints.vra8.credentials.file, JSON.stringify(credentials));
    return tenure;
  }

  test.each([true, false])(
    'an API token logs in, across lapses and restarts (rotating: %s)',
    async (rotatesRefreshToken) => {
      const tenure = await release9(
        { refreshToken: 'simulated-api-token' },
        { org: 'acme' },
        { rotatesRefreshToken },
      );
      await tenure.provision();

      await tenure.skip(30);
      await tenure.succeed('shop', { action: 'refresh' });
      await tenure.restart();
      await tenure.skip(30);

      await tenure.succeed('shop', { action: 'destroy' });
    },
  );

  test.each([
    [undefined, { org: 'acme' }, 'takes no password'],
    [{ refreshToken: 'simulated-api-token' }, {}, 'needs org'],
  ])('what it needs and lacks is named (%#)', async (credentials, endpoint, words) => {
    const tenure = await release9(credentials, endpoint);

    expect((await tenure.api.post('/v1/deployments', linuxServer())).body.detail).toContain(words);
  });
});
