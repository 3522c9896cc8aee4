// Where events are sent.
import * as z from 'zod';
import { CredentialSource, isLoopback, SecureAddress } from './address.ts';

/** A chat's address is itself a secret, so it may be kept as one: `{"url": …}`. */
export const HookAddress = z.union([SecureAddress, CredentialSource], {
  error: 'Must be an https address, or { secret: NAME }. Plain http is allowed only on loopback.',
});

export const EmailAddress = z.email('Must be an email address.');

const channelKinds = ['webhook', 'slack', 'teams', 'email'] as const;

const Channel = z
  .strictObject({
    webhook: HookAddress.optional(),
    slack: HookAddress.optional(),
    teams: HookAddress.optional(),
    email: EmailAddress.optional(),
    /** Holds the names and values of headers that each request is to carry. */
    headers: CredentialSource.optional(),
    /** Types, or prefixes such as `lease.*`. */
    events: z
      .array(z.string().regex(/^(\*|[a-z]+\.(\*|[a-z-]+))$/, 'Must be a type, or such as lease.*'))
      .optional(),
  })
  .refine(
    (channel) => channelKinds.filter((kind) => channel[kind]).length === 1,
    'Must have exactly one of webhook, slack, teams or email.',
  )
  .refine(({ email, headers }) => !(email && headers), { path: ['headers'], error: 'An email takes none.' });
export type Channel = z.infer<typeof Channel>;

export const Channels = z.array(Channel).max(20);

export interface Recipient {
  kind: (typeof channelKinds)[number];
  address: string | CredentialSource;
  headers?: CredentialSource;
}

export function recipientOf(channel: Channel): Recipient {
  const kind = channelKinds.find((candidate) => channel[candidate]) ?? 'webhook';
  return { kind, address: channel[kind] ?? '', headers: channel.headers };
}

/** Without `smtp`, email goes through Amazon SES. */
export const Mail = z.strictObject({
  from: EmailAddress,
  smtp: z
    .url({ protocol: /^smtps?$/, abort: true, error: 'Must be such as smtp://mail.example.com:587.' })
    .refine((url) => !new URL(url).password, 'Must not hold a password; that belongs in credentials.')
    .optional(),
  credentials: CredentialSource.optional(),
});
export type Mail = z.infer<typeof Mail>;

/** Off loopback, a password or a notice goes to a mail server only over TLS. */
export function needsTls(smtp: string): boolean {
  return !isLoopback(new URL(smtp).hostname);
}

export const ChannelView = z.object({
  kind: z.enum(channelKinds),
  /** Without its path, which may be a secret. */
  to: z.string(),
  events: z.array(z.string()),
  /** Left out if it hears of every team. */
  team: z.string().optional(),
  /** For a webhook: what its receiver verifies signatures with. */
  signingSecret: z.string().optional(),
});
export type ChannelView = z.infer<typeof ChannelView>;

/** The type of the event that `tenure doctor --notices` sends. It is about no deployment. */
export const TEST_EVENT = 'channel.test';

export const ChannelTest = z.object({
  id: z.string(),
  done: z.boolean(),
  items: z.array(
    ChannelView.pick({ kind: true, to: true }).extend({
      /** `accepted` is a chat's 202, after which the message can still fail to appear. */
      status: z.enum(['pending', 'delivered', 'accepted', 'failed']),
      detail: z.string().optional(),
    }),
  ),
});
export type ChannelTest = z.infer<typeof ChannelTest>;
