// What the state machines and the functions they call agree on.
import * as z from 'zod';
import { ActionName } from './actions.ts';

/** Each workflow's stages, in order. An operation's `step` is one of these. */
export const stagesOf = {
  provision: ['Create', 'Configure', 'Start', 'Read back'],
  day2: ['Act'],
  teardown: [
    'Take inventory',
    'Stop',
    'Detach kept disks',
    'Delete machines',
    'Delete the rest',
    'Confirm absence',
    'Write receipt',
  ],
} as const;

const OperationWorkflow = z.enum(['provision', 'day2', 'teardown']);

export const Workflow = z.enum([...OperationWorkflow.options, 'rollout']);
export type Workflow = z.infer<typeof Workflow>;

export const Stage = z.enum(Object.values(stagesOf).flat());
export type Stage = z.infer<typeof Stage>;

export function workflowOf(action: ActionName): z.infer<typeof OperationWorkflow> {
  if (action === 'provision') return 'provision';
  return action === 'destroy' ? 'teardown' : 'day2';
}

/** A name may have 80 characters and no colon, which a kept disk's has. The id keeps it unique. */
export function executionName(
  deployment: string,
  { action, id }: { action: ActionName; id: string },
  attempt: number,
): string {
  return [deployment.slice(0, 30).replace(/[^\w-]/g, '_'), action, id, attempt].join('-');
}

/** All that an execution carries from state to state. One that began before an upgrade from 0.1.0 has no action. */
export const Ticket = z.object({
  deployment: z.string(),
  operationId: z.string(),
  action: ActionName.optional(),
});
export type Ticket = z.infer<typeof Ticket>;

/** An operation with hooks also has these two, around its stages. */
export const HookStage = z.enum(['Before hooks', 'After hooks']);
export type HookStage = z.infer<typeof HookStage>;

export const StepInput = z.object({
  ticket: Ticket,
  stage: z.union([Stage, HookStage]),
  execution: z.string(),
});
export type StepInput = z.infer<typeof StepInput>;

/** What a state machine hands over once a step has used up its retries. `failure` is as Step Functions writes it. */
export const StepFailure = z.object({
  ticket: Ticket,
  execution: z.string(),
  failure: z.object({ Error: z.string(), Cause: z.string().nullish() }),
});
export type StepFailure = z.infer<typeof StepFailure>;

export const ConsoleInput = z.object({
  workflow: OperationWorkflow,
  execution: z.string(),
  startedAt: z.string(),
  input: z.unknown(),
});
export type ConsoleInput = z.infer<typeof ConsoleInput>;

/** What a function answers. The definitions choose by `why`, and an execution that 0.1.0 began chooses by `next`. */
export type StepResult =
  | { next: 'continue'; why: 'may-go-on'; ticket: Ticket }
  | {
      next: 'wait';
      why: 'waits-for-platform' | 'waits-for-others' | 'before-hooks' | 'after-hooks';
      ticket: Ticket;
      seconds: number;
    }
  | { next: 'finish'; why: 'succeeded' | 'handed-over'; operation: object }
  | { next: 'fail'; why: 'cancelled' | 'needs-a-person' | 'failed'; code: string; detail: string };
export type Reason = StepResult['why'];

/** `looks` counts this execution's own, so that it hands over before its history is full. */
export const RolloutTicket = z.object({ rolloutId: z.string(), looks: z.int() });
export type RolloutTicket = z.infer<typeof RolloutTicket>;

/** `rollout` is the state's input, which has a ticket unless a person started the execution. */
export const RolloutInput = z.object({ rollout: z.json(), execution: z.string() });
export type RolloutInput = z.infer<typeof RolloutInput>;

export type RolloutResult =
  | { why: 'may-go-on'; ticket: RolloutTicket }
  | { why: `waits-for-${'start' | 'batch' | 'pause' | 'freeze'}`; ticket: RolloutTicket; seconds: number }
  | { why: 'succeeded' | 'handed-over'; rollout: object }
  | { why: 'failed' | 'halted' | 'cancelled'; code: string; detail: string };

export const RefreshJob = z.object({ endpoint: z.string(), deployments: z.array(z.string()) });
export type RefreshJob = z.infer<typeof RefreshJob>;
