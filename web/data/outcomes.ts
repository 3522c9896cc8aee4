// How the operations that a person has started are ending.
import { queryOptions } from '@tanstack/react-query';
import pLimit from 'p-limit';
import type { Operation } from '../../client/index.ts';
import { api, cache } from './api.ts';

const AT_A_TIME = 4;
const LEAST_PAUSE_MS = 1000;
/** So that a large bulk action makes no more than five requests a second. */
const PAUSE_FOR_EACH_MS = 200;
const AT_REST_MS = 15_000;

export const isDealtWith = ({ retriedBy }: Operation) => retriedBy !== null;

export const isTrouble = (operation: Operation) =>
  operation.done && (operation.error !== null || operation.warnings.length > 0) && !isDealtWith(operation);

/** The operations of one bulk action. Those that have succeeded are not read again. */
export const bulkQuery = (bulkId: string, ids: string[]) =>
  queryOptions({
    queryKey: ['bulk', bulkId],
    queryFn: ({ queryKey }) => {
      const known = cache.getQueryData<Operation[]>(queryKey) ?? [];
      const settled = new Map(
        known.filter(({ status }) => status === 'succeeded').map((one) => [one.id, one]),
      );
      return pLimit(AT_A_TIME).map(ids, (id) => settled.get(id) ?? api.operation(id));
    },
    refetchInterval: ({ state: { data = [] } }) => {
      const ended = data.filter(({ done }) => done).length;
      if (ended === ids.length) return false;
      const toRead = ids.length - data.filter(({ status }) => status === 'succeeded').length;
      const onlyWaits = ended + data.filter(({ lapsesAt }) => lapsesAt).length === ids.length;
      return Math.max(onlyWaits ? AT_REST_MS : LEAST_PAUSE_MS, toRead * PAUSE_FOR_EACH_MS);
    },
  });
