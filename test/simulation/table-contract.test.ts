// The simulation proves something only if its table behaves as the real one does.
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { DynamoTable } from '../../functions/aws/table.ts';
import { ensureTable, startDynalite, TABLE_NAME } from '../../local/embedded-table.ts';
import { afterTest } from '../support/cleanup.ts';
import { MemoryTable } from './memory-table.ts';

async function onDynalite() {
  const { url, close } = await startDynalite(undefined, 'dummy');
  const client = new DynamoDBClient({ endpoint: url });
  afterTest(close);
  afterTest(() => client.destroy());
  await ensureTable(client);
  return new DynamoTable(client, TABLE_NAME);
}

const item = (sk, version = 1, more = {}) => ({
  pk: 'p',
  sk,
  format: 1,
  version,
  data: `"${sk} ${version}"`,
  indexes: {},
  ...more,
});
const dueAt = (sk) => ({ indexes: { due: { pk: 'due', sk } } });

describe.each([
  ['DynamoDB’s API', onDynalite],
  ['memory', async () => new MemoryTable()],
])('the table in %s', (_, open) => {
  test('a write succeeds only over the version before it', async () => {
    const table = await open();

    const written = [];
    for (const version of [2, 1, 1, 3, 2]) written.push(await table.put(item('a', version)));

    expect(written).toEqual([false, true, false, false, true]);
    expect(await table.get({ pk: 'p', sk: 'a' })).toEqual(item('a', 2));
  });

  test('of simultaneous writes, one wins', async () => {
    const table = await open();

    const written = await Promise.all(
      [1, 2, 3].map((writer) => table.put(item('a', 1, { data: `${writer}` }))),
    );

    expect(written.filter(Boolean)).toHaveLength(1);
    expect((await table.get({ pk: 'p', sk: 'a' })).data).toBe(`${written.indexOf(true) + 1}`);
  });

  test('a large record comes back as it was, and a removed one can be written anew', async () => {
    const table = await open();
    const large = item('a', 1, { data: JSON.stringify('é'.repeat(500_000)) });

    await table.put(large);
    expect(await table.get(large)).toEqual(large);
    await table.remove(large);

    expect([await table.get(large), await table.put(item('a'))]).toEqual([undefined, true]);
  });

  test('a query keeps to its partition, its order, its start and its limit', async () => {
    const table = await open();
    for (const each of [item('b'), item('a'), item('B'), item('c'), item('a', 1, { pk: 'other' })])
      await table.put(each);
    const keys = async (range) => (await table.query('p', range)).map(({ sk }) => sk);

    expect(await keys({ limit: 9 })).toEqual(['B', 'a', 'b', 'c']);
    expect(await keys({ limit: 1, after: 'a' })).toEqual(['b']);
    expect(await keys({ limit: 9, after: 'b', descending: true })).toEqual(['a', 'B']);
  });

  test('an index follows an item in, about and out', async () => {
    const table = await open();
    const due = async () =>
      (await table.search('due', 'due', { limit: 9 })).map(({ key, sortKey }) => `${key.sk} at ${sortKey}`);

    for (const each of [item('a', 1, dueAt('2')), item('b', 1, dueAt('1')), item('c')]) await table.put(each);
    expect(await due()).toEqual(['b at 1', 'a at 2']);
    for (const each of [item('a', 2, dueAt('0')), item('b', 2)]) await table.put(each);

    expect(await due()).toEqual(['a at 0']);
  });
});
