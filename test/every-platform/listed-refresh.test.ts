import { fromNow, platforms, startQuickly } from '../support/platforms.ts';
import { vra8As } from '../support/vra8-colleague.ts';

const NAMES = [...'abcdef'];

/** Lets an hour pass, and answers with the deployments that were asked for one by one. */
async function readById(tenure, deployments) {
  const since = await fromNow(tenure);
  await tenure.skip(61);
  await tenure.tick();
  const { requests } = await since();
  return deployments
    .filter(({ platformId }) => requests.some(({ path }) => path.includes(platformId.slice(-36))))
    .map(({ name }) => name);
}

describe.each(platforms.filter(({ name }) => /vRA 8|vCD/.test(name)))('on $name', ({ spec }) => {
  test('a refresh confirms what has not changed from listings, and reads the rest by its id', async () => {
    const tenure = await startQuickly();
    await tenure.sim.set({ vra8: { maxPageSize: 4 } });
    const made = [];
    for (const name of NAMES) made.push(await tenure.provision({ ...spec(), name }));
    const [resized, stopped, grown, deleted] = made.map(({ machines }) => machines[0].platformId);
    expect(await readById(tenure, made)).toEqual(NAMES);
    await readById(tenure, made);

    const before = (await tenure.deployment('f')).observedAt;
    expect(await readById(tenure, made)).toEqual([]);
    const { observedAt, confirmedAt } = await tenure.deployment('f');
    expect(observedAt).toBe(before);
    expect(tenure.clock.time - Date.parse(confirmedAt)).toBeLessThan(60_000);

    await tenure.sim.outside(resized, 'resize', { cpus: 7 });
    await tenure.sim.outside(stopped, 'power-off');
    await tenure.sim.outside(grown, 'attach-disk', { name: 'theirs', sizeGb: 7 });
    await tenure.sim.outside(deleted, 'delete');
    await tenure.sim.outside(made[4].platformId, 'delete');
    expect(await readById(tenure, made)).toEqual([...'abcde']);

    const [a, b, c, d, e] = await Promise.all(NAMES.map((name) => tenure.deployment(name)));
    expect([a.machines[0].cpus, b.machines[0].power, d.machines, e.status]).toEqual([
      7,
      'off',
      [],
      'missing',
    ]);
    expect(c.machines[0].disks).toContainEqual(expect.objectContaining({ sizeGb: 7 }));
    await tenure.skip(24 * 60);
    expect(await readById(tenure, made)).toContain('f');
    const read = await tenure.deployment('f');
    expect([read.observedAt > confirmedAt, read.confirmedAt]).toEqual([true, null]);
  });
});

test('discovery on vRA 8 finds every deployment when they fill several pages', async () => {
  const tenure = await startQuickly();
  const colleague = await vra8As(tenure.sim);
  for (const name of [...'abcdefghijkl']) await colleague.deploy(name);
  await tenure.skip(5);
  await tenure.sim.set({ vra8: { maxPageSize: 2 } });

  const { body } = await tenure.api.get('/v1/endpoints/vra8/unmanaged');

  expect(body.items).toHaveLength(12);
});
