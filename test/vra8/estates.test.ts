// Accounts with few rights, machines in public clouds, and the answers of older releases.
import { writeFileSync } from 'node:fs';
import { apiToken, orgName } from '../../simulator/vra8/seed.ts';
import { builtFrom, linuxServer, startTenure, webFarm } from '../support/tenure.ts';

const withSwitches = (vra8, more = {}) => startTenure({ settings: { vra8, taskMs: 500 }, ...more });
const data = { name: 'data', sizeGb: 20 };
const checksOf = async ({ api }) => (await api.get('/v1/endpoints/vra8/check')).body.checks;
const disksOf = async (tenure, name) =>
  (await tenure.deployment(name)).machines[0].disks.map(({ name, boot }) => (boot ? 'boot' : name));

describe.each([true, false])(
  'an account with only the catalog, refused by the project service: %s',
  (isRefused) => {
    const start = () => withSwitches({ catalogOnly: true, projectServiceRefusesCatalogUsers: isRefused });

    test('it passes the doctor, and takes a deployment through its life', async () => {
      const tenure = await start();

      expect((await checksOf(tenure)).filter(({ status }) => status !== 'passed')).toEqual([]);
      await tenure.provision(linuxServer('shop', { machines: [{ name: 'Server', disks: [data] }] }));
      for (const action of ['snapshot', 'power-off', 'destroy']) await tenure.succeed('shop', { action });

      expect(await tenure.sim.inventory()).toEqual([]);
    });

    test('it lists and imports what was released', async () => {
      const tenure = await start();
      const { platformId } = await tenure.provision();
      await tenure.succeed('shop', { action: 'release' });

      const { items } = (await tenure.api.get('/v1/endpoints/vra8/unmanaged')).body;
      await tenure.finish(await tenure.submit('/imports', { name: 'back', endpoint: 'vra8', platformId }));

      expect(items).toMatchObject([{ platformId, placement: 'Sandbox' }]);
      expect(await tenure.deployment('back')).toMatchObject({ platformId, placement: 'Sandbox' });
    });

    test('a deployment in a project that it has lost is not taken for deleted', async () => {
      const tenure = await start();
      await tenure.provision();
      await tenure.sim.set({ vra8: { hiddenProjects: ['Sandbox'] } });

      const { error } = await tenure.act('shop', { action: 'destroy' });

      expect(error.detail).toContain('cannot tell whether shop still exists');
    });
  },
);

test('a loose disk of ours that may no longer be read stops no other work, and is not taken for deleted', async () => {
  const tenure = await withSwitches({});
  await tenure.provision();
  await tenure.sim.set({ taskFaults: [{ kind: 'attach-disk', do: 'fail' }] });
  await tenure.act('shop', { action: 'add-disk', ...data, keep: true });
  await tenure.sim.set({ vra8: { catalogOnly: true } });

  await tenure.succeed('shop', { action: 'power-off' });

  expect((await tenure.deployment()).looseDisks).toMatchObject([data]);
});

test('a block device that the account may not read does not hide its machine, and is not taken for ours', async () => {
  const tenure = await withSwitches({});
  const { machines } = await tenure.provision();
  await tenure.skip(10);
  await tenure.sim.outside(machines[0].platformId, 'attach-disk', { name: 'theirs', sizeGb: 1 });
  await tenure.sim.set({ vra8: { catalogOnly: true } });

  await tenure.succeed('shop', { action: 'refresh' });

  expect((await tenure.deployment()).strangers).toMatchObject([{ kind: 'disk', name: 'theirs' }]);
});

test('what needs the IaaS service is refused to an account with only the catalog, with the role that it lacks', async () => {
  const tenure = await withSwitches({ catalogOnly: true });
  await tenure.provision();

  const problems = [
    (await tenure.api.post('/v1/deployments', builtFrom(['a']))).body,
    await tenure.refusal('shop', { action: 'add-disk', ...data, keep: true }),
  ];

  for (const { detail } of problems) expect(detail).toContain('Assembler user role');
});

describe.each([false, true])(
  'disks with no link, for an account with only the catalog: %s',
  (catalogOnly) => {
    test('they are shown, grown and removed, and keep their ids when links appear', async () => {
      const tenure = await withSwitches({ diskLinks: false, catalogOnly });
      await tenure.provision(linuxServer('shop', { machines: [{ name: 'Server', disks: [data] }] }));
      const before = (await tenure.deployment()).machines[0].disks;
      await tenure.sim.set({ vra8: { diskLinks: true } });
      await tenure.succeed('shop', { action: 'refresh' });
      expect([(await tenure.deployment()).machines[0].disks, await disksOf(tenure, 'shop')]).toEqual([
        before,
        ['boot', 'data'],
      ]);

      await tenure.sim.set({ vra8: { diskLinks: false } });
      await tenure.succeed('shop', { action: 'grow-disk', disk: 'data', sizeGb: 30 });
      await tenure.succeed('shop', { action: 'remove-disk', disk: 'data' });

      expect(await tenure.sim.inventory('disk')).toMatchObject([{ sizeGb: 40 }]);
    });
  },
);

test('someone else’s disk that has no link is left by a destroy', async () => {
  const tenure = await withSwitches({ diskLinks: false });
  const { machines } = await tenure.provision();
  await tenure.sim.outside(machines[0].platformId, 'attach-disk', { name: 'theirs', sizeGb: 1 });

  await tenure.succeed('shop', { action: 'destroy' });

  expect(await tenure.sim.inventory()).toMatchObject([{ name: 'theirs' }]);
});

describe.each([
  ['aws', 'Cloud.AWS.EC2.Instance.Reboot'],
  ['azure', 'Cloud.Azure.Machine.Restart'],
])('a machine that landed on %s', (cloud, reboot) => {
  test('it has one boot disk, is rebooted, resized to a flavor, stopped and destroyed', async () => {
    const tenure = await withSwitches({ cloud, diskLinks: false });
    await tenure.provision(webFarm(1));
    expect(await disksOf(tenure, 'farm')).toEqual(['boot']);

    await tenure.succeed('farm', { action: 'reboot' });
    const byNumbers = await tenure.act('farm', { action: 'resize', cpus: 2, allowRestart: true });
    await tenure.succeed('farm', { action: 'resize', size: 'large', allowRestart: true });
    await tenure.succeed('farm', { action: 'power-off' });

    expect(byNumbers.error.detail).toContain('Give a named size');
    expect(await tenure.sim.tasks()).toContain(reboot);
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ cpus: 4, power: 'off' }]);
    await tenure.succeed('farm', { action: 'destroy' });
  });
});

test('a redirect in answer to the question for release 9 means release 8', async () => {
  const tenure = await withSwitches({ redirectsUnknownPaths: true });

  expect((await tenure.provision()).machines).toHaveLength(1);
});

test('the doctor says that an All Apps organization has not the API', async () => {
  const byEndpoint = { vra8: { org: orgName } };
  const tenure = await withSwitches({ release: '9', organizationType: 'all-apps' }, { byEndpoint });
  writeFileSync(
    tenure.sim.config.endpoints.vra8.credentials.file,
    JSON.stringify({ refreshToken: apiToken }),
  );

  expect((await checksOf(tenure)).find(({ status }) => status === 'failed')).toMatchObject({
    name: 'version',
    detail: expect.stringContaining('All Apps'),
    remedy: expect.stringContaining('VM Apps'),
  });
});

test('a deployment that was moved to a project which the account is not in is not taken for deleted', async () => {
  const tenure = await withSwitches({});
  await tenure.provision();
  await tenure.sim.set({ vra8: { movedAway: ['shop'] } });

  const { error } = await tenure.act('shop', { action: 'destroy' });

  expect(error).toMatchObject({ remedy: { kind: 'set-endpoint' } });
  expect((await tenure.deployment()).status).not.toBe('destroyed');
});

describe('in a project that does not share its deployments', () => {
  test('one that was given to someone else is not taken for deleted', async () => {
    const tenure = await withSwitches({ sharedResources: false });
    await tenure.provision();
    await tenure.act('shop', { action: 'run', name: 'ChangeOwner', inputs: { 'New Owner': 'configadmin' } });

    const { error } = await tenure.act('shop', { action: 'destroy' });

    expect(error).toMatchObject({
      detail: expect.stringContaining('given to someone else'),
      remedy: { kind: 'set-endpoint' },
    });
  });

  test.each([
    ['Tenure’s own delete', { remembersDeletions: false }, false],
    ['vRA’s record of someone else’s delete', {}, true],
  ])('%s proves that one is gone', async (_, switches, isDeletedOutside) => {
    const tenure = await withSwitches({ sharedResources: false, ...switches });
    const { platformId } = await tenure.provision();
    if (isDeletedOutside) await tenure.sim.outside(platformId, 'delete');

    await tenure.succeed('shop', { action: 'destroy' });
  });
});
