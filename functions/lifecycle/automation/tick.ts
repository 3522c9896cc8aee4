import pLimit from 'p-limit';
import { endLapsed } from '../../rules/teams/approvals.ts';
import { hasCome, isAfter } from '../../rules/time.ts';
import { policyContextReader, type ReadPolicyContext } from './policy-context.ts';
import { commit } from '../queue/commit.ts';
import { backfillExpiries, expire, expiredKeys } from './expiring.ts';
import { planEarlyStarts } from './early-starts.ts';
import { beat, noteSwept, sweep } from './heartbeat.ts';
import { noteRates } from '../cost/rates.ts';
import { judgeStepBack } from '../cost/wrong-clock.ts';
import { dropLapsedHold } from '../disks/kept-disks.ts';
import { retryDelivery } from './notices.ts';
import { allKeys } from '../store/paging.ts';
import type { Key } from '../ports/infrastructure.ts';
import { refreshJobs } from './refresh.ts';
import { keepGoing } from '../rollouts/executions.ts';
import { review } from './review.ts';
import { spreadEdit } from './schedules.ts';
import { backfillListings } from '../search/catching-up.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';
import { mendSlots, resume, startWaiting } from '../queue/start.ts';
import { UNCHECKED } from '../store/index.ts';
import { dueShards, partitions } from '../store/partitions.ts';

const AT_A_TIME = 25;

export interface TickReport {
  due: number;
  failed: number;
}

/** Does what leases and schedules call for, and finishes what a crash left. It never calls a platform. */
export async function tick(services: Services): Promise<TickReport> {
  const { clock, config, log } = services;
  const heartbeat = await beat(services);
  const swept = await sweep(services, heartbeat);
  // Going backwards from now reads nothing that is not yet due. "~" sorts after every id.
  const shards = await Promise.all([
    ...dueShards.map((pk) =>
      allKeys(services, { index: 'due', pk, after: `${clock.now()}~`, descending: true }),
    ),
    allKeys(services, { index: 'due', pk: partitions.unlisted }),
    allKeys(services, { index: 'due', pk: partitions.openOperations, after: UNCHECKED }),
  ]);
  const due = [...shards.flat(), ...(swept?.keys ?? [])];
  const mistimed = new Set((swept?.isWhole ? due : swept?.keys)?.map(({ pk }) => pk));
  const dueOf = (kind: string) => due.filter(({ sk }) => sk === kind);

  let failed = 0;
  // One item's failure never stops the others.
  const forEach = <Item, Result>(items: Item[], work: (item: Item) => Promise<Result>, atATime = AT_A_TIME) =>
    pLimit(atATime).map(items, (item) =>
      work(item).catch((error: unknown) => {
        failed++;
        log.error('The tick could not finish an item', { item, error });
        return undefined;
      }),
    );

  await forEach(['usage'], async () => noteRates(services, await judgeStepBack(services, heartbeat)));
  const endpoints = config.endpoints.map(({ name }) => name);
  await forEach(endpoints, (name) => mendSlots(services, name).then(() => startWaiting(services, name)));
  await forEach(dueOf('operation'), (key) => checkCommitted(services, key));
  await forEach(dueOf('rollout'), (key) => keepGoing(services, key));
  await forEach(dueOf('delivery'), (key) => retryDelivery(services, key));

  const deployments = new Map(dueOf('deployment').map((key) => [key.pk, key]));
  const replanned = await forEach(dueOf('early-starts'), () => planEarlyStarts(services));
  const edited = replanned.flatMap((schedules = []) =>
    schedules.map(({ name }) => services.store.schedules.keyOf(name)),
  );
  await forEach([...dueOf('schedule'), ...edited], async (key) => {
    for (const user of await spreadEdit(services, key)) deployments.set(user.pk, user);
  });
  const policyContextOf = policyContextReader(services);
  const reviewed = await forEach([...deployments.values()], (key) =>
    attendTo(services, key, policyContextOf, mistimed.has(key.pk)),
  );
  await forEach(refreshJobs(reviewed.filter((record) => record !== undefined)), (job) =>
    services.workers.refresh(job),
  );
  await forEach(['listings'], () => backfillListings(services));
  if (swept) await forEach(['backfill'], () => backfillExpiries(services));
  // One at a time, since the first of a deployment's requests to go may have all the others read.
  await forEach(await expiredKeys(services), (key) => expire(services, key), 1);
  if (swept) await noteSwept(services, swept);
  return { due: due.length, failed };
}

async function checkCommitted(services: Services, key: Key): Promise<void> {
  const { operations } = services.store;
  const operation = (await operations.readAt(key))?.value;
  if (!operation || operation.outcome) return;
  await settle(services, await commit(services, operation));
  await operations.update(operation.id, (latest) => ({ ...latest, commitChecked: true }));
}

async function attendTo(
  services: Services,
  key: Key,
  policyContextOf: ReadPolicyContext,
  isMistimed: boolean,
) {
  const { store, clock } = services;
  const found = (await store.deployments.readAt(key))?.value;
  if (!found) return undefined;
  if (found.keptDisk?.takenBy) await dropLapsedHold(services, found.name);
  await resume(services, found);
  const mayHaveChanged = found.work.run !== undefined || found.work.pending.length > 0;
  const record = mayHaveChanged
    ? await store.deployments.update(found.name, (latest) => endLapsed(latest, clock.now()))
    : found;
  await settle(services, record);
  // A running operation keeps its record due at every tick, where no sweep looks.
  const isAhead = record.work.run !== undefined && isAfter(record.observed.at ?? clock.now(), clock.now());
  const isDue =
    isMistimed ||
    isAhead ||
    record.awaitsUpgrade === true ||
    (!!record.automation.reviewAt && hasCome(record.automation.reviewAt, clock.now()));
  return isDue ? review(services, record.name, policyContextOf) : undefined;
}
