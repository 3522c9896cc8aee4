import { startTenure, vApp } from '../support/tenure.ts';
import { wiretap } from '../support/wiretap.ts';

const withSwitches = (vcd = {}, more = {}) => startTenure({ settings: { vcd, taskMs: 500, ...more } });
const powerSince = async ({ sim }, count) => (await sim.journal()).power.slice(count).map(({ to }) => to);
const kept = { name: 'data', sizeGb: 5, keep: true };

describe('a change that needs a restart', () => {
  test('with hot-add a machine grows while it runs, and only shrinking needs consent', async () => {
    const tenure = await withSwitches();
    await tenure.provision(vApp([{ name: 'a', image: 'Linux/ubuntu-hot' }]));

    await tenure.succeed('lab', { action: 'resize', cpus: 4, memoryMb: 2048, allowRestart: true });

    expect(await powerSince(tenure, 1)).toEqual([]);
    expect((await tenure.refusal('lab', { action: 'resize', cpus: 2 })).code).toBe('needs-consent');
  });

  test('when the change fails, the earlier power comes back all the same', async () => {
    const tenure = await withSwitches(
      {},
      { taskFaults: [{ kind: 'vappUpdateVm', do: 'fail', message: 'No room.' }] },
    );
    await tenure.provision(vApp(['a', 'b']));

    const { error } = await tenure.act('lab', {
      action: 'resize',
      machines: ['a'],
      cpus: 2,
      allowRestart: true,
    });

    expect(error.detail).toContain('(changing a machine) failed on vcd: No room.');
    expect(await powerSince(tenure, 2)).toEqual(['off', 'on']);
  });

  test('an independent disk grows only with consent, and is then attached and running as before', async () => {
    const tenure = await withSwitches();
    const [machine] = (await tenure.provision(vApp([{ name: 'a', disks: [kept] }]))).machines;
    const grow = { action: 'grow-disk', disk: 'data', sizeGb: 8 };

    expect((await tenure.refusal('lab', grow)).code).toBe('needs-consent');
    await tenure.succeed('lab', { ...grow, allowRestart: true });

    expect(await tenure.sim.inventory('disk')).toContainEqual(
      expect.objectContaining({ id: machine.disks[1].platformId, sizeGb: 8, attachedTo: machine.platformId }),
    );
    expect(await powerSince(tenure, 1)).toEqual(['off', 'on']);
  });

  test('internal disks change while the machine runs, and everything else about it survives', async () => {
    const { exchanges, transportFor } = wiretap();
    const tenure = await startTenure({ transportFor, settings: { taskMs: 500 } });
    const userData = 'echo "<a & b>"\necho ]]> é';
    await tenure.provision(
      vApp([{ name: 'a_1', userData, storageProfile: 'Fast', disks: [kept, { name: 'logs', sizeGb: 1 }] }]),
    );
    const described = () => {
      const { body } = exchanges.findLast(({ request }) => /vapp-[^/]+$/.test(request.url)).response;
      return ['GuestCustomizationSection', 'NetworkConnectionSection', 'Description'].map((name) =>
        body
          .replaceAll(/ xmlns(:\w+)?="[^"]*"|\bns\d+:|\bvcloud:/g, '')
          .match(new RegExp(`<${name}[^]*?</${name}>`, 'g')),
      );
    };
    await tenure.skip(1);
    await tenure.succeed('lab', { action: 'refresh' });
    const before = described();

    await tenure.succeed('lab', { action: 'grow-disk', disk: 'logs', sizeGb: 3 });
    await tenure.succeed('lab', { action: 'remove-disk', disk: 'logs' });

    expect(described()).toEqual(before);
    expect(before[0][0]).toMatch(/echo "&lt;a &amp; b&gt;"(&#13;|\r)echo \]\]&gt; é.*>a-1</s);
    expect((await tenure.deployment('lab')).machines[0].disks).toMatchObject([
      { boot: true },
      { name: 'data', keep: true },
    ]);
    expect(await powerSince(tenure, 1)).toEqual([]);
  });
});

test('the single snapshot is never replaced in silence, whatever the new one is called', async () => {
  const tenure = await withSwitches();
  await tenure.provision(vApp(['a']));
  await tenure.succeed('lab', { action: 'snapshot', name: 'monday' });

  const refusal = await tenure.refusal('lab', { action: 'snapshot', name: 'tuesday' });
  await tenure.succeed('lab', { action: 'snapshot', name: 'tuesday', replace: true });

  expect(refusal).toMatchObject({
    code: 'needs-consent',
    detail: expect.stringContaining('"monday", and its platform holds only one'),
  });
  expect((await tenure.deployment('lab')).machines[0].snapshots).toMatchObject([{ name: 'tuesday' }]);
});

test('what vCD would refuse late is refused before anything is made', async () => {
  const tenure = await withSwitches();
  const cases = [
    [{ image: 'Linux/ubunto' }, 'Did you mean "Linux/ubuntu"'],
    [{ networks: ['wan'] }, 'machines[0].networks[0]: There is no network called "wan"'],
    [{ networks: [{ name: 'dmz', address: '10.30.0.9' }] }, 'is not in dmz, which is 10.40.0.1/24'],
    [{ storageProfile: 'fast' }, 'Did you mean "Fast"?'],
    [{ networks: [{ name: 'lan', address: '10.30.0.1' }] }, 'is the gateway'],
    [{ disks: [{ name: 'boot', sizeGb: 1 }] }, 'Choose another name'],
    [{ memoryMb: 1023 }, 'multiple of 4'],
    [{ size: 'small' }, 'There is no sizing policy in Sandbox called "small"'],
    [{ hostname: 'a.example.com' }, 'no dots'],
    [{ userData: 'a\u0000b' }, 'control character'],
  ];

  for (const [settings, words] of cases) {
    expect(
      (await tenure.api.post('/v1/deployments', vApp([{ name: 'a', ...settings }]))).body.detail,
    ).toContain(words);
  }

  const fromCatalog = await tenure.api.post('/v1/deployments', {
    name: 'lab',
    endpoint: 'vcd',
    catalog: { item: 'Linux Server' },
  });
  expect(fromCatalog.body.code).toBe('unsupported');
  expect(await tenure.sim.tasks()).toEqual([]);
});

test('what vCD cannot do to a machine is refused with the alternative', async () => {
  const tenure = await withSwitches();
  await tenure.provision(
    vApp([
      { name: 'a', disks: [{ name: 'logs', sizeGb: 1 }] },
      { name: 'b', disks: [kept] },
    ]),
  );
  await tenure.succeed('lab', { action: 'snapshot', machines: ['a'] });
  const cases = [
    [{ action: 'detach-disk', disk: 'logs' }, 'Add a disk with keep'],
    [{ action: 'grow-disk', disk: 'logs', sizeGb: 2 }, 'Delete the snapshot first'],
    [{ action: 'snapshot', machines: ['b'] }, 'Detach it first'],
    [{ action: 'update-inputs', inputs: { cpuCount: 2 } }, 'Use resize'],
    [{ action: 'run', name: 'PowerOn' }, 'Only vRA'],
  ];

  for (const [action, words] of cases) expect((await tenure.refusal('lab', action)).detail).toContain(words);
});

test('a machine gets its static address, and one with no network gets none', async () => {
  const tenure = await withSwitches();

  const { machines } = await tenure.provision(
    vApp([
      { name: 'a', networks: ['dmz', { name: 'lan', address: '10.30.9.9' }] },
      { name: 'b', networks: undefined },
    ]),
  );

  expect(machines.map(({ addresses }) => addresses)).toEqual([
    [expect.stringMatching(/^10\.40\./), '10.30.9.9'],
    [],
  ]);
});

describe('teardown tells gone from forbidden', () => {
  test.each([
    ['the vApp is still listed', ['lab'], 'Restore its rights'],
    ['the VDC cannot be read either', ['Sandbox'], 'cannot tell'],
  ])('when %s, a destroy fails and the record stays', async (_, forbidden, words) => {
    const tenure = await withSwitches();
    await tenure.provision(vApp(['a']));
    await tenure.sim.set({ vcd: { forbidden } });

    const { error } = await tenure.act('lab', { action: 'destroy' });

    expect(error.detail).toContain(words);
    expect(await tenure.deployment('lab')).toMatchObject({ status: 'ready', machines: [{ name: 'a' }] });
  });

  test('a vApp whose machines were stopped one by one is undeployed, and then deleted', async () => {
    const tenure = await withSwitches({
      wrongStateStatus: 409,
      stoppedButDeployedStatus: 8,
      attachedDiskOnDelete: 'refused',
    });
    await tenure.provision(vApp(['a', { name: 'b', disks: [kept] }]));
    for (const name of ['a', 'b']) await tenure.succeed('lab', { action: 'power-off', machines: [name] });

    await tenure.succeed('lab', { action: 'destroy' });

    expect(await tenure.sim.inventory()).toMatchObject([{ kind: 'disk' }]);
  });

  test('a destroy that an administrator declines is rejected, and the machine stays', async () => {
    const tenure = await withSwitches({ approvals: ['vdcDeleteVapp'] });
    await tenure.provision(vApp(['a']));
    const destroy = await tenure.reach(
      await tenure.ask('lab', { action: 'destroy' }),
      ({ status }) => status === 'awaiting-approval',
    );

    await tenure.sim.outside(destroy.platformRequestIds.at(-1), 'reject');

    expect((await tenure.finish(destroy)).status).toBe('rejected');
    expect(await tenure.sim.inventory('machine')).toHaveLength(1);
  });
});
