// What a deployment's record holds about its lease and its schedule.
import * as z from 'zod';
import { Time } from './fields.ts';

const Expiry = z.object({
  at: Time,
  /** When its machines were read back as stopped. */
  stoppedAt: Time.optional(),
  /** The event that tells of the expiry, and what became of it. */
  notice: z.object({
    sequence: z.int(),
    sentAt: Time,
    deliveredAt: Time.optional(),
    failure: z.string().optional(),
  }),
  /** Set once the notice has been repeated after an outage: when the first one was delivered. */
  firstNoticeAt: Time.optional(),
  /** A machine was seen running after it had been stopped. */
  wasRestarted: z.boolean().optional(),
  /** The last obstacle to the destroy that was reported. */
  heldBy: z.enum(['running', 'notice', 'protection', 'rate', 'approval', 'strangers']).optional(),
});
export type Expiry = z.infer<typeof Expiry>;

export const Lease = z.object({
  /** `maxTotal` counts from here. */
  since: Time,
  /** When it was last given or extended. */
  setAt: Time,
  expiresAt: Time,
  graceSeconds: z.int(),
  /** Nobody asked for it: it came from the policy, and has not been extended. */
  isDefault: z.boolean().optional(),
  expiry: Expiry.optional(),
});
export type Lease = z.infer<typeof Lease>;

export const PlatformLease = z.object({
  endsAt: Time,
  /** When that end was first seen, or last failed to move. */
  checkedAt: Time,
  /** The last renewal did not move it. */
  isStuck: z.boolean().optional(),
  /** The end of Tenure's own lease at the last renewal. */
  renewedFor: Time.optional(),
  /** The most urgent warning of this end that has gone out. */
  warnedSecondsAhead: z.int().optional(),
});

export type PlatformLease = z.infer<typeof PlatformLease>;

export const ScheduleUse = z.object({
  name: z.string(),
  since: Time,
  /** Boundaries up to here have been acted on, or overruled by a person. */
  handledUpTo: Time,
  /** A start that was acted on before its time. */
  startedEarlyFor: Time.optional(),
  holdUntil: Time.optional(),
});

export type ScheduleUse = z.infer<typeof ScheduleUse>;
