// What the table holds. A change to a shape here needs a new FORMAT, and a migration from the last one.
import * as z from 'zod';
import { ActionName } from './actions.ts';
import { EndStatus, Event, ReceiptLine, Resolved, Trigger, Warning } from './api.ts';
import { Time } from './fields.ts';
import { Disk, Machine, AdapterData, Observation, Resource } from './observation.ts';
import { Pause } from './pause.ts';
import { Problem } from './problem.ts';
import { Remedy } from './remedy.ts';
import { Usage } from './teams.ts';
import { Stage } from './workflow.ts';

export const FORMAT = 2;

export const Encrypted = z.string();

/** Encrypted text that is filed in items of its own: the ids of its parts, in order. */
export const PartIds = z.array(z.string());

/** A machine's size and the disks that are part of it, which a revert to a snapshot brings back. */
export const Hardware = Machine.pick({ cpus: true, memoryMb: true }).extend({
  disks: z.array(Disk.pick({ platformId: true, sizeGb: true })),
});
export type Hardware = z.infer<typeof Hardware>;

/** Something of ours on the platform, with what only Tenure knows about it. */
export const InventoryItem = Resource.extend({
  /** The name is the one that was asked for, whatever the platform has made of it. */
  named: z.boolean().optional(),
  /** What the platform last called a machine, where that is not `name`. */
  platformName: z.string().optional(),
  /** For a machine whose size the platform does not show: the one that Tenure last gave it. */
  givenSize: Machine.pick({ cpus: true, memoryMb: true }).optional(),
  /** For a snapshot that Tenure took: its machine at the time. */
  hardware: Hardware.optional(),
  /** For a snapshot that Tenure took: when it was first seen. */
  takenAt: Time.optional(),
  /** For a snapshot that was asked to expire: how long after `takenAt` it is deleted. */
  keepForSeconds: z.int().optional(),
  /** Its expiry has failed, and is tried again. */
  setback: z.object({ failures: z.int(), retryAt: Time }).optional(),
  /** The operation that it came with. If that was a retry, the one that was first asked for. */
  rootOperationId: z.string().optional(),
  /** The machine that it was last on, or was made for. */
  machineId: z.string().optional(),
  keep: z.boolean().optional(),
  independent: z.boolean().optional(),
  /** It was imported by itself, and its id stands for the deployment's. */
  standsAlone: z.boolean().optional(),
  /** Someone else put it in the deployment, and nobody has adopted it. */
  stranger: z.boolean().optional(),
  /** It came of a call that was sent twice, and nobody asked for it. */
  duplicate: z.boolean().optional(),
  /** The call that made it failed. */
  broken: z.boolean().optional(),
  /** A machine that has never run, and is not yet proved to have what it needs at its first start. */
  awaitsSetUp: z.boolean().optional(),
  /** Set while an operation has it from the kept disks, and has not attached it yet. */
  onLoan: z.boolean().optional(),
  /** It has become the kept disk with this id, and is the deployment's no more. */
  handedOver: z.string().optional(),
  /** It was made by this operation, was kept, and has come back. */
  returnedAfter: z.string().optional(),
  /** Where an id is only a name, this tells it from a later thing with the same id. */
  fingerprint: z.string().optional(),
  /** Why it is not ours to delete, though a call of ours changed it. */
  notOwnedReason: z.string().optional(),
  /** Why it cannot be shown to be ours. It is never deleted, and counts as left while it is there. */
  ownershipUnknownReason: z.string().optional(),
  /** Of a machine that shows no address now: those that it last had. */
  lastAddresses: z.array(z.string()).optional(),
  adapterState: AdapterData.optional(),
});
export type InventoryItem = z.infer<typeof InventoryItem>;

/** A disk that belongs to no machine. */
export const KeptDisk = z.object({
  id: z.string(),
  name: z.string(),
  platformId: z.string(),
  sizeGb: z.number(),
  fingerprint: z.string().optional(),
  /** Where it came from. `machine` is what a spec would call that machine. */
  deployment: z.string(),
  machine: z.string().optional(),
  keptAt: Time,
  /** When it last came back from an attach that failed. */
  returnedAt: Time.optional(),
});
export type KeptDisk = z.infer<typeof KeptDisk>;

/** How a call whose result is up to a template has to show. */
export const Expectation = z.object({
  /** By the machine's platform id. */
  sizes: z.record(z.string(), z.object({ cpus: z.number().optional(), memoryMb: z.number().optional() })),
  /** Something about the deployment has to be different afterwards. */
  aDifference: z.boolean(),
  /** That difference has to be a machine which was not there before. */
  aNewMachine: z.boolean().optional(),
  /** How many more disks each machine that is there will have, by its platform id. */
  moreDisks: z.record(z.string(), z.int()).optional(),
});
export type Expectation = z.infer<typeof Expectation>;

/** What an adapter says of a call, before it is sent. */
export const CallIntent = z.object({
  /** The same work has the same key, which is how a call that succeeded is never sent again. */
  key: z.string(),
  summary: z.string(),
  /** The keys of the changes that it brings about. */
  covers: z.array(z.string()),
  /** Whether sending it twice is harmless. */
  repeatable: z.boolean(),
  /** With `read-back`, a failure is forgiven if the result is there all the same. */
  proof: z.enum(['read-back', 'task']),
  /**
   * There is another way if this one fails, or only if it is refused outright. The operation then goes on.
   * With `next-pass`, a teardown deletes what else it can, and then comes back to it.
   */
  fallback: z.enum(['on-failure', 'on-refusal', 'unbatched', 'next-pass']).optional(),
  /** The queued operations that it also works for. */
  batchedOperations: z
    .array(z.object({ operationId: z.string(), rootOperationId: z.string(), covers: z.array(z.string()) }))
    .optional(),
  /** What to add to its error if it fails, and what to try then. */
  advice: z.string().optional(),
  remedy: Remedy.optional(),
  /** What people must be told if it succeeds. */
  warning: Warning.optional(),
  /** The names of the machines that it makes, and that have to be set up before they start. */
  toSetUp: z.array(z.string()).optional(),
  /** What it brings into being, where the platform picks the id. */
  makes: InventoryItem.pick({
    kind: true,
    name: true,
    keep: true,
    independent: true,
    machineId: true,
    keepForSeconds: true,
  }).optional(),
});
export type CallIntent = z.infer<typeof CallIntent>;

/** One request to a platform that changes something. It is saved before it is sent. */
export const Call = CallIntent.extend({
  operationId: z.string(),
  action: ActionName,
  /** The first operation in its line of retries. */
  rootOperationId: z.string(),
  marker: z.string(),
  recoveryKeys: AdapterData,
  expects: Expectation.optional(),
  savedAt: Time,
  /** The sender gives up at this time, so that a later search cannot race it. */
  sendBy: Time,
  /** `unconfirmed`: it may or may not have arrived. `unknown`: searching could not tell. */
  state: z.enum(['unconfirmed', 'unknown', 'running', 'awaiting-person', 'succeeded', 'failed']),
  /** What came in place of an answer. */
  noAnswer: z.string().optional(),
  handle: z.string().optional(),
  requestId: z.string().optional(),
  madeId: z.string().optional(),
  result: AdapterData.optional(),
  platformStatus: z.string().optional(),
  pollAfterSeconds: z.number().optional(),
  /** When a search last came back without it, counting only searches made after it must have arrived. */
  missedAt: Time.optional(),
  stopAsked: z.boolean().optional(),
  changedAt: Time,
  error: Problem.optional(),
});
export type Call = z.infer<typeof Call>;

/** A create that was given up for lost, and may have been carried out all the same. */
export const LostCreate = Call.extend({
  /** What it made when it was sent again. */
  successorId: z.string().optional(),
  /** When it was sent again, its name was taken. */
  hasTakenName: z.boolean().optional(),
  /** The platform is still working on a request that has its marker. */
  isAtWork: z.boolean().optional(),
});
export type LostCreate = z.infer<typeof LostCreate>;

/** The part of an operation that its events and its place in the queue need. */
export const OperationHeader = z.object({
  id: z.string(),
  action: ActionName,
  actor: z.string(),
  trigger: Trigger,
  createdAt: Time,
  /** Protection refuses it. */
  deletes: z.boolean(),
  /** For automatic work: what called for it. It goes ahead only if that still stands. */
  scheduledTask: z.string().optional(),
  rolloutId: z.string().optional(),
  holdUntil: Time.optional(),
  /** It overtakes an operation that only waits. */
  isUrgent: z.literal(true).optional(),
});
export type OperationHeader = z.infer<typeof OperationHeader>;

const Obstacle = z.object({
  kind: z.enum([
    'busy',
    'unavailable',
    'stale-read',
    'slot',
    'prerequisite',
    'hook',
    'address',
    'start-delay',
  ]),
  description: z.string(),
});
export type Obstacle = z.infer<typeof Obstacle>;

/** What the open calls are timed as, and after how many seconds such work is first worth a look. */
const Pace = z.object({ work: z.string(), firstLook: z.number().optional() });
export type Pace = z.infer<typeof Pace>;

/** The progress of the operation that holds a deployment. */
export const Run = z.object({
  attempt: z.int(),
  /** The only execution that may act for it. */
  execution: z.string(),
  attemptsWithoutProgress: z.int(),
  /** Why the last execution that was interrupted could not go on. */
  lastFailure: z.string().optional(),
  /** Set by the write that checks, for the last time, that it may go ahead. */
  begunAt: Time.optional(),
  stage: Stage.optional(),
  /** Set once its hooks have been planned. With `isWorkDone`, only those that follow it are left. */
  hooks: z
    .object({ actions: z.array(ActionName), isWorkDone: z.boolean().optional(), failure: Problem.optional() })
    .optional(),
  first: Observation.optional(),
  /** The ids of the machines that it removes, which its receipt is about. */
  removing: z.array(z.string()).optional(),
  /** Whether the deployment's observation was made by this run, after its last call ended. */
  seenSinceLastCall: z.boolean().optional(),
  /** What it waits for, when that is not a call. */
  obstacle: Obstacle.extend({ since: Time }).optional(),
  /** How often each call has been sent without effect or answer, by its key. */
  lostCalls: z.record(z.string(), z.int()).optional(),
  /** The keys of the changes that those calls were for. */
  lostChanges: z.array(z.string()).optional(),
  pace: Pace.optional(),
  /** A teardown has deleted the deployment itself, and has gone on to a duplicate. */
  isOnDuplicate: z.boolean().optional(),
  overdue: z.boolean().optional(),
  cancelledAt: Time.optional(),
  /** Set if it was cancelled to make way for this. */
  overtakenBy: z.string().optional(),
  warnings: z.array(Warning).optional(),
  platformRequestIds: z.array(z.string()),
});
export type Run = z.infer<typeof Run>;

export const Outcome = z.object({
  status: EndStatus,
  endedAt: Time,
  stage: Stage.optional(),
  platformRequestIds: z.array(z.string()),
  error: Problem.optional(),
  /** The error is that of a hook which followed the work. */
  isWorkDone: z.boolean().optional(),
  receipt: z.array(ReceiptLine).optional(),
  warnings: z.array(Warning).optional(),
});
export type Outcome = z.infer<typeof Outcome>;

/** What was asked, and in the end how it went. Until then its progress is on the deployment. */
export const OperationRecord = OperationHeader.extend({
  deployment: z.string(),
  deploymentId: z.string(),
  /** Its deployment's, when it was asked for. */
  team: z.string(),
  requestedBy: z.string(),
  /** These two are set if it needs an approval. */
  lapsesAt: Time.optional(),
  details: z.string().optional(),
  /** It needs an approver because its size cannot be known. */
  isUnsized: z.boolean().optional(),
  reason: z.string().optional(),
  retryOf: z.string().optional(),
  rootOperationId: z.string(),
  /** It is filed in parts if it is too long for this item. */
  payload: z.union([Encrypted, PartIds]).optional(),
  /** Set where the payload was still needed when its time was up. */
  payloadKeptUntil: Time.optional(),
  /** Takes the payload's place when that expires, so that a repeat of the request is still known. */
  requestDigest: Encrypted.optional(),
  /** The deployment's secrets, when this operation adds to them. */
  secrets: Encrypted.optional(),
  /** The tick makes sure once that it reached its queue. */
  commitChecked: z.boolean().optional(),
  /** Fingerprints of the data that whoever confirmed it was shown it would lose. It loses no other. */
  confirmedLosses: z.array(z.string()).optional(),
  /** The same for its approver: the losses at the request, until an approver is shown a newer plan. */
  approvedLosses: z.array(z.string()).optional(),
  /** How often hooks have amended its payload. */
  amendments: z.int().optional(),
  /** It has hooks to call, even if it turns out to have no other work. */
  hasHooks: z.boolean().optional(),
  /** The administrator who let it pass a freeze, and why. */
  override: z.object({ actor: z.string(), reason: z.string() }).optional(),
  outcome: Outcome.optional(),
  resolution: Resolved.optional(),
});
export type OperationRecord = z.infer<typeof OperationRecord>;

export const PartRecord = z.object({ id: z.string(), text: Encrypted });
export type PartRecord = z.infer<typeof PartRecord>;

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

/** The tick's own record, from which it tells an outage or a clock that was put back. */
export const HeartbeatRecord = z.object({
  tickedAt: Time,
  /** When ticks began again after the last outage. */
  resumedAt: Time,
  /** When it last looked for what is due implausibly far ahead. */
  sweptAt: Time.optional(),
  /** Of the rates that it last put in their history. */
  ratesDigest: z.string().optional(),
  /** The pauses' `cutShort` when it last reviewed everything. */
  cutShort: z.int().optional(),
});
export type HeartbeatRecord = z.infer<typeof HeartbeatRecord>;

/** How far an event has got. It outlives the last attempt, so that a repeat from the bus is not sent again. */
export const DeliveryRecord = z.object({
  event: Event,
  /** Digests of the recipients that have it. */
  reached: z.array(z.string()),
  /** Those of them that only answered 202. */
  unconfirmed: z.array(z.string()).optional(),
  /** Why the last attempt failed, by the recipient's digest. */
  failures: z.record(z.string(), z.string()).optional(),
  attempts: z.int(),
  retryAt: Time,
  /** Set while a function is sending it. */
  claimedAt: Time.optional(),
  endedAt: Time.optional(),
});
export type DeliveryRecord = z.infer<typeof DeliveryRecord>;

/** When one recipient may next be sent a notice. */
export const PacingRecord = z.object({
  recipient: z.string(),
  /** The first turn that nobody has taken. */
  nextAt: Time.optional(),
  /** When the last of the notices that found no turn is to come back. */
  backlogUntil: Time.optional(),
  /** What its Retry-After asked for. */
  heldUntil: Time.optional(),
});
export type PacingRecord = z.infer<typeof PacingRecord>;

/** Each webhook's signing secret is derived from this one. */
export const SigningKeyRecord = z.object({ key: Encrypted });
