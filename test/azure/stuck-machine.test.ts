// A machine can stay `Updating` for weeks, and the portal can stop it all the same.
import { deploying, server } from '../support/azure.ts';
import { startQuickly } from '../support/platforms.ts';
import { goTo, jan, powerOf } from '../support/timekeeping.ts';

const hardStop = { action: 'power-off', hard: true };

async function stuck(more = {}) {
  const tenure = await startQuickly();
  const [machine] = (await tenure.provision(deploying(server('db'), {}, more))).machines;
  await tenure.sim.outside(machine.platformId, 'busy', { ms: 60 * 86_400_000 });
  return tenure;
}

test.each([
  ['is answered', []],
  ['loses its request', [{ method: 'POST', path: '/powerOff', do: 'lose-request' }]],
  ['loses its answer', [{ method: 'POST', path: '/powerOff', do: 'lose-reply' }]],
])('a hard stop that %s gets through at once', async (_, faults) => {
  const tenure = await stuck();
  await tenure.sim.set({ faults });

  const { endedAt } = await tenure.succeed('lab', hardStop);

  expect([await powerOf(tenure), endedAt < jan('07 09:30')]).toEqual(['off', true]);
});

test('an ordinary stop displaces nobody’s work, and a hard stop overtakes it', async () => {
  const tenure = await stuck();
  const waiting = await tenure.ask('lab', { action: 'power-off' });
  await tenure.skip(10);
  expect(await powerOf(tenure)).toBe('on');

  await tenure.succeed('lab', hardStop);

  expect([await powerOf(tenure), (await tenure.operation(waiting.id)).status]).toEqual(['off', 'cancelled']);
});

test('the end of its lease stops it', async () => {
  const tenure = await stuck({ lease: '1h' });

  await goTo(tenure, jan('07 10:05'));

  expect(await powerOf(tenure)).toBe('off');
});

test('a destroy deletes it', async () => {
  const tenure = await stuck();

  await tenure.succeed('lab', { action: 'destroy' });

  expect(await tenure.sim.inventory()).toEqual([]);
});
