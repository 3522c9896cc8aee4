// Every name that an endpoint of a platform has had, since some things stay filed under an old one.
import pLimit from 'p-limit';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { allKeys } from '../store/paging.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';

const READS_AT_A_TIME = 50;

export async function endpointNames({ config, store }: Services, platform: string): Promise<string[]> {
  const known = [...config.endpoints, ...((await store.endpointNames.get('all'))?.endpoints ?? [])];
  return [...new Set(known.filter((each) => each.platform === platform).map(({ name }) => name))];
}

export async function rememberEndpoints(
  { store }: Services,
  records: Pick<DeploymentRecord, 'endpoint' | 'platform'>[],
  isComplete = false,
): Promise<void> {
  await store.endpointNames.replace('all', (names = { endpoints: [], isComplete }) => {
    const all = [...names.endpoints, ...records.map(({ endpoint: name, platform }) => ({ name, platform }))];
    const distinct = new Map(all.map((each) => [`${each.platform} ${each.name}`, each]));
    return { endpoints: [...distinct.values()], isComplete: isComplete || names.isComplete };
  });
}

/** An endpoint may have been renamed at the upgrade itself, so the records are read once for their names. */
export async function collectEndpointNames(services: Services): Promise<void> {
  if ((await services.store.endpointNames.get('all'))?.isComplete) return;
  await rememberEndpoints(services, await liveRecords(services), true);
}

/** Deployments and kept disks. Only the functions that admit requests may read this index. */
export async function liveRecords(services: Services): Promise<DeploymentRecord[]> {
  const keys = await Promise.all(
    [partitions.deployments('live'), partitions.keptDisks].map((pk) =>
      allKeys(services, { index: 'list', pk }),
    ),
  );
  const found = await pLimit(READS_AT_A_TIME).map(keys.flat(), (key) =>
    services.store.deployments.readAt(key),
  );
  return found.flatMap((stored) => (stored && !stored.value.gone ? [stored.value] : []));
}
