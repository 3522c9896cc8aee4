import { metered } from '../../bench/virtual/metered-table.ts';
import { playMorning } from '../../bench/virtual/play-morning.ts';
import { MemoryTable } from './memory-table.ts';

test('capacity units are counted by DynamoDB’s rules, indexes and failed conditions too', async () => {
  const meter = { reads: 0, readUnits: 0, writeUnits: 0 };
  const table = metered(new MemoryTable(), meter);
  const item = (version, due) => ({
    pk: 'a',
    sk: 'b',
    format: 1,
    version,
    data: 'x'.repeat(1500),
    indexes: { due: { pk: 'due', sk: due }, list: { pk: 'all', sk: 'a' } },
  });
  const spentOn = async (work) => {
    Object.assign(meter, { readUnits: 0, writeUnits: 0 });
    await work();
    return meter.readUnits + meter.writeUnits;
  };

  expect(await spentOn(() => table.put(item(1, 'monday')))).toBe(2 + 2);
  expect(await spentOn(() => table.put(item(2, 'monday')))).toBe(2);
  expect(await spentOn(() => table.put(item(3, 'friday')))).toBe(2 + 2);
  expect(await spentOn(() => table.put(item(3, 'sunday')))).toBe(2);
  expect(await spentOn(() => table.get(item(3)))).toBe(1);
  expect(await spentOn(() => table.search('due', 'due', { limit: 10 }))).toBe(0.5);
});

test('a morning’s starts fill the slots and no more, and none goes ahead of a person', async () => {
  expect(await playMorning(30)).toMatchObject({
    mostAtOnce: 20,
    aheadOfPerson: 0,
    idleTick: { transitions: 0 },
  });
});
