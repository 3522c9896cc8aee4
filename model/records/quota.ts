import * as z from 'zod';
import { Time } from '../fields.ts';
import { Usage } from '../teams.ts';

/** Holds room for a request until its deployment's own record shows the result. */
const Reservation = z.object({
  deployment: z.string(),
  /** The most that it adds to the deployment or, under a key that says so, keeps for it. */
  ceiling: Usage,
  at: Time,
});
export type Reservation = z.infer<typeof Reservation>;

/** By the operation's id, so that reserving twice is harmless. */
export const QuotaRecord = z.object({ team: z.string(), reservations: z.record(z.string(), Reservation) });
