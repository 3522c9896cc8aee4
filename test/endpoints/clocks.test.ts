// A clock that ran ahead has been put right, and what it stamped is in the future.
import { writeFileSync } from 'node:fs';
import { startQuickly } from '../support/platforms.ts';
import { onePerPlatform, settingsOf } from './support.ts';

const YEAR = 365 * 86_400_000;

async function whileAhead({ clock }, work) {
  clock.time += YEAR;
  const result = await work();
  clock.time -= YEAR;
  return result;
}

const catalog = async ({ api }, endpoint) => (await api.get(`/v1/endpoints/${endpoint}/catalog`)).body;

test.each(onePerPlatform)(
  'on $name, a login that was refused then is tried again, once',
  async ({ spec }) => {
    const tenure = await startQuickly();
    const { endpoint } = spec();
    const wrong = { username: 'tenure', password: 'hunter2', clientId: 'tenure', clientSecret: 'hunter2' };
    writeFileSync(settingsOf(tenure, endpoint).credentials.file, JSON.stringify(wrong));
    const refusals = async () => {
      expect((await catalog(tenure, endpoint)).code).toBe('login-refused');
      return (await tenure.sim.journal()).requests.filter(({ method }) => method === 'POST').length;
    };
    const before = await whileAhead(tenure, refusals);

    expect([await refusals(), await refusals()]).toEqual([2 * before, 2 * before]);
  },
);

test('a throttle from then holds nothing back, and a new one does', async () => {
  const tenure = await startQuickly();
  const throttled = async () => {
    await tenure.sim.set({
      faults: [{ method: 'GET', path: '/subscriptions/', do: 'status', status: 429, retryAfter: 120 }],
    });
    expect((await catalog(tenure, 'azure')).detail).toContain('fewer requests');
  };
  await whileAhead(tenure, throttled);

  expect(await catalog(tenure, 'azure')).toHaveProperty('items');

  await throttled();
  expect((await catalog(tenure, 'azure')).detail).toContain('fewer requests');
});
