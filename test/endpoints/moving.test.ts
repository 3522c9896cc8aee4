// After an endpoint's address changes, absence proves nothing.
import { tenureCommand } from '../support/cli.ts';
import { anHourOn } from '../support/outsiders.ts';
import { platforms, startQuickly } from '../support/platforms.ts';
import { simulator } from '../support/simulator.ts';
import { startCompany, webShop } from '../support/teams.ts';
import { vApp } from '../support/tenure.ts';
import { eventsOf, powerOf } from '../support/timekeeping.ts';
import { aliasOf, at, configure, recordsCheck, settingsOf } from './support.ts';

describe.each(platforms)('on $name', ({ spec }) => {
  const { endpoint } = spec();

  async function pointedElsewhere() {
    const tenure = await startQuickly();
    await tenure.provision(spec());
    const settings = settingsOf(tenure, endpoint);
    const elsewhere = await simulator(tenure.clock);
    await configure(tenure, at(settings, elsewhere.config.endpoints[endpoint].url));
    return { tenure, settings };
  }

  test('a deployment is neither missing nor already gone at another installation', async () => {
    const { tenure, settings } = await pointedElsewhere();

    expect(await anHourOn(tenure)).toMatchObject({ status: 'ready', stale: expect.anything() });
    expect(await tenure.act('lab', { action: 'destroy' })).toMatchObject({
      status: 'failed',
      error: {
        code: 'endpoint-misconfigured',
        remedy: { kind: 'set-endpoint', params: { deployment: 'lab' } },
      },
      receipt: null,
    });
    expect((await recordsCheck(tenure, endpoint)).status).toBe('failed');
    expect([eventsOf(tenure, 'deployment.unreadable').length, await powerOf(tenure)]).toEqual([1, 'on']);

    await configure(tenure, settings);
    await tenure.succeed('lab', { action: 'destroy' });
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('until an administrator says that this is the place', async () => {
    const { tenure } = await pointedElsewhere();

    expect((await tenureCommand(tenure, ['set', 'lab', '--endpoint', endpoint])).code).toBe(0);

    const { receipt } = await tenure.succeed('lab', { action: 'destroy' });
    expect(new Set(receipt.map(({ outcome }) => outcome))).toEqual(new Set(['already-gone']));
  });

  test('once it has been seen at a new address, its absence there counts', async () => {
    const tenure = await startQuickly();
    const { machines } = await tenure.provision(spec());
    const settings = settingsOf(tenure, endpoint);

    await configure(tenure, at(settings, await aliasOf(settings.url)));

    expect((await recordsCheck(tenure, endpoint)).status).toBe('passed');
    const { receipt } = await tenure.succeed('lab', { action: 'destroy' });
    expect(receipt).toContainEqual(
      expect.objectContaining({ platformId: machines[0].platformId, outcome: 'deleted' }),
    );
    expect(await tenure.sim.inventory()).toEqual([]);
  });
});

test('only an administrator says where a deployment is, and only of an endpoint that can have it', async () => {
  const { tenure, people } = await startCompany({ settings: { taskMs: 100 } });
  await tenure.provision(webShop());
  const saying = async (person, endpoint) => (await person.patch('/v1/deployments/shop', { endpoint })).body;

  expect((await saying(people.operator, 'vra8')).code).toBe('forbidden');
  for (const endpoint of ['nowhere', 'vcd'])
    expect(await saying(people.admin, endpoint)).toMatchObject({ errors: [{ path: 'endpoint' }] });
  expect((await saying(people.admin, 'vra8')).endpoint).toBe('vra8');
  expect(eventsOf(tenure, 'deployment.updated')).toMatchObject([{ actor: 'admin' }]);
});

test('an administrator can say where a kept disk is, and its record can then be closed', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp([{ name: 'a', disks: [{ name: 'data', sizeGb: 5, keep: true }] }]));
  await tenure.succeed('lab', { action: 'destroy' });
  const [{ id }] = await tenure.keptDisks();
  await configure(
    tenure,
    at(settingsOf(tenure, 'vcd'), (await simulator(tenure.clock)).config.endpoints.vcd.url),
  );
  const deleteIt = async () => tenure.finish((await tenure.api.delete(`/v1/disks/${id}`)).body);
  expect((await deleteIt()).error.remedy).toEqual({
    kind: 'set-endpoint',
    params: { deployment: `disk:${id}`, endpoint: 'vcd' },
  });

  expect(await tenureCommand(tenure, ['set', `disk:${id}`, '--endpoint', 'vcd'])).toMatchObject({ code: 0 });

  expect([(await deleteIt()).status, await tenure.keptDisks()]).toEqual(['succeeded', []]);
});
