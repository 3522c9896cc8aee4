// A repair makes a lost machine again from the spec that it was made from.
import { anHourOn } from '../support/outsiders.ts';
import { startQuickly, vcdDirectly } from '../support/platforms.ts';
import { vApp, vcdMachine } from '../support/tenure.ts';

const repair = { action: 'repair-drift', allowDataLoss: true };
const adding = (name, hostname) => ({ action: 'add-machines', machines: [vcdMachine(name, { hostname })] });

async function hostnames({ api }) {
  const { machines } = (await api.get('/v1/deployments/lab/spec')).body;
  return machines.map(({ hostname }) => hostname);
}

test('a request that failed to make a machine does not change how its lost namesake is made again', async () => {
  const tenure = await startQuickly();
  const { machines } = await tenure.provision(vApp(['a', { name: 'b', hostname: 'original' }]));
  await tenure.sim.outside(machines[1].platformId, 'delete');
  await anHourOn(tenure);
  await tenure.sim.set({ faults: [{ method: 'POST', path: '/recomposeVApp', do: 'status', status: 400 }] });
  expect((await tenure.act('lab', adding('b', 'refused'))).status).toBe('failed');

  await tenure.succeed('lab', repair);

  expect(await hostnames(tenure)).toEqual([undefined, 'original']);
});

test('machines that several requests added in one call each keep their own spec', async () => {
  const tenure = await startQuickly({ taskMs: 5000 });
  await tenure.provision(vApp(['a']));
  await tenure.ask('lab', { action: 'reboot' });
  await tenure.ask('lab', adding('b', 'second'));
  await tenure.succeed('lab', adding('c', 'third'));

  expect(await tenure.sim.requests('POST', '/recomposeVApp')).toHaveLength(2);
  expect(await hostnames(tenure)).toEqual([undefined, 'second', 'third']);
});

test('drift is repaired beside a disk that is not a whole number of GB', async () => {
  const tenure = await startQuickly();
  const [{ platformId }] = (
    await tenure.provision(vApp([{ name: 'a', cpus: 2, disks: [{ name: 'data', sizeGb: 10 }] }]))
  ).machines;
  const vcd = await vcdDirectly(tenure.sim);
  const text = (await vcd('GET', platformId)).replaceAll(/(?<=[>"])10240(?=[<"])/g, '10752');
  await vcd('POST', platformId, '/action/reconfigureVm', {
    text,
    type: 'application/vnd.vmware.vcloud.vm+xml',
  });
  await tenure.skip(1);
  await anHourOn(tenure);
  await tenure.succeed('lab', { action: 'accept-drift' });
  await tenure.sim.outside(platformId, 'resize', { cpus: 4 });

  await tenure.succeed('lab', { action: 'repair-drift', allowRestart: true });

  expect((await tenure.deployment('lab')).machines).toMatchObject([
    { cpus: 2, disks: [{}, { sizeGb: 10.5 }] },
  ]);
});
