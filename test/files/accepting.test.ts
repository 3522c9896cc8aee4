// What is accepted is what was shown, line by line.
import { anHourOn, planFor } from '../support/outsiders.ts';
import { platforms, startQuickly } from '../support/platforms.ts';
import { vApp } from '../support/tenure.ts';
import { eventsOf } from '../support/timekeeping.ts';

const accept = { action: 'accept-drift' };
const cpusOf = async ({ sim }, machines) => {
  const there = await sim.inventory('machine');
  return machines.map(({ platformId }) => there.find(({ id }) => id === platformId).cpus);
};

/** Two machines, of which these have been resized by someone else, as the last refresh has shown. */
async function drifted(file, indexes) {
  const tenure = await startQuickly();
  const { machines } = await tenure.provision(file);
  for (const index of indexes) await tenure.sim.outside(machines[index].platformId, 'resize', { cpus: 4 });
  return { tenure, machines, shown: (await anHourOn(tenure)).drift };
}

describe.each(platforms)('on $name', ({ spec, sizeNames }) => {
  const sized = sizeNames ? {} : { size: undefined, cpus: 2 };
  const file = spec(2, [sized, sized]);

  test.each([
    ['by its lines', (lines) => ({ lines })],
    ['with no lines', () => ({})],
  ])('a machine deleted since the drift was shown is not accepted with it, %s', async (_, naming) => {
    const { tenure, machines, shown } = await drifted(file, [0]);
    await tenure.sim.outside(machines[1].platformId, 'delete');
    await tenure.skip(1);

    const { id } = await tenure.succeed('lab', { ...accept, ...naming(shown), reason: 'It needs them.' });

    const lost = { machine: machines[1].name, actual: 'missing' };
    expect((await tenure.deployment('lab')).drift).toMatchObject([lost]);
    expect(eventsOf(tenure, 'drift.found').at(-1).drift).toMatchObject([lost]);
    expect(eventsOf(tenure, 'drift.accepted')).toMatchObject([
      { drift: shown, operationId: id, reason: 'It needs them.' },
    ]);
  });

  test.each([
    ['accept-drift', 'repair-drift', [1, 0]],
    ['repair-drift', 'accept-drift', [0, 1]],
  ])('%s takes one line, and %s the other', async (first, second, isAccepted) => {
    const { tenure, machines, shown } = await drifted(file, [0, 1]);

    await tenure.succeed('lab', { action: first, lines: [shown[0]] });
    expect((await tenure.deployment('lab')).drift).toEqual([shown[1]]);
    await tenure.succeed('lab', { action: second, lines: [{ machine: shown[1].machine, field: 'cpus' }] });

    expect((await anHourOn(tenure)).drift).toEqual([]);
    expect(await cpusOf(tenure, machines)).toEqual(
      machines.map(({ cpus }, index) => (isAccepted[index] ? 4 : cpus)),
    );
  });
});

const two = vApp(['a', 'b'].map((name) => ({ name, cpus: 2 })));

test('a plan lists the lines, and its id is refused once there are others', async () => {
  const { tenure, machines } = await drifted(two, [0]);
  const { planId, changes } = await planFor(tenure, accept);
  await tenure.sim.outside(machines[1].platformId, 'delete');

  expect(changes).toMatchObject([{ target: 'a', field: 'cpus', from: 2, to: 4 }]);
  expect(await tenure.refusal('lab', { ...accept, planId })).toMatchObject({ code: 'plan-changed' });

  await tenure.succeed('lab', { ...accept, planId: (await planFor(tenure, accept)).planId });
  expect((await anHourOn(tenure)).drift).toEqual([]);
  expect(eventsOf(tenure, 'drift.accepted')[0].drift).toMatchObject([{ actual: 4 }, { actual: 'missing' }]);
});

test('a line that has changed since it was shown, or never was one, is refused', async () => {
  const { tenure, machines, shown } = await drifted(two, [0]);
  await tenure.sim.outside(machines[0].platformId, 'resize', { cpus: 8 });

  for (const action of ['accept-drift', 'repair-drift']) {
    const refusalOf = (lines) => tenure.refusal('lab', { action, lines });
    expect(await refusalOf(shown)).toMatchObject({ code: 'plan-changed' });
    expect((await refusalOf([{ machine: 'b', field: 'cpus' }])).errors).toMatchObject([
      { path: 'lines[0]', message: expect.stringContaining('cpus of a') },
    ]);
    expect((await refusalOf([])).errors).toMatchObject([{ path: 'lines' }]);
  }
});

test('a repair of one line does not make a lost machine again', async () => {
  const { tenure, machines, shown } = await drifted(two, [0]);
  await tenure.sim.outside(machines[1].platformId, 'delete');

  await tenure.succeed('lab', { action: 'repair-drift', lines: shown });

  expect(await tenure.sim.inventory('machine')).toMatchObject([{ name: 'a', cpus: 2 }]);
  expect((await tenure.deployment('lab')).drift).toMatchObject([{ machine: 'b', actual: 'missing' }]);
});
