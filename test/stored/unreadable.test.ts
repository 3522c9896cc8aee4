import { openStore } from '../../functions/lifecycle/store/index.ts';
import { MemoryTable } from '../simulation/memory-table.ts';
import { StillClock } from '../support/still-clock.ts';

test('a record that could not be read back is never written', async () => {
  const clock = new StillClock();
  const { heartbeat } = openStore(new MemoryTable(), clock);
  const good = await heartbeat.replace('all', () => ({ tickedAt: clock.now(), resumedAt: clock.now() }));

  await expect(heartbeat.update('all', (last) => ({ ...last, cutShort: NaN }))).rejects.toThrow('cutShort');

  expect(await heartbeat.get('all')).toEqual(good);
});
