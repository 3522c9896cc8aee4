// Where each kind of record lives in the table, and how the indexes find it.
import { Event } from '../../model/api.ts';
import {
  ClaimRecord,
  DeploymentRecord,
  OperationRecord,
  OrderPart,
  SessionRecord,
  SlotsRecord,
  ThrottleRecord,
  WaiterRecord,
} from '../../model/records.ts';
import { digest } from '../rules/digest.ts';
import { Collection } from './collection.ts';
import type { Key, Table } from './ports/infrastructure.ts';

/** Spreads the due index's writes over partitions. Changing it would strand what is already due. */
export const dueShards = ['due#0', 'due#1', 'due#2', 'due#3'];

export const partitions = {
  deployments: (which: 'live' | 'gone') => `deployments#${which}`,
  keptDisks: 'disks',
  keptDisksFrom: (deployment: string) => `disks#${deployment.toLowerCase()}`,
  operations: 'operations',
  operationsOf: (deploymentId: string) => `operations#${deploymentId}`,
  trailOf: (deploymentId: string) => `trail#${deploymentId}`,
  lineFor: (endpoint: string) => `line#${endpoint}`,
};

export const trailKey = (sequence: number) => String(sequence).padStart(10, '0');

/** A time that is always past, so that what stays due never has to be moved in the index. */
const AT_EVERY_TICK = '1970-01-01T00:00:00.000Z';

function dueKey(at: string, id: string): Key {
  return { pk: `due#${parseInt(digest(id).slice(0, 4), 16) % dueShards.length}`, sk: `${at}#${id}` };
}

function deploymentIndexes({ name, gone, keptDisk, queue, transfers, ended, unsent }: DeploymentRecord) {
  const sk = name.toLowerCase();
  const busy = queue.length + transfers.length + ended.length + unsent.length > 0 || keptDisk?.takenBy;
  const due = busy ? { due: dueKey(AT_EVERY_TICK, sk) } : {};
  if (!keptDisk) return { ...due, list: { pk: partitions.deployments(gone ? 'gone' : 'live'), sk } };
  if (gone) return due;
  return {
    ...due,
    list: { pk: partitions.keptDisks, sk },
    history: { pk: partitions.keptDisksFrom(keptDisk.deployment), sk },
  };
}

function operationIndexes({ id, deploymentId, createdAt, outcome, commitChecked }: OperationRecord) {
  const sk = `${createdAt}#${id}`;
  return {
    list: { pk: partitions.operations, sk },
    history: { pk: partitions.operationsOf(deploymentId), sk },
    ...(!outcome && !commitChecked && { due: dueKey(AT_EVERY_TICK, id) }),
  };
}

export function openStore(table: Table) {
  return {
    search: table.search.bind(table),
    deployments: new Collection(table, {
      schema: DeploymentRecord,
      keyOf: (name: string) => ({ pk: `deployment#${name.toLowerCase()}`, sk: 'deployment' }),
      idOf: ({ name }) => name,
      indexesOf: deploymentIndexes,
    }),
    operations: new Collection(table, {
      schema: OperationRecord,
      keyOf: (id: string) => ({ pk: `operation#${id}`, sk: 'operation' }),
      idOf: ({ id }) => id,
      indexesOf: operationIndexes,
    }),
    orderParts: new Collection(table, {
      schema: OrderPart,
      keyOf: (id: string) => ({ pk: `order#${id}`, sk: 'part' }),
      idOf: ({ id }) => id,
    }),
    trail: new Collection(table, {
      schema: Event,
      keyOf: ({ deploymentId, sequence }: Event) => ({
        pk: partitions.trailOf(deploymentId),
        sk: trailKey(sequence),
      }),
      idOf: (event) => event,
    }),
    slots: new Collection(table, {
      schema: SlotsRecord,
      keyOf: (endpoint: string) => ({ pk: `endpoint#${endpoint}`, sk: 'slots' }),
      idOf: ({ endpoint }) => endpoint,
    }),
    waiters: new Collection(table, {
      schema: WaiterRecord,
      keyOf: ({ endpoint, since, operationId }: WaiterRecord) => ({
        pk: partitions.lineFor(endpoint),
        sk: `${since}#${operationId}`,
      }),
      idOf: (waiter) => waiter,
    }),
    sessions: new Collection(table, {
      schema: SessionRecord,
      keyOf: (endpoint: string) => ({ pk: `endpoint#${endpoint}`, sk: 'session' }),
      idOf: ({ endpoint }) => endpoint,
    }),
    throttles: new Collection(table, {
      schema: ThrottleRecord,
      keyOf: (endpoint: string) => ({ pk: `endpoint#${endpoint}`, sk: 'throttle' }),
      idOf: ({ endpoint }) => endpoint,
    }),
    claims: new Collection<ClaimRecord, { endpoint: string; platformId: string }>(table, {
      schema: ClaimRecord,
      keyOf: ({ endpoint, platformId }) => ({
        pk: `claim#${endpoint}#${platformId}`,
        sk: 'claim',
      }),
      idOf: (claim) => claim,
    }),
  };
}

export type Store = ReturnType<typeof openStore>;
