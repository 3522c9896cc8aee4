// An endpoint's name is only a label. Its records are taken over, or people are told.
import { accounts } from '../../simulator/vra8/seed.ts';
import { tenureCommand } from '../support/cli.ts';
import { anHourOn } from '../support/outsiders.ts';
import { startQuickly } from '../support/platforms.ts';
import { simulator } from '../support/simulator.ts';
import { vApp } from '../support/tenure.ts';
import { eventsOf, goTo, jan, powerOf, receiver } from '../support/timekeeping.ts';
import {
  aliasOf,
  at,
  configure,
  loggingInWith,
  onePerPlatform,
  recordsCheck,
  settingsOf,
} from './support.ts';

const renamed = (tenure, name) => ({ ...settingsOf(tenure, name), name: 'renamed' });

describe.each(onePerPlatform)('on $name', ({ spec }) => {
  const { endpoint } = spec();

  test('a renamed endpoint takes over what is at rest and what is under way', async () => {
    const tenure = await startQuickly();
    await tenure.provision(spec());
    await tenure.sim.set({ taskFaults: [{ do: 'slow', ms: 60_000 }] });
    const building = await tenure.submit('/deployments', spec(1, [], { name: 'next' }));
    await tenure.reach(building, ({ platformStatus }) => /in_?progress|running/i.test(platformStatus));

    await configure(tenure, renamed(tenure, endpoint));
    await tenure.skip(1);
    expect((await tenure.finish(building)).status).toBe('succeeded');
    await goTo(tenure, jan('07 10:30'));

    // A list moves no record, so this is what the refresh and the operation did.
    expect((await tenure.api.get('/v1/deployments')).body.items).toMatchObject([
      { name: 'lab', endpoint: 'renamed', stale: null },
      { name: 'next', endpoint: 'renamed', stale: null },
    ]);
    expect((await recordsCheck(tenure, 'renamed')).status).toBe('passed');
    for (const name of ['lab', 'next']) await tenure.succeed(name, { action: 'destroy' });
    expect(await tenure.sim.inventory()).toEqual([]);
  });

  test('so does one that has a new address of the same installation too', async () => {
    const tenure = await startQuickly();
    await tenure.provision(spec());
    const settings = renamed(tenure, endpoint);

    await configure(tenure, at(settings, await aliasOf(settings.url)));

    await tenure.succeed('lab', { action: 'power-off' });
    expect([(await tenure.deployment('lab')).endpoint, await powerOf(tenure)]).toEqual(['renamed', 'off']);
  });

  test('one that reaches another installation does not: the doctor fails, and chat is told once', async () => {
    const chat = await receiver();
    const tenure = await startQuickly({}, { config: { notify: [{ slack: chat.url }] } });
    await tenure.provision(spec());
    const elsewhere = await simulator(tenure.clock);

    await configure(tenure, at(renamed(tenure, endpoint), elsewhere.config.endpoints[endpoint].url));
    await anHourOn(tenure);

    expect(await anHourOn(tenure)).toMatchObject({ endpoint, status: 'ready' });
    expect(chat.requests.map(({ body }) => body)).toEqual([expect.stringContaining('lab cannot be read')]);
    expect(await tenureCommand(tenure, ['doctor'], { clockRuns: false })).toMatchObject({
      code: 1,
      out: expect.stringContaining('lab'),
    });
  });

  test('an outage is told of once it has lasted an hour, and the next one again', async () => {
    const tenure = await startQuickly();
    await tenure.provision(spec());
    const toldAfter = async (faults) => {
      await tenure.sim.set({ faults });
      await goTo(tenure, new Date(tenure.clock.time + 70 * 60_000).toISOString());
      return eventsOf(tenure, 'deployment.unreadable').length;
    };
    const down = [{ do: 'status', status: 502, times: 1000 }];

    const counts = [];
    for (const faults of [down, down, down, [], down, down]) counts.push(await toldAfter(faults));

    expect(counts).toEqual([0, 1, 1, 1, 1, 2]);
  });
});

test('vCD’s lease is still renewed after a rename, and a kept disk can still be attached', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a']));
  await tenure.provision(
    vApp([{ name: 'b', disks: [{ name: 'data', sizeGb: 5, keep: true }] }], { name: 'old' }),
  );
  await tenure.succeed('old', { action: 'destroy' });
  const [{ platformId }] = await tenure.keptDisks();

  await configure(tenure, renamed(tenure, 'vcd'));
  for (const day of [11, 15, 19]) await goTo(tenure, jan(`${day} 10:00`));

  expect(await powerOf(tenure)).toBe('on');
  await tenure.succeed('lab', { action: 'attach-disk', disk: platformId });
  expect(await tenure.keptDisks()).toEqual([]);
});

test('a pause of an endpoint outlasts its name', async () => {
  const tenure = await startQuickly();
  await tenure.provision(vApp(['a'], { lease: '1d' }));
  await tenure.api.post('/v1/pause', { endpoint: 'vcd' });

  await configure(tenure, renamed(tenure, 'vcd'));
  for (const day of ['08', '09']) await goTo(tenure, jan(`${day} 10:00`));

  expect([(await tenure.deployment('lab')).endpoint, await powerOf(tenure)]).toEqual(['renamed', 'on']);
});

test('an endpoint with another account takes nothing over until an administrator says so', async () => {
  const tenure = await startQuickly();
  const [{ spec }] = onePerPlatform;
  await tenure.provision(spec());
  const settings = renamed(tenure, 'vra8');

  await configure(tenure, loggingInWith(settings, accounts.colleague));

  expect((await anHourOn(tenure)).endpoint).toBe('vra8');
  expect(await recordsCheck(tenure, 'renamed')).toMatchObject({
    status: 'failed',
    remedy: expect.stringContaining('tenure set NAME --endpoint'),
  });
  expect((await tenureCommand(tenure, ['set', 'lab', '--endpoint', 'renamed'])).code).toBe(0);
  expect(await anHourOn(tenure)).toMatchObject({ endpoint: 'renamed', stale: null });
});
