// For tests: dynalite, an implementation of DynamoDB that is not Tenure's own. `tenure local` uses ./table.
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import {
  CreateTableCommand,
  type DynamoDBClient,
  ListTablesCommand,
  waitUntilTableExists,
} from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { indexAttributes, indexNames } from '../functions/aws/table-layout.ts';
import { listen, type Listening } from './listen.ts';
import { TABLE_NAME } from './table/keys.ts';

export { TABLE_NAME };

/** Serves DynamoDB's API from `path`, or from memory, to callers that sign with `accessKeyId`. */
export function startDynalite(path: string | undefined, accessKeyId: string): Promise<Listening> {
  const server = dynalite({ path, createTableMs: 0 });
  // On its own it answers anyone on this machine, web pages included.
  const [answer] = server.listeners('request') as RequestListener[];
  server.removeAllListeners('request').on('request', (request: IncomingMessage, response: ServerResponse) => {
    if (request.headers.authorization?.includes(`Credential=${accessKeyId}/`)) answer?.(request, response);
    else response.writeHead(403).end();
  });
  return listen(server);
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
