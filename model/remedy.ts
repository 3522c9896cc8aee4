// What a person can do next, as a fact. The service never words it: each client does, for its own users.
import * as z from 'zod';
import { Time } from './fields.ts';

const kind = <Kind extends string, Params extends z.ZodRawShape>(name: Kind, params: Params) =>
  z.object({ kind: z.literal(name), params: z.object(params) });

const deployment = z.string();
const operationId = z.string();

const Consent = z.enum(['allowDataLoss', 'allowRestart', 'replace']);
export type Consent = z.infer<typeof Consent>;

export const Remedy = z.discriminatedUnion('kind', [
  /** Ask again, with this field of the request set. */
  kind('consent', { field: Consent }),
  kind('plan-again', {}),
  kind('approve', { operationId }),
  kind('retry', { operationId }),
  kind('resolve', { operationId }),
  kind('override-freeze', {}),
  kind('recreate', {}),
  kind('review-rollout', { id: z.string() }),

  kind('unprotect', { deployment }),
  kind('manage', { deployment }),
  kind('refresh', { deployment }),
  kind('destroy', { deployment }),
  kind('restore', { deployment }),
  kind('restore-or-destroy', { deployment }),
  kind('release', { deployment }),
  kind('export', { deployment }),
  kind('list-actions', { deployment }),
  kind('set-team', { deployment, team: z.string() }),
  /** With no `endpoint`, only a person knows which one reaches it. */
  kind('set-endpoint', { deployment, endpoint: z.string().optional() }),
  kind('discover', { endpoint: z.string() }),

  /** It has `by` or, where the policy allows less, `until`. */
  kind('extend-lease', { deployment, by: z.string().optional(), until: Time.optional() }),
  /** No extension is allowed any more, and an administrator can give a new lease. */
  kind('set-lease', { deployment, term: z.string() }),
  kind('renew-lease', { deployment }),
  /** The most that the policy allows: as a time, and as the request's `term` or `by`. */
  kind('shorten-lease', { until: Time, longest: z.string() }),
  /** Each figure that would be over, with how much of it the team has left. */
  kind('fit-quota', {
    team: z.string(),
    over: z.array(
      z.object({
        measure: z.enum(['machines', 'cpus', 'memoryMb', 'diskGb']),
        left: z.number(),
        needs: z.number(),
      }),
    ),
  }),

  kind('review-drift', { deployment }),
  /** The drift that the request named has changed since it was read. */
  kind('reread-drift', {}),
  kind('accept-drift', { deployment }),
  kind('repair-drift', { deployment }),
  /** Adopt what someone else added to it, unless that is moved out or the deployment is destroyed. */
  kind('adopt', { deployment }),

  kind('run-hooks', { deployment }),
  kind('skip-hook', { deployment, hook: z.string() }),

  kind('list-kept-disks', {}),
  kind('delete-kept-disk', { id: z.string() }),

  kind('remove-machine', { deployment, machine: z.string() }),
  kind('delete-snapshot', { deployment, machine: z.string(), name: z.string() }),
  kind('add-lease-or-schedule', { deployment }),
  kind('import', { endpoint: z.string(), platformId: z.string() }),
]);
export type Remedy = z.infer<typeof Remedy>;

type ParamsByKind = { [Each in Remedy as Each['kind']]: Each['params'] };

/** One client's words for every kind. Leaving one out is a compile error. */
export type RemedyWording<Words> = { [Kind in keyof ParamsByKind]: (params: ParamsByKind[Kind]) => Words };

/** Nothing, for a kind that a newer service has added. */
export function wordsFor<Words, Kind extends keyof ParamsByKind>(
  wording: RemedyWording<Words>,
  { kind, params }: { kind: Kind; params: ParamsByKind[Kind] },
): Words | undefined {
  return Object.hasOwn(wording, kind) ? wording[kind](params) : undefined;
}

/** Sentences, and what can be done about what they say. */
export interface Explanation {
  detail: string;
  remedy?: Remedy;
}
