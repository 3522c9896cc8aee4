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

describe('a destroy that is planned while a vRA 7 machine shows its disks only by place', () => {
  async function planned() {
    const tenure = await startTenure();
    const { machines } = await tenure.provision({
      name: 'lab',
      endpoint: 'vra7',
      catalog: { item: 'Linux Server' },
    });
    const addDisk = (name) => tenure.sim.outside(machines[0].platformId, 'add-disk', { name, sizeGb: 5 });
    await tenure.succeed('lab', { action: 'suspend' });
    await addDisk('theirs');
    await tenure.succeed('lab', { action: 'refresh' });
    const { body } = await tenure.api.post('/v1/deployments/lab/operations?dryRun=true', {
      action: 'destroy',
    });
    return { tenure, addDisk, destroy: { action: 'destroy', planId: body.planId } };
  }

  test('goes ahead once they have their ids', async () => {
    const { tenure, destroy } = await planned();
    await tenure.ask('lab', { action: 'power-on' });

    expect((await tenure.act('lab', destroy)).error).toBeNull();
  });

  test('is refused if another of the same size has been added', async () => {
    const { tenure, addDisk, destroy } = await planned();
    await addDisk('later');
    await tenure.succeed('lab', { action: 'power-on' });

    expect((await tenure.refusal('lab', destroy)).detail).toContain('would now also lose "disk later".');
  });
});
