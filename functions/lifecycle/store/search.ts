// Where the pointers and the tallies live in the table.
import { CountedRecord, PointerRecord, TallyRecord } from '../../../model/search.ts';
import { digest } from '../../rules/digest.ts';
import type { Table } from '../ports/infrastructure.ts';
import { Collection } from './collection.ts';
import { listed } from './partitions.ts';

/** Spreads the counting, so that many writers seldom meet. Changing it would miscount every deployment. */
export const TALLY_SHARDS = 8;

export const tallyShardOf = (deployment: string) =>
  String(parseInt(digest(deployment).slice(0, 4), 16) % TALLY_SHARDS);

export const searchPartitions = {
  pointersTo: (deployment: string) => `pointers#${deployment.toLowerCase()}`,
  /** Hashed, since a tag or a search may be longer than a key can be. */
  pointedBy: (partition: string) => `match#${digest(partition)}`,
  tallies: 'tallies',
};

export const pointerKey = ({ partition, sortKey }: PointerRecord) => digest(partition, sortKey);

export function searchCollections(table: Table) {
  return {
    pointers: new Collection(table, {
      schema: PointerRecord,
      keyOf: (pointer: PointerRecord) => ({
        pk: searchPartitions.pointersTo(pointer.deployment),
        sk: pointerKey(pointer),
      }),
      idOf: (pointer) => pointer,
      indexesOf: ({ team, partition, sortKey }) =>
        listed(team, searchPartitions.pointedBy(partition), sortKey),
    }),
    tallies: new Collection(table, {
      schema: TallyRecord,
      keyOf: (shard: string) => ({ pk: searchPartitions.tallies, sk: shard }),
      idOf: ({ shard }) => shard,
    }),
    counted: new Collection(table, {
      schema: CountedRecord,
      keyOf: (deployment: string) => ({ pk: `counted#${deployment}`, sk: 'counted' }),
      idOf: ({ deployment }) => deployment,
    }),
  };
}
