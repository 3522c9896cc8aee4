// Who hears of an event.
import type { Event } from '../../model/api.ts';
import { type Config, senderOf, teamOf } from '../../model/config.ts';
import { type Channel, EmailAddress, type Recipient, recipientOf } from '../../model/notices.ts';

/** People are sent only what may need one of them. A webhook is a program, and gets everything. */
const forPeople = [
  'lease.*',
  'schedule.failed',
  'operation.overdue',
  'operation.awaiting-approval',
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

/** For messages. A hook's path is a secret, and is left out. */
export function labelOf({ kind, address }: Recipient): string {
  if (typeof address !== 'string') return `the address in ${address.secret ?? address.env ?? 'a file'}`;
  return kind === 'email' ? address : new URL(address).host;
}
