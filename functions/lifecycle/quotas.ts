// Usage is counted afresh from the team's records, so there is no counter to go wrong. Requests that grow a team take
// turns at its one item of reservations, so two cannot both have the last machine.
import pLimit from 'p-limit';
import { teamOf } from '../../model/config.ts';
import type { Reservation } from '../../model/records.ts';
import type { Usage } from '../../model/teams.ts';
import { addSeconds, MINUTE } from '../rules/time.ts';
import { checkFits, isNothing, mostOf, sumOf, usageOf } from '../rules/usage.ts';
import { allKeys } from './paging.ts';
import type { Services } from './services.ts';
import { partitions } from './store.ts';

const AT_A_TIME = 20;
/** No function runs for longer, so an operation that has not been saved by then never will be. */
const UNSAVED_SECONDS = 15 * MINUTE;
/** An ended reservation holds no room. It still names its deployment, in case the index lags. */
const INDEX_LAG_SECONDS = MINUTE;

const limit = <Item, Result>(items: Item[], read: (item: Item) => Promise<Result>) =>
  pLimit(AT_A_TIME).map(items, read);

export interface Growth {
  team: string;
  deployment: string;
  adds: Usage;
}

export async function teamUsage(services: Services, team: string): Promise<Usage> {
  const { byDeployment } = await count(services, team, (await services.store.quotas.get(team))?.reservations);
  return sumOf([...byDeployment.values()]);
}

export async function checkQuota(services: Services, growth: Growth): Promise<void> {
  const { team, adds } = growth;
  if (isLimited(services, growth))
    checkFits(team, teamOf(services.config, team).quota, await teamUsage(services, team), adds);
}

/** Refuses, or holds the room until the operation with this id has ended. */
export async function reserve(services: Services, id: string, growth: Growth): Promise<void> {
  if (!isLimited(services, growth)) return;
  const { store, config, clock } = services;
  const { team, adds } = growth;
  const deployment = growth.deployment.toLowerCase();
  await store.quotas.replace(team, async (current) => {
    const others = Object.entries(current?.reservations ?? {}).filter(([other]) => other !== id);
    const { byDeployment, stillNeeded } = await count(services, team, Object.fromEntries(others));
    checkFits(team, teamOf(config, team).quota, sumOf([...byDeployment.values()]), adds);
    const ceiling = sumOf([byDeployment.get(deployment) ?? {}, adds]);
    return { team, reservations: { ...stillNeeded, [id]: { deployment, ceiling, at: clock.now() } } };
  });
}

function isLimited({ config }: Services, { team, adds }: Growth): boolean {
  return Object.keys(teamOf(config, team).quota).length > 0 && !isNothing(adds);
}

async function count(services: Services, team: string, reservations: Record<string, Reservation> = {}) {
  const { store, clock } = services;
  const now = clock.now();
  // Operations are read first: what one that has ended made is then sure to be on the records.
  const judged = await limit(Object.entries(reservations), async ([id, reservation]) => {
    const operation = await store.operations.get(id);
    const endsAt = operation ? operation.outcome?.endedAt : addSeconds(reservation.at, UNSAVED_SECONDS);
    const isOpen = operation ? !operation.outcome : now < (endsAt ?? now);
    return { id, reservation, isOpen, isNeeded: !endsAt || now < addSeconds(endsAt, INDEX_LAG_SECONDS) };
  });

  const keys = await Promise.all(
    [partitions.deployments('live'), partitions.keptDisks].map((pk) =>
      allKeys(services, { index: 'team', pk: partitions.ofTeam(team, pk) }),
    ),
  );
  const indexed = await limit(keys.flat(), async (key) => (await store.deployments.readAt(key))?.value);
  const found = new Set(indexed.map((record) => record?.name.toLowerCase()));
  const unindexed = judged
    .map(({ reservation }) => reservation.deployment)
    .filter((name) => !found.has(name));
  const records = [
    ...indexed,
    ...(await limit([...new Set(unindexed)], (name) => store.deployments.get(name))),
  ];

  const byDeployment = new Map<string, Usage>();
  for (const record of records)
    if (record?.team === team) byDeployment.set(record.name.toLowerCase(), usageOf(record));
  for (const { deployment, ceiling } of judged
    .filter(({ isOpen }) => isOpen)
    .map(({ reservation }) => reservation))
    byDeployment.set(deployment, mostOf([byDeployment.get(deployment) ?? {}, ceiling]));

  const needed = judged
    .filter(({ isNeeded }) => isNeeded)
    .map(({ id, reservation }) => [id, reservation] as const);
  return { byDeployment, stillNeeded: Object.fromEntries(needed) };
}
