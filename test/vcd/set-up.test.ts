// A guest reads what it is given at its first start, so a machine that lacks any of it must not get that far.
import { vApp, vcdMachine } from '../support/tenure.ts';
import { startWith } from './support.ts';

const userData = '#cloud-config\npackages: [nginx]\n';
const web = vcdMachine('web', { userData, properties: { role: 'web' } });
const setUp = { power: 'on', guest: { cloudInit: userData, properties: { role: 'web' } } };
const file = vApp(['db', web]);

const apply = (tenure) => tenure.api.put('/v1/deployments/lab', file);
const machineOn = async ({ sim }, name) => (await sim.inventory('machine')).find((vm) => vm.name === name);

const ways = {
  provision: (tenure) => tenure.submit('/deployments', file),
  'add-machines': (tenure) => tenure.ask('lab', { action: 'add-machines', machines: [web] }),
  apply: async (tenure) => (await apply(tenure)).body,
  'repair-drift': (tenure) => tenure.ask('lab', { action: 'repair-drift', allowDataLoss: true }),
};

async function failingAt(way) {
  const tenure = await startWith();
  if (way === 'repair-drift') {
    await tenure.provision(file);
    await tenure.sim.outside((await machineOn(tenure, 'web')).id, 'delete');
  } else if (way !== 'provision') await tenure.provision(vApp(['db']));
  await tenure.sim.set({ vcd: { keepsExtraConfig: false } });
  const failed = await tenure.finish(await ways[way](tenure));
  expect(failed.error.detail).toContain('does not show the cloud-init data of web');
  await tenure.sim.set({ vcd: { keepsExtraConfig: true } });
  return { tenure, failed };
}

test.each(Object.keys(ways))('a machine that %s failed to set up starts only by a retry', async (way) => {
  const { tenure, failed } = await failingAt(way);
  await tenure.succeed('lab', { action: 'power-off' });

  const alone = await tenure.refusal('lab', { action: 'power-on', machines: ['web'] });
  const withOthers = await tenure.act('lab', { action: 'power-on' });

  for (const { detail } of [alone, withOthers.error]) expect(detail).toContain('web was never set up');
  expect((await apply(tenure)).body.detail).toContain('Retry');
  expect([(await machineOn(tenure, 'db')).power, (await machineOn(tenure, 'web')).power]).toEqual([
    'on',
    'off',
  ]);

  expect((await tenure.retry(failed)).error).toBeNull();
  expect(await machineOn(tenure, 'web')).toMatchObject(setUp);
  await tenure.succeed('lab', { action: 'power-off' });
  await tenure.succeed('lab', { action: 'power-on' });
});

test('it can be removed, and made again from the file', async () => {
  const { tenure } = await failingAt('apply');

  await tenure.succeed('lab', { action: 'remove-machines', machines: ['web'] });
  await tenure.finish((await apply(tenure)).body);

  expect(await machineOn(tenure, 'web')).toMatchObject(setUp);
});

test('once someone has started it in vCD, a retry does not pass it off as set up', async () => {
  const { tenure, failed } = await failingAt('add-machines');
  await tenure.sim.outside((await machineOn(tenure, 'web')).id, 'power-on');

  expect((await tenure.retry(failed)).error.detail).toContain('web was started without its cloud-init data');
  await tenure.succeed('lab', { action: 'power-off' });
  await tenure.succeed('lab', { action: 'power-on' });
});

test('a machine is held back too if its operation was cancelled before the set-up began', async () => {
  const tenure = await startWith();
  await tenure.provision(vApp(['db']));
  const adding = await ways['add-machines'](tenure);
  await tenure.reach(adding, ({ platformRequestIds }) => platformRequestIds.length > 0);

  await tenure.api.post(`/v1/operations/${adding.id}/cancel`);
  await tenure.finish(adding);
  await tenure.succeed('lab', { action: 'refresh' });

  expect((await tenure.refusal('lab', { action: 'power-on' })).detail).toContain('web was never set up');
});

test.each(['recomposeVApp', 'productSections', 'virtualHardwareSection'])(
  'a machine is set up though the answer to %s is lost, and the process dies',
  async (path) => {
    const tenure = await startWith();
    const method = path === 'recomposeVApp' ? 'POST' : 'PUT';
    await tenure.sim.set({ faults: [{ method, path, do: 'lose-reply' }] });
    const provision = await ways.provision(tenure);
    await tenure.until(() => tenure.log.some(({ message }) => message === 'No answer to a call'));

    await tenure.restart();

    expect((await tenure.finish(provision)).error).toBeNull();
    expect(await machineOn(tenure, 'web')).toMatchObject(setUp);
  },
);
