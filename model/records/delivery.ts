// Notices on their way to people.
import * as z from 'zod';
import { Event } from '../api.ts';
import { Time } from '../fields.ts';
import { Encrypted } from './format.ts';

/** How far an event has got. It outlives the last attempt, so that a repeat from the bus is not sent again. */
export const DeliveryRecord = z.object({
  event: Event,
  /** Digests of the recipients that have it. */
  reached: z.array(z.string()),
  /** Those of them that only answered 202. */
  unconfirmed: z.array(z.string()).optional(),
  /** Why the last attempt failed, by the recipient's digest. */
  failures: z.record(z.string(), z.string()).optional(),
  attempts: z.int(),
  retryAt: Time,
  /** Set while a function is sending it. */
  claimedAt: Time.optional(),
  endedAt: Time.optional(),
});
export type DeliveryRecord = z.infer<typeof DeliveryRecord>;

/** When one recipient may next be sent a notice. */
export const PacingRecord = z.object({
  recipient: z.string(),
  /** The first turn that nobody has taken. */
  nextAt: Time.optional(),
  /** When the last of the notices that found no turn is to come back. */
  backlogUntil: Time.optional(),
  /** What its Retry-After asked for. */
  heldUntil: Time.optional(),
});
export type PacingRecord = z.infer<typeof PacingRecord>;

/** Each webhook's signing secret is derived from this one. */
export const SigningKeyRecord = z.object({ key: Encrypted });
