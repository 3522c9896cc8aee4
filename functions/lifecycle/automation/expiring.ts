// Removes what is kept only for a time: who has had an event, and the requests of operations and rollouts that have ended.
import pLimit from 'p-limit';
import type { OperationRecord } from '../../../model/records/operation.ts';
import { forgottenAt } from '../../rules/notices/delivery.ts';
import {
  isNeededForRetry,
  REQUEST_KEPT_SECONDS,
  requestExpiresAt,
  stepsExpireAt,
} from '../../rules/operations/retention.ts';
import { idOfRetry } from '../../rules/operations/retries.ts';
import { addSeconds, DAY, hasCome } from '../../rules/time.ts';
import { forgetReading } from '../cost/filing.ts';
import type { Key } from '../ports/infrastructure.ts';
import type { Services } from '../services.ts';
import { withOwnSpec } from '../store/desired-spec.ts';
import { partitions } from '../store/partitions.ts';
import { removePayload } from '../store/payload.ts';
import { completeUpgrade } from '../store/upgrade.ts';
import { READINGS } from '../store/usage.ts';

/** None of it is urgent, so a backlog is worked off over many ticks. */
const MOST_IN_A_TICK = 200;
const MOST_BACKFILLED = 1000;

export async function expiredKeys({ store, clock }: Services): Promise<Key[]> {
  const range = { after: `${clock.now()}~`, descending: true, limit: MOST_IN_A_TICK };
  return (await store.search('due', partitions.expiring, range)).map(({ key }) => key);
}

export function expire(services: Services, key: Key): Promise<void> {
  if (key.pk === READINGS) return forgetReading(services, key);
  if (key.sk === 'delivery') return forgetDelivery(services, key);
  return (key.sk === 'rollout' ? expireSteps : expireRequest)(services, key);
}

async function expireSteps({ store, clock }: Services, key: Key): Promise<void> {
  const stored = await store.rollouts.readAt(key);
  const expiresAt = stored && stepsExpireAt(stored.value);
  if (expiresAt && hasCome(expiresAt, clock.now()))
    await store.rollouts.write({ ...stored.value, requests: undefined }, stored.version);
}

async function forgetDelivery({ store, clock }: Services, key: Key): Promise<void> {
  const delivery = (await store.deliveries.readAt(key))?.value;
  if (delivery?.endedAt && hasCome(forgottenAt(delivery.endedAt), clock.now()))
    await store.deliveries.remove(delivery.event.id);
}

async function expireRequest(services: Services, key: Key): Promise<void> {
  const { store, clock } = services;
  const operation = (await store.operations.readAt(key))?.value;
  const expiresAt = operation && requestExpiresAt(operation);
  if (!expiresAt || !hasCome(expiresAt, clock.now())) return;

  const seconds = await secondsStillNeeded(services, operation);
  if (seconds === 0) return removePayload(services, operation);
  const payloadKeptUntil = addSeconds(clock.now(), seconds);
  await store.operations.update(operation.id, (latest) => ({ ...latest, payloadKeptUntil }));
}

async function secondsStillNeeded(services: Services, operation: OperationRecord): Promise<number> {
  const { deployments, operations } = services.store;
  let record = await deployments.get(operation.deployment);
  if (record?.id !== operation.deploymentId) return 0;

  if (record.awaitsUpgrade || (record.kind === 'deployment' && record.desired.replay)) {
    // A record from format 1 has some of its facts only in its requests, so those are moved to it first.
    record = await deployments.update(record.name, async (latest) => {
      if (latest.work.queue.length > 0) return latest;
      return withOwnSpec(services, latest.awaitsUpgrade ? await completeUpgrade(services, latest) : latest);
    });
    if (record.work.queue.length > 0) return DAY;
  }
  const retry = operation.outcome?.error && (await operations.get(idOfRetry(operation.id)));
  return isNeededForRetry(operation, retry, record) ? REQUEST_KEPT_SECONDS : 0;
}

/** Format 1 put an operation that had ended in no line to expire. Writing it again does. */
export async function backfillExpiries({ store }: Services): Promise<void> {
  const { value: progress, version = 0 } = (await store.backfill.read('expiries')) ?? {};
  if (progress?.isDone) return;
  const found = await store.search('list', partitions.operations, {
    after: progress?.after,
    limit: MOST_BACKFILLED,
  });
  await pLimit(25).map(found, async ({ key }) => {
    const stored = await store.operations.readAt(key);
    if (stored && requestExpiresAt(stored.value)) await store.operations.write(stored.value, stored.version);
  });
  await store.backfill.write(
    { of: 'expiries', after: found.at(-1)?.sortKey, isDone: found.length < MOST_BACKFILLED },
    version,
  );
}
