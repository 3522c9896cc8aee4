// What the state machines and the functions they call agree on.
import * as z from 'zod';
import type { ActionName } from './actions.ts';

/** Each workflow's stages, in order. The names are those of the states, and an operation's `step`. */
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

export const Workflow = z.enum(['provision', 'day2', 'teardown']);
export type Workflow = z.infer<typeof Workflow>;

export const Stage = z.enum(Object.values(stagesOf).flat());
export type Stage = z.infer<typeof Stage>;

export function workflowOf(action: ActionName): Workflow {
  if (action === 'provision') return 'provision';
  return action === 'destroy' ? 'teardown' : 'day2';
}

/** All that an execution carries from state to state. */
export const Ticket = z.object({ deployment: z.string(), operationId: z.string() });
export type Ticket = z.infer<typeof Ticket>;

export const StepInput = z.object({ ticket: Ticket, stage: Stage, execution: z.string() });
export type StepInput = z.infer<typeof StepInput>;

export const ConsoleInput = z.object({
  workflow: Workflow,
  execution: z.string(),
  startedAt: z.string(),
  input: z.unknown(),
});
export type ConsoleInput = z.infer<typeof ConsoleInput>;

/** What a function tells its state machine to do next. */
export type Verdict =
  | { next: 'continue'; ticket: Ticket }
  | { next: 'wait'; ticket: Ticket; seconds: number }
  | { next: 'finish'; operation: object }
  | { next: 'fail'; code: string; detail: string };

export const RefreshJob = z.object({ endpoint: z.string(), deployments: z.array(z.string()) });
export type RefreshJob = z.infer<typeof RefreshJob>;
