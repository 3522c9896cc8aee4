// The four calls that Tenure makes of DynamoDB. An option that is not listed here is refused.
import * as z from 'zod';
import { indexAttributes, indexNames } from '../../functions/aws/table-layout.ts';
import { type Actions, ServiceError } from '../aws-front.ts';
import { holds, keyCondition } from './conditions.ts';
import type { Change, Database } from './database.ts';
import { END, indexRows, itemKey, partitionPrefix, type Row, sortPrefix, TABLE_NAME } from './keys.ts';

/** Bounds the memory of one answer, as DynamoDB's page of 1 MB does. */
const MOST_IN_A_PAGE = 1000;

const Attributes = z.record(z.string(), z.partialRecord(z.enum(['S', 'N', 'B']), z.string()));
const Call = z.strictObject({ TableName: z.literal(TABLE_NAME) });
const Read = Call.extend({ ConsistentRead: z.boolean().optional() });
const Write = Call.extend({
  ConditionExpression: z.string().optional(),
  ExpressionAttributeValues: Attributes.default({}),
});

const GetItem = Read.extend({ Key: Attributes });
const PutItem = Write.extend({ Item: Attributes });
const DeleteItem = Write.extend({ Key: Attributes });
const Query = Read.extend({
  IndexName: z.enum(indexNames).optional(),
  KeyConditionExpression: z.string(),
  ExpressionAttributeValues: Attributes,
  ScanIndexForward: z.boolean().default(true),
  Limit: z.int().min(1).default(MOST_IN_A_PAGE),
  ExclusiveStartKey: Attributes.optional(),
});

export function dynamoDbActions(database: Database): Actions {
  return {
    GetItem: async (body) => ({ Item: await database.get(itemKey(GetItem.parse(body).Key)) }),

    PutItem(body) {
      const write = PutItem.parse(body);
      return replace(database, itemKey(write.Item), write.Item, write);
    },

    DeleteItem(body) {
      const write = DeleteItem.parse(body);
      return replace(database, itemKey(write.Key), undefined, write);
    },

    Query: (body) => query(database, Query.parse(body)),
  };
}

/** An item and its index rows change in one write, so no crash can part them. */
async function replace(database: Database, key: string, item: Row | undefined, write: z.infer<typeof Write>) {
  const { ConditionExpression: condition, ExpressionAttributeValues: values } = write;
  await database.change(key, (current) => {
    if (condition && !holds(condition, values, current))
      throw new ServiceError('ConditionalCheckFailedException', 'The conditional request failed');
    const [before, after] = [new Map(indexRows(current)), new Map(indexRows(item))];
    const changes: Change[] = [item ? { type: 'put', key, value: item } : { type: 'del', key }];
    for (const old of before.keys()) if (!after.has(old)) changes.push({ type: 'del', key: old });
    for (const [added, value] of after)
      if (!before.has(added)) changes.push({ type: 'put', key: added, value });
    return changes;
  });
  return {};
}

async function query(database: Database, request: z.infer<typeof Query>) {
  const { IndexName: index, ScanIndexForward: isForward, ExclusiveStartKey: start } = request;
  const names = index ? indexAttributes(index) : { pk: 'pk', sk: 'sk' };
  const { pk, above, below } = keyCondition(
    request.KeyConditionExpression,
    names,
    request.ExpressionAttributeValues,
  );
  const prefix = partitionPrefix(index, pk);
  const startKey = start && (index ? indexRows(start)[0]?.[0] : itemKey(start));
  const limit = Math.min(request.Limit, MOST_IN_A_PAGE);

  const Items = await database.range({
    gt: prefix + (above ? sortPrefix(above) + END : ''),
    lt: prefix + (below ? sortPrefix(below) : END),
    ...(startKey && { [isForward ? 'gt' : 'lt']: startKey }),
    reverse: !isForward,
    limit,
  });
  const keyNames = ['pk', 'sk', names.pk, names.sk];
  const last = Items[limit - 1];
  const LastEvaluatedKey = last && Object.fromEntries(keyNames.map((name) => [name, last[name]]));
  return { Items, Count: Items.length, LastEvaluatedKey };
}
