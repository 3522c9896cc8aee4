// A rollout runs a list of actions over many deployments, a batch at a time.
import * as z from 'zod';
import { ActionName, ActionRequest } from './actions.ts';
import { PlannedChange } from './api.ts';
import { Duration, Term } from './duration.ts';
import { Flag, Moment, Text, Time, wholeNumber } from './fields.ts';
import { Problem } from './problem.ts';
import { MOST_SELECTED, Selector } from './selector.ts';

export const MOST_MEMBERS = MOST_SELECTED;
const MOST_STEPS = 10;
const LARGEST_BATCH = 500;

function checkSteps(steps: ActionRequest[], context: z.RefinementCtx): void {
  for (const [index, step] of steps.entries()) {
    const refuse = (field: string, message: string) => {
      context.addIssue({ code: 'custom', path: [index, field], message });
    };
    if (step.after) refuse('after', 'Each step follows the one before it. Leave this out.');
    if (step.planId) refuse('planId', 'Give the planId of the whole rollout instead.');
    if (['destroy', 'release'].includes(step.action) && index < steps.length - 1)
      refuse('action', `Nothing can follow ${step.action}, so it must be the last step.`);
  }
}

const Reason = z.string().max(1000);

export const RolloutRequest = z.strictObject({
  /** Names are taken in their order, and any other selection by name. */
  select: Selector,
  steps: z.array(ActionRequest).min(1).max(MOST_STEPS).superRefine(checkSteps),
  batchSize: wholeNumber(1, LARGEST_BATCH),
  /** From the end of one batch to the start of the next. */
  pause: Duration.optional(),
  /** It halts once more deployments than this have failed. The default is 0. */
  maxFailures: wholeNumber(0, MOST_MEMBERS).optional(),
  startAt: Moment.optional(),
  /** It halts once a batch has not finished this long after it was due. With `startAt`, the default is an hour. */
  maxDelay: Term.optional(),
  /** It is refused unless exactly this many are selected. */
  expect: wholeNumber(1, MOST_MEMBERS).optional(),
  /** It is refused unless its members and their losses are those of this dry run. */
  planId: Text.optional(),
  reason: Reason.optional(),
});
export type RolloutRequest = z.infer<typeof RolloutRequest>;

export const RolloutCancellation = z.strictObject({ reason: Reason.optional() });
export type RolloutCancellation = z.infer<typeof RolloutCancellation>;

export const RolloutResumption = RolloutCancellation.extend({
  /** Also carry on with the deployments that failed, from the step that failed. */
  retryFailed: Flag.optional(),
});
export type RolloutResumption = z.infer<typeof RolloutResumption>;

export const RolloutEnd = z.enum(['succeeded', 'failed', 'halted', 'cancelled']);
export type RolloutEnd = z.infer<typeof RolloutEnd>;

export const HaltedBy = z.enum(['maxFailures', 'maxDelay']);

/** Of a step's inputs, `details` has only the names. */
export const RolloutStep = z.object({ action: ActionName, details: z.string() });

export const RolloutItem = z.object({
  deployment: z.string(),
  /** `skipped` means that the rollout ended before its turn, and `cancelled` that it ended between its steps. */
  status: z.enum(['pending', 'running', 'succeeded', 'failed', 'cancelled', 'skipped']),
  waitingFor: z.string().nullable(),
  operations: z.array(z.string()),
  /** Why it failed. In a `scheduled` rollout, why it will fail, if its deployment has gone. */
  error: Problem.nullable(),
});
export type RolloutItem = z.infer<typeof RolloutItem>;

/** Who last changed its course, and why. */
export const Intervention = z.object({
  kind: z.enum(['cancelled', 'resumed']),
  actor: z.string(),
  at: Time,
  reason: z.string().optional(),
});
export type Intervention = z.infer<typeof Intervention>;

export const RolloutSummary = z.object({
  id: z.string(),
  status: z.enum(['scheduled', 'running', ...RolloutEnd.options]),
  done: z.boolean(),
  /** Which of its limits it passed. */
  haltedBy: HaltedBy.nullable(),
  waitingFor: z.string().nullable(),
  actor: z.string(),
  reason: z.string().nullable(),
  steps: z.array(RolloutStep),
  batchSize: z.int(),
  pause: z.string().nullable(),
  maxFailures: z.int(),
  maxDelay: z.string().nullable(),
  /** How many deployments it has, and how many of those in its finished batches succeeded and failed. */
  counts: z.object({ total: z.int(), succeeded: z.int(), failed: z.int() }),
  createdAt: Time,
  startAt: Time.nullable(),
  endedAt: Time.nullable(),
  interventions: z.array(Intervention),
  /** Whether the caller may cancel and resume it. */
  mayIntervene: z.boolean(),
});
export type RolloutSummary = z.infer<typeof RolloutSummary>;

export const Rollout = RolloutSummary.extend({ items: z.array(RolloutItem) });
export type Rollout = z.infer<typeof Rollout>;

/** It goes by what Tenure last read of each deployment, and asks no platform. */
export const RolloutPlan = z.object({
  planId: z.string(),
  /** Some step deletes, even if only what an earlier step makes. */
  destructive: z.boolean(),
  items: z.array(
    z.object({
      deployment: z.string(),
      /** The rollout lets it lose no other data. */
      losses: z.array(PlannedChange),
      /** For how long its destroy could be undone. The rollout does not destroy it with a shorter window. */
      undoWindow: z.string().nullable(),
      /** Why it would fail if its turn came now, or the freeze that would hold it at `startAt`. */
      obstacle: z.string().nullable(),
    }),
  ),
});
export type RolloutPlan = z.infer<typeof RolloutPlan>;
