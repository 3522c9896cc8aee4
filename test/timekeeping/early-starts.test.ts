import { provisionWave } from '../rollouts/support.ts';
import { startTenure } from '../support/tenure.ts';
import { automaticOperations, goTo, jan, officeHours, powerOf } from '../support/timekeeping.ts';

/** Four deployments whose tasks take two minutes, with one slot between them. They are due at 06:00 UTC. */
async function office(more = {}) {
  const tenure = await startTenure({ endpoint: { concurrency: 1 } });
  await tenure.api.put('/v1/schedules/office', { ...officeHours, startEarly: true, ...more });
  await provisionWave(tenure, 4, { schedule: 'office' });
  await tenure.sim.set({ taskMs: 120_000 });
  await goTo(tenure, jan('07 18:00'));
  await goTo(tenure, jan('08 05:00'));
  return tenure;
}

test('the fleet is on by the start, and is not started much sooner than its slots require', async () => {
  const tenure = await office({ enforce: true });
  const { next } = await tenure.deployment('a');
  expect(next).toMatchObject({
    action: 'power-on',
    reason: expect.stringContaining('to be on by 2030-01-08T06:00:00Z'),
  });
  expect(next.at).toMatch(/^2030-01-08T05:(4[6-9]|5[0-2])/);
  expect(await powerOf(tenure)).toBe('off off off off');

  await goTo(tenure, next.at);

  expect([await powerOf(tenure), tenure.clock.now() <= jan('08 06:00')]).toEqual(['on on on on', true]);
  await tenure.tick();
  await goTo(tenure, jan('08 06:01'));
  expect(await automaticOperations(tenure, 'a')).toEqual(['power-off succeeded', 'power-on succeeded']);
});

test('turning it off puts the start back at its time', async () => {
  const tenure = await office();

  await tenure.api.put('/v1/schedules/office', officeHours);
  await goTo(tenure, jan('08 05:58'));

  expect([await powerOf(tenure), (await tenure.deployment('a')).next.at]).toEqual([
    'off off off off',
    jan('08 06:00'),
  ]);
});
