// An operation: its place in a queue, its progress, and its own item in the table.
import * as z from 'zod';
import { ActionName } from '../actions.ts';
import { EndStatus, ReceiptLine, Resolved, Trigger, Warning } from '../api.ts';
import { Time } from '../fields.ts';
import { Observation } from '../observation.ts';
import { Problem } from '../problem.ts';
import { Stage } from '../workflow.ts';
import { Encrypted, PartIds } from './format.ts';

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
  /** Set once it has begun to put things back. It then fails with this, even if a later read would let it go on. */
  failure: Problem.optional(),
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
