// Takes events from the bus to the channels. Each recipient is tried until it has the event, and no more.
import { createHmac, randomBytes } from 'node:crypto';
import type { Event } from '../../../model/api.ts';
import { allChannels } from '../../../model/config.ts';
import { type ChannelView, type Recipient, recipientOf } from '../../../model/notices.ts';
import { messageOf } from '../../../model/problem.ts';
import { sentence } from '../../../model/wording.ts';
import { digest } from '../../rules/digest.ts';
import { labelOf, recipientsOf, typesSentTo } from '../../rules/teams/recipients.ts';
import { addSeconds, backOffSeconds, HOUR, MINUTE, secondsBetween } from '../../rules/time.ts';
import { noteDelivery } from '../../rules/automation/entries.ts';
import type { Notifiers } from '../ports/notifiers.ts';
import type { Key } from '../ports/infrastructure.ts';
import type { Services } from '../services.ts';

/** With the back-off, these span about six hours. */
const MOST_ATTEMPTS = 12;
/** If the function that was handed a delivery dies, it is handed out again after this. */
const HANDED_OUT_SECONDS = 5 * MINUTE;

export async function notify(services: Services, notifiers: Notifiers, event: Event): Promise<void> {
  const { store, clock, config, log } = services;
  const earlier = await store.deliveries.get(event.id);
  const reached = [...(earlier?.reached ?? [])];
  // An address can be among everyone's channels and among a team's.
  const recipients = new Map(recipientsOf(event, config).map((to) => [digest(to), to]));
  const failures: string[] = [];

  const open = [...recipients.values()].filter((recipient) => !reached.includes(digest(recipient)));
  await Promise.all(
    open.map((to) =>
      notifiers
        .deliver(event, to, () => signingSecretFor(services, to))
        .then(
          () => reached.push(digest(to)),
          (error: unknown) =>
            failures.push(`The ${to.kind} to ${labelOf(to)} failed: ${sentence(messageOf(error))}`),
        ),
    ),
  );

  // One recipient is enough for a notice to have gone out.
  const failure = reached.length > 0 ? undefined : failures.sort()[0]?.slice(0, 500);
  if (event.type === 'lease.expired' && recipients.size > 0)
    await store.deployments.update(event.deployment, (record) =>
      noteDelivery(record, event, clock.now(), failure),
    );

  const attempts = (earlier?.attempts ?? 0) + 1;
  if (failures.length > 0 && attempts < MOST_ATTEMPTS) {
    const retryAt = addSeconds(clock.now(), backOffSeconds(attempts, HOUR));
    await store.deliveries.replace(event.id, () => ({ event, reached, attempts, retryAt }));
    log.info('A delivery is to be tried again', { eventId: event.id, retryAt, failures });
    return;
  }
  if (failures.length > 0) {
    await notifiers.deadLetter({ event, failures });
    log.error('An event went to the dead-letter queue', { eventId: event.id, failures });
  }
  if (earlier) await store.deliveries.remove(event.id);
}

export async function retryDelivery({ store, clock, workers }: Services, key: Key): Promise<void> {
  const stored = await store.deliveries.readAt(key);
  // One that is further off than any back-off was put there by a clock that ran ahead.
  const secondsLeft = stored ? secondsBetween(clock.now(), stored.value.retryAt) : 0;
  if (!stored || (secondsLeft > 0 && secondsLeft <= 2 * HOUR)) return;
  const retryAt = addSeconds(clock.now(), HANDED_OUT_SECONDS);
  if (await store.deliveries.write({ ...stored.value, retryAt }, stored.version))
    await workers.notify(stored.value.event);
}

/** Each webhook has its own, so that one receiver cannot forge events for another. */
async function signingSecretFor({ store, encryptor }: Services, { address }: Recipient): Promise<string> {
  const { key } = await store.signingKey.replace(
    'all',
    async (current) => current ?? { key: await encryptor.encrypt(randomBytes(32).toString('base64')) },
  );
  return `whsec_${createHmac('sha256', await encryptor.decrypt(key))
    .update(JSON.stringify(address))
    .digest('base64')}`;
}

export function listChannels(services: Services): Promise<ChannelView[]> {
  return Promise.all(
    allChannels(services.config).map(async ({ channel, team }) => {
      const recipient = recipientOf(channel);
      const signingSecret = channel.webhook && (await signingSecretFor(services, recipient));
      return {
        kind: recipient.kind,
        to: labelOf(recipient),
        events: typesSentTo(channel),
        team,
        signingSecret,
      };
    }),
  );
}
