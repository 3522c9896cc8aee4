import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import {
  CreateTableCommand,
  type DynamoDBClient,
  ListTablesCommand,
  paginateScan,
  PutItemCommand,
  waitUntilTableExists,
} from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { Level } from 'level';
import { indexAttributes, indexNames } from '../functions/aws/table-layout.ts';
import { messageOf } from '../model/problem.ts';
import { listen, type Listening } from './listen.ts';

export const TABLE_NAME = 'Tenure';

/** Serves DynamoDB's API from `path`, or from memory, to callers that sign with `accessKeyId`. */
export async function startDynalite(path: string | undefined, accessKeyId: string): Promise<Listening> {
  if (path) await checkNotInUse(path);
  const server = dynalite({ path, createTableMs: 0 });
  // On its own it answers anyone on this machine, web pages included.
  const [answer] = server.listeners('request') as RequestListener[];
  server.removeAllListeners('request').on('request', (request: IncomingMessage, response: ServerResponse) => {
    if (request.headers.authorization?.includes(`Credential=${accessKeyId}/`)) answer?.(request, response);
    else response.writeHead(403).end();
  });
  return listen(server);
}

/** dynalite would crash at its first request, with nothing to say why. */
async function checkNotInUse(path: string): Promise<void> {
  const database = new Level(path);
  await database.open().catch((error: unknown) => {
    const { cause } = error as { cause?: { code?: string } };
    if (cause?.code === 'LEVEL_LOCKED') throw new Error('Another tenure local is using this data folder.');
    throw new Error(`The table in ${path} cannot be opened: ${messageOf(cause ?? error)}`);
  });
  await database.close();
}

export async function ensureTable(client: DynamoDBClient): Promise<void> {
  const { TableNames = [] } = await client.send(new ListTablesCommand());
  if (TableNames.includes(TABLE_NAME)) return;

  const table = { pk: 'pk', sk: 'sk' };
  const keySchema = ({ pk, sk }: typeof table) => [
    { AttributeName: pk, KeyType: 'HASH' as const },
    { AttributeName: sk, KeyType: 'RANGE' as const },
  ];
  await client.send(
    new CreateTableCommand({
      TableName: TABLE_NAME,
      BillingMode: 'PAY_PER_REQUEST',
      KeySchema: keySchema(table),
      AttributeDefinitions: [table, ...indexNames.map(indexAttributes)]
        .flatMap(({ pk, sk }) => [pk, sk])
        .map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
      GlobalSecondaryIndexes: indexNames.map((IndexName) => ({
        IndexName,
        KeySchema: keySchema(indexAttributes(IndexName)),
        Projection: { ProjectionType: 'KEYS_ONLY' },
      })),
    }),
  );
  await waitUntilTableExists(
    { client, minDelay: 0.01, maxDelay: 0.1, maxWaitTime: 10 },
    { TableName: TABLE_NAME },
  );
}

/**
 * dynalite writes an item's index rows before the item, so a crash can lose a row that the item still needs.
 * Writing the item again restores it. Rows that are left over do no harm, since an index only names candidates.
 */
export async function mendIndexes(client: DynamoDBClient): Promise<void> {
  const movable = {
    FilterExpression: 'attribute_exists(duePk) OR sk = :head',
    ExpressionAttributeValues: { ':head': { S: 'deployment' } },
  };
  for await (const { Items = [] } of paginateScan({ client }, { TableName: TABLE_NAME, ...movable })) {
    for (const Item of Items) await client.send(new PutItemCommand({ TableName: TABLE_NAME, Item }));
  }
}
