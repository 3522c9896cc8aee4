import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { DynamoDBClient, PutItemCommand, ScanCommand } from '@aws-sdk/client-dynamodb';
import fc from 'fast-check';
import { DynamoTable } from '../../functions/aws/table.ts';
import { addDeadLetter, LARGEST_DEAD_LETTER_FILE_BYTES } from '../../local/dead-letters.ts';
import { ensureTable, startDynalite, TABLE_NAME } from '../../local/embedded-table.ts';
import { afterTest, temporaryFolder } from '../support/cleanup.ts';
import { startTenure } from '../support/tenure.ts';

async function embedded({ onDisk = true } = {}) {
  let client;
  const tenure = await startTenure({ onDisk, adjustHost: (host) => ((client = host.aws.dynamoDb), host) });
  // A client of its own, since the functions' are held to what the stack allows them.
  const own = new DynamoDBClient({ endpoint: await client.config.endpoint() });
  afterTest(() => own.destroy());
  return { client: own, table: new DynamoTable(own, TABLE_NAME), data: tenure.options.data };
}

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
  data: '{}',
  indexes: {},
  ...more,
});

function bytesIn(folder) {
  const files = readdirSync(folder, { recursive: true }).map((file) => path.join(folder, file));
  return files.reduce((sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
}

test.each([true, false])('any calls get the answers that dynalite gives (on disk: %s)', async (onDisk) => {
  const [{ table }, reference] = [await embedded({ onDisk }), await onDynalite()];
  const pk = fc.constantFrom('p', 'pp');
  const sk = fc.constantFrom('a', 'a#1', 'ab', 'B', '~', 'é');
  const range = fc.record(
    { limit: fc.integer({ min: 1, max: 5 }), after: sk, descending: fc.boolean() },
    { requiredKeys: ['limit'] },
  );
  const indexes = fc.record(
    { due: fc.record({ pk, sk }), list: fc.record({ pk, sk }) },
    { requiredKeys: [] },
  );
  const written = fc
    .record({
      pk,
      sk,
      version: fc.integer({ min: 1, max: 3 }),
      data: fc.constantFrom('1', 'x'.repeat(3000)),
      indexes,
    })
    .map((fields) => ({ format: 1, ...fields }));
  const call = fc.oneof(
    { weight: 4, arbitrary: fc.tuple(fc.constant('put'), written) },
    fc.tuple(fc.constantFrom('get', 'remove'), fc.record({ pk, sk })),
    fc.tuple(fc.constant('query'), pk, range),
    fc.tuple(fc.constant('search'), fc.constantFrom('due', 'list'), pk, range),
  );

  for (const [method, ...args] of fc.sample(call, { numRuns: 500, seed: 1 }))
    expect([method, args, await table[method](...args)]).toEqual([
      method,
      args,
      await reference[method](...args),
    ]);
});

test('of simultaneous writes, one wins', async () => {
  const { table } = await embedded();

  const written = await Promise.all(['1', '2', '3'].map((data) => table.put(item('a', 1, { data }))));

  expect(written.filter(Boolean)).toHaveLength(1);
  expect((await table.get(item('a'))).data).toBe(`${written.indexOf(true) + 1}`);
});

test('a read of more than a page goes on where the page ended, either way', async () => {
  const { table } = await embedded({ onDisk: false });
  const keys = Array.from({ length: 1005 }, (_, index) => `${index}`.padStart(4, '0'));
  for (const sk of keys) await table.put(item(sk, 1, { indexes: { list: { pk: 'all', sk } } }));

  const forward = await table.query('p', { limit: 2000 });
  const backward = await table.search('list', 'all', { limit: 2000, after: '1003', descending: true });

  expect(forward.map(({ sk }) => sk)).toEqual(keys);
  expect(backward.map(({ sortKey }) => sortKey)).toEqual(keys.slice(0, 1003).reverse());
});

test('a call or a condition that it does not know is refused, and nothing is written', async () => {
  const { client, table } = await embedded();
  const put = { TableName: TABLE_NAME, Item: { pk: { S: 'p' }, sk: { S: 'a' } } };

  await expect(client.send(new ScanCommand({ TableName: TABLE_NAME }))).rejects.toThrow(
    'does not serve Scan',
  );
  await expect(client.send(new PutItemCommand({ ...put, ReturnValues: 'ALL_OLD' }))).rejects.toThrow(
    'ReturnValues',
  );
  await expect(
    client.send(
      new PutItemCommand({ ...put, ConditionExpression: 'attribute_not_exists(pk) OR size(pk) > 1' }),
    ),
  ).rejects.toThrow('cannot work out');
  expect(await table.get(item('a'))).toBeUndefined();
});

test('the data folder does not keep every version that a record has had', async () => {
  const { table, data } = await embedded();
  const text = randomBytes(225_000).toString('base64');
  for (const sk of 'abcdefghijklmnopqrstuvwxyz') await table.put(item(sk));

  for (let version = 1; version <= 300; version++) {
    await table.put(item('large', version, { pk: 'other', data: text }));
    await table.query('p', { limit: 1 });
  }

  // That wrote 90 MB. LevelDB lets at most 12 files of 4 MB wait for a compaction.
  expect(bytesIn(data)).toBeLessThan(60_000_000);
});

test('dead letters do not fill the disk, and the latest are kept', () => {
  const folder = temporaryFolder();
  const padding = 'x'.repeat(LARGEST_DEAD_LETTER_FILE_BYTES / 2);
  const numbersIn = (file) =>
    readFileSync(path.join(folder, file), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).number);

  for (const number of [1, 2, 3, 4, 5]) addDeadLetter(folder, JSON.stringify({ number, padding }));

  expect(readdirSync(folder).sort().map(numbersIn)).toEqual([[3, 4], [5]]);
});
