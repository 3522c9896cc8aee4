// What administrators ask about the channels.
import { createHmac, randomBytes } from 'node:crypto';
import type { Event } from '../../../model/api.ts';
import { allChannels } from '../../../model/config.ts';
import {
  type ChannelTest,
  type ChannelView,
  type Recipient,
  recipientOf,
  TEST_EVENT,
} from '../../../model/notices.ts';
import { Refusal } from '../../../model/problem.ts';
import type { DeliveryRecord } from '../../../model/records/delivery.ts';
import { labelOf, recipientsById, typesSentTo } from '../../rules/teams/recipients.ts';
import { addSeconds, MINUTE } from '../../rules/time.ts';
import type { Services } from '../services.ts';

/** Each webhook has its own, so that one receiver cannot forge events for another. */
export async function signingSecretFor(
  { store, encryptor }: Services,
  address: Recipient['address'],
): Promise<string> {
  const { key } = await store.signingKey.replace(
    'all',
    async (current) =>
      current ?? { key: await encryptor.encrypt(randomBytes(32).toString('base64'), 'signing-key#all') },
  );
  return `whsec_${createHmac('sha256', await encryptor.decrypt(key, 'signing-key#all'))
    .update(JSON.stringify(address))
    .digest('base64')}`;
}

export function listChannels(services: Services): Promise<ChannelView[]> {
  return Promise.all(
    allChannels(services.config).map(async ({ channel, team }) => {
      const recipient = recipientOf(channel);
      const signingSecret = channel.webhook && (await signingSecretFor(services, recipient.address));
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

/** It goes by the bus, like any notice, so that the rule, the function's rights and its network are tried too. */
export async function testChannels(services: Services, actor: string): Promise<ChannelTest> {
  const { store, bus, clock, config, randomId } = services;
  const at = clock.now();
  const event: Event = {
    id: `test-${randomId()}`,
    type: TEST_EVENT,
    at,
    message: `${actor} is checking that notices arrive here. There is nothing to do.`,
    actor,
    owner: actor,
    deployment: '',
    deploymentId: '',
    team: '',
    sequence: 0,
  };
  if (recipientsById(event, config).size === 0) return { id: event.id, done: true, items: [] };
  const delivery = { event, reached: [], attempts: 0, retryAt: addSeconds(at, 5 * MINUTE) };
  await store.deliveries.write(delivery, 0);
  await bus.publish([event]);
  return testView(services, delivery);
}

export async function showChannelTest(services: Services, id: string): Promise<ChannelTest> {
  const delivery = /^test-[\w-]{1,40}$/.test(id) ? await services.store.deliveries.get(id) : undefined;
  if (!delivery) throw new Refusal('not-found', `There is no test "${id.slice(0, 80)}".`);
  return testView(services, delivery);
}

function testView({ config }: Services, delivery: DeliveryRecord): ChannelTest {
  const { event, reached, unconfirmed = [], failures = {}, endedAt } = delivery;
  function statusOf(id: string) {
    if (reached.includes(id)) return unconfirmed.includes(id) ? 'accepted' : 'delivered';
    return failures[id] ? 'failed' : 'pending';
  }
  const items = [...recipientsById(event, config)].map(([id, to]): ChannelTest['items'][number] => ({
    kind: to.kind,
    to: labelOf(to),
    status: statusOf(id),
    detail: failures[id],
  }));
  return { id: event.id, done: endedAt !== undefined, items };
}
