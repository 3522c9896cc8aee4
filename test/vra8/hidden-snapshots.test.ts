// Older releases do not say whether a machine has snapshots.
import { directTransport } from '../support/loopback.ts';
import { builtFrom, linuxServer, startTenure } from '../support/tenure.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const transportFor = (endpoint) => async (request) => {
  const response = await directTransport(endpoint)(request);
  return { ...response, body: response.body.replaceAll(/"hasSnapshots":"\w+",/g, '') };
};

test.each([
  ['a catalog item', linuxServer('lab')],
  ['machines', builtFrom(['web'])],
])('a destroy of %s shows the snapshot that someone else took', async (_, spec) => {
  const tenure = await startTenure({ settings: { taskMs: 500 }, transportFor });
  const { platformId, machines } = await tenure.provision(spec);
  const { api } = await vra8As(tenure.sim);
  await api.post(`/deployment/api/deployments/${platformId}/resources/${machines[0].platformId}/requests`, {
    actionId: 'Cloud.vSphere.Machine.Snapshot.Create',
    inputs: { name: 'theirs' },
  });
  await tenure.skip(60);

  const { planId, changes } = (
    await tenure.api.post('/v1/deployments/lab/operations?dryRun=true', { action: 'destroy' })
  ).body;
  const { receipt } = await tenure.succeed('lab', { action: 'destroy', planId });

  expect(changes).toContainEqual(expect.objectContaining({ target: 'theirs', losesData: true }));
  expect(receipt).toContainEqual(expect.objectContaining({ name: 'theirs', kind: 'snapshot' }));
});
