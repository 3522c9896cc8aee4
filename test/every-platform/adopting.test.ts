// What a colleague put in a deployment holds its lease's destroy until someone adopts it.
import { anHourOn, planFor } from '../support/outsiders.ts';
import { platforms, startQuickly } from '../support/platforms.ts';
import { vApp } from '../support/tenure.ts';
import { eventsOf, goTo, jan } from '../support/timekeeping.ts';

// On Azure a deployment is only what its template wrote. There, and on vRA 8's own machines, an added disk is left alone.
const cases = platforms
  .filter(({ name }) => name !== 'Azure')
  .flatMap((platform) => [
    { ...platform, kind: 'machine', more: {} },
    ...(platform.name === 'vRA 8 machines' ? [] : [{ ...platform, kind: 'disk', more: { sizeGb: 7 } }]),
  ]);

test.each(cases)('on $name, adopting a colleague’s $kind ends the hold', async ({ spec, kind, more }) => {
  const tenure = await startQuickly({}, { config: { lease: { grace: '1h' } } });
  const [machine] = (await tenure.provision(spec(1, [], { lease: '1h' }))).machines;
  await tenure.sim.outside(machine.platformId, `add-${kind}`, { name: 'theirs', ...more });
  for (const time of ['07 10:05', '07 12:00', '07 14:00']) await goTo(tenure, jan(time));
  await tenure.succeed('lab', { action: 'accept-drift' });
  const { status, strangers } = await anHourOn(tenure);
  expect([status, strangers]).toMatchObject([
    'expired',
    [{ kind, machine: kind === 'disk' ? machine.name : null }],
  ]);

  const adopt = { action: 'accept-drift', adopt: [strangers[0].name] };
  const { planId, changes } = await planFor(tenure, adopt);
  await tenure.succeed('lab', { ...adopt, planId });
  for (const time of ['07 16:00', '07 18:00']) await goTo(tenure, jan(time));

  expect(changes).toMatchObject([{ field: kind, from: strangers[0].platformId, to: 'adopted' }]);
  expect(eventsOf(tenure, 'stranger.adopted')).toHaveLength(1);
  expect([(await tenure.deployment('lab')).status, await tenure.sim.inventory()]).toEqual(['destroyed', []]);
});

test('only what is named is adopted, and its loss is drift from then on', async () => {
  const tenure = await startQuickly();
  const { platformId } = await tenure.provision(vApp(['ours']));
  for (const name of ['one', 'other']) await tenure.sim.outside(platformId, 'add-machine', { name });

  expect((await tenure.refusal('lab', { action: 'accept-drift', adopt: ['ours'] })).errors).toMatchObject([
    { path: 'adopt[0]', message: expect.stringContaining('"one", "other"') },
  ]);
  await tenure.succeed('lab', { action: 'accept-drift', adopt: ['one'] });

  const { strangers, machines } = await anHourOn(tenure);
  expect(strangers).toMatchObject([{ name: 'other' }]);
  await tenure.sim.outside(machines.find(({ name }) => name === 'one').platformId, 'delete');
  expect((await anHourOn(tenure)).drift).toMatchObject([{ machine: 'one', actual: 'missing' }]);
});
