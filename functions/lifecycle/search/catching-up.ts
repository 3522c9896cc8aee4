// Files the listings that a crash, or an earlier release, has left unfiled.
import pLimit from 'p-limit';
import type { Key } from '../ports/infrastructure.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/partitions.ts';
import { fileListing } from './filing.ts';

const MOST_IN_A_REQUEST = 50;
const MOST_IN_A_TICK = 500;
const AT_A_TIME = 8;

async function fileAll(services: Services, found: { key: Key }[]): Promise<void> {
  await pLimit(AT_A_TIME).map(found, async ({ key }) => {
    const stored = await services.store.deployments.readAt(key);
    if (stored) await fileListing(services, stored.value);
  });
}

/** False while the listings lack too much to go by, as just after an upgrade. The caller then reads the records. */
export async function catchUp(services: Services): Promise<boolean> {
  const { store } = services;
  const [progress, unlisted] = await Promise.all([
    store.backfill.get('listings'),
    store.search('due', partitions.unlisted, { limit: MOST_IN_A_REQUEST }),
  ]);
  if (!progress?.isDone || unlisted.length === MOST_IN_A_REQUEST) return false;
  await fileAll(services, unlisted);
  return true;
}

/** Format 1 had no listings, and a record of it is in no index as unlisted until it is next written. */
export async function backfillListings(services: Services): Promise<void> {
  const { store } = services;
  const { value: progress, version = 0 } = (await store.backfill.read('listings')) ?? {};
  if (progress?.isDone) return;
  const range = { after: progress?.after, limit: MOST_IN_A_TICK };
  const found = await store.search('list', partitions.deployments('live'), range);
  await fileAll(services, found);
  await store.backfill.write(
    { of: 'listings', after: found.at(-1)?.sortKey, isDone: found.length < MOST_IN_A_TICK },
    version,
  );
}
