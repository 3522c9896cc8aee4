// What the reports on usage and waste answer with.
import * as z from 'zod';
import { Time } from './fields.ts';
import { Remedy } from './remedy.ts';

export const Grouping = z
  .string()
  .regex(
    /^(team|owner|deployment|endpoint|tag:[^=]{1,128})$/,
    'Must be team, owner, deployment, endpoint or tag:KEY.',
  );

/** One key has a line for each currency, and one for what has no rates. */
export const UsageLine = z.object({
  /** Null for what lacks the tag. */
  key: z.string().nullable(),
  machineHours: z.number(),
  cpuHours: z.number(),
  memoryGbHours: z.number(),
  diskGbHours: z.number(),
  savedMachineHours: z.number(),
  /** Those of `machineHours` whose CPUs and memory are not known, and so are in no other figure. */
  unsizedMachineHours: z.number(),
  currency: z.string().nullable(),
  cost: z.number().nullable(),
  saved: z.number().nullable(),
});
export type UsageLine = z.infer<typeof UsageLine>;

export const UsageReport = z.object({
  from: Time,
  to: Time,
  by: z.string(),
  /** There are no figures from before this. Null until something has been recorded. */
  since: Time.nullable(),
  items: z.array(UsageLine),
});
export type UsageReport = z.infer<typeof UsageReport>;

export const Waste = z.object({
  kind: z.enum(['stopped-machine', 'kept-disk', 'old-snapshot', 'no-lease-or-schedule', 'unmanaged']),
  /** For a kept disk, the one that it came from. Null, like `team`, for what is unmanaged. */
  deployment: z.string().nullable(),
  name: z.string(),
  team: z.string().nullable(),
  endpoint: z.string(),
  since: Time.nullable(),
  currency: z.string().nullable(),
  monthlyCost: z.number().nullable(),
  remedy: Remedy,
});
export type Waste = z.infer<typeof Waste>;

export const WasteReport = z.object({
  items: z.array(Waste),
  /** The endpoints that could not be asked what is unmanaged. */
  unread: z.array(z.object({ endpoint: z.string(), reason: z.string() })),
  cursor: z.string().optional(),
});
export type WasteReport = z.infer<typeof WasteReport>;

/** For machines that run all month. */
export const CostChange = z.object({
  currency: z.string(),
  monthlyChange: z.number(),
  /** The platform cannot tell all of it beforehand. */
  isPartial: z.boolean(),
});
export type CostChange = z.infer<typeof CostChange>;
