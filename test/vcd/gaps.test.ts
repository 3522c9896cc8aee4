// Answers that leave out what the schema lets them, where believing them would lose a disk.
import { directTransport } from '../support/loopback.ts';
import { vApp } from '../support/tenure.ts';
import { startWith } from './support.ts';

/** Tenure with a machine and its disk, and a way to take an element out of the answers from then on. */
async function startWithDisk(disk) {
  let dropped;
  const transportFor = (endpoint) => async (request) => {
    const response = await directTransport(endpoint)(request);
    return dropped ? { ...response, body: response.body.replace(dropped, '') } : response;
  };
  const tenure = await startWith({ prefixesVary: false }, { transportFor });
  await tenure.provision(vApp([{ name: 'a', power: 'off', disks: [{ name: 'data', sizeGb: 5, ...disk }] }]));
  return { tenure, drop: (name) => (dropped = new RegExp(`<${name}>.*?</${name}>`, 's')) };
}

test.each(['DiskSection', 'DiskSettings'])(
  'without a %s, the list of disks is not sent back',
  async (name) => {
    const { tenure, drop } = await startWithDisk({});
    const before = await tenure.sim.inventory('disk');
    drop(name);

    const { error } = await tenure.act('lab', { action: 'add-disk', name: 'logs', sizeGb: 1 });

    expect(error.detail).toContain('does not list all the disks of a');
    expect(await tenure.sim.inventory('disk')).toEqual(before);
  },
);

test('a vApp that does not show its machines is not deleted with a kept disk on one', async () => {
  const { tenure, drop } = await startWithDisk({ keep: true });
  drop('Children');

  const { error } = await tenure.act('lab', { action: 'destroy' });
  drop('Nothing');
  await tenure.succeed('lab', { action: 'destroy' });

  expect(error.detail).toContain('whose vApp does not show it');
  expect(await tenure.sim.inventory()).toMatchObject([{ kind: 'disk', sizeGb: 5 }]);
});
