// dynalite's validations and actions, called from inside the SDK client.
// Encoding, signing and sending each table call would otherwise be most of what a scenario costs.
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { DynamoDBClient, DynamoDBServiceException } from '@aws-sdk/client-dynamodb';
import { ensureTable } from '../../local/embedded-table.ts';

const require = createRequire(import.meta.url);
const database = require('dynalite/db');
const { checkTypes, checkValidations, toLowerFirst } = require('dynalite/validations');

/** A copy in which `convert` has replaced each binary attribute. */
function withBinaries(value, convert) {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withBinaries(item, convert));
  const copy = {};
  for (const [key, inner] of Object.entries(value))
    if (inner !== undefined) copy[key] = key === 'B' ? convert(inner) : withBinaries(inner, convert);
  return copy;
}

async function answer(store, commandName, input) {
  const action = toLowerFirst(commandName.replace(/Command$/, ''));
  const { types, custom } = require(`dynalite/validations/${action}`);
  try {
    const data = checkTypes(
      withBinaries(input, (bytes) => Buffer.from(bytes).toString('base64')),
      types,
    );
    checkValidations(data, types, custom, store);
    const output = await promisify(require(`dynalite/actions/${action}`))(store, data);
    return { ...withBinaries(output, (text) => Buffer.from(text, 'base64')), $metadata: {} };
  } catch (error) {
    if (!error.statusCode) throw error;
    const { __type, message } = error.body;
    const $metadata = { httpStatusCode: error.statusCode };
    throw new DynamoDBServiceException({ name: __type.split('#')[1], message, $fault: 'client', $metadata });
  }
}

function serve(client, store) {
  client.config.cacheMiddleware = true;
  // Last of its step, so that the audit and the usage counters see every call first.
  client.middlewareStack.add(
    (_next, { commandName }) =>
      async ({ input }) => ({ output: await answer(store, commandName, input), response: {} }),
    { step: 'initialize', priority: 'low' },
  );
  return client;
}

/** A new table, as an `adjustHost` that gives it to every function. */
export async function inProcessTable() {
  const store = database.create({ createTableMs: 0 });
  await ensureTable(serve(new DynamoDBClient({}), store));
  return (host) => {
    serve(host.aws.dynamoDb, store);
    return host;
  };
}
