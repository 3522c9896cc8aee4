// Usage is counted afresh from the team's records, so there is no counter to go wrong. Requests that grow a team take
// turns at its one item of reservations, so two cannot both have the last machine.
import pLimit from 'p-limit';
import { teamOf } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Reservation } from '../../../model/records/quota.ts';
import type { Usage } from '../../../model/teams.ts';
import { addSeconds, isBefore, MINUTE } from '../../rules/time.ts';
import { checkFits, isNothing, type Share, sumOf, usageWith } from '../../rules/teams/usage.ts';
import { allKeys } from '../store/paging.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';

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
  /** Room to keep for it, should what is ahead of it shrink the deployment. */
  keeps?: Usage;
}

/** A reservation's key is its operation's id, for what that adds, or the id and this, for what it keeps. */
const KEEPS = ' keeps';
const operationOf = (key: string) => key.replace(KEEPS, '');

/** A move to another team is no operation, and reserves under this id. */
export const moveOf = ({ id }: DeploymentRecord) => `move-${id}`;

export async function teamUsage(services: Services, team: string): Promise<Usage> {
  return (await count(services, team, (await services.store.quotas.get(team))?.reservations)).used;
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
  const { team, adds, keeps } = growth;
  const deployment = growth.deployment.toLowerCase();
  await store.quotas.replace(team, async (current) => {
    const others = Object.entries(current?.reservations ?? {}).filter(([key]) => operationOf(key) !== id);
    const { used, stillNeeded } = await count(services, team, Object.fromEntries(others));
    checkFits(team, teamOf(config, team).quota, used, adds);
    const of = (ceiling: Usage) => ({ deployment, ceiling, at: clock.now() });
    return {
      team,
      reservations: { ...stillNeeded, [id]: of(adds), ...(keeps && { [id + KEEPS]: of(keeps) }) },
    };
  });
}

/** For a reservation that has no operation to end it. */
export async function giveBack(services: Services, id: string, growth: Growth): Promise<void> {
  if (!isLimited(services, growth)) return;
  await services.store.quotas.update(growth.team, ({ team, reservations }) => {
    const own = reservations[id];
    return { team, reservations: { ...reservations, ...(own && { [id]: { ...own, ceiling: sumOf([]) } }) } };
  });
}

export function hasQuota({ config }: Services, team: string): boolean {
  return Object.keys(teamOf(config, team).quota).length > 0;
}

function isLimited(services: Services, { team, adds, keeps }: Growth): boolean {
  return hasQuota(services, team) && (!isNothing(adds) || keeps !== undefined);
}

async function count(services: Services, team: string, reservations: Record<string, Reservation> = {}) {
  const { store, clock } = services;
  const now = clock.now();
  // Operations are read first: what one that has ended made is then sure to be on the records.
  const judged = await limit(Object.entries(reservations), async ([id, reservation]) => {
    const operation = await store.operations.get(operationOf(id));
    const endsAt = operation ? operation.outcome?.endedAt : addSeconds(reservation.at, UNSAVED_SECONDS);
    const isOpen = operation ? !operation.outcome : isBefore(now, endsAt ?? now);
    return {
      id,
      reservation,
      isOpen,
      isNeeded: !endsAt || isBefore(now, addSeconds(endsAt, INDEX_LAG_SECONDS)),
    };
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

  const own = new Map(
    records.flatMap((record) =>
      record?.team === team ? [[record.name.toLowerCase(), record] as const] : [],
    ),
  );
  const open = judged.filter(({ isOpen }) => isOpen);
  const names = new Set([...own.keys(), ...open.map(({ reservation }) => reservation.deployment)]);
  const used = [...names].map((name) => {
    const record = own.get(name);
    const shares = open
      .filter(({ id, reservation }) => reservation.deployment === name && !(record && id === moveOf(record)))
      .map(({ id, reservation }) => shareOf(id, reservation));
    return usageWith(record, shares);
  });

  const needed = judged
    .filter(({ isNeeded }) => isNeeded)
    .map(({ id, reservation }) => [id, reservation] as const);
  return { used: sumOf(used), stillNeeded: Object.fromEntries(needed) };
}

function shareOf(key: string, { ceiling }: Reservation): Share {
  return { operationId: operationOf(key), [key.endsWith(KEEPS) ? 'keeps' : 'adds']: ceiling };
}
