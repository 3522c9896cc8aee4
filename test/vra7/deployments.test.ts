import { readFileSync, writeFileSync } from 'node:fs';
import { fromNow, startQuickly } from '../support/platforms.ts';
import { startTenure } from '../support/tenure.ts';
import { fromItem, vra7As } from '../support/vra7.ts';

const server = (inputs = undefined, more = {}) => fromItem('Linux Server', inputs, more);
const withSwitches = (vra7, more = {}) => startQuickly({ vra7, ...more });
const awaitingApproval = ({ status }) => status === 'awaiting-approval';
const attempt = async (tenure, spec) => tenure.finish(await tenure.submit('/deployments', spec));

describe('looking up', () => {
  test('the item on the second page is found, by its exact name and in its business group', async () => {
    const tenure = await startQuickly();

    const { items } = (await tenure.api.get('/v1/endpoints/vra7/catalog')).body;
    const labs = [
      await tenure.provision(server()),
      await tenure.provision(fromItem('Appliance 1', undefined, { name: 'live', placement: 'Production' })),
    ];

    expect(items).toHaveLength(29);
    expect(items.find(({ name }) => name === 'Web Farm').inputs).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ name: 'Web.cpu', type: 'number', default: 1 }),
        expect.objectContaining({ name: 'Web.Admin.Password', secure: true }),
      ]),
    );
    const { read } = await vra7As(tenure.sim);
    expect(await Promise.all(labs.map(({ platformId }) => read(`/deployments/${platformId}`)))).toMatchObject(
      [
        { catalogItem: { label: 'Linux Server' }, subtenant: { label: 'Sandbox' } },
        { catalogItem: { label: 'Appliance 1' }, subtenant: { label: 'Production' } },
      ],
    );
  });

  test('making and destroying a machine takes 15 requests besides the login, the installation’s id and the polls', async () => {
    const tenure = await startQuickly();

    await tenure.provision(server());
    await tenure.succeed('lab', { action: 'destroy' });

    const { requests } = await tenure.sim.journal();
    expect(
      requests.filter(({ path }) => !/tokens$|services\/status$|consumer\/requests\/[\w-]+$/.test(path)),
    ).toHaveLength(15);
  });

  test('a provision that has waited for its turn is sent from a fresh template', async () => {
    const tenure = await startTenure({ settings: { taskMs: 120_000 }, endpoint: { concurrency: 1 } });

    await tenure.submit('/deployments', server());
    await tenure.provision(server(undefined, { name: 'second' }));

    const { requests } = await tenure.sim.journal();
    const ends = requests.flatMap(({ path }) => /entitledCatalogItems\/.*\/(\w+)$/.exec(path)?.[1] ?? []);
    expect(ends.slice(-2)).toEqual(['template', 'requests']);
    expect(ends.filter((end) => end === 'template')).toHaveLength(3);
  });

  test('pages that overlap neither repeat a machine nor lose the deployment', async () => {
    const tenure = await withSwitches({ maxPageSize: 3 });

    const lab = await tenure.provision(fromItem('Web Farm', { Web: { _cluster: 7 } }));

    const ids = (await tenure.sim.inventory('machine')).map(({ id }) => id);
    expect(ids).toHaveLength(7);
    expect(lab.machines.map(({ platformId }) => platformId)).toEqual(ids);
  });

  test('what vRA would drop, or cannot do, is refused before anything is sent', async () => {
    const tenure = await startQuickly();
    const cases = [
      [fromItem('Linux Servr'), 'invalid-input', 'Did you mean "Linux Server"'],
      [fromItem("it's"), 'invalid-input', 'no catalog item in Sandbox'],
      [server(undefined, { placement: 'Production' }), 'invalid-input', 'no catalog item in Production'],
      [server(undefined, { placement: 'Sandbx' }), 'invalid-input', 'Did you mean "Sandbox"'],
      [server({ cpu: 2 }), 'invalid-input', 'catalog.inputs.cpu: Unknown input'],
      [server({ Server: { cpus: 2 } }), 'invalid-input', 'Did you mean "cpu"'],
      [server({ Server: { cpu: 'many' } }), 'invalid-input', 'Must be of type number'],
      [server({ Server: 2 }), 'invalid-input', 'Must be of type object'],
      [server({ Server: { storage: 50 } }), 'invalid-input', 'grow-disk'],
      [server({ _number_of_instances: 2 }), 'invalid-input', '_cluster'],
      [server(undefined, { machines: [{ name: 'Sever' }] }), 'invalid-input', 'Did you mean "Server"'],
      [
        server(undefined, { machines: [{ name: 'Server', size: 'small' }] }),
        'unsupported',
        'the CPUs and the memory',
      ],
      [
        server(undefined, { machines: [{ name: 'Server', disks: [{ name: 'a', sizeGb: 1, keep: true }] }] }),
        'unsupported',
        'cannot be kept',
      ],
      [{ ...server(), catalog: { item: 'Linux Server', version: '2' } }, 'unsupported', 'no versions'],
      [{ name: 'lab', endpoint: 'vra7', blueprint: { name: 'Linux Server' } }, 'unsupported', 'catalog.item'],
    ];

    for (const [spec, code, words] of cases) {
      const { body } = await tenure.api.post('/v1/deployments', spec);
      expect({ spec, ...body }).toMatchObject({ spec, code, detail: expect.stringContaining(words) });
    }

    expect(await tenure.sim.requests('POST', '/requests')).toEqual([]);
  });
});

describe('provisioning', () => {
  test('inputs reach their component, and a secure one is struck from the platform’s words', async () => {
    const message = 'Could not set hunter2-hunter2.';
    const tenure = await startQuickly({ taskFaults: [{ do: 'fail', message }] });
    const Web = { cpu: '2', memory: 4096, Hostname: 'www', 'Admin.Password': 'hunter2-hunter2' };

    const failed = await attempt(tenure, fromItem('Web Farm', { _leaseDays: 3, Web }));

    expect(failed.error).toMatchObject({
      code: 'platform-failed',
      detail: expect.stringContaining('set (secret).'),
    });
    expect(await tenure.sim.inventory()).toEqual([]);

    expect((await tenure.retry(failed)).status).toBe('succeeded');
    expect(await tenure.sim.inventory('machine')).toMatchObject([{ name: 'www', cpus: 2, memoryMb: 4096 }]);
    expect((await tenure.deployment('lab')).lease.platformExpiresAt).toMatch(/^2030-01-10T09/);
  });

  test.each([false, true])(
    'a partial success (a phase: %s) is a failure, and can be torn down',
    async (partialIsAPhase) => {
      const tenure = await withSwitches(
        { keepsFailedDeployments: true, partialIsAPhase },
        { taskFaults: [{ do: 'fail' }] },
      );

      const failed = await attempt(tenure, fromItem('Two Tier'));

      expect(failed.error.detail).toMatch(/only partly successful.*Destroy lab and create it again/);
      const retry = await tenure.api.post(`/v1/operations/${failed.id}/retry`);
      expect(retry.body.detail).toContain('Destroy lab and create it again');
      await tenure.succeed('lab', { action: 'destroy' });
      expect(await tenure.sim.inventory()).toEqual([]);
    },
  );

  test('an address that arrives late is no failure, and can be waited for', async () => {
    const tenure = await withSwitches({ addressLagMs: 120_000 });

    const early = await tenure.provision(server());
    const patient = await tenure.provision(server(undefined, { name: 'patient', waitFor: 'address' }));

    expect(early).toMatchObject({ status: 'ready', machines: [{ addresses: [] }] });
    expect(patient.machines[0].addresses).toEqual([expect.stringMatching(/^10\.7\./)]);
  });

  test('a lost answer is found among overlapping pages, and someone else’s request is not taken for it', async () => {
    const tenure = await withSwitches({ maxPageSize: 4 });
    const sameAccount = await vra7As(tenure.sim, JSON.parse(readFileSync(credentialsOf(tenure), 'utf8')));
    for (let count = 0; count < 9; count++) await sameAccount.deploy('Linux Server');
    const theirs = await tenure.sim.inventory('deployment');
    await tenure.sim.set({ faults: [{ method: 'POST', path: '/requests', do: 'lose-reply' }] });

    const lab = await tenure.provision(server());

    expect(await tenure.sim.inventory('deployment')).toMatchObject([...theirs, { id: lab.platformId }]);
  });
});

describe('approvals', () => {
  test('the destroy that waited for approval is not forgotten', async () => {
    const tenure = await withSwitches({ approvalsBefore: ['Destroy'] });
    await tenure.provision(server());
    const destroy = await tenure.reach(await tenure.ask('lab', { action: 'destroy' }), awaitingApproval);

    await tenure.skip(3 * 24 * 60);

    expect(await tenure.operation(destroy.id)).toMatchObject({
      status: 'awaiting-approval',
      platformStatus: 'PENDING_PRE_APPROVAL',
      overdue: false,
    });
    expect((await tenure.deployment('lab')).machines).toHaveLength(1);
    await tenure.sim.outside(destroy.platformRequestIds[0], 'approve');
    expect((await tenure.finish(destroy)).status).toBe('succeeded');
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test.each([
    ['approvalsBefore', 0],
    ['approvalsAfter', 1],
  ])(
    'the request that the approver declined (%s) ends at once, and is not sent again',
    async (when, machines) => {
      const tenure = await withSwitches({ [when]: ['Provision'] });
      const provision = await tenure.reach(await tenure.submit('/deployments', server()), awaitingApproval);
      expect(await tenure.sim.inventory('machine')).toHaveLength(machines);

      await tenure.sim.outside(provision.platformRequestIds[0], 'reject');

      expect(await tenure.finish(provision)).toMatchObject({
        status: 'rejected',
        error: { code: 'approval-rejected' },
      });
      expect(await tenure.sim.requests('POST', '/requests')).toHaveLength(1);
      expect(await tenure.sim.inventory()).toEqual([]);
    },
  );
});

describe('tearing down', () => {
  test('a Destroy that the site renamed takes the deployment and its network in one request', async () => {
    const tenure = await withSwitches({ destroyName: 'Deployment Destroy' });
    await tenure.provision(fromItem('Web Farm', { Web: { _cluster: 2 } }));
    const since = await fromNow(tenure);

    const { receipt } = await tenure.succeed('lab', { action: 'destroy' });

    expect(receipt).toContainEqual(expect.objectContaining({ name: 'lan.front', outcome: 'deleted' }));
    expect((await since()).tasks).toEqual(['composition.resource.action.deployment.destroy']);
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('a Destroy that is not on offer, a stray 404 and a lost business group never mean gone', async () => {
    const tenure = await withSwitches({ withheldActions: ['destroy'] });
    await tenure.provision(server());

    expect((await tenure.act('lab', { action: 'destroy' })).error.code).toBe('not-on-offer');

    await tenure.sim.set({
      faults: [{ path: '/consumer/resource', do: 'status', status: 404, times: 2 }],
    });
    await tenure.succeed('lab', { action: 'refresh' });
    await tenure.sim.set({ vra7: { hiddenGroups: ['Sandbox'] } });

    expect((await tenure.act('lab', { action: 'destroy' })).error.detail).toContain(
      'cannot see the business group',
    );
    expect(await tenure.deployment('lab')).toMatchObject({ status: 'ready', machines: [{ power: 'on' }] });
  });
});

const credentialsOf = ({ sim }) => sim.config.endpoints.vra7.credentials.file;

describe('the session', () => {
  test('deployments that are made side by side share one token', async () => {
    const tenure = await startQuickly();

    const operations = await Promise.all(
      ['a', 'b', 'c'].map((name) => tenure.submit('/deployments', server(undefined, { name }))),
    );

    for (const operation of operations) expect((await tenure.finish(operation)).status).toBe('succeeded');
    expect(await tenure.sim.requests('POST', '/identity/api/tokens')).toHaveLength(1);
  });

  test.each([400, 401, 403])(
    'a wrong password (%i) says so, and is tried once',
    async (wrongPasswordStatus) => {
      const tenure = await withSwitches({ wrongPasswordStatus });
      writeFileSync(
        credentialsOf(tenure),
        JSON.stringify({ username: 'tenure@acme.test', password: 'wrong' }),
      );

      for (const name of ['a', 'b']) {
        expect((await tenure.api.post('/v1/deployments', server(undefined, { name }))).body).toMatchObject({
          code: 'login-refused',
          detail: expect.stringContaining('refused the password of tenure@acme.test'),
        });
      }

      expect(await tenure.sim.requests('POST', '/identity/api/tokens')).toHaveLength(1);
    },
  );
});

test('the adapter works with the other reading of each switch', async () => {
  const tenure = await withSwitches(
    {
      release: '7.0',
      unknownIdStatus: 404,
      absentActionStatus: 500,
      destroyedListsNoActions: false,
      sortsRequests: true,
      catalogAnswerHasBody: false,
      dropsUnknownProperties: true,
      secondRequest: 'refused',
      diskIdsShift: false,
      addedDisksKeepLabel: true,
      scaledMachinesKeepRequest: true,
      requestsRememberResource: true,
      actionsOverwriteDescription: false,
      snapshotNameField: 'provider-name',
      revertPowersOff: false,
      listsBusinessGroups: true,
    },
    { faults: [{ method: 'POST', path: '/requests', do: 'lose-reply', times: 100 }] },
  );
  await tenure.provision(
    server(undefined, { machines: [{ name: 'Server', disks: [{ name: 'data', sizeGb: 5 }] }] }),
  );

  for (const action of [
    { action: 'remove-disk', disk: 'data' },
    { action: 'snapshot' },
    { action: 'revert-snapshot' },
    { action: 'update-inputs', inputs: { Server: { _cluster: 2 } } },
    { action: 'destroy' },
  ])
    await tenure.succeed('lab', action);

  expect(await tenure.sim.tasks()).toHaveLength(7);
  expect(await tenure.sim.inventory()).toEqual([]);
});
