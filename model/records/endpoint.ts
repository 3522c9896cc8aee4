// What the operations on one endpoint share.
import * as z from 'zod';
import { Time } from '../fields.ts';
import { Encrypted } from './format.ts';

const SlotHolder = z.object({ operationId: z.string(), deployment: z.string() });
export type SlotHolder = z.infer<typeof SlotHolder>;

export const SlotsRecord = z.object({ endpoint: z.string(), holders: z.array(SlotHolder) });
export type SlotsRecord = z.infer<typeof SlotsRecord>;

/** A place in the line for one of an endpoint's slots. */
export const WaiterRecord = SlotHolder.extend({
  endpoint: z.string(),
  since: Time,
  isAutomatic: z.boolean(),
});
export type WaiterRecord = z.infer<typeof WaiterRecord>;

/** How long one kind of work has lately taken on one endpoint, the latest last. */
export const TimingsRecord = z.object({
  work: z.string(),
  seconds: z.array(z.number()),
  /** How many times running it was over by the first look. */
  earlyInARow: z.int(),
});
export type Timings = Omit<z.infer<typeof TimingsRecord>, 'work'>;

export const SessionRecord = z.object({
  endpoint: z.string(),
  session: Encrypted.optional(),
  renewingUntil: Time.optional(),
  /** Credentials that the platform turned down, which are not tried again for a while. */
  refused: z.object({ credentials: Encrypted, until: Time, detail: z.string() }).optional(),
});
export type SessionRecord = z.infer<typeof SessionRecord>;

/** An endpoint has asked for no more requests until then. */
export const ThrottleRecord = z.object({ endpoint: z.string(), until: Time });
export type ThrottleRecord = z.infer<typeof ThrottleRecord>;
