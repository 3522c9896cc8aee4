// A platform object has one owner, whichever endpoint sees it.
import { imported, unmanaged } from '../import/support.ts';
import { startQuickly } from '../support/platforms.ts';
import { simulator } from '../support/simulator.ts';
import { azureWays } from '../support/azure.ts';
import { can } from '../every-platform/abilities.ts';
import { aliasOf, at, configure, onePerPlatform, settingsOf } from './support.ts';

const seenBy = async ({ api }, endpoint) => (await api.get(`/v1/endpoints/${endpoint}/unmanaged`)).body.items;
const importing = async ({ api }, endpoint, platformId, name = 'taken') =>
  (await api.post('/v1/imports', { endpoint, platformId, name })).body;

/** `second` has the same address as the first, and `alias` another of the same installation. */
async function withThreeEndpoints(name) {
  const tenure = await startQuickly();
  const first = settingsOf(tenure, name);
  const alias = { ...at(first, await aliasOf(first.url)), name: 'alias' };
  await configure(tenure, first, { ...first, name: 'second' }, alias);
  return tenure;
}

describe.each(onePerPlatform)('on $name', (platform) => {
  const { spec } = platform;
  const { endpoint } = spec();

  test('another endpoint neither lists nor imports a managed deployment, until it is released', async () => {
    const tenure = await withThreeEndpoints(endpoint);
    const { platformId } = await tenure.provision(spec(1, [], { protected: true }));
    await tenure.skip(1);

    for (const other of ['second', 'alias']) {
      expect(await seenBy(tenure, other)).toEqual([]);
      expect(await importing(tenure, other, platformId)).toMatchObject({
        code: 'already-managed',
        detail: expect.stringContaining('lab'),
      });
    }

    await tenure.succeed('lab', { action: 'release' });
    await imported(tenure, { endpoint: 'alias', platformId, name: 'moved' });
    expect(await seenBy(tenure, endpoint)).toEqual([]);
  });

  test('of imports through several endpoints at once, one succeeds', async () => {
    const tenure = await withThreeEndpoints(endpoint);
    const { platformId } = await unmanaged(tenure, spec());

    const answers = await Promise.all(
      [endpoint, 'second', 'alias'].map((name) => importing(tenure, name, platformId, `by-${name}`)),
    );

    const codes = [];
    for (const answer of answers)
      codes.push(answer.code ?? (await tenure.finish(answer)).error?.code ?? 'imported');
    expect(codes.sort()).toEqual(['already-managed', 'already-managed', 'imported']);
  });

  // Azure imports only deployments.
  if (can(platform, 'detachable disks') && endpoint !== 'azure')
    test('a kept disk is not another endpoint’s to import', async () => {
      const tenure = await withThreeEndpoints(endpoint);
      await tenure.provision(spec());
      await tenure.succeed('lab', { action: 'add-disk', name: 'data', sizeGb: 5, keep: true });
      await tenure.succeed('lab', { action: 'destroy' });
      await tenure.skip(1);
      const [{ platformId }] = await tenure.keptDisks();

      for (const other of ['second', 'alias']) {
        expect(await seenBy(tenure, other)).toEqual([]);
        expect((await importing(tenure, other, platformId)).code).toBe('already-managed');
      }
    });
});

test('where an id is only a name, the same id on another installation is another object', async () => {
  const tenure = await startQuickly();
  const elsewhere = await simulator(tenure.clock, { settings: { taskMs: 100 } });
  const azure = settingsOf(tenure, 'azure');
  await configure(tenure, azure, { ...at(azure, elsewhere.config.endpoints.azure.url), name: 'stack' });
  const spec = azureWays[0].spec();

  const [here, there] = [
    await tenure.provision(spec),
    await tenure.provision({ ...spec, name: 'other', endpoint: 'stack' }),
  ];

  expect(there.machines[0].platformId).toBe(here.machines[0].platformId);
  await tenure.succeed('other', { action: 'destroy' });
  expect([await elsewhere.inventory(), (await tenure.sim.inventory('machine')).length]).toEqual([[], 1]);
});
