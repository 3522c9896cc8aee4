import * as z from 'zod';
import { Flag, Moment, Name, Time } from './fields.ts';

/** With neither, it is everything. */
export const PauseScope = z.strictObject({ endpoint: Name.optional(), team: Name.optional() });
export type PauseScope = z.infer<typeof PauseScope>;

export const PauseRequest = PauseScope.extend({
  /** Books it for later. */
  from: Moment.optional(),
  until: Moment.optional(),
  /** It also refuses people's changes, and holds rollouts. */
  freeze: Flag.optional(),
  reason: z.string().max(300).optional(),
});
export type PauseRequest = z.infer<typeof PauseRequest>;

/** With `from`, it gives up the booking that begins then. Otherwise it ends what is in force. */
export const ResumeRequest = PauseScope.extend({ from: Moment.optional() });
export type ResumeRequest = z.infer<typeof ResumeRequest>;

export const Pause = z.object({
  ...PauseScope.shape,
  since: Time,
  /** Set if it was booked ahead, and then the same as `since`. Any other is in force whatever the clock says. */
  from: Time.optional(),
  until: Time.optional(),
  freeze: z.boolean().optional(),
  actor: z.string(),
  reason: z.string().optional(),
});
export type Pause = z.infer<typeof Pause>;

/** An administrator's reason for passing a freeze. */
export const Override = z.string().trim().min(1, 'Give the reason, for the audit trail.').max(300);
