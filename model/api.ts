// The objects that the API answers with.
import * as z from 'zod';
import { ActionName } from './actions.ts';
import { DriftLine, Management } from './drift.ts';
import { Time } from './fields.ts';
import { Disk, Machine, Power, Resource } from './observation.ts';
import { Shutdown } from './order.ts';
import { Problem } from './problem.ts';
import { Remedy } from './remedy.ts';
import { CostChange } from './reports.ts';
import { Stage } from './workflow.ts';
import { Estimate } from './teams.ts';
import { Concern, Match } from './search.ts';

export const Trigger = z.enum(['api', 'console', 'schedule', 'lease', 'snapshot-expiry', 'hook']);
export type Trigger = z.infer<typeof Trigger>;

export const EndStatus = z.enum(['succeeded', 'failed', 'rejected', 'cancelled']);
export type EndStatus = z.infer<typeof EndStatus>;

export const ReceiptLine = Resource.extend({
  kind: z.enum([...Resource.shape.kind.options, 'snapshot']),
  /** Null for what a call of unknown outcome may have made. */
  platformId: z.string().nullable(),
  /** The machine that a disk or a snapshot was last on. */
  machine: z.string().optional(),
  outcome: z.enum(['deleted', 'already-gone', 'kept', 'left']),
  reason: z.string().optional(),
});
export type ReceiptLine = z.infer<typeof ReceiptLine>;

/** Something that an operation did or could not do, which its status does not tell. */
export const Warning = z.object({
  code: z.enum([
    'forced-off',
    'cancel-too-late',
    'clean-up-failed',
    'may-have-duplicate',
    'hook-failed',
    'larger-than-declared',
  ]),
  detail: z.string(),
  remedy: Remedy.optional(),
});
export type Warning = z.infer<typeof Warning>;

/** An administrator's word on the call whose outcome an operation could not learn. */
export const Resolved = z.object({ outcome: z.enum(['made', 'not-made']), actor: z.string(), at: Time });
export type Resolved = z.infer<typeof Resolved>;

/** The last change of a machine's power, as it was recorded when Tenure saw it. */
export const PowerChange = z.object({
  to: Power,
  at: Time,
  /** A trigger if an operation did it. `found` means that the machine was so when Tenure first saw it. */
  cause: z.enum([...Trigger.options, 'platform-lease', 'outside', 'found']),
  actor: z.string().optional(),
  action: ActionName.optional(),
  operationId: z.string().optional(),
  /** The schedule that acted. */
  schedule: z.string().optional(),
});
export type PowerChange = z.infer<typeof PowerChange>;

export const Operation = z.object({
  id: z.string(),
  deployment: z.string(),
  deploymentId: z.string(),
  team: z.string(),
  action: ActionName,
  trigger: Trigger,
  actor: z.string(),
  /** The actor's principal, which cannot approve it. */
  requestedBy: z.string(),
  /** What it asks for, in words, if it needs an approval. Of inputs it has only the names. */
  details: z.string().nullable(),
  reason: z.string().nullable(),
  /** It can delete something, so protection refuses it. */
  destructive: z.boolean(),
  /** It ended without success, and nothing about it rules out a retry. That is still checked like any request. */
  retryable: z.boolean(),
  retryOf: z.string().nullable(),
  retriedBy: z.string().nullable(),
  /** The rollout that asked for it. */
  rolloutId: z.string().nullable(),
  status: z.enum(['awaiting-approval', 'queued', 'running', ...EndStatus.options]),
  done: z.boolean(),
  step: Stage.nullable(),
  waitingFor: z.string().nullable(),
  /** Set while it waits for one of its team's approvers. */
  lapsesAt: Time.nullable(),
  /** The platform's own word for the request being followed. */
  platformStatus: z.string().nullable(),
  overdue: z.boolean(),
  /** It has been cancelled, and has yet to stop. */
  cancelling: z.boolean(),
  platformRequestIds: z.array(z.string()),
  createdAt: Time,
  endedAt: Time.nullable(),
  error: Problem.nullable(),
  receipt: z.array(ReceiptLine).nullable(),
  warnings: z.array(Warning),
  /** Set once an administrator has settled what it left unknown. */
  resolution: Resolved.nullable(),
});
export type Operation = z.infer<typeof Operation>;

export const DeploymentStatus = z.enum([
  'creating',
  'ready',
  'failed',
  'rejected',
  'cancelled',
  'expired',
  'recycled',
  'missing',
  'destroying',
  'destroyed',
  'released',
]);
export type DeploymentStatus = z.infer<typeof DeploymentStatus>;

const DiskView = Disk.pick({ name: true, platformId: true, sizeGb: true, boot: true }).extend({
  keep: z.boolean(),
  detachable: z.boolean(),
  /** Someone else attached it. Tenure never deletes it. */
  foreign: z.boolean(),
});
export type DiskView = z.infer<typeof DiskView>;

const MachineSnapshot = z.object({
  name: z.string(),
  platformId: z.string(),
  /** Null if the platform does not say, and Tenure did not take it. */
  createdAt: Time.nullable(),
  /** When Tenure deletes it. Null if it stays until someone does. */
  expiresAt: Time.nullable(),
});

export const SnapshotView = MachineSnapshot.extend({
  deployment: z.string(),
  machine: z.string(),
  team: z.string(),
  endpoint: z.string(),
});
export type SnapshotView = z.infer<typeof SnapshotView>;

const MachineView = Machine.pick({
  name: true,
  platformId: true,
  component: true,
  power: true,
  size: true,
  cpus: true,
  memoryMb: true,
  addresses: true,
}).extend({
  /** It is off and still holds its resources, which Azure bills. Powering it off releases them. */
  stillAllocated: z.boolean(),
  lastPowerChange: PowerChange.nullable(),
  /** The names of the machines that it starts after, and stops before. */
  dependsOn: z.array(z.string()),
  startDelay: z.string().nullable(),
  shutdown: Shutdown,
  disks: z.array(DiskView),
  snapshots: z.array(MachineSnapshot),
});

const MachineSummary = Machine.pick({ name: true, platformId: true, addresses: true });

export const Deployment = z.object({
  name: z.string(),
  id: z.string(),
  /** Changes with what a PATCH can set. As If-Match, it makes a change conditional on what was read. */
  version: z.string(),
  /** The last few deployments that had its name, the latest first. Their events can still be read. */
  formerIds: z.array(z.string()),
  endpoint: z.string(),
  platform: z.string(),
  placement: z.string(),
  platformId: z.string().nullable(),
  team: z.string(),
  owner: z.string(),
  /** The offering that it was made from, and is held to. */
  offering: z.object({ name: z.string(), version: z.int() }).nullable(),
  status: DeploymentStatus,
  /** Why it needs attention, the most urgent first. */
  concerns: z.array(Concern),
  /** In the answer to a search: what was found in it. */
  matched: z.array(Match).optional(),
  /** The last operation that failed, while it needs attention. */
  failure: z
    .object({
      operationId: z.string(),
      action: ActionName,
      at: Time,
      detail: z.string(),
      remedy: Remedy.optional(),
      /** The operation succeeded, and made more than its offering declares. */
      isOversized: z.boolean().optional(),
    })
    .nullable(),
  /** Set where its provision failed and only a destroy leads on. */
  whyNoRetry: z.string().nullable(),
  management: Management,
  protected: z.boolean(),
  tags: z.record(z.string(), z.string()),
  createdAt: Time,
  /** When it was last read in full. */
  observedAt: Time.nullable(),
  /** When the platform's listings, which show only part of it, have since confirmed that part. */
  confirmedAt: Time.nullable(),
  /** Set while the platform cannot be read, so that all else here is as it was last observed. */
  stale: z.object({ since: Time, reason: z.string(), remedy: Remedy.optional() }).nullable(),
  drift: z.array(DriftLine),
  /** What Tenure neither made nor was given, and a destroy would delete. A disk names the machine that it is on. */
  strangers: z.array(Resource.extend({ machine: z.string().nullable() })),
  machines: z.array(MachineView),
  /** Once it is destroyed or missing: the machines that it had, with their last addresses. */
  lastMachines: z.array(MachineSummary),
  /** The calls that its hooks have yet to take. */
  hookCalls: z.array(z.object({ hook: z.string(), point: z.string(), failure: z.string().nullable() })),
  /** Its own disks that are on none of its machines, as after an attach that failed. */
  looseDisks: z.array(DiskView),
  outputs: z.record(z.string(), z.json()),
  /** The actions that its state and its platform allow now. None for a caller who is not an operator. */
  actions: z.array(ActionName),
  /** Those of `actions` that delete something, whatever their request says. */
  destructiveActions: z.array(ActionName),
  /** For how long a destroy of it could be undone. */
  undoWindow: z.string().nullable(),
  lease: z.object({
    expiresAt: Time.nullable(),
    /** Known once it has expired, and while nothing holds the destroy. */
    destroyAt: Time.nullable(),
    platformExpiresAt: Time.nullable(),
    grace: z.string().nullable(),
    /** The latest that an extension could reach now. Null if there is no limit, or no lease. */
    extendableUntil: Time.nullable(),
    /** Why an expired deployment is not being destroyed. */
    heldBecause: z.string().nullable(),
    /** What would end that hold. */
    remedy: Remedy.optional(),
  }),
  schedule: z.string().nullable(),
  holdUntil: Time.nullable(),
  /** What is automatic is paused for it. */
  paused: z.boolean(),
  /** Set while any of its machines is not running. */
  whyOff: z.string().nullable(),
  next: z.object({ at: Time, action: ActionName, reason: z.string() }).nullable(),
  /** Ids of the operations that have not ended, the one that holds the deployment first. */
  queue: z.array(z.string()),
  /** Ids of those that wait for an approver, and are not in the queue yet. */
  pending: z.array(z.string()),
  /** Calls whose end Tenure never saw. */
  unresolved: z.array(z.object({ operationId: z.string(), call: z.string(), summary: z.string() })),
  /** What a create made twice because its answer was lost. A destroy deletes these too. */
  duplicates: z.array(Resource),
});
export type Deployment = z.infer<typeof Deployment>;

export const PlannedChange = z.object({
  target: z.string(),
  field: z.string(),
  from: z.json(),
  to: z.json(),
  restarts: z.boolean(),
  losesData: z.boolean(),
  /** The snapshot that the line names, since its name can pass to another. */
  snapshotId: z.string().optional(),
  /** Where the target is a disk or a snapshot: the machine that it is on. */
  machine: z.string().optional(),
  /** What the line deletes was neither made by Tenure nor given to it. */
  stranger: z.boolean().optional(),
  note: z.string().optional(),
});
export type PlannedChange = z.infer<typeof PlannedChange>;

export const Plan = z.object({
  planId: z.string(),
  changes: z.array(PlannedChange),
  /** For a file: the outside changes that applying it does not settle. */
  drift: z.array(DriftLine).optional(),
  /** Set if the request would wait for one of its team's approvers. */
  needsApproval: z.boolean().optional(),
  /** The hooks that it would call, in order. A dry run calls none. */
  hooks: z.array(z.object({ name: z.string(), point: z.string() })).optional(),
  /** Set if it would wait because its size cannot be known. */
  whyApproval: z.string().optional(),
  /** For a provision or an import: the figures of its size that are known. */
  size: Estimate.optional(),
  /** Set where the endpoint has rates, and the monthly cost would change. */
  cost: CostChange.optional(),
});
export type Plan = z.infer<typeof Plan>;

export const Event = z.object({
  id: z.string(),
  type: z.string(),
  at: Time,
  deployment: z.string(),
  deploymentId: z.string(),
  /** Counts up within a deployment, so that a consumer can restore the order. */
  sequence: z.int(),
  team: z.string(),
  owner: z.string(),
  /** Left out of what 0.1.0 recorded. */
  tags: z.record(z.string(), z.string()).optional(),
  /** On an operation's last event. After a destroy, they are as they last were. */
  machines: z.array(MachineSummary).optional(),
  message: z.string(),
  remedy: Remedy.optional(),
  /** On a lease's events: when it ends. */
  expiresAt: Time.optional(),
  /** The remedy as a command, where a lease warns or has ended, and where an approver is asked. */
  command: z.string().optional(),
  drift: z.array(DriftLine).optional(),
  operationId: z.string().optional(),
  rolloutId: z.string().optional(),
  action: ActionName.optional(),
  actor: z.string().optional(),
  trigger: Trigger.optional(),
  reason: z.string().optional(),
  code: Problem.shape.code.optional(),
  warning: Warning.shape.code.optional(),
  /** Where a lease's or a schedule's work has failed: how many times in a row. */
  failures: z.int().optional(),
  platformRequestIds: z.array(z.string()).optional(),
});
export type Event = z.infer<typeof Event>;

export interface Page<Item> {
  items: Item[];
  cursor?: string;
}

export const EndpointSummary = z.object({
  name: z.string(),
  platform: z.string(),
  url: z.string(),
  placement: z.string().nullable(),
  concurrency: z.int(),
});
export type EndpointSummary = z.infer<typeof EndpointSummary>;

export const KeptDiskView = z.object({
  id: z.string(),
  name: z.string(),
  platformId: z.string(),
  sizeGb: z.number(),
  endpoint: z.string(),
  placement: z.string(),
  team: z.string(),
  status: z.enum(['available', 'attaching', 'awaiting-approval', 'deleting']),
  /** Where it came from. */
  deployment: z.string(),
  machine: z.string().nullable(),
  keptAt: Time,
});
export type KeptDiskView = z.infer<typeof KeptDiskView>;

const PlainInput = z.object({
  name: z.string(),
  type: z.string(),
  required: z.boolean(),
  secure: z.boolean(),
  title: z.string().optional(),
  description: z.string().optional(),
  default: z.unknown().optional(),
  choices: z.array(z.unknown()).optional(),
});

export const InputSummary = PlainInput.extend({
  /** For a list: the type of its items. */
  itemType: z.string().optional(),
  /** For an object, or a list of objects: the fields that it declares. */
  fields: z.array(PlainInput).optional(),
  /** No update can change it. */
  fixed: z.boolean().optional(),
});
export type InputSummary = z.infer<typeof InputSummary>;

/** Something that a spec can name. */
export const CatalogEntry = z.object({
  kind: z.enum(['catalog', 'blueprint', 'image', 'size', 'network', 'storage-profile', 'placement-policy']),
  name: z.string(),
  description: z.string().optional(),
  inputs: z.array(InputSummary).optional(),
});
export type CatalogEntry = z.infer<typeof CatalogEntry>;

/** One of the platform's own actions, which `run` can start now. */
export const Offer = z.object({
  name: z.string(),
  /** Null for an action on the deployment. */
  machine: z.string().nullable(),
});
export type Offer = z.infer<typeof Offer>;
