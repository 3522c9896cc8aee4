// Removes what is kept only for a time.
import { forgottenAt } from '../../rules/notices/delivery.ts';
import { hasCome } from '../../rules/time.ts';
import type { Key } from '../ports/infrastructure.ts';
import type { Services } from '../services.ts';
import { partitions } from '../store/index.ts';

/** None of it is urgent, so a backlog is worked off over many ticks. */
const MOST_IN_A_TICK = 200;

export async function expiredKeys({ store, clock }: Services): Promise<Key[]> {
  const range = { after: `${clock.now()}~`, descending: true, limit: MOST_IN_A_TICK };
  return (await store.search('due', partitions.expiring, range)).map(({ key }) => key);
}

export async function expire({ store, clock }: Services, key: Key): Promise<void> {
  const delivery = (await store.deliveries.readAt(key))?.value;
  if (delivery?.endedAt && hasCome(forgottenAt(delivery.endedAt), clock.now()))
    await store.deliveries.remove(delivery.event.id);
}
