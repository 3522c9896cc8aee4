// A request to a platform, saved before it is sent.
import * as z from 'zod';
import { ActionName } from '../actions.ts';
import { Warning } from '../api.ts';
import { Time } from '../fields.ts';
import { AdapterData } from '../observation.ts';
import { Problem } from '../problem.ts';
import { Remedy } from '../remedy.ts';
import { InventoryItem } from './inventory.ts';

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
