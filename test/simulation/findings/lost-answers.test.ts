// Work whose answer or record was lost on the way is found again.
import { deploying, server } from '../../support/azure.ts';
import { builtFrom, startTenure } from '../../support/tenure.ts';

async function withDiskThatDeletesSlowlyUnanswered() {
  const tenure = await startTenure();
  await tenure.provision(builtFrom(['a']));
  await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 170, keep: true });
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });
  const [disk] = await tenure.keptDisks();
  await tenure.sim.set({
    faults: [{ method: 'DELETE', do: 'lose-reply' }],
    taskFaults: [{ kind: 'delete-disk', do: 'slow', ms: 200_000 }],
  });
  return { tenure, disk };
}

test('a slow deletion whose reply was lost is waited for, and not given up', async () => {
  const { tenure, disk } = await withDiskThatDeletesSlowlyUnanswered();

  const deletion = await tenure.finish((await tenure.api.delete(`/v1/disks/${disk.id}`)).body);

  expect([deletion.status, await tenure.keptDisks()]).toEqual(['succeeded', []]);
  expect(await tenure.sim.inventory('disk')).toHaveLength(1);
});

test.each([
  ['power-off', '/operations/shutdown', 'shutdown', {}],
  ['resize', '/operations/resize', 'resize-machine', { cpus: 4, allowRestart: true }],
  ['grow-disk', '/block-devices/', 'resize-disk', { disk: 'data', sizeGb: 177 }],
  ['detach-disk', '/disks/', 'detach-disk', { disk: 'data' }],
])('a slow %s whose reply was lost is waited for, and not sent again', async (action, path, kind, fields) => {
  const tenure = await startTenure({ settings: { vra8: { hotAdd: true } } });
  await tenure.provision(builtFrom(['a']));
  await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 170, keep: true });
  const method = action === 'detach-disk' ? 'DELETE' : 'POST';
  await tenure.sim.set({
    faults: [{ method, path, do: 'lose-reply' }],
    taskFaults: [{ kind, do: 'slow', ms: 200_000 }],
  });

  await tenure.succeed('lab', { action, ...fields });

  expect(await tenure.sim.requests(method, path)).toHaveLength(1);
});

test('a disk that has left its deployment’s inventory gets its own record, though the table was out of reach', async () => {
  let isDown = true;
  const adjustHost = (host) => {
    host.aws.dynamoDb.middlewareStack.add((next) => (request) => {
      if (isDown && request.input.Item?.pk.S.startsWith('deployment#disk:'))
        throw new Error('The table is out of reach.');
      return next(request);
    });
    return host;
  };
  const tenure = await startTenure({ adjustHost, onDisk: true });
  tenure.expectsErrors = true;
  await tenure.provision(builtFrom(['a']));
  await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 200, keep: true });
  await tenure.ask('lab', { action: 'detach-disk', disk: 'data' });
  await tenure.until(() => tenure.log.some(({ level }) => level === 'error'));
  expect(await tenure.keptDisks()).toEqual([]);

  await tenure.service.close();
  isDown = false;
  await tenure.start();

  expect(await tenure.until(async () => (await tenure.keptDisks())[0])).toMatchObject({ name: 'data' });
});

test('nobody can resolve a call whose end the platform can tell, so a destroy still finds what it made', async () => {
  const tenure = await startTenure({
    settings: { taskFaults: [{ kind: 'deploy', do: 'slow', ms: 600_000 }] },
  });
  const provision = await tenure.submit('/deployments', deploying(server('web')));
  await tenure.until(async () => (await tenure.sim.journal()).tasks.some(({ kind }) => kind === 'deploy'));
  await tenure.sim.set({
    faults: [{ method: 'POST', path: '/cancel', do: 'status', status: 502, times: 100 }],
  });
  await tenure.finish(await tenure.submit(`/operations/${provision.id}/cancel`));
  await tenure.skip(20);

  const { body } = await tenure.api.post(`/v1/operations/${provision.id}/resolve`, { outcome: 'not-made' });

  expect(body.detail).toContain('can now tell how "Deploy the template" ended');
  await tenure.succeed('lab', { action: 'destroy' });
  expect(await tenure.sim.inventory('machine')).toEqual([]);
});

test('nobody can resolve a call that a search would find, so a destroy still finds what it made', async () => {
  const faults = [{ method: 'PUT', path: '/deployments/', do: 'lose-reply' }];
  const tenure = await startTenure();
  await tenure.sim.set({
    faults: [...faults, { method: 'GET', path: '/deployments/', do: 'status', status: 502, times: 1000 }],
  });
  const provision = await tenure.submit('/deployments', deploying(server('web')));
  await tenure.until(async () => (await tenure.sim.journal()).tasks.some(({ kind }) => kind === 'deploy'));
  await tenure.finish(await tenure.submit(`/operations/${provision.id}/cancel`));
  await tenure.sim.set({ faults: [] });
  await tenure.skip(20);
  const [{ id: platformId }] = await tenure.sim.inventory('deployment');

  const { body } = await tenure.api.post(`/v1/operations/${provision.id}/resolve`, {
    outcome: 'made',
    platformId,
  });

  await tenure.succeed('lab', { action: 'destroy' });
  expect(await tenure.sim.inventory('machine')).toEqual([]);
  expect(body.detail).toContain('can now tell how "Deploy the template" ended');
});

test('a kept disk whose deletion was cancelled too late is not listed for ever', async () => {
  const { tenure, disk } = await withDiskThatDeletesSlowlyUnanswered();
  const { body: deletion } = await tenure.api.delete(`/v1/disks/${disk.id}`);
  await tenure.until(async () => (await tenure.sim.requests('DELETE', '/block-devices/')).length > 0);

  await tenure.api.post(`/v1/operations/${deletion.id}/cancel`);

  expect([(await tenure.finish(deletion)).status, await tenure.keptDisks()]).toEqual(['succeeded', []]);
  expect(await tenure.sim.inventory('disk')).toHaveLength(1);
});

test('a destroy that overtakes a slow attach waits for it, and the disk is still kept', async () => {
  const tenure = await startTenure();
  await tenure.provision(builtFrom(['a']));
  await tenure.sim.set({ taskFaults: [{ kind: 'iaas:attach-disk', do: 'slow', ms: 3_600_000 }] });
  const adding = await tenure.ask('lab', { action: 'add-disk', name: 'data', sizeGb: 170, keep: true });
  await tenure.until(async () => (await tenure.sim.tasks()).includes('iaas:attach-disk'));

  await tenure.succeed('lab', { action: 'destroy' });

  expect((await tenure.operation(adding.id)).status).toBe('cancelled');
  const [{ platformId }] = await tenure.keptDisks();
  expect(await tenure.sim.inventory()).toEqual([expect.objectContaining({ id: platformId, sizeGb: 170 })]);
});

test.each([
  ['iaas:delete-disk', { action: 'remove-disk', disk: 'data' }, []],
  ['iaas:resize-disk', { action: 'grow-disk', disk: 'data', sizeGb: 200 }, [200]],
])(
  'a destroy that overtakes a slow %s keeps only what is left once that has ended',
  async (kind, action, sizes) => {
    const tenure = await startTenure();
    await tenure.provision(builtFrom([{ name: 'a', disks: [{ name: 'data', sizeGb: 170, keep: true }] }]));
    await tenure.sim.set({ taskFaults: [{ kind, do: 'slow', ms: 3_600_000 }] });
    const overtaken = await tenure.ask('lab', action);
    await tenure.until(async () => (await tenure.sim.tasks()).includes(kind));

    await tenure.succeed('lab', { action: 'destroy' });

    expect((await tenure.operation(overtaken.id)).status).toBe('cancelled');
    expect((await tenure.keptDisks()).map(({ sizeGb }) => sizeGb)).toEqual(sizes);
    expect((await tenure.sim.inventory()).map(({ sizeGb }) => sizeGb)).toEqual(sizes);
  },
);

test('a revert whose outcome is unknown does not fail the destroy of its machine', async () => {
  const tenure = await startTenure();
  await tenure.provision(builtFrom(['a']));
  await tenure.succeed('lab', { action: 'snapshot', name: 'before' });
  await tenure.sim.set({
    faults: [{ method: 'POST', path: 'revert', do: 'lose-reply' }],
    taskFaults: [{ kind: 'revert-snapshot', do: 'fail' }],
  });
  const revert = await tenure.ask('lab', { action: 'revert-snapshot', name: 'before' });
  expect((await tenure.finish(revert)).error?.code).toBe('outcome-unknown');

  await tenure.succeed('lab', { action: 'destroy' });

  expect(await tenure.sim.inventory('machine')).toEqual([]);
});
