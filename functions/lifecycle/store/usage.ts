// Where usage is filed. Each kind shares a partition, so that a report reads it by the page and not by the item.
import { MeteringRecord, MonthRecord, ReadingRecord } from '../../../model/records/usage.ts';
import { readingExpiresAt } from '../../rules/cost/meter.ts';
import type { Key, Table } from '../ports/infrastructure.ts';
import { Collection } from './collection.ts';

export const READINGS = 'readings';

export const usageIn = (month: string) => `usage#${month}`;

export function usageCollections(table: Table, expiring: (at: string, id: string) => { due: Key }) {
  return {
    readings: new Collection(table, {
      schema: ReadingRecord,
      keyOf: (deploymentId: string) => ({ pk: READINGS, sk: deploymentId }),
      idOf: ({ deploymentId }) => deploymentId,
      indexesOf(reading) {
        const expiresAt = readingExpiresAt(reading);
        return expiresAt ? expiring(expiresAt, `reading:${reading.deploymentId}`) : {};
      },
    }),
    months: new Collection<MonthRecord, Pick<MonthRecord, 'month' | 'deploymentId' | 'part'>>(table, {
      schema: MonthRecord,
      keyOf: ({ month, deploymentId, part }) => ({ pk: usageIn(month), sk: `${deploymentId}#${part}` }),
      idOf: (record) => record,
    }),
    metering: new Collection(table, {
      schema: MeteringRecord,
      keyOf: () => ({ pk: 'metering', sk: 'metering' }),
      idOf: () => 'all' as const,
    }),
  };
}
