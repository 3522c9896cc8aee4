// What the table holds about usage. It has amounts and times only: a report prices them.
import * as z from 'zod';
import { Time } from '../fields.ts';
import { Rates } from '../rates.ts';

/** The sum of a deployment's machines that have the same named size, or none. */
const Compute = z.object({
  size: z.string().optional(),
  machines: z.number(),
  /** Those of them whose CPUs and memory are not known. */
  unsized: z.number().optional(),
  cpus: z.number(),
  memoryMb: z.number(),
});
export type Compute = z.infer<typeof Compute>;

/** What a deployment or a kept disk uses at one moment, and whose it is. */
const Load = z.object({
  deployment: z.string(),
  endpoint: z.string(),
  team: z.string(),
  owner: z.string(),
  tags: z.record(z.string(), z.string()),
  running: z.array(Compute),
  /** What its schedule keeps off. */
  saved: z.array(Compute),
  diskGb: z.number(),
});
export type Load = z.infer<typeof Load>;

/** A deployment's load since its last change. The latest reading that has been filed is an item of its own. */
export const ReadingRecord = z.object({
  deploymentId: z.string(),
  sequence: z.int(),
  at: Time,
  /** Left out while it uses nothing. */
  load: Load.optional(),
  /** It has been destroyed or released. */
  isLast: z.boolean().optional(),
});
export type ReadingRecord = z.infer<typeof ReadingRecord>;

/** The part of a deployment's record that notices when its load changes. */
export const Meter = z.object({
  startedAt: Time,
  /** These two are of the latest reading. */
  sequence: z.int(),
  digest: z.string(),
  unfiled: z.array(ReadingRecord),
});

/** The loads that a deployment has had in one month, and when it had each. */
export const MonthRecord = z.object({
  month: z.string(),
  deploymentId: z.string(),
  /** A deployment that changes very often has several items for a month, so that each stays small. */
  part: z.int(),
  /** All up to here has been filed. Like the spans, it is in milliseconds from the start of the month. */
  until: z.number(),
  loads: z.array(z.object({ load: Load, spans: z.array(z.tuple([z.number(), z.number()])) })),
});
export type MonthRecord = z.infer<typeof MonthRecord>;

/** With no `rates`, they were taken out of the configuration. */
const RateChange = z.object({ endpoint: z.string(), at: Time, rates: Rates.optional() });
export type RateChange = z.infer<typeof RateChange>;

export const MeteringRecord = z.object({
  /** The time of the earliest reading. */
  since: Time.optional(),
  firstTickAt: Time.optional(),
  /** The earliest first. */
  rateChanges: z.array(RateChange),
});
export type MeteringRecord = z.infer<typeof MeteringRecord>;
