import type { Page, SnapshotView } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { snapshotViews } from '../../rules/status/views.ts';
import { may } from '../../rules/teams/rights.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';
import { pageFrom, type Paging } from '../store/paging.ts';
import { seesNothingOf, visiblePartOf } from './list.ts';
import { requireDeployment } from './read.ts';

/**
 * By deployment, machine and name, as they were last read. A page can end inside a deployment, so a cursor is a
 * deployment's name and, after a slash, how many of its snapshots have been given.
 */
export async function listSnapshots(
  services: Services,
  filter: { team?: string; endpoint?: string; deployment?: string },
  { limit, cursor }: Paging,
): Promise<Page<SnapshotView>> {
  const { store, rights } = services;
  const [after, given] = cursor?.split('/') ?? [];
  function entriesOf(record: DeploymentRecord | undefined) {
    if (!record || record.gone || !may(rights, 'viewer', record.team)) return [];
    if ((['team', 'endpoint'] as const).some((field) => filter[field] && filter[field] !== record[field]))
      return [];
    const name = record.name.toLowerCase();
    return snapshotViews(record).map((snapshot, index) => ({ snapshot, cursor: `${name}/${index + 1}` }));
  }
  const restOf = (record?: DeploymentRecord) => entriesOf(record).slice(Number(given ?? 0));
  function cut(entries: ReturnType<typeof entriesOf>, next?: string): Page<SnapshotView> {
    const items = entries.slice(0, limit).map(({ snapshot }) => snapshot);
    return { items, cursor: entries.length > limit ? entries[limit - 1]?.cursor : next };
  }

  if (filter.deployment) return cut(restOf(await requireDeployment(services, filter.deployment)));
  if (seesNothingOf(services, filter.team)) return { items: [] };
  const rest = after && given ? restOf(await store.deployments.get(after)) : [];
  const search = visiblePartOf(services, partitions.deployments('live'), filter.team);
  const page = await pageFrom(search, { limit, cursor: after }, async ({ key }) => {
    const entries = entriesOf((await store.deployments.readAt(key))?.value);
    return entries.length > 0 ? entries : undefined;
  });
  return cut([...rest, ...page.items.flat()], page.cursor);
}
