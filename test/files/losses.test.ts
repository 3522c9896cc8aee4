// What is made in place of something that was deleted outside is empty, and must not pass for an addition.
import { anHourOn, planFor } from '../support/outsiders.ts';
import { fromNow, platforms, startQuickly } from '../support/platforms.ts';
import { vApp, webFarm } from '../support/tenure.ts';
import { eventsOf, powerOf } from '../support/timekeeping.ts';

const data = { disks: [{ name: 'data', sizeGb: 5 }] };
const put = async ({ api }, file, query = '') => (await api.put(`/v1/deployments/lab${query}`, file)).body;
const emptyIn = ({ changes }) => changes.filter(({ losesData, note }) => losesData && /is empty/.test(note));
const lossesReported = (tenure) => eventsOf(tenure, 'drift.found').flatMap(({ drift }) => drift);

async function deleteOutside(tenure, { platformId }) {
  await tenure.sim.outside(platformId, 'delete');
  await tenure.skip(1);
}

describe.each(platforms)('on $name', ({ name, spec }) => {
  if (name === 'vCD' || name === 'vRA 8 machines')
    test('an apply does not quietly put a blank machine in place of a database that was deleted', async () => {
      const tenure = await startQuickly();
      const file = spec(2, [data]);
      const [lost] = (await tenure.provision(file)).machines;
      await deleteOutside(tenure, lost);
      const since = await fromNow(tenure);

      const plan = await put(tenure, file, '?dryRun=true');
      const refusal = await put(tenure, file);

      expect(emptyIn(plan)).toMatchObject([{ target: lost.name, field: 'machine', from: lost.platformId }]);
      expect(refusal).toMatchObject({ code: 'needs-consent', detail: expect.stringContaining('is empty') });
      expect((await since()).tasks).toEqual([]);

      const applied = await put(tenure, file, `?allowDataLoss=true&planId=${plan.planId}`);
      expect(await tenure.finish(applied)).toMatchObject({ status: 'succeeded' });
      expect([await powerOf(tenure), (await anHourOn(tenure)).drift]).toEqual(['on on', []]);
      expect(lossesReported(tenure)).toMatchObject([{ machine: lost.name, actual: 'missing' }]);
    });

  if (name !== 'Azure')
    test('a repair makes a lost machine again only with consent, protected or not, and reports the loss', async () => {
      const tenure = await startQuickly();
      const [, lost] = (await tenure.provision(spec(2, [], { protected: true }))).machines;
      await deleteOutside(tenure, lost);
      const repair = { action: 'repair-drift' };

      expect(emptyIn(await planFor(tenure, repair))).toMatchObject([{ from: lost.platformId }]);
      expect(await tenure.refusal('lab', repair)).toMatchObject({ code: 'needs-consent' });
      await tenure.succeed('lab', { ...repair, allowDataLoss: true });

      expect([await powerOf(tenure), (await anHourOn(tenure)).drift]).toEqual(['on on', []]);
      expect(lossesReported(tenure)).toMatchObject([{ machine: lost.name, actual: 'missing' }]);
    });

  test('a disk that was deleted outside is made again only with consent, protected or not', async () => {
    const tenure = await startQuickly();
    const file = spec(1, [data], { protected: true });
    const [machine] = (await tenure.provision(file)).machines;
    const lost = machine.disks.find((disk) => disk.name === 'data');
    await deleteOutside(tenure, lost);

    expect(emptyIn(await put(tenure, file, '?dryRun=true'))).toMatchObject([{ from: lost.platformId }]);
    expect(await put(tenure, file)).toMatchObject({ code: 'needs-consent' });
    expect(await tenure.finish(await put(tenure, file, '?allowDataLoss=true'))).toMatchObject({
      error: null,
    });

    expect((await anHourOn(tenure)).drift).toEqual([]);
    expect(lossesReported(tenure)).toMatchObject([{ field: 'disks.data', actual: 'missing' }]);
  });

  test('what Tenure removed itself is no loss, and comes back without consent', async () => {
    const tenure = await startQuickly();
    const file = spec(1, [data]);
    await tenure.provision(file);
    await tenure.succeed('lab', { action: 'remove-disk', disk: 'data' });

    expect(await tenure.finish(await put(tenure, file))).toMatchObject({ status: 'succeeded' });
    expect(lossesReported(tenure)).toEqual([]);
  });
});

test('an update that would make a lost machine again needs consent too', async () => {
  const tenure = await startQuickly();
  const [, lost] = (await tenure.provision(webFarm(2, 'lab'))).machines;
  await deleteOutside(tenure, lost);

  expect(await put(tenure, webFarm(3, 'lab'))).toMatchObject({ code: 'needs-consent' });
  expect(await tenure.refusal('lab', { action: 'update-inputs', inputs: { count: 3 } })).toMatchObject({
    code: 'needs-consent',
    detail: expect.stringContaining(lost.name),
  });
});

test('a machine that is deleted while an apply waits is reported, and not replaced', async () => {
  const tenure = await startQuickly();
  const { platformId, machines } = await tenure.provision(vApp(['db', 'web']));
  await tenure.sim.outside(platformId, 'busy', { ms: 60_000 });
  const waiting = await put(tenure, vApp(['db', { name: 'web', ...data }]));
  await tenure.idle();

  await tenure.sim.outside(machines[0].platformId, 'delete');

  expect(await tenure.finish(waiting)).toMatchObject({ error: { code: 'plan-changed' } });
  expect([await powerOf(tenure), lossesReported(tenure)]).toMatchObject(['on', [{ machine: 'db' }]]);
});

test('a retry replaces what its request had consent for, and nothing that was lost since', async () => {
  const tenure = await startQuickly();
  const file = vApp(['cache', 'db', 'web']);
  const [cache, db] = (await tenure.provision(file)).machines;
  await deleteOutside(tenure, cache);
  await tenure.sim.set({ taskFaults: [{ do: 'fail', times: 2 }] });
  const failed = await tenure.retry(await tenure.finish(await put(tenure, file, '?allowDataLoss=true')));
  await deleteOutside(tenure, db);
  const retry = `/operations/${failed.id}/retry`;

  expect((await tenure.api.post(`/v1${retry}`)).body).toMatchObject({ code: 'plan-changed' });

  const { planId } = (await tenure.api.post(`/v1${retry}?dryRun=true`)).body;
  expect(await tenure.finish(await tenure.submit(retry, { planId }))).toMatchObject({ status: 'succeeded' });
});

test('adding another machine does not hide a loss that the same operation sees', async () => {
  const tenure = await startQuickly();
  const [lost] = (await tenure.provision(vApp(['db', 'web']))).machines;
  await deleteOutside(tenure, lost);

  await tenure.succeed('lab', { action: 'add-machines', machines: vApp(['cache']).machines });

  expect((await tenure.deployment('lab')).drift).toMatchObject([{ machine: 'db', actual: 'missing' }]);
});
