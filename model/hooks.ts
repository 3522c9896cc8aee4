// Hooks: what the configuration says of them, what they are sent, and what they may answer.
import * as z from 'zod';
import { ActionName } from './actions.ts';
import { CredentialSource } from './address.ts';
import { secondsIn, Term } from './duration.ts';
import { Inputs, MOST_MACHINES, Name, Tags, Text, uniqueNames } from './fields.ts';
import { HookAddress } from './notices.ts';
import { Selector } from './selector.ts';
import { MachineSpec } from './spec.ts';
import { suggest } from './wording.ts';

export const CALLBACKS_PATH = '/v1/callbacks';
export const LARGEST_ANSWER_BYTES = 256 * 1024;

export type HookPoint = `${'before' | 'after'}-${ActionName}`;

const hooked = ActionName.options.filter((action) => action !== 'run-hooks');
const points: string[] = hooked.flatMap((action) => [`before-${action}`, `after-${action}`]);

const Point = z.string().superRefine((point, context) => {
  if (point === 'before-extend-lease' || point === 'before-restore')
    context.addIssue({
      code: 'custom',
      message: 'An extension or a restore takes effect at once, so no hook can hold it. Use an approval.',
    });
  else if (!points.includes(point))
    context.addIssue({
      code: 'custom',
      message: `Must be before- or after-, and an action. ${suggest(point, points)}`,
    });
});

export const Hook = z
  .strictObject({
    name: Name,
    on: z.preprocess((on) => (typeof on === 'string' ? [on] : on), z.array(Point).min(1)),
    webhook: HookAddress.optional(),
    lambda: z
      .string()
      .regex(
        /^arn:[\w-]+:lambda:[\w-]+:\d{12}:function:[\w-]+(:[\w$-]+)?$/,
        'Must be the ARN of a Lambda function.',
      )
      .optional(),
    headers: CredentialSource.optional(),
    select: Selector.optional(),
    timeout: Term.refine((term) => secondsIn(term) <= secondsIn('30d'), 'Must be at most 30 days.').default(
      '10m',
    ),
    onFailure: z.enum(['stop', 'continue']).default('stop'),
  })
  .refine(({ webhook, lambda }) => !webhook !== !lambda, 'Must have exactly one of webhook or lambda.')
  .refine(({ lambda, headers }) => !(lambda && headers), {
    path: ['headers'],
    error: 'A Lambda function takes none.',
  });
export type Hook = z.infer<typeof Hook>;

export const Hooks = z.array(Hook).max(20).superRefine(uniqueNames).default([]);

/** `key` tells it from another team's hook of the same name. */
export type ConfiguredHook = Hook & { key: string; team?: string; path: string };

/** A machine as hooks and events are told of it. One that is still to be made has no id. */
export const MachineFacts = z.object({
  name: z.string(),
  platformId: z.string().optional(),
  hostname: z.string().optional(),
  addresses: z.array(z.string()),
  /** Of a machine that is still to be made: what was asked for it. */
  networks: z.array(z.object({ name: z.string(), address: z.string().optional() })).optional(),
});
export type MachineFacts = z.infer<typeof MachineFacts>;

export const HookSubject = z.object({
  name: z.string(),
  id: z.string(),
  endpoint: z.string(),
  team: z.string(),
  owner: z.string(),
  tags: z.record(z.string(), z.string()),
  /** Those that are made or taken away, where the call is about that. Otherwise all of them. */
  machines: z.array(MachineFacts),
  /** False if a destroy hook is called for some machines, and the deployment stays. */
  whole: z.boolean(),
});
export type HookSubject = z.infer<typeof HookSubject>;

export interface HookMessage {
  id: string;
  hook: string;
  point: string;
  operation: {
    id: string;
    action: ActionName;
    actor: string;
    trigger: string;
    reason?: string;
    inputs?: Inputs;
  };
  deployment: HookSubject;
  callbackUrl: string;
}

export interface HookReply {
  status: number;
  /** Left out if it is too large. */
  body?: string;
  retryAfter?: string;
}

export const MachineSettings = z.strictObject({
  hostname: MachineSpec.shape.hostname,
  networks: MachineSpec.shape.networks,
});
export type MachineSettings = z.infer<typeof MachineSettings>;

const Verdict = z.enum(['continue', 'stop']);

/** The body of a 200. Only a hook that is called before machines are made may set anything. */
export const HookAnswer = z.strictObject({
  outcome: Verdict.optional(),
  detail: z.string().optional(),
  tags: Tags.optional(),
  inputs: Inputs.optional(),
  machines: z
    .array(MachineSettings.extend({ name: Text }))
    .max(MOST_MACHINES)
    .superRefine(uniqueNames)
    .optional(),
});
export type HookAnswer = z.infer<typeof HookAnswer>;

export const HookCallback = HookAnswer.extend({ outcome: Verdict });
export type HookCallback = z.infer<typeof HookCallback>;

export const HookSkip = z.strictObject({ hook: Text, reason: z.string().trim().min(1).max(1000) });
export type HookSkip = z.infer<typeof HookSkip>;

export const HookView = z.object({
  name: z.string(),
  /** Left out if it is the company's. */
  team: z.string().optional(),
  on: z.array(z.string()),
  /** A webhook's host, or a function's ARN. */
  to: z.string(),
  signingSecret: z.string().optional(),
});
export type HookView = z.infer<typeof HookView>;
