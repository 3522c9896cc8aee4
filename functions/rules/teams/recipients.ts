// Who hears of an event.
import type { Event } from '../../../model/api.ts';
import { allChannels, type Config, senderOf, teamOf } from '../../../model/config.ts';
import {
  type Channel,
  EmailAddress,
  type Recipient,
  recipientOf,
  TEST_EVENT,
} from '../../../model/notices.ts';
import type { Lease } from '../../../model/timekeeping.ts';
import { digest } from '../digest.ts';

/** People are sent only what may need one of them. A webhook is a program, and gets everything. */
const forPeople = [
  'lease.*',
  'rollout.*',
  'hook.failed',
  'schedule.failed',
  'snapshot-expiry.failed',
  'operation.overdue',
  'operation.awaiting-approval',
  'deployment.duplicate',
  'deployment.missing',
  'deployment.unreadable',
  'drift.found',
];

export function typesSentTo({ events, webhook }: Channel): string[] {
  return events ?? (webhook ? ['*'] : forPeople);
}

export function recipientsOf({ type, owner, team: name }: Event, config: Config): Recipient[] {
  const matches = (pattern: string) =>
    pattern.endsWith('*') ? type.startsWith(pattern.slice(0, -1)) : type === pattern;
  const channels = [...config.notify, ...teamOf(config, name).notify];
  const team = channels.filter((channel) => typesSentTo(channel).some(matches)).map(recipientOf);

  const isNewsToOwner =
    type.startsWith('lease.') &&
    !team.some(({ address }) => address === owner) &&
    EmailAddress.safeParse(owner).success;
  return senderOf(config) && isNewsToOwner ? [...team, { kind: 'email', address: owner }] : team;
}

/** By their digests, since an address can be among everyone's channels and among a team's. */
export function recipientsById(event: Event, config: Config): Map<string, Recipient> {
  const all = event.type === TEST_EVENT ? everyRecipient(event, config) : recipientsOf(event, config);
  return new Map(all.map((to) => [digest(to), to]));
}

/** Email to owners goes to no channel, so whoever asks for the test stands in for them. */
function everyRecipient({ owner }: Event, config: Config): Recipient[] {
  const channels = allChannels(config).map(({ channel }) => recipientOf(channel));
  const isMailed = senderOf(config) && EmailAddress.safeParse(owner).success;
  return isMailed ? [...channels, { kind: 'email', address: owner }] : channels;
}

/** For messages. A hook's path is a secret, and is left out. */
export function labelOf({ kind, address }: Recipient): string {
  if (typeof address !== 'string') return `the address in ${address.secret ?? address.env ?? 'a file'}`;
  return kind === 'email' ? address : new URL(address).host;
}

export const NO_CHANNEL =
  'The lease came from the policy’s default, and no channel is configured to tell anyone. Add one under notify, or destroy the deployment yourself.';

/** Whether an expiry's notice is delivered by being on the bus. Whoever asked for a lease knows when it ends. */
export function busIsEnough(event: Event, lease: Lease | undefined, config: Config): boolean {
  return config.notifyByBus || (!lease?.isDefault && recipientsOf(event, config).length === 0);
}
