// Each format-N.jsonl is a table as that format's release stored it, row by row, and format-N-platforms.jsonl is what
// that release had done to the platforms. Neither is ever made again: a new format adds its own.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { DynamoTable } from '../../functions/aws/table.ts';
import { openStore } from '../../functions/lifecycle/store/index.ts';
import { ensureTable, TABLE_NAME } from '../../local/embedded-table.ts';
import { listen } from '../../local/listen.ts';
import { startCompany } from '../support/teams.ts';
import { receiver } from '../support/timekeeping.ts';
import { replayed } from './recorded-platforms.ts';

const SEALED_WITH = Buffer.alloc(32, 'dummy');

function linesOf(name) {
  const lines = readFileSync(`test/stored/${name}.jsonl`, 'utf8').trim().split('\n');
  return lines.map((line) =>
    JSON.parse(line, (key, value) => (key === 'B' ? Buffer.from(value, 'base64') : value)),
  );
}

export const rowsOf = (format) => linesOf(`format-${format}`);

export async function putRows(client, rows) {
  for (const Item of rows) await client.send(new PutItemCommand({ TableName: TABLE_NAME, Item }));
}

/** A data folder as version 0.1.0 of `tenure local` wrote it: the key, and a table kept by dynalite 4.0.0. */
export async function layOutFolder(folder, rows) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  writeFileSync(path.join(folder, 'key'), SEALED_WITH);
  const table = await listen(dynalite({ path: path.join(folder, 'table'), createTableMs: 0 }));
  const client = new DynamoDBClient({ endpoint: table.url });
  await ensureTable(client);
  await putRows(client, rows);
  client.destroy();
  await table.close();
}

/** Today's Tenure with the release's configuration, platforms and time. It is stopped, and its table is empty. */
export async function inPlaceOf(format) {
  const platforms = await replayed(linesOf(`format-${format}-platforms`));
  const hook = await receiver();
  let host;
  const { tenure } = await startCompany({
    onDisk: true,
    adjustHost: (given) => (host = given),
    byEndpoint: { ...platforms.endpoints, azure: { ...platforms.endpoints.azure, concurrency: 1 } },
    web: { approvals: ['destroy'], quota: { machines: 50 } },
    config: { lease: { default: '14d' }, notify: [{ webhook: hook.url }] },
  });
  await tenure.service.close();
  writeFileSync(path.join(tenure.options.data, 'key'), SEALED_WITH);
  tenure.clock.jumpTo(platforms.time);
  platforms.follow(tenure.clock);

  const client = () => host.aws.dynamoDb;
  return {
    tenure,
    platforms,
    hook,
    client,
    store: () => openStore(new DynamoTable(client(), TABLE_NAME), tenure.clock),
  };
}
