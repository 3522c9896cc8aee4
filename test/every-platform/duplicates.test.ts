// A create's answer is lost behind a search that lags for five minutes, so it is sent again.
import { imported } from '../import/support.ts';
import { anHourOn, planFor } from '../support/outsiders.ts';
import { platforms, startQuickly } from '../support/platforms.ts';
import { builtFrom, linuxServer, vApp } from '../support/tenure.ts';
import { eventsOf } from '../support/timekeeping.ts';

const LAG = 5 * 60_000;
const lagging = (ms = LAG) => ({
  vra8: { searchLagMs: ms, deploymentSearchLagMs: ms },
  vra7: { searchLagMs: ms },
  vcd: { queryLagMs: ms },
});
const losingAnswerTo = (path) => ({ faults: [{ method: 'POST', path, do: 'lose-reply' }] });
const idsOf = (things) => things.map(({ id, platformId = id }) => platformId).sort();
const deletedBy = ({ receipt }) => idsOf(receipt.filter(({ outcome }) => outcome === 'deleted'));

const vra7 = platforms.find(({ name }) => name === 'vRA 7');
const blueprint = { name: 'lab', endpoint: 'vra8', blueprint: { name: 'Linux Server' } };
const withData = { name: 'web', disks: [{ name: 'data', sizeGb: 5, keep: true }] };

async function madeTwice({ spec, path }, lag = LAG) {
  const tenure = await startQuickly({ ...lagging(lag), ...losingAnswerTo(path) });
  return { tenure, lab: await tenure.provision(spec) };
}

const fromCatalog = { spec: linuxServer('lab'), path: '/request', kind: 'deployment' };

describe.each([
  { name: 'a vRA 8 catalog deployment', ...fromCatalog },
  { name: 'a vRA 8 blueprint deployment', spec: blueprint, path: '/blueprint-requests', kind: 'deployment' },
  {
    name: 'a vRA 8 deployment of machines',
    spec: builtFrom(['web']),
    path: '/iaas/api/deployments',
    kind: 'deployment',
  },
  { name: 'a vRA 8 machine', spec: builtFrom(['web']), path: '/iaas/api/machines', kind: 'machine' },
  { name: 'a vRA 8 disk', spec: builtFrom([withData]), path: '/block-devices', kind: 'disk' },
  { name: 'a vRA 7 deployment', spec: vra7.spec(), path: '/requests', kind: 'deployment' },
  { name: 'a vCD disk', spec: vApp([withData]), path: '/disk', kind: 'disk' },
])('when $name is made twice', (way) => {
  /** The disk that was asked for is marked keep. */
  async function expectOnlyKeptDisks(tenure) {
    expect(idsOf(await tenure.sim.inventory())).toEqual(idsOf(await tenure.keptDisks()));
    expect(await tenure.keptDisks()).toHaveLength(way.kind === 'disk' ? 1 : 0);
  }

  test('a refresh records the extra one, and a confirmed destroy shows and deletes it', async () => {
    const { tenure, lab } = await madeTwice(way);

    await anHourOn(tenure);
    const { duplicates, platformId, drift } = await anHourOn(tenure);

    expect({ duplicates, platformId, drift }).toMatchObject({
      duplicates: [{ kind: way.kind }],
      platformId: lab.platformId,
      drift: [],
    });
    const [{ platformId: extra }] = duplicates;
    expect(idsOf(await tenure.sim.inventory(way.kind))).toContain(extra);
    expect(eventsOf(tenure, 'deployment.duplicate')).toMatchObject([
      { message: expect.stringContaining(extra) },
    ]);
    const { planId, changes } = await planFor(tenure, { action: 'destroy' });
    expect(changes).toContainEqual(expect.objectContaining({ from: extra, to: null }));
    expect(deletedBy(await tenure.succeed('lab', { action: 'destroy', planId }))).toContain(extra);
    await expectOnlyKeptDisks(tenure);
  });

  test('a destroy that comes at once waits for the search, and leaves nothing', async () => {
    const { tenure } = await madeTwice(way);

    await tenure.succeed('lab', { action: 'destroy' });

    expect(eventsOf(tenure, 'deployment.duplicate')).toHaveLength(1);
    await expectOnlyKeptDisks(tenure);
  });
});

test('an extra machine or disk can be removed by its own name', async () => {
  const faults = ['/iaas/api/machines', '/block-devices'].flatMap((path) => losingAnswerTo(path).faults);
  const tenure = await startQuickly({ ...lagging(), faults });
  const { machines } = await tenure.provision(builtFrom([withData]));
  await anHourOn(tenure);

  await tenure.succeed('lab', { action: 'remove-machines', machines: ['web-duplicate'] });
  await tenure.succeed('lab', { action: 'remove-disk', disk: 'data-duplicate' });

  expect(await anHourOn(tenure)).toMatchObject({ duplicates: [], drift: [], looseDisks: [] });
  expect(idsOf(await tenure.sim.inventory('machine'))).toEqual(idsOf(machines));
  expect(idsOf(await tenure.sim.inventory('disk'))).toEqual(idsOf(machines[0].disks));
});

test('vCD refuses a second vApp of one name, and the provision carries on with the first', async () => {
  const { tenure, lab } = await madeTwice({ spec: vApp(['web']), path: '/composeVApp' });

  expect(lab).toMatchObject({ status: 'ready', duplicates: [], machines: [{ power: 'on' }] });
  expect(idsOf(await tenure.sim.inventory('deployment'))).toEqual([lab.platformId]);
});

describe('when the second try is refused, and the provision fails', () => {
  async function failed() {
    const settings = { ...lagging().vra8, duplicateNames: 'refused' };
    const tenure = await startQuickly({ vra8: settings, ...losingAnswerTo('/request') });
    const provision = await tenure.finish(await tenure.submit('/deployments', linuxServer('lab')));
    expect(provision.status).toBe('failed');
    return { tenure, provision };
  }

  test('a refresh finds what the first made, and a retry finishes it', async () => {
    const { tenure, provision } = await failed();

    const { platformId } = await anHourOn(tenure);

    expect((await tenure.retry(provision)).status).toBe('succeeded');
    expect(idsOf(await tenure.sim.inventory('deployment'))).toEqual([platformId]);
  });

  test('a new deployment of that name does not make Tenure forget it', async () => {
    const { tenure } = await failed();
    await tenure.finish(await tenure.submit('/deployments', linuxServer('lab')));

    expect((await anHourOn(tenure)).duplicates).toHaveLength(1);
    await tenure.succeed('lab', { action: 'destroy' });
    expect(await tenure.sim.inventory()).toEqual([]);
  });
});

test('a destroy that was confirmed before the extra one showed deletes nothing', async () => {
  const { tenure } = await madeTwice(fromCatalog);
  const { planId } = await planFor(tenure, { action: 'destroy' });

  const { error, receipt } = await tenure.act('lab', { action: 'destroy', planId });

  expect([error.code, receipt.filter(({ kind }) => kind === 'machine').length]).toEqual(['plan-changed', 2]);
  expect(await tenure.sim.inventory('machine')).toMatchObject([{ power: 'on' }, { power: 'on' }]);
});

test('an extra deployment that someone has imported is theirs', async () => {
  const { tenure } = await madeTwice(fromCatalog);
  const [{ platformId }] = (await anHourOn(tenure)).duplicates;
  await imported(tenure, { endpoint: 'vra8', platformId, name: 'spare' });

  await tenure.succeed('lab', { action: 'destroy' });

  expect(idsOf(await tenure.sim.inventory('deployment'))).toEqual([platformId]);
});

test('a destroy does not wait for ever for a search, and says that it gave up', async () => {
  const { tenure } = await madeTwice(fromCatalog, 3 * 3_600_000);

  const { warnings } = await tenure.succeed('lab', { action: 'destroy' });

  expect(warnings).toMatchObject([{ code: 'may-have-duplicate' }]);
});
