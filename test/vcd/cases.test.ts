// What users of other tools have reported on vCD, where no other test in this folder covers it.
import { axiosTransport } from '../../functions/platforms/transport.ts';
import { templates } from '../../simulator/vcd/seed.ts';
import { body } from '../simulator/vcd-client.ts';
import { fromNow, startQuickly, vcdDirectly } from '../support/platforms.ts';
import { vApp } from '../support/tenure.ts';

const kept = { name: 'data', sizeGb: 5, keep: true };

test('a running machine is undeployed and then deleted, and its vApp is touched only when it goes too', async () => {
  const tenure = await startQuickly();
  const lab = await tenure.provision(vApp(['a', 'b']));
  const since = await fromNow(tenure);

  await tenure.succeed('lab', { action: 'remove-machines', machines: ['a'] });
  await tenure.succeed('lab', { action: 'destroy' });

  const [machine, whole] = [lab.machines[0], lab].map(({ platformId }) => platformId.split(':').at(-1));
  expect((await since()).requests.filter(({ method }) => method !== 'GET')).toMatchObject([
    { path: `/api/vApp/vm-${machine}/action/undeploy`, status: 202 },
    { path: `/api/vApp/vapp-${whole}/action/recomposeVApp`, status: 202 },
    { path: `/api/vApp/vapp-${whole}/action/undeploy`, status: 202 },
    { path: `/api/vApp/vapp-${whole}`, method: 'DELETE', status: 202 },
  ]);
  expect(await tenure.sim.inventory()).toEqual([]);
});

test('a template is found beyond the first page, on a server that gives only 25 at a time', async () => {
  const pages = [];
  const transportFor = (endpoint) => {
    const send = axiosTransport(endpoint);
    return async (request) => {
      const response = await send({ ...request, url: request.url.replace(/pageSize=\d+/, 'pageSize=25') });
      if (request.url.includes('type=vAppTemplate')) pages.push(response);
      return response;
    };
  };
  const tenure = await startQuickly({}, { transportFor });

  const { items } = (await tenure.api.get('/v1/endpoints/vcd/catalog')).body;

  expect(pages).toHaveLength(2);
  expect(items.filter(({ kind }) => kind === 'image')).toHaveLength(templates.length);
  await tenure.provision(vApp([{ name: 'a', image: 'Linux/ubuntu' }]));
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ name: 'a' }]);
});

test('a disk is attached to a running machine, and detached, without an outage', async () => {
  const tenure = await startQuickly();
  const [machine] = (await tenure.provision(vApp(['a']))).machines;
  const since = await fromNow(tenure);
  const holders = async () => (await tenure.sim.inventory('disk')).map(({ attachedTo }) => attachedTo);

  await tenure.succeed('lab', { action: 'add-disk', ...kept });
  const attached = await holders();
  await tenure.succeed('lab', { action: 'detach-disk', disk: 'data' });

  expect(attached).toEqual([machine.platformId, machine.platformId]);
  expect(await holders()).toEqual([machine.platformId, undefined]);
  expect((await since()).power).toEqual([]);
});

test('a description that someone gave the machine survives the resizing of a disk, and of the machine', async () => {
  const tenure = await startQuickly();
  const [{ platformId, disks }] = (await tenure.provision(vApp([{ name: 'a', power: 'off' }]))).machines;
  const send = await vcdDirectly(tenure.sim);
  const description = body('Vm', '<Description>Payroll &amp; tax</Description>', 'name="a"');
  await send('POST', platformId, '/action/reconfigureVm', description);
  await tenure.skip(1);

  await tenure.succeed('lab', { action: 'grow-disk', disk: disks[0].platformId, sizeGb: 30 });
  await tenure.succeed('lab', { action: 'resize', cpus: 2 });

  expect(await tenure.sim.inventory()).toMatchObject([{}, { name: 'a', cpus: 2 }, { sizeGb: 30 }]);
  expect(await send('GET', platformId)).toMatch(/Description>Payroll &amp; tax</);
});

test('a vApp with managed disks that was deleted by hand is accounted for by name, and nothing is stuck', async () => {
  const tenure = await startQuickly();
  const lab = await tenure.provision(vApp([{ name: 'a', disks: [{ name: 'logs', sizeGb: 1 }, kept] }]));
  await tenure.sim.outside(lab.platformId, 'delete');

  const { receipt } = await tenure.succeed('lab', { action: 'destroy' });

  expect(Object.fromEntries(receipt.map(({ name, outcome }) => [name, outcome]))).toMatchObject({
    lab: 'already-gone',
    a: 'already-gone',
    logs: 'already-gone',
    data: 'kept',
  });
  const disks = await tenure.keptDisks();
  expect(disks).toMatchObject([{ name: 'data' }]);
  expect(await tenure.sim.inventory()).toMatchObject([{ id: disks[0].platformId }]);
});
