// What a deployment's record holds about hooks. One that no hook has ever selected holds nothing.
import * as z from 'zod';
import { ActionName } from '../actions.ts';
import { Time } from '../fields.ts';
import { HookSubject, MachineSettings } from '../hooks.ts';
import { Encrypted } from './format.ts';

/** One call of one hook. It is saved before it is sent, and stays until the hook has taken it. */
export const HookCall = z.object({
  id: z.string(),
  /** The hook's key. */
  hook: z.string(),
  point: z.string(),
  /** The operation that is making it. One that outlasts its operation waits for another to take it up. */
  operationId: z.string().optional(),
  /** The names of the machines that it is about, if not all. */
  machines: z.array(z.string()).optional(),
  /** For an after-destroy: what has gone, as it last was. */
  departed: HookSubject.optional(),
  /** `waiting` is for a callback, and `answered` has had one. */
  state: z.enum(['due', 'waiting', 'answered', 'failed']),
  /** Its timeout counts from here. */
  since: Time.optional(),
  attempts: z.int(),
  retryAt: Time.optional(),
  /** Why the last attempt did not get through. */
  trouble: z.string().optional(),
  /** A callback's body, which may set a secure input. */
  answer: Encrypted.optional(),
  /** How it last failed. That needs attention for as long as the call is owed. */
  failure: z.object({ operationId: z.string(), action: ActionName, at: Time, detail: z.string() }).optional(),
});
export type HookCall = z.infer<typeof HookCall>;

/** A machine that hooks have been told of, or may have to be told the end of. */
export const KnownMachine = z.object({
  name: z.string(),
  /** Left out until it has been seen on the platform. */
  platformId: z.string().optional(),
  setByHooks: MachineSettings.optional(),
});
export type KnownMachine = z.infer<typeof KnownMachine>;

export const HooksRecord = z.object({
  /** The keys of the after-destroy hooks that selected it when it was made, or have since. */
  owed: z.array(z.string()),
  machines: z.array(KnownMachine),
  /** Whether the end of the deployment itself is still to be reported. */
  isEndOwed: z.boolean(),
  /** Counts the reports of what has gone. A machine that is made again after one is asked about afresh. */
  reports: z.int(),
  calls: z.array(HookCall),
  /** The tags that hooks set, which applying a file leaves in place. */
  tags: z.record(z.string(), z.string()).optional(),
  /** Until when an administrator has waived each hook's next call, by the hook's key. */
  skips: z.record(z.string(), Time).optional(),
  /** A call that hands something out may be on its way until then, so nothing is given back sooner. */
  quietUntil: Time.optional(),
  /** Reporting what has gone has failed so often, and is tried again then. */
  setback: z.object({ failures: z.int(), retryAt: Time }).optional(),
});
export type HooksRecord = z.infer<typeof HooksRecord>;
