// What is done is what was shown.
import { builtFrom, startTenure } from '../../support/tenure.ts';

test('a revert on vRA 8 shows the disk that someone else has added since', async () => {
  const tenure = await startTenure();
  const { machines } = await tenure.provision(builtFrom(['a']));
  await tenure.succeed('lab', { action: 'snapshot', name: 'before' });
  await tenure.sim.outside(machines[0].platformId, 'add-disk', { name: 'theirs', sizeGb: 5 });

  const { body } = await tenure.api.post('/v1/deployments/lab/operations?dryRun=true', {
    action: 'revert-snapshot',
    name: 'before',
  });

  expect(body.changes).toContainEqual(expect.objectContaining({ field: 'disks.theirs', losesData: true }));
});
