import * as z from 'zod';
import { Moment, Name, Time } from './fields.ts';

/** With neither, it is everything. */
export const PauseScope = z.strictObject({ endpoint: Name.optional(), team: Name.optional() });
export type PauseScope = z.infer<typeof PauseScope>;

export const PauseRequest = PauseScope.extend({
  until: Moment.optional(),
  reason: z.string().max(300).optional(),
});
export type PauseRequest = z.infer<typeof PauseRequest>;

export const Pause = z.object({
  ...PauseScope.shape,
  since: Time,
  until: Time.optional(),
  actor: z.string(),
  reason: z.string().optional(),
});
export type Pause = z.infer<typeof Pause>;
