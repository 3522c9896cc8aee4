import { EndStatus, type Event, type KeptDiskView, type Operation, type Page } from '../../../model/api.ts';
import { sameName } from '../../rules/goals/context.ts';
import { hasAnyRole, may, seesEveryTeam } from '../../rules/teams/rights.ts';
import { keptDiskView } from '../../rules/status/views.ts';
import { pageOf, type Paging, type Search, searchOf, union } from '../store/paging.ts';
import { noSuchDeployment, operationAsShown, requireDeployment } from './read.ts';
import type { Services } from '../services.ts';
import { partitions, trailKey } from '../store/partitions.ts';

/** Someone in one team reads that team's part of the index, and so not the whole company's records. */
function listOf({ rights }: Services, partition: string, team?: string) {
  if (!rights.isAdmin && rights.roles.size === 1) team ??= [...rights.roles.keys()][0];
  return team
    ? { index: 'team' as const, pk: partitions.ofTeam(team, partition) }
    : { index: 'list' as const, pk: partition };
}

/** For a list in the order of names. Its cursors are names, so it passes over nothing of another team's. */
export function visiblePartOf(services: Services, partition: string, team?: string): Search {
  const { rights } = services;
  const teams = team || seesEveryTeam(rights) ? [team] : [...rights.roles.keys()];
  return union(teams.map((each) => searchOf(services, listOf(services, partition, each))));
}

/** Reading on would find nothing, and a page's cursor would name what it had passed over. */
export function seesNothingOf({ rights }: Services, team?: string): boolean {
  return team ? !may(rights, 'viewer', team) : !hasAnyRole(rights);
}

export function listKeptDisks(
  services: Services,
  filter: { team?: string; endpoint?: string; deployment?: string },
  paging: Paging,
): Promise<Page<KeptDiskView>> {
  const source = filter.deployment
    ? { index: 'history' as const, pk: partitions.keptDisksFrom(filter.deployment) }
    : listOf(services, partitions.keptDisks, filter.team);
  return pageOf(services, source, paging, async (key) => {
    const record = (await services.store.deployments.readAt(key))?.value;
    const disk = record && may(services.rights, 'viewer', record.team) ? keptDiskView(record) : undefined;
    const matches = (['team', 'endpoint'] as const).every(
      (field) => !filter[field] || filter[field] === disk?.[field],
    );
    return matches ? disk : undefined;
  });
}

/** Newest first. */
export async function listOperations(
  services: Services,
  filter: { deployment?: string; status?: Operation['status'] },
  paging: Paging,
): Promise<Page<Operation>> {
  const record =
    filter.deployment === undefined ? undefined : await requireDeployment(services, filter.deployment);
  const isOpen = filter.status && !EndStatus.safeParse(filter.status).success;
  const source = record
    ? { index: 'history' as const, pk: partitions.operationsOf(record.id) }
    : isOpen
      ? { index: 'due' as const, pk: partitions.openOperations }
      : listOf(services, partitions.operations);
  return pageOf(services, { ...source, descending: true }, paging, async (key) => {
    const stored = await services.store.operations.readAt(key);
    if (!stored || !(record ?? may(services.rights, 'viewer', stored.value.team))) return undefined;
    const operation = await operationAsShown(services, stored.value);
    return !filter.status || operation.status === filter.status ? operation : undefined;
  });
}

/** Oldest first, including those that have not been copied to the trail yet. */
export async function listEvents(
  services: Services,
  { name, formerId }: { name: string; formerId?: string },
  { limit, cursor }: Paging,
): Promise<Page<Event>> {
  const former = formerId === undefined ? undefined : await formerHolder(services, name, formerId);
  const { id, outbox } = former ?? (await requireDeployment(services, name, formerId));
  const filed = await services.store.trail.under(partitions.trailOf(id), { limit: limit + 1, after: cursor });
  const later = outbox.unsent.filter(({ sequence }) => trailKey(sequence) > (cursor ?? ''));
  const events = [...new Map([...filed, ...later].map((event) => [event.id, event])).values()];
  const items = events.sort((a, b) => a.sequence - b.sequence).slice(0, limit);
  const last = events.length > limit ? items.at(-1) : undefined;
  return { items, ...(last && { cursor: trailKey(last.sequence) }) };
}

/** Its record has been replaced, so its last event says whose it was. Answers nothing for the present holder. */
async function formerHolder({ store, rights }: Services, name: string, id: string) {
  const [last] = await store.trail.under(partitions.trailOf(id), { limit: 1, descending: true });
  const current = last && (await store.deployments.get(last.deployment));
  if (!last || current?.id === id) return undefined;
  if (!sameName(last.deployment, name) || !may(rights, 'viewer', last.team)) throw noSuchDeployment(name);
  return { id, outbox: { unsent: [] } };
}
