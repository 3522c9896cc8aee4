// A team with something of everything, for the tests that visit every page.
import { rates } from '../cost/support.ts';
import { farm, smallWeb } from '../offerings/support.ts';
import { runRollout } from '../rollouts/support.ts';
import { startCompany } from '../support/teams.ts';
import { linuxServer, vApp } from '../support/tenure.ts';
import { jan, officeHours } from '../support/timekeeping.ts';
import { letWorkEnd } from './browser.ts';

export async function busyCompany() {
  const company = await startCompany({
    web: { approvals: ['remove-machines'], quota: { machines: 20, cpus: 64 } },
    byEndpoint: { vcd: { rates } },
    config: { lease: { maxTerm: '30d' } },
  });
  const { tenure, people } = company;
  const make = async (spec) => (await people.operator.post('/v1/deployments', spec)).body;
  const machines = [
    { name: 'web-1', cpus: 2, memoryMb: 2048 },
    { name: 'db-1', cpus: 2, memoryMb: 8192, disks: [{ name: 'orders', sizeGb: 50, keep: true }] },
  ];
  await tenure.api.put('/v1/schedules/office-hours', officeHours);
  await tenure.api.put('/v1/offerings/small-web', smallWeb);
  await tenure.api.put('/v1/offerings/web-farm', farm);
  await make(
    vApp(machines, { name: 'store', lease: '2d', schedule: 'office-hours', tags: { env: 'staging' } }),
  );
  await make(vApp([machines[1]], { name: 'old' }));
  await make(linuxServer('shop', { lease: '20d', tags: { env: 'dev' } }));
  await make(linuxServer('trial', { lease: '1h' }));
  await letWorkEnd(tenure);

  await tenure.sim.set({ taskFaults: [{ do: 'fail', message: 'No host in cluster-2 has 2048 MB free.' }] });
  const failed = await tenure.finish(await make(linuxServer('reports')));
  const destroyed = await tenure.ask('old', { action: 'destroy' });
  await people.approver.post(`/v1/operations/${destroyed.id}/approve`);
  await tenure.finish(destroyed);
  const [{ platformId }] = (await tenure.deployment('store')).machines;
  await tenure.sim.outside(platformId, 'resize', { cpus: 4 });
  await tenure.sim.outside(platformId, 'add-disk', { name: 'theirs', sizeGb: 7 });
  await tenure.succeed('store', { action: 'refresh' });
  await tenure.succeed('shop', { action: 'snapshot', name: 'before-patching', expiresIn: '3d' });
  await tenure.skip(90);
  await tenure.tick();
  await letWorkEnd(tenure);

  const rollout = await runRollout(tenure, {
    select: { names: ['trial', 'shop'] },
    steps: [{ action: 'power-on' }],
    batchSize: 1,
  });
  await tenure.api.post('/v1/pause', {
    freeze: true,
    from: jan('10 18:00'),
    until: jan('13 06:00'),
    reason: 'Stocktaking',
  });

  const removal = { action: 'remove-machines', machines: ['web-1'], reason: 'The front end has moved.' };
  const waiting = (await people.operator.post('/v1/deployments/store/operations', removal)).body;
  const running = await tenure.ask('shop', { action: 'power-off' });
  await tenure.idle();

  /** Each with some text that it shows once it has loaded. */
  const pages = {
    fleet: ['/', 'trial'],
    'no-match': ['/?q=nothing', 'Nothing matches'],
    deployment: ['/deployments/store', 'hours saved'],
    expired: ['/deployments/trial', 'Why it is off'],
    failed: ['/deployments/reports', 'No host in cluster-2'],
    destroyed: ['/deployments/old', 'Only its history'],
    activity: ['/operations', 'Remove machine from store'],
    running: [`/operations/${running.id}`, 'Waiting for'],
    failure: [`/operations/${failed.id}`, 'What to do next'],
    receipt: [`/operations/${destroyed.id}`, 'orders'],
    waiting: [`/operations/${waiting.id}`, 'asks for “Remove machine” on store'],
    rollouts: ['/rollouts', 'Freeze of everything'],
    rollout: [`/rollouts/${rollout.id}`, 'has expired'],
    approvals: ['/approvals', 'web-1'],
    schedules: ['/schedules', 'office-hours'],
    schedule: ['/schedules/office-hours', 'hours saved'],
    disks: ['/disks', 'orders'],
    snapshots: ['/snapshots', 'before-patching'],
    cost: ['/cost', 'orders, from old'],
    'not-found': ['/deployments/nothing', 'There is no deployment'],
  };
  /** Those that only an operator has. */
  const forms = {
    gallery: ['/new', 'Usual size'],
    offering: ['/offerings/small-web', 'It is then stopped'],
  };
  return { ...company, pages, forms };
}
