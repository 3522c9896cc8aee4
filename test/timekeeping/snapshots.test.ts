import { startQuickly } from '../support/platforms.ts';
import { startCompany } from '../support/teams.ts';
import { builtFrom, vApp } from '../support/tenure.ts';
import { automaticOperations, eventsOf, goTo, jan, officeHours, powerOf } from '../support/timekeeping.ts';

const take = { action: 'snapshot', allMachines: true, name: 'before', expiresIn: '1d' };
const count = async ({ sim }) => (await sim.inventory('other')).length;

async function withSnapshots(more = {}) {
  const tenure = await startQuickly();
  await tenure.api.put('/v1/schedules/office', officeHours);
  await tenure.provision(builtFrom(['a', 'b'], more));
  await tenure.succeed('lab', take);
  return tenure;
}

test('those that were taken together go in one operation, which a pause holds', async () => {
  const tenure = await withSnapshots();
  await tenure.api.post('/v1/pause', {});
  await goTo(tenure, jan('08 12:00'));
  expect(await count(tenure)).toBe(2);

  await tenure.api.post('/v1/resume', {});
  await goTo(tenure, jan('08 12:01'));

  expect(await count(tenure)).toBe(0);
  expect(await automaticOperations(tenure, 'lab')).toEqual(['delete-snapshot succeeded']);
});

test('a deletion that fails is reported and tried again, and holds up no schedule', async () => {
  const tenure = await withSnapshots({ schedule: 'office' });
  await goTo(tenure, jan('08 08:00'));
  await tenure.sim.set({ taskFaults: [{ kind: 'iaas:delete-snapshot', do: 'fail', times: 3 }] });

  await goTo(tenure, jan('08 18:00'));
  await tenure.tick();
  await goTo(tenure, jan('08 18:00'));
  expect(eventsOf(tenure, 'snapshot-expiry.failed')).toHaveLength(1);
  await goTo(tenure, jan('08 18:30'));
  await goTo(tenure, jan('08 19:00'));
  await goTo(tenure, jan('08 19:30'));

  expect([await count(tenure), await powerOf(tenure)]).toEqual([0, 'off off']);
  expect((await tenure.deployment('lab')).failure).toBeNull();
});

test('expiresIn needs the approval of delete-snapshot, once, and waits for a revert', async () => {
  const { tenure, people } = await startCompany({
    web: { approvals: ['delete-snapshot', 'revert-snapshot'] },
  });
  await tenure.provision(builtFrom(['a'], { team: 'web' }));
  const asked = await tenure.ask('lab', take);
  expect(asked).toMatchObject({ status: 'awaiting-approval', details: expect.stringContaining('1d') });
  await goTo(tenure, jan('08 12:00'));
  await people.approver.post(`/v1/operations/${asked.id}/approve`);
  await tenure.finish(asked);
  const revert = await tenure.ask('lab', { action: 'revert-snapshot' });

  await goTo(tenure, jan('09 13:00'));
  expect(await count(tenure)).toBe(1);
  await people.approver.post(`/v1/operations/${revert.id}/approve`);
  expect((await tenure.finish(revert)).status).toBe('succeeded');
  await goTo(tenure, jan('09 14:00'));

  expect(await count(tenure)).toBe(0);
});

test('the list is paged across and within deployments, and filtered', async () => {
  const tenure = await withSnapshots();
  await tenure.provision(vApp(['c', 'd', 'e'], { name: 'Other' }));
  await tenure.succeed('other', take);
  async function pages(query) {
    const found = [];
    for (let next = ''; ;) {
      const { items, cursor } = (await tenure.api.get(`/v1/snapshots?${query}${next}`)).body;
      found.push(items.map(({ machine }) => machine).join(''));
      if (!cursor) return found.join(' ');
      next = `&cursor=${encodeURIComponent(cursor)}`;
    }
  }

  expect(await pages('limit=1')).toBe('a b c d e');
  expect(await pages('limit=3')).toBe('abc de');
  expect(await pages('limit=2&deployment=other')).toBe('cd e');
  expect(await pages('endpoint=vra8')).toBe('ab');
});

test.each([
  [{ ...take, machines: ['a'] }, /either machines or allMachines/],
  [{ ...take, expiresIn: 3 }, /has no unit/],
  [{ action: 'delete-snapshot', allMachines: true, name: 'befor' }, /no snapshot "befor".*before/],
  [{ action: 'delete-snapshot', ids: ['nothing'] }, /has no snapshot "nothing"/],
])('%j is refused', async (request, message) => {
  expect((await (await withSnapshots()).refusal('lab', request)).detail).toMatch(message);
});
