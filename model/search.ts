// Finding deployments, and the fleet's counts.
import * as z from 'zod';

/** Why a deployment needs attention, the most urgent first: what will be destroyed by itself comes before what is broken. */
export const Concern = z.enum([
  'expired',
  'failed',
  'operation-failed',
  'oversized',
  'missing',
  'outcome-unknown',
  'ends-soon',
  'awaiting-approval',
  'drift',
  'unreadable',
]);
export type Concern = z.infer<typeof Concern>;

/** Those with any concern, those that have expired or end soon, and those with drift. */
export const FleetView = z.enum(['attention', 'ending', 'drift']);
export type FleetView = z.infer<typeof FleetView>;

export const FleetOrder = z.enum(['name', 'attention', 'lease']);
export type FleetOrder = z.infer<typeof FleetOrder>;

/** Something that a deployment is found by. */
export const Match = z.object({
  field: z.enum(['name', 'owner', 'tag', 'machine', 'address']),
  value: z.string(),
  /** The machine that has the address, or last had it. */
  machine: z.string().optional(),
});
export type Match = z.infer<typeof Match>;

export const Counts = z.object({
  deployments: z.int(),
  machines: z.int(),
  attention: z.int(),
  ending: z.int(),
  drift: z.int(),
  /** Operations that wait for an approver, in Tenure or on a platform. */
  approvals: z.int(),
});
export type Counts = z.infer<typeof Counts>;

/** What one record, or all those of one team on one endpoint, add to the fleet's counts. */
export const Share = Counts.extend({ team: z.string(), endpoint: z.string() });
export type Share = z.infer<typeof Share>;

export const Summary = Counts.extend({
  /** How many deployments the caller owns. */
  owned: z.int(),
  /** The same counts for each team on each endpoint. */
  shares: z.array(Share),
});
export type Summary = z.infer<typeof Summary>;

/** Puts a deployment in one partition of the list index. */
export const PointerRecord = z.object({
  deployment: z.string(),
  team: z.string(),
  partition: z.string(),
  sortKey: z.string(),
});
export type PointerRecord = z.infer<typeof PointerRecord>;

/** What a tally has counted for one deployment, and at which of the tally's steps. */
export const CountedRecord = z.object({ deployment: z.string(), share: Share.optional(), step: z.int() });
export type CountedRecord = z.infer<typeof CountedRecord>;

/** The counts of a part of the fleet. `last` is its latest change, which may not have a record of its own yet. */
export const TallyRecord = z.object({ shard: z.string(), shares: z.array(Share), last: CountedRecord });
export type TallyRecord = z.infer<typeof TallyRecord>;
