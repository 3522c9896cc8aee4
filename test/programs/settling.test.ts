// Drift is settled line by line, and only as it was shown.
import { commandsOf } from '../support/cli.ts';
import { startQuickly } from '../support/platforms.ts';
import { vApp } from '../support/tenure.ts';
import { eventsOf } from '../support/timekeeping.ts';

async function lab() {
  const tenure = await startQuickly();
  const machines = ['a', 'b'].map((name) => ({ name, cpus: 2 }));
  const deployment = await tenure.provision(vApp(machines, { tags: { env: 'dev' } }));
  const [a, b] = deployment.machines.map(({ platformId }) => platformId);
  const driftNow = async () =>
    (await tenure.deployment('lab')).drift.map(({ machine, field }) => `${machine}:${field}`);
  return { tenure, deployment, a, b, driftNow, run: commandsOf(tenure) };
}

test.each(['drift accept lab', 'drift accept --tag env=dev'])(
  '%s does not accept a machine that was deleted after the drift was shown',
  async (line) => {
    const { tenure, a, b, driftNow, run } = await lab();
    await tenure.sim.outside(a, 'resize', { cpus: 4 });
    await run('drift lab');
    await tenure.sim.outside(b, 'delete');

    const { code, err } = await run(line);

    expect([code, await driftNow()]).toEqual([0, ['b:machine']]);
    expect(err).toMatch(/lab +a +cpus +2 +4/);
    expect(eventsOf(tenure, 'drift.accepted')).toMatchObject([{ drift: [{ machine: 'a', actual: 4 }] }]);
  },
);

test('a value that has changed again is shown, and not accepted', async () => {
  const { tenure, a, driftNow, run } = await lab();
  await tenure.sim.outside(a, 'resize', { cpus: 4 });
  await run('drift lab');
  await tenure.sim.outside(a, 'resize', { cpus: 8 });

  const { code, err } = await run('drift accept lab');

  expect([code, err]).toEqual([1, expect.stringMatching(/a +cpus +2 +8[^]*afresh with tenure drift lab/)]);
  await run('drift lab');
  expect([(await run('drift accept lab')).code, await driftNow()]).toEqual([0, []]);
});

test('one line is accepted, and another repaired', async () => {
  const { tenure, a, b, driftNow, run } = await lab();
  for (const id of [a, b]) await tenure.sim.outside(id, 'resize', { cpus: 4 });
  await run('drift lab');

  await run('drift repair lab --line b:cpus');
  expect(await driftNow()).toEqual(['a:cpus']);
  await run('drift accept lab --line a:cpus');

  expect(await tenure.deployment('lab')).toMatchObject({ drift: [], machines: [{ cpus: 4 }, { cpus: 2 }] });
  expect((await run('drift accept lab --line cpus')).code).toBe(2);
});

test('a machine that was deleted outside is replaced, or given up, only with consent', async () => {
  const { tenure, b, driftNow, run } = await lab();
  await tenure.sim.outside(b, 'delete');
  await run('drift lab');

  const refusals = [
    await run('drift repair lab --yes'),
    await run('drift repair lab', { answer: 'no' }),
    await run('drift accept lab', { answer: 'no' }),
  ];

  expect(refusals).toMatchObject([
    { code: 1, err: expect.stringContaining('add --allow-data-loss') },
    { code: 1, err: expect.stringContaining('Its replacement is empty') },
    { code: 1, err: expect.stringContaining('Accept that what is missing has gone for good?') },
  ]);
  expect(await driftNow()).toEqual(['b:machine']);
  expect([(await run('drift repair lab', { answer: 'yes' })).code, await driftNow()]).toEqual([0, []]);
});

test('someone else’s machine is listed, and adopted only by name', async () => {
  const { tenure, deployment, run } = await lab();
  await tenure.sim.outside(deployment.platformId, 'add-machine', { name: 'theirs' });

  expect((await run('drift lab')).out).toMatch(/lab +machine +theirs[^]*--adopt/);
  await run('drift accept lab');
  expect((await run('show lab')).out).toMatch(/lab +machine +theirs/);
  await run('drift accept lab --adopt theirs');

  expect((await tenure.deployment('lab')).strangers).toEqual([]);
});
