// Three tiers on each platform, judged by the simulator's own journal of power changes.
import { fromNow, platforms, startQuickly } from '../support/platforms.ts';
import { goTo, jan, officeHours, powerOf } from '../support/timekeeping.ts';
import { askingFor, can } from './abilities.ts';

const [DOWN, UP] = ['web off, app off, db off', 'db on, app on, web on'];

/** The platform's first machine is the web tier and its last the database, so that its own order would start them wrongly. */
async function threeTiers({ spec }, { more = {}, db = {}, app = {} } = {}) {
  const tenure = await startQuickly();
  await tenure.api.put('/v1/schedules/office', officeHours);
  const names = spec(3, [{}, {}, {}]).machines.map(({ name }) => name);
  const file = spec(
    3,
    [{ dependsOn: [names[1]] }, { dependsOn: [names[2]], ...app }, { startDelay: '2m', ...db }],
    more,
  );
  const sinceBefore = await fromNow(tenure);
  const { machines } = await tenure.provision(file);
  const ids = names.map(
    (name) => machines.find((machine) => [machine.component, machine.name].includes(name)).platformId,
  );
  const tierOf = (id) => ['web', 'app', 'db'][ids.indexOf(id)];

  /** The changes of power, and the seconds between the last starts of the database and of what depends on it. */
  function told({ power }) {
    const lastStart = (tier) =>
      Date.parse(power.findLast(({ machine, to }) => to === 'on' && tierOf(machine) === tier)?.at);
    const changes = power.map(({ machine, to }) => `${tierOf(machine)} ${to}`).join(', ');
    return { changes, delay: (lastStart('app') - lastStart('db')) / 1000 };
  }
  async function during(work) {
    const since = await fromNow(tenure);
    await work();
    return told(await since());
  }
  const doing = (action) => during(() => tenure.succeed('lab', action));
  const apply = async (changed, query = '') =>
    (await tenure.api.put(`/v1/deployments/lab${query}`, changed)).body;
  return { tenure, file, ids, built: told(await sinceBefore()), during, doing, apply };
}

function expectDelayed({ changes, delay }, expected) {
  expect(changes).toMatch(expected);
  expect(delay).toBeGreaterThanOrEqual(120);
  expect(delay).toBeLessThan(150);
}
const exactly = (...changes) => new RegExp(`^${changes.join(', ')}$`);

describe.each(platforms)('on $name', (platform) => {
  test('they are built, kept through a scheduled night, expired, revived and destroyed in order', async () => {
    const { tenure, built, during, doing } = await threeTiers(platform, {
      more: { schedule: 'office', lease: '1d' },
    });
    expectDelayed(built, /db on.*app on, web on$/);

    expect((await during(() => goTo(tenure, jan('07 18:00')))).changes).toBe(DOWN);
    expectDelayed(await during(() => goTo(tenure, jan('08 06:00'))), exactly(UP));
    expect((await during(() => goTo(tenure, jan('08 09:30')))).changes).toBe(DOWN);
    expectDelayed(await doing({ action: 'extend-lease', by: '1d' }), exactly(UP));
    expect((await doing({ action: 'destroy' })).changes).toMatch(new RegExp(`^${DOWN}`));
    expect(await tenure.sim.inventory('machine')).toEqual([]);
  });

  test('none runs without what it depends on through a reboot or a resize', async () => {
    const { tenure, ids, doing } = await threeTiers(platform);
    const size = askingFor(platform, { cpus: 4, memoryMb: 8192 });

    expectDelayed(await doing({ action: 'reboot' }), exactly(DOWN, UP));
    expectDelayed(
      await doing({ action: 'resize', machines: ids, allowRestart: true, ...size }),
      /^web off, app off, .*app on, web on$/,
    );
    expect((await doing({ action: 'reboot', machines: [ids[2]] })).changes).toBe('db off, db on');
    if (can(platform, 'reset')) expectDelayed(await doing({ action: 'reset' }), exactly(DOWN, UP));
    expect((await doing({ action: 'power-off', hard: true })).changes).toBe(DOWN);
    expect((await tenure.deployment('lab')).drift).toEqual([]);
  });

  test('what depends on a machine that fails to start is not started, until a retry', async () => {
    const { tenure, during } = await threeTiers(platform);
    await tenure.succeed('lab', { action: 'power-off' });
    await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });

    const failed = await tenure.act('lab', { action: 'power-on' });

    expect(failed.error.detail).toMatch(/What depends on "[^"]+" was not started: "[^"]+", "[^"]+"\.$/);
    expect(await powerOf(tenure)).toBe('off off off');
    expectDelayed(await during(() => tenure.retry(failed)), exactly(UP));
  });

  test('a graceful-only machine that does not shut down stays on, and so does what it depends on', async () => {
    const { tenure, ids, during, doing } = await threeTiers(platform, { app: { shutdown: 'graceful-only' } });
    await tenure.succeed('lab', { action: 'power-off', machines: [ids[0]] });
    const size = askingFor(platform, { cpus: 4, memoryMb: 8192 });

    for (const action of [
      { action: 'power-off' },
      { action: 'reboot', machines: ids.slice(1) },
      { action: 'resize', machines: [ids[1]], allowRestart: true, ...size },
      { action: 'destroy' },
    ]) {
      await tenure.sim.set({ taskFaults: [{ do: 'fail' }] });
      const { changes } = await during(async () =>
        expect((await tenure.act('lab', action)).error.detail).toContain(
          'was not cut, because of shutdown: graceful-only',
        ),
      );
      expect(changes).toBe('');
    }

    expect((await doing({ action: 'power-off', hard: true })).changes).toBe('app off, db off');
  });

  test('a machine that will not stop holds up no destroy', async () => {
    const { tenure } = await threeTiers(platform);
    await tenure.sim.set({ taskFaults: [{ do: 'no-effect', times: platform.name === 'Azure' ? 1 : 2 }] });

    await tenure.succeed('lab', { action: 'destroy' });

    expect(await tenure.sim.inventory('machine')).toEqual([]);
  });

  test('the order is exported, stays if a file leaves it out, and is changed by one', async () => {
    const { tenure, file, apply, during } = await threeTiers(platform, { db: { shutdown: 'graceful-only' } });
    const [web, app, db] = file.machines.map(({ name, image, size, networks }) => ({
      name,
      image,
      size,
      networks,
    }));
    const exported = (await tenure.api.get('/v1/deployments/lab/spec')).body;
    expect(exported.machines).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ name: app.name, dependsOn: [db.name] }),
        expect.objectContaining({ name: db.name, startDelay: '2m', shutdown: 'graceful-only' }),
      ]),
    );
    for (const same of [exported, { ...file, machines: [web, app, db] }])
      expect(await apply(same)).toEqual({ changes: [] });

    const reversed = [
      { ...web, dependsOn: [] },
      { ...app, dependsOn: [web.name] },
      { ...db, dependsOn: [app.name] },
    ];
    const off = { ...file, machines: reversed.map((machine) => ({ ...machine, power: 'off' })) };

    expect((await during(async () => tenure.finish(await apply(off)))).changes).toBe(
      'db off, app off, web off',
    );
    expect((await during(() => tenure.succeed('lab', { action: 'power-on' }))).changes).toBe(
      'web on, app on, db on',
    );
  });
});
