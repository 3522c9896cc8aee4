// Where each kind of record lives in the table, and how the indexes find it.
import { Event } from '../../../model/api.ts';
import { DeploymentRecord } from '../../../model/records/deployment.ts';
import {
  ClaimRecord,
  EarlierLoginRecord,
  EndpointNamesRecord,
  OwnersRecord,
} from '../../../model/installation.ts';
import {
  BackfillRecord,
  DestroysRecord,
  EarlyStartsRecord,
  HeartbeatRecord,
  PausesRecord,
  ScheduleRecord,
} from '../../../model/records/automation.ts';
import { DeliveryRecord, PacingRecord, SigningKeyRecord } from '../../../model/records/delivery.ts';
import {
  SessionRecord,
  SlotsRecord,
  ThrottleRecord,
  TimingsRecord,
  WaiterRecord,
} from '../../../model/records/endpoint.ts';
import { PartRecord } from '../../../model/records/format.ts';
import { OperationRecord } from '../../../model/records/operation.ts';
import { QuotaRecord } from '../../../model/records/quota.ts';
import { MemberRecord, RolloutRecord } from '../../../model/records/rollout.ts';
import { metered } from '../../rules/cost/meter.ts';
import { digest } from '../../rules/digest.ts';
import { forgottenAt } from '../../rules/notices/delivery.ts';
import { requestExpiresAt, stepsExpireAt } from '../../rules/operations/retention.ts';
import { isListed } from '../../rules/search/listing.ts';
import { isSettled } from '../../rules/status/status.ts';
import { byTime } from '../../rules/time.ts';
import { Collection } from './collection.ts';
import { dueShards, listed, memberKey, partitions, trailKey } from './partitions.ts';
import { searchCollections } from './search.ts';
import { migrateDeployment, migrateOperation } from './migrations.ts';
import { usageCollections } from './usage.ts';
import type { Clock, Key, Table } from '../ports/infrastructure.ts';
import { OfferingRecord } from '../../../model/offering.ts';

/** A time that is always past, so that what stays due never has to be moved in the index. */
const AT_EVERY_TICK = '1970-01-01T00:00:00.000Z';

function dueIndex(at: string | undefined, id: string): { due?: Key } {
  const pk = `due#${parseInt(digest(id).slice(0, 4), 16) % dueShards.length}`;
  return at ? { due: { pk, sk: `${at}#${id}` } } : {};
}

function expiringIndex(at: string, id: string): { due: Key } {
  return { due: { pk: partitions.expiring, sk: `${at}#${id}` } };
}

/** The open operations that sort after this are those that the tick has not seen in a queue yet. */
export const UNCHECKED = 'new';

/** A kind of which there is one record. */
const single = (name: string) => ({ keyOf: () => ({ pk: name, sk: name }), idOf: () => 'all' as const });

function deploymentIndexes(record: DeploymentRecord) {
  const { name, team, gone, keptDisk, work } = record;
  const { schedule } = record.desired;
  const sk = name.toLowerCase();
  const isWorking = work.queue.length > 0 && !record.work.inLineUntil;
  const busy = isWorking || !isSettled(record) || keptDisk?.takenBy;
  const isOver = gone && !record.hooks?.calls.length;
  const reviewAt = isOver || keptDisk ? undefined : record.automation.reviewAt;
  const [next] = [reviewAt, record.work.inLineUntil, ...work.pending.map(({ lapsesAt }) => lapsesAt)]
    .filter((time) => time !== undefined)
    .sort(byTime);
  const due = isListed(record)
    ? dueIndex(busy ? AT_EVERY_TICK : next, sk)
    : { due: { pk: partitions.unlisted, sk } };
  if (!keptDisk) {
    return {
      ...due,
      ...listed(team, partitions.deployments(gone ? 'gone' : 'live'), sk),
      ...(schedule && !gone && { history: { pk: partitions.usersOf(schedule.name), sk } }),
    };
  }
  if (gone) return due;
  return {
    ...due,
    ...listed(team, partitions.keptDisks, sk),
    history: { pk: partitions.keptDisksFrom(keptDisk.deployment), sk },
  };
}

function operationIndexes(operation: OperationRecord) {
  const { id, deploymentId, team, createdAt, outcome, commitChecked } = operation;
  const expiresAt = requestExpiresAt(operation);
  const sk = `${createdAt}#${id}`;
  return {
    ...listed(team, partitions.operations, sk),
    history: { pk: partitions.operationsOf(deploymentId), sk },
    ...(expiresAt && expiringIndex(expiresAt, id)),
    ...(!outcome && {
      due: { pk: partitions.openOperations, sk: `${commitChecked ? 'checked' : UNCHECKED}#${sk}` },
    }),
  };
}

export function openStore(table: Table, clock: Pick<Clock, 'now'>) {
  return {
    search: table.search.bind(table),
    ...searchCollections(table),
    deployments: new Collection(table, {
      schema: DeploymentRecord,
      migrate: migrateDeployment,
      keyOf: (name: string) => ({ pk: `deployment#${name.toLowerCase()}`, sk: 'deployment' }),
      idOf: ({ name }) => name,
      indexesOf: deploymentIndexes,
      derive: (record) => metered(record, clock.now()),
    }),
    ...usageCollections(table, expiringIndex),
    operations: new Collection(table, {
      schema: OperationRecord,
      migrate: migrateOperation,
      keyOf: (id: string) => ({ pk: `operation#${id}`, sk: 'operation' }),
      idOf: ({ id }) => id,
      indexesOf: operationIndexes,
    }),
    parts: new Collection(table, {
      schema: PartRecord,
      keyOf: (id: string) => ({ pk: `order#${id}`, sk: 'part' }),
      idOf: ({ id }) => id,
    }),
    trail: new Collection<Event, Pick<Event, 'deploymentId' | 'sequence'>>(table, {
      schema: Event,
      keyOf: ({ deploymentId, sequence }) => ({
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
      keyOf: ({ endpoint, since, operationId, isAutomatic }: WaiterRecord) => ({
        pk: partitions.lineFor(endpoint),
        // People go before schedules and leases.
        sk: `${Number(isAutomatic)}#${since}#${operationId}`,
      }),
      idOf: (waiter) => waiter,
    }),
    timings: new Collection(table, {
      schema: TimingsRecord,
      keyOf: (work: string) => ({ pk: `timings#${work}`, sk: 'timings' }),
      idOf: ({ work }) => work,
    }),
    quotas: new Collection(table, {
      schema: QuotaRecord,
      keyOf: (team: string) => ({ pk: `team#${team}`, sk: 'quota' }),
      idOf: ({ team }) => team,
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
    schedules: new Collection(table, {
      schema: ScheduleRecord,
      keyOf: (name: string) => ({ pk: `schedule#${name.toLowerCase()}`, sk: 'schedule' }),
      idOf: ({ name }) => name,
      indexesOf: ({ name, spreadAt }) => ({
        list: { pk: partitions.schedules, sk: name.toLowerCase() },
        ...dueIndex(spreadAt, `schedule:${name.toLowerCase()}`),
      }),
    }),
    offerings: new Collection(table, {
      schema: OfferingRecord,
      keyOf: (name: string) => ({ pk: `offering#${name.toLowerCase()}`, sk: 'offering' }),
      idOf: ({ name }) => name,
      indexesOf: ({ name, isDeleted }) =>
        isDeleted ? {} : { list: { pk: partitions.offerings, sk: name.toLowerCase() } },
    }),
    rollouts: new Collection(table, {
      schema: RolloutRecord,
      keyOf: (id: string) => ({ pk: `rollout#${id}`, sk: 'rollout' }),
      idOf: ({ id }) => id,
      indexesOf(rollout) {
        const { id, createdAt, end } = rollout;
        const list = { pk: partitions.rollouts, sk: `${createdAt}#${id}` };
        if (!end || end.announceUnder) return { list, ...dueIndex(AT_EVERY_TICK, `rollout:${id}`) };
        const expiresAt = stepsExpireAt(rollout);
        return { list, ...(expiresAt && expiringIndex(expiresAt, id)) };
      },
    }),
    members: new Collection<MemberRecord, Pick<MemberRecord, 'membersId' | 'position'>>(table, {
      schema: MemberRecord,
      keyOf: ({ membersId, position }) => ({ pk: partitions.membersOf(membersId), sk: memberKey(position) }),
      idOf: (member) => member,
    }),
    deliveries: new Collection(table, {
      schema: DeliveryRecord,
      keyOf: (eventId: string) => ({ pk: `delivery#${eventId}`, sk: 'delivery' }),
      idOf: ({ event }) => event.id,
      indexesOf: ({ event, retryAt, endedAt }) =>
        endedAt ? expiringIndex(forgottenAt(endedAt), event.id) : dueIndex(retryAt, `delivery:${event.id}`),
    }),
    pacings: new Collection(table, {
      schema: PacingRecord,
      keyOf: (recipient: string) => ({ pk: `recipient#${recipient}`, sk: 'pacing' }),
      idOf: ({ recipient }) => recipient,
    }),
    earlyStarts: new Collection(table, {
      schema: EarlyStartsRecord,
      ...single('early-starts'),
      indexesOf: ({ checkAt }) => dueIndex(checkAt, 'early-starts:all'),
    }),
    pauses: new Collection(table, { schema: PausesRecord, ...single('pauses') }),
    destroys: new Collection(table, { schema: DestroysRecord, ...single('destroys') }),
    heartbeat: new Collection(table, { schema: HeartbeatRecord, ...single('heartbeat') }),
    backfill: new Collection(table, {
      schema: BackfillRecord,
      keyOf: (of: BackfillRecord['of']) => ({ pk: 'backfill', sk: of }),
      idOf: ({ of }) => of,
    }),
    signingKey: new Collection(table, { schema: SigningKeyRecord, ...single('signing-key') }),
    endpointNames: new Collection(table, { schema: EndpointNamesRecord, ...single('endpoint-names') }),
    earlierLogins: new Collection(table, {
      schema: EarlierLoginRecord,
      keyOf: (endpoint: string) => ({ pk: `endpoint#${endpoint}`, sk: 'earlier-login' }),
      idOf: ({ endpoint }) => endpoint,
    }),
    owners: new Collection<OwnersRecord, { platform: string; platformId: string }>(table, {
      schema: OwnersRecord,
      keyOf: ({ platform, platformId }) => ({ pk: `owners#${platform}#${platformId}`, sk: 'owners' }),
      idOf: (owners) => owners,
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
