// What the table holds of a rollout: one item for its course, and one for each of its deployments.
import * as z from 'zod';
import { Time } from '../fields.ts';
import { Problem } from '../problem.ts';
import { Encrypted } from './format.ts';
import { Intervention, RolloutEnd, RolloutItem, RolloutStep } from '../rollout.ts';

/** Their roles are worked out from the configuration each time that the rollout acts for them. */
export const Requester = z.object({ name: z.string(), principal: z.string(), groups: z.array(z.string()) });
export type Requester = z.infer<typeof Requester>;

const Batch = z.object({
  positions: z.array(z.int()),
  /** How many of them have failed before, and are counted as such already. */
  retried: z.int(),
  notBefore: Time,
  /** It is saved before any of the batch's operations is asked for. */
  begunAt: Time.optional(),
  /** Nothing more begins after this. It is fixed as the batch begins. */
  notAfter: Time.optional(),
  /** The freeze that holds it. */
  heldBy: z.string().optional(),
});
export type Batch = z.infer<typeof Batch>;

export const RolloutRecord = z.object({
  id: z.string(),
  /** Its members are filed under this, so that those of a try that crashed are never mixed with them. */
  membersId: z.string(),
  /** Tells a repeat of the request from another request with its Idempotency-Key. */
  requestDigest: Encrypted,
  createdAt: Time,
  actor: z.string(),
  reason: z.string().optional(),
  /** Its members' teams, which decide who may see it and intervene. */
  teams: z.array(z.string()),
  steps: z.array(RolloutStep),
  /** The steps as they were asked for, which may hold passwords. They expire after its end. */
  requests: Encrypted.optional(),
  batchSize: z.int(),
  pause: z.string().optional(),
  maxFailures: z.int(),
  maxDelay: z.string().optional(),
  startAt: Time.optional(),

  /** Its start and each resumption begin a round. */
  round: z.object({
    number: z.int(),
    requester: Requester,
    /** An administrator's reason, and when each of the freezes that it passes begins. */
    override: z.object({ reason: z.string(), freezes: z.array(Time) }).optional(),
    retriesFailed: z.boolean(),
    batchesEnded: z.int(),
    failures: z.int(),
    lastFailed: z.string().optional(),
    isCancelled: z.boolean().optional(),
    /** A batch has passed its `notAfter`. */
    isLate: z.boolean().optional(),
  }),
  /** The one that is under way or next. There is none once it has ended. */
  batch: Batch.optional(),
  counts: z.object({ total: z.int(), succeeded: z.int(), failed: z.int() }),
  /** Names the only execution that may act for it. */
  attempt: z.int(),
  interventions: z.array(Intervention),
  /** Until people have been told of it, `announceUnder` is the deployment that the event is to go with. */
  end: z.object({ status: RolloutEnd, at: Time, announceUnder: z.string().optional() }).optional(),
});
export type RolloutRecord = z.infer<typeof RolloutRecord>;
export type Round = RolloutRecord['round'];

export const MemberRecord = z.object({
  membersId: z.string(),
  position: z.int(),
  deployment: z.string(),
  deploymentId: z.string(),
  endpoint: z.string(),
  team: z.string(),
  /** Fingerprints of the data that its plan showed it would lose. */
  losses: z.array(z.string()),
  /** For how long its plan showed that its destroy could be undone. */
  undoWindow: z.string().optional(),

  status: RolloutItem.shape.status.exclude(['skipped']),
  /** The last round that worked on it. */
  round: z.int(),
  step: z.int(),
  /** Part of the next operation's identity, so that a step which never began can be asked for again. */
  tries: z.int(),
  /** The next operation carries on from this one. */
  retryOf: z.string().optional(),
  /** The operation of its present step. */
  current: z.string().optional(),
  operations: z.array(z.string()),
  waitingFor: z.string().optional(),
  /** Since when its step could not be asked for or followed. */
  stuckSince: Time.optional(),
  error: Problem.optional(),
});
export type MemberRecord = z.infer<typeof MemberRecord>;
