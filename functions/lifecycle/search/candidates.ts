// Which records a filter could match, by the indexes alone. Each candidate is then read and checked.
import { Name } from '../../../model/fields.ts';
import { Match } from '../../../model/search.ts';
import type { DeploymentFilter } from '../../rules/search/filter.ts';
import { pointerPartitions } from '../../rules/search/listing.ts';
import { seesEveryTeam } from '../../rules/teams/rights.ts';
import { visiblePartOf } from '../queries/list.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';
import { type Search, searchOf, union } from '../store/paging.ts';
import { searchPartitions } from '../store/search.ts';

export function pointersIn(services: Services, partition: string, team?: string): Search {
  return visiblePartOf(services, searchPartitions.pointedBy(partition), team);
}

export function wholeList(services: Services, which: 'live' | 'gone', team?: string): Search {
  return visiblePartOf(services, partitions.deployments(which), team);
}

/** In the order of their names. */
export function candidatesFor(services: Services, filter: DeploymentFilter): Search | undefined {
  const { team, endpoint, owner, schedule, status, tags, q, show } = filter;
  const having: (...term: Parameters<typeof pointerPartitions.having>) => Search = (field, value) =>
    pointersIn(services, pointerPartitions.having(field, value), team);
  const searches = [
    q &&
      union([
        ...Match.shape.field.options.map((field) => having(field, q)),
        ...(Name.safeParse(q).success
          ? [startingWith(wholeList(services, 'live', team), q.toLowerCase())]
          : []),
      ]),
    ...tags.map((tag) => having('tag', tag.join('='))),
    owner && having('owner', owner),
    schedule && following(services, schedule, team),
    show && having('view', show),
    status && having('status', status),
    endpoint && having('endpoint', endpoint),
  ].filter((search) => typeof search === 'function');
  return searches.length > 0 ? sparsest(searches) : undefined;
}

/** A schedule's index has every team's users, and a cursor must not name those to someone who sees only some. */
function following(services: Services, schedule: string, team?: string): Search | undefined {
  const source = { index: 'history' as const, pk: partitions.usersOf(schedule) };
  return seesEveryTeam(services.rights) && !team ? searchOf(services, source) : undefined;
}

/** Only the names that are longer. The name itself has a pointer. */
function startingWith(search: Search, start: string): Search {
  return async ({ after = '', limit }) =>
    (await search({ after: after > start ? after : start, limit })).filter(({ sortKey }) =>
      sortKey.startsWith(start),
    );
}

/** Whatever matches is in every one of them, so any will do. This takes the one that leaves least to read. */
function sparsest(searches: Search[]): Search {
  return async (range) => {
    const answers = await Promise.all(searches.map((search) => search(range)));
    const reach = (answer: (typeof answers)[number]) => answer.at(-1)?.sortKey ?? '';
    return answers.reduce((best, answer) =>
      answer.length < best.length || (answer.length === best.length && reach(answer) > reach(best))
        ? answer
        : best,
    );
  };
}
