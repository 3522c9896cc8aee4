import pLimit from 'p-limit';
import { commit } from './commit.ts';
import { dropLapsedHold } from './kept-disks.ts';
import type { Key } from './ports/infrastructure.ts';
import type { Services } from './services.ts';
import { settle } from './settle.ts';
import { freeAbandonedSlots } from './slots.ts';
import { resume, startWaiting } from './start.ts';
import { dueShards } from './store.ts';

const PAGE_SIZE = 200;
const AT_A_TIME = 10;

export interface TickReport {
  due: number;
  failed: number;
}

/** Finishes whatever a crash left half done. It reads only what is due, and never calls a platform. */
export async function tick(services: Services): Promise<TickReport> {
  const due = (await Promise.all(dueShards.map((shard) => dueIn(services, shard)))).flat();
  const limit = pLimit(AT_A_TIME);
  let failed = 0;
  const isolated = (about: string, work: () => Promise<void>) =>
    limit(work).catch((error: unknown) => {
      failed++;
      services.log.error('The tick could not finish an item', { item: about, error });
    });

  await Promise.all(
    services.config.endpoints.map(({ name }) =>
      isolated(name, async () => {
        await freeAbandonedSlots(services, name);
        await startWaiting(services, name);
      }),
    ),
  );
  await Promise.all(due.map((key) => isolated(key.pk, () => attendTo(services, key))));
  return { due: due.length, failed };
}

async function dueIn({ store, clock }: Services, shard: string): Promise<Key[]> {
  const keys: Key[] = [];
  // Going backwards from now reads nothing that is not yet due. "~" sorts after every id.
  let after: string | undefined = `${clock.now()}~`;
  while (after) {
    const page = await store.search('due', shard, { after, descending: true, limit: PAGE_SIZE });
    keys.push(...page.map(({ key }) => key));
    after = page[PAGE_SIZE - 1]?.sortKey;
  }
  return keys;
}

async function attendTo(services: Services, key: Key): Promise<void> {
  const { store } = services;
  if (key.sk === 'operation') {
    const operation = (await store.operations.readAt(key))?.value;
    if (!operation || operation.outcome) return;
    await settle(services, await commit(services, operation));
    await store.operations.update(operation.id, (latest) => (latest.commitChecked = true));
    return;
  }
  const record = (await store.deployments.readAt(key))?.value;
  if (!record) return;
  if (record.keptDisk?.takenBy) await dropLapsedHold(services, record.name);
  await resume(services, record);
  await settle(services, (await store.deployments.get(record.name)) ?? record);
}
