import { randomUUID } from 'node:crypto';
import { DynamoDBClient, GetItemCommand, PutItemCommand, QueryCommand } from '@aws-sdk/client-dynamodb';
import { DynamoTable } from '../../functions/aws/table.ts';
import { ensureTable, startDynalite, TABLE_NAME } from '../../local/embedded-table.ts';
import { awsError, connectionReset, inputsOf, mocked, onTheWire } from '../support/aws-faults.ts';
import { afterTest } from '../support/cleanup.ts';

const item = (version, data = randomUUID()) => ({ pk: 'p', sk: 's', format: 1, version, data, indexes: {} });
const keyOf = (sk) => ({ pk: { S: 'p' }, sk: { S: sk } });
const row = (sk) => ({ ...keyOf(sk), dueSk: { S: sk } });

function mockedTable() {
  const { client, mock } = mocked(DynamoDBClient);
  return { table: new DynamoTable(client, 'Records'), mock };
}

describe('paging', () => {
  test.each([
    ['a query', async (table) => (await table.query('p', { limit: 5 })).map(({ sk }) => sk)],
    [
      'a search',
      async (table) => (await table.search('due', 'p', { limit: 5 })).map(({ sortKey }) => sortKey),
    ],
  ])('%s goes on past an empty page that has a next one', async (_, read) => {
    const { table, mock } = mockedTable();
    mock
      .on(QueryCommand)
      .resolvesOnce({ Items: [row('a')], LastEvaluatedKey: keyOf('a') })
      .resolvesOnce({ Items: [], LastEvaluatedKey: keyOf('b') })
      .resolvesOnce({ Items: [row('c')] });

    expect(await read(table)).toEqual(['a', 'c']);
    expect(inputsOf(mock, QueryCommand)).toMatchObject([
      { Limit: 5, ExclusiveStartKey: undefined },
      { Limit: 4, ExclusiveStartKey: keyOf('a') },
      { Limit: 4, ExclusiveStartKey: keyOf('b') },
    ]);
  });

  test('it stops at the limit, though there is a next page', async () => {
    const { table, mock } = mockedTable();
    mock.on(QueryCommand).resolves({ Items: [row('a')], LastEvaluatedKey: keyOf('a') });

    expect(await table.query('p', { limit: 1 })).toHaveLength(1);
    expect(mock.calls()).toHaveLength(1);
  });
});

test('reads of the table ask for consistency, which an index would refuse', async () => {
  const { table, mock } = mockedTable();
  mock.resolves({});

  await table.get({ pk: 'p', sk: 's' });
  await table.query('p', { limit: 1 });
  await table.search('due', 'p', { limit: 1 });

  expect(mock.calls().map(({ args }) => args[0].input.ConsistentRead)).toEqual([true, true, false]);
});

describe.each(['ProvisionedThroughputExceededException', 'ThrottlingException'])('%s', (name) => {
  test('is not taken for a lost race', async () => {
    const { table, mock } = mockedTable();
    mock.on(PutItemCommand).rejects(awsError(name));

    await expect(table.put(item(1))).rejects.toMatchObject({ name });
  });

  test('is not taken for a missing item, or for the last page', async () => {
    const { table, mock } = mockedTable();
    mock.on(GetItemCommand).rejects(awsError(name));
    mock
      .on(QueryCommand)
      .resolvesOnce({ Items: [row('a')], LastEvaluatedKey: keyOf('a') })
      .rejects(awsError(name));

    await expect(table.get({ pk: 'p', sk: 's' })).rejects.toMatchObject({ name });
    await expect(table.query('p', { limit: 5 })).rejects.toMatchObject({ name });
  });
});

// It is the SDK that sends the write again and the store that judges it, so neither is mocked.
describe('a conditional write whose reply was lost', () => {
  async function tables(meanwhile) {
    const store = await startDynalite(undefined, 'dummy');
    afterTest(() => store.close());
    const [steady, unlucky] = [1, 2].map(() => new DynamoDBClient({ endpoint: store.url }));
    await ensureTable(steady);
    const other = new DynamoTable(steady, TABLE_NAME);
    const sent = [];
    onTheWire(unlucky, async (name, _, send) => {
      sent.push(name);
      const reply = await send();
      if (sent.length > 1) return reply;
      await meanwhile?.(other);
      throw connectionReset();
    });
    return { table: new DynamoTable(unlucky, TABLE_NAME), other, sent };
  }

  test.each([1, 2])('does not lose to itself, at version %i', async (version) => {
    const { table, other, sent } = await tables();
    if (version > 1) await other.put(item(1));

    expect(await table.put(item(version, 'ours'))).toBe(true);

    expect(sent).toEqual(['PutItemCommand', 'PutItemCommand']);
    expect(await other.get(item(version))).toEqual(item(version, 'ours'));
    expect(await other.put(item(version, 'ours'))).toBe(false);
  });

  test('never overwrites what someone wrote before it was sent again', async () => {
    const { table, other } = await tables((writer) => writer.put(item(2, 'theirs')));

    expect(await table.put(item(1, 'ours'))).toBe(false);

    expect(await other.get(item(2))).toEqual(item(2, 'theirs'));
  });
});
