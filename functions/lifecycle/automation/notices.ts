// Takes events from the bus to the channels. Each recipient is tried until it has the event, and no more.
import type { Event } from '../../../model/api.ts';
import { type Recipient, TEST_EVENT } from '../../../model/notices.ts';
import type { DeliveryRecord } from '../../../model/records/delivery.ts';
import { noteDelivery } from '../../rules/automation/entries.ts';
import { hasToldSomeone, isClaimed, MOST_ATTEMPTS, retryTime } from '../../rules/notices/delivery.ts';
import { labelOf, recipientsById } from '../../rules/teams/recipients.ts';
import { addSeconds, HOUR, latestOf, MINUTE, secondsBetween } from '../../rules/time.ts';
import { attempt } from '../notices/attempt.ts';
import type { Key } from '../ports/infrastructure.ts';
import type { Notifiers } from '../ports/notifiers.ts';
import type { Services } from '../services.ts';

/** If the function that has a delivery dies, it is handed out again after this. */
const HANDED_OUT_SECONDS = 5 * MINUTE;

type Recipients = Map<string, Recipient>;

export async function notify(services: Services, notifiers: Notifiers, event: Event): Promise<void> {
  const { store, clock, config, log } = services;
  const recipients = recipientsById(event, config);
  const claimed = await claim(services, event, recipients.size > 0);
  if (!claimed) return;

  const { delivery, isAnyDeferred } = await sendToTheRest(services, notifiers, claimed, recipients);
  const failures = [...recipients].flatMap(([id, to]) =>
    delivery.failures?.[id] ? [`The ${to.kind} to ${labelOf(to)} failed: ${delivery.failures[id]}`] : [],
  );
  const isTold = hasToldSomeone(delivery, [...recipients.keys()]);
  if (
    ['lease.expired', 'lease.recycled'].includes(event.type) &&
    recipients.size > 0 &&
    (isTold || failures.length > 0)
  )
    await store.deployments.update(event.deployment, (record) =>
      noteDelivery(record, event, clock.now(), isTold ? undefined : failures[0]?.slice(0, 500)),
    );

  const { attempts, retryAt } = delivery;
  // Someone is waiting for a test's result.
  const isRetried = failures.length > 0 && event.type !== TEST_EVENT;
  if (isRetried && attempts < MOST_ATTEMPTS) {
    log.info('A delivery is to be tried again', {
      eventId: event.id,
      retryAt,
      failures,
      failedAttempts: attempts,
    });
  } else if (isRetried && !isAnyDeferred) {
    await notifiers.deadLetter({ event, failures });
    log.error('An event went to the dead-letter queue', { eventId: event.id, failures });
  }
  const goesOn = isAnyDeferred || (isRetried && attempts < MOST_ATTEMPTS);
  await store.deliveries.replace(event.id, () => ({
    ...delivery,
    endedAt: goesOn ? undefined : clock.now(),
  }));
}

/** Nothing, if another function has it: the bus can hand an event to two at once. */
async function claim({ store, clock }: Services, event: Event, hasRecipients: boolean) {
  const stored = await store.deliveries.read(event.id);
  const [earlier, now] = [stored?.value, clock.now()];
  if (earlier ? isClaimed(earlier, now) : !hasRecipients) return undefined;
  const claimed: DeliveryRecord = {
    event,
    reached: earlier?.reached ?? [],
    unconfirmed: earlier?.unconfirmed,
    // An expiry's notice that was given up on is sent afresh, for as long as its destroy waits.
    attempts: earlier && !earlier.endedAt ? earlier.attempts : 0,
    claimedAt: now,
    retryAt: addSeconds(now, HANDED_OUT_SECONDS),
  };
  return (await store.deliveries.write(claimed, stored?.version ?? 0)) ? claimed : undefined;
}

async function sendToTheRest(
  services: Services,
  notifiers: Notifiers,
  claimed: DeliveryRecord,
  recipients: Recipients,
) {
  const { event, reached, unconfirmed = [] } = claimed;
  const results = await Promise.all(
    [...recipients]
      .filter(([id]) => !reached.includes(id))
      .map(async ([id, to]) => ({ id, ...(await attempt(services, notifiers, event, to)) })),
  );
  const thatWere = (outcome: (typeof results)[number]['outcome']) =>
    results.filter((result) => result.outcome === outcome).map(({ id }) => id);

  const [now, hasFailed] = [services.clock.now(), thatWere('failed').length > 0];
  const attempts = claimed.attempts + Number(hasFailed);
  const delivery: DeliveryRecord = {
    event,
    reached: [...reached, ...thatWere('delivered'), ...thatWere('accepted')],
    unconfirmed: [...unconfirmed, ...thatWere('accepted')],
    failures: Object.fromEntries(results.flatMap(({ id, failure }) => (failure ? [[id, failure]] : []))),
    attempts,
    retryAt: latestOf(
      hasFailed ? retryTime(event.id, attempts, now) : now,
      ...results.map(({ notBefore }) => notBefore),
    ),
  };
  return { delivery, isAnyDeferred: thatWere('deferred').length > 0 };
}

export async function retryDelivery({ store, clock, workers }: Services, key: Key): Promise<void> {
  const stored = await store.deliveries.readAt(key);
  // One that is further off than any back-off was put there by a clock that ran ahead.
  const secondsLeft = stored ? secondsBetween(clock.now(), stored.value.retryAt) : 0;
  if (!stored || stored.value.endedAt || (secondsLeft > 0 && secondsLeft <= 2 * HOUR)) return;
  const retryAt = addSeconds(clock.now(), HANDED_OUT_SECONDS);
  if (await store.deliveries.write({ ...stored.value, retryAt }, stored.version))
    await workers.notify(stored.value.event);
}
