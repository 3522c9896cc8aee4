// A deployment's one item in the table. Every decision about it and its open operations is one conditional write.
import * as z from 'zod';
import { ActionName } from '../actions.ts';
import { Event, PowerChange } from '../api.ts';
import { DriftLine, Management, WantedMachine } from '../drift.ts';
import { Inputs, Time } from '../fields.ts';
import { Installation } from '../installation.ts';
import { AdapterData, Observation } from '../observation.ts';
import { OrderEntry } from '../order.ts';
import { Call, LostCreate } from './call.ts';
import { Encrypted, PartIds } from './format.ts';
import { InventoryItem, KeptDisk } from './inventory.ts';
import { OperationHeader, Outcome, Run } from './operation.ts';
import { Remedy } from '../remedy.ts';
import { Lease, PlatformLease, ScheduleUse } from '../timekeeping.ts';
import { Meter } from './usage.ts';
import { HooksRecord } from './hooks.ts';

/** What it is, where it is, whose it is, and how far its life has come. */
const Identity = z.object({
  name: z.string(),
  id: z.string(),
  formerIds: z.array(z.string()).optional(),
  endpoint: z.string(),
  platform: z.string(),
  /** Where it was made or last seen, or where an administrator said that it is. Format 1 did not record it. */
  installation: Installation.optional(),
  placement: z.string(),
  adapterState: AdapterData,
  team: z.string(),
  owner: z.string(),
  createdAt: Time,
  /** The operation that made or imported it. */
  provisionId: z.string(),
  /** The version that it was made from, which later edits do not touch. */
  offering: z.object({ name: z.string(), version: z.int(), parts: PartIds }).optional(),
  /** Its spec lists its machines, so one that Tenure did not make is someone else's. */
  listsMachines: z.boolean(),
  /** Whether it was built to the end, and no teardown has taken a part of it since. */
  whole: z.boolean(),
  /** Set if its provision was stopped by a person, and has not been retried since. */
  abandoned: z.enum(['rejected', 'cancelled']).optional(),
  gone: z.enum(['destroyed', 'released']).optional(),
  destroyedByLease: z.boolean().optional(),
  /** It was read in format 1, and what that kept only in its encrypted requests is not on it yet. */
  awaitsUpgrade: z.boolean().optional(),
  /** The digest of the pointers and the counts that were last filed for it. */
  listed: z.string().optional(),
});

/** What people have asked for. */
const Desired = z.object({
  /** What it is made from. That can hold passwords and a whole template, so it is encrypted and filed apart. */
  spec: PartIds.optional(),
  /** Format 1 stored no spec. Until the spec next changes, it is worked out from the requests. */
  replay: z.object({ inputsChangedBy: z.array(z.string()) }).optional(),
  /** The secure inputs that it was ever given, to strike from whatever the platform says back. */
  secrets: Encrypted.optional(),
  /** What drift is measured against. */
  machines: z.array(WantedMachine),
  /** The disks of each machine in the last file that was applied, by lower-cased names. */
  declared: z.record(z.string(), z.array(z.string())),
  /** An entry for each machine or component that has any such setting. */
  order: z.array(OrderEntry).optional(),
  waitFor: z.literal('address').optional(),
  management: Management,
  protected: z.boolean(),
  tags: z.record(z.string(), z.string()),
  lease: Lease.optional(),
  /** Someone has destroyed it, and that can still be undone. `lease` is then the undo window. */
  recycled: z
    .object({ by: z.string(), keepDisks: z.boolean().optional(), formerLease: Lease.optional() })
    .optional(),
  schedule: ScheduleUse.optional(),
});

/** What the platform has shown. */
const Observed = z.object({
  latest: Observation.optional(),
  /** When it was last read, or confirmed by a listing. */
  at: Time.optional(),
  /** What the platform's listings showed of it when it was last read by its id. Any other read clears it. */
  glimpse: z.object({ digest: z.string(), readAt: Time }).optional(),
  /** What it had before it went, or before a teardown took its first machine. */
  last: Observation.optional(),
  /** Everything of ours that was ever seen. */
  inventory: z.array(InventoryItem),
  /** The latest things that operations took out of it, so that asking again succeeds. */
  removed: z.array(InventoryItem),
  /** The extra deployments that its lost creates made. */
  duplicates: z.array(Observation),
  outputs: Inputs,
  /** As it was when the last operation or refresh ended. During an operation the difference is its own work. */
  drift: z.array(DriftLine),
  /** By the machine's platform id. */
  powerChanges: z.record(z.string(), PowerChange).optional(),
  /** For start delays: when each machine last started, kept from before the calls that restarted it were forgotten. */
  startedAt: z.record(z.string(), Time).optional(),
  /** When a machine was last seen to start without an address, for as long as one has none. */
  lacksAddressSince: Time.optional(),
  platformLease: PlatformLease.optional(),
  stale: z.object({ since: Time, reason: z.string(), remedy: Remedy.optional() }).optional(),
  /** Every attempt to read it has failed since then. */
  unreadable: z.object({ since: Time, isReported: z.boolean() }).optional(),
});

/** The open operations and their calls, and what earlier ones have left for them. */
const Work = z.object({
  /** The first one holds the deployment. */
  queue: z.array(OperationHeader),
  /** These wait for an approver, and hold nothing up. */
  pending: z.array(
    OperationHeader.extend({
      lapsesAt: Time,
      /** The first approver's principal, where it takes two. */
      approvedBy: z.string().optional(),
    }),
  ),
  run: Run.optional(),
  /** The holder has its place in the line for a slot, so the tick need not look before this. */
  inLineUntil: Time.optional(),
  calls: z.array(Call),
  lostCreates: z.array(LostCreate),
  /** How things were before an operation that failed with machines stopped, so that its retry puts them back. */
  interrupted: z.object({ rootOperationId: z.string(), first: Observation }).optional(),
  /** The root of the latest operation that a person asked for, and that was not routine. */
  lastAsked: z.string().optional(),
  /** Digests of the latest patches that came with an Idempotency-Key, the latest last. */
  patches: z.array(z.object({ key: z.string(), body: z.string() })).optional(),
  /** The last failure of each action that nobody has dealt with, the latest last. */
  failures: z
    .array(
      z.object({
        operationId: z.string(),
        action: ActionName,
        at: Time,
        detail: z.string(),
        remedy: Remedy.optional(),
        isOversized: z.boolean().optional(),
      }),
    )
    .optional(),
});

/** What the tick remembers from one review to the next. */
const Automation = z.object({
  /** When the tick next has to look at it. */
  reviewAt: Time.optional(),
  refreshAskedAt: Time.optional(),
  /** The most urgent warning that has gone out, and the end that it was about. */
  warned: z.object({ end: Time, secondsAhead: z.int() }).optional(),
  /** The machines that an expiry found running. A revival starts them. */
  stoppedByLease: z.array(z.string()).optional(),
  /** The last operation to end that had sent calls, whose effect on the power may be still to show. */
  lastPowerCause: PowerChange.omit({ to: true, at: true }).optional(),
  /** What that operation's lost calls would have changed, until the next observation. */
  unseenChanges: z.array(z.string()).optional(),
  /** A scheduled task that has failed, and is tried again. */
  setback: z
    .object({
      scheduledTask: z.string(),
      failures: z.int(),
      retryAt: Time,
      detail: z.string(),
      remedy: Remedy.optional(),
    })
    .optional(),
  /** Its schedule's start has come, and a pause or a failure keeps it off. */
  startIsLate: z.literal(true).optional(),
  /** How long its last few starts and stops took. */
  powerSeconds: z.partialRecord(z.enum(['on', 'off']), z.array(z.number())).optional(),
  /** Counts automatic operations, so that two ticks that decide alike admit one. */
  automaticCount: z.int().optional(),
});

const DiskTransfer = KeptDisk.extend({ direction: z.enum(['out', 'in']) });
export type DiskTransfer = z.infer<typeof DiskTransfer>;

/** Disks, outcomes and events wait here until they have been passed to where they belong. */
const Outbox = z.object({
  transfers: z.array(DiskTransfer),
  ended: z.array(z.object({ id: z.string(), outcome: Outcome })),
  unsent: z.array(Event),
  eventCount: z.int(),
});

const Groups = Identity.extend({
  desired: Desired,
  observed: Observed,
  work: Work,
  automation: Automation,
  hooks: HooksRecord.optional(),
  /** It starts with the first write that finds a machine or a disk. */
  meter: Meter.optional(),
  outbox: Outbox,
});

export const DeploymentRecord = z.discriminatedUnion('kind', [
  Groups.extend({ kind: z.literal('deployment'), keptDisk: z.never().optional() }),
  // A kept disk is queued for, approved and torn down like a deployment of one resource.
  Groups.extend({
    kind: z.literal('kept-disk'),
    keptDisk: KeptDisk.extend({ takenBy: z.string().optional() }),
  }),
]);

/** Nothing edits a record. A rule returns a new one. */
export type DeploymentRecord = ReadonlyFields<z.infer<typeof DeploymentRecord>>;
export type KeptDiskRecord = Extract<DeploymentRecord, { kind: 'kept-disk' }>;

type ReadonlyFields<Value> = Value extends (infer Item)[]
  ? ReadonlyFields<Item>[]
  : Value extends object
    ? { readonly [Field in keyof Value]: ReadonlyFields<Value[Field]> }
    : Value;
