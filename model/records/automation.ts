// What the tick goes by, and what it remembers.
import * as z from 'zod';
import { Time } from '../fields.ts';
import { Pause } from '../pause.ts';

export const ScheduleRecord = z.object({
  name: z.string(),
  /** With none, every team can use it. */
  team: z.string().optional(),
  timeZone: z.string(),
  rules: z.array(z.object({ days: z.string(), start: z.string().optional(), stop: z.string().optional() })),
  holidays: z.array(z.string()),
  enforce: z.boolean(),
  startEarly: z.boolean().optional(),
  editedAt: Time,
  /** When the tick next has to pass an edit on to the deployments that use it. */
  spreadAt: Time.optional(),
});
export type ScheduleRecord = z.infer<typeof ScheduleRecord>;

/** How long before its start a schedule begins on an endpoint. */
const Lead = z.object({ schedule: z.string(), endpoint: z.string(), seconds: z.int() });
export type Lead = z.infer<typeof Lead>;

export const EarlyStartsRecord = z.object({
  schedules: z.array(z.string()),
  leads: z.array(Lead),
  /** A digest of what the leads were worked out from. */
  basis: z.string().optional(),
  checkAt: Time.optional(),
});
export type EarlyStartsRecord = z.infer<typeof EarlyStartsRecord>;

/** Those that have ended stay, since paused time is not grace. */
export const PausesRecord = z.object({
  pauses: z.array(Pause),
  /** Counts the times that someone has ended or replaced one. */
  cutShort: z.int().optional(),
});

/** When leases were let through to destroy in the last hour, by the operation's identity. */
export const DestroysRecord = z.object({ admitted: z.record(z.string(), Time) });

/** How far format 1's operations have been put in line for their requests to expire, or its deployments listed. */
export const BackfillRecord = z.object({
  of: z.enum(['expiries', 'listings']),
  after: z.string().optional(),
  isDone: z.boolean(),
});
export type BackfillRecord = z.infer<typeof BackfillRecord>;

/** The clock went back. Either it had run ahead, or it is wrong now, and only what it does next tells which. */
const StepBack = z.object({
  from: Time,
  to: Time,
  /** It has jumped forward again, or it went to a time before Tenure first ran. */
  wasWrong: z.boolean().optional(),
});
export type StepBack = z.infer<typeof StepBack>;

/** The tick's own record, from which it tells an outage or a clock that was put back. */
export const HeartbeatRecord = z.object({
  tickedAt: Time,
  /** When ticks began again after the last outage. */
  resumedAt: Time,
  /** When it last looked for what is due implausibly far ahead. */
  sweptAt: Time.optional(),
  /** Of the rates that it last put in their history. */
  ratesDigest: z.string().optional(),
  /** One that turns out to have been right is forgotten. */
  stepBack: StepBack.optional(),
  /** The pauses' `cutShort` when it last reviewed everything. */
  cutShort: z.int().optional(),
});
export type HeartbeatRecord = z.infer<typeof HeartbeatRecord>;
