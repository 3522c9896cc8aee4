// The fleet's counts, for the teams that the caller may see.
import type { Share, Summary } from '../../../model/search.ts';
import { sameName } from '../../rules/goals/context.ts';
import { pointerPartitions, shareOf } from '../../rules/search/listing.ts';
import { merged, totalOf } from '../../rules/search/shares.ts';
import { may } from '../../rules/teams/rights.ts';
import type { Services } from '../services.ts';
import { allFound } from '../store/paging.ts';
import { searchPartitions, TALLY_SHARDS } from '../store/search.ts';
import { pointersIn } from './candidates.ts';
import { catchUp } from './catching-up.ts';
import { fromEveryMatch } from './find.ts';

interface Tallied {
  shares: (Share | undefined)[];
  owned: number;
}

export async function summarize(services: Services): Promise<Summary> {
  const { shares, owned } = await ((await catchUp(services)) ? fromTallies : fromRecords)(services);
  const visible = merged(shares).filter(({ team }) => may(services.rights, 'viewer', team));
  return { ...totalOf(visible), owned, shares: visible };
}

async function fromTallies(services: Services): Promise<Tallied> {
  const { store, rights } = services;
  const tallies = await store.tallies.under(searchPartitions.tallies, { limit: TALLY_SHARDS });
  const mine = pointerPartitions.having('owner', rights.name);
  const teams = rights.isAdmin ? [undefined] : [...rights.roles.keys()];
  const owned = await Promise.all(teams.map((team) => allFound(pointersIn(services, mine, team))));
  return { shares: tallies.flatMap(({ shares }) => shares), owned: owned.flat().length };
}

async function fromRecords(services: Services): Promise<Tallied> {
  const all = await fromEveryMatch(services, { tags: [] }, (record) => ({
    share: shareOf(record),
    isOwned: sameName(record.owner, services.rights.name),
  }));
  return { shares: all.map(({ share }) => share), owned: all.filter(({ isOwned }) => isOwned).length };
}
