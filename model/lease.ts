import * as z from 'zod';
import { Duration, secondsIn, Term } from './duration.ts';
import { alsoWrittenAs, wholeNumber } from './fields.ts';

const Warnings = z.array(Term).max(10);

/** What a team can set for itself. */
export const LeaseOverrides = z.strictObject({
  default: Term.optional(),
  /** The furthest ahead that a lease may end. */
  maxTerm: Term.optional(),
  /** The longest that a lease may last, with all its extensions. */
  maxTotal: Term.optional(),
  warnings: Warnings.optional(),
  grace: Duration.optional(),
});

/** The `lease` of the configuration. */
export const LeasePolicy = LeaseOverrides.extend({
  warnings: Warnings.default(['3d', '1d']),
  grace: Duration.default('7d'),
  maxDestroysPerHour: wholeNumber(0, 1000).default(20),
}).superRefine((policy, context) => {
  const limit = limitBelowDefault(policy);
  if (limit) context.addIssue({ code: 'custom', path: ['default'], message: `Must be at most ${limit}.` });
});
export type LeasePolicy = z.infer<typeof LeasePolicy>;

export function limitBelowDefault(policy: z.infer<typeof LeaseOverrides>): string | undefined {
  return (['maxTerm', 'maxTotal'] as const).find(
    (limit) => policy.default && policy[limit] && secondsIn(policy.default) > secondsIn(policy[limit]),
  );
}

/** A term, or a term with a grace of its own. */
const LeaseSpec = z.preprocess(
  (value, context) => {
    if (typeof value === 'object') return value;
    const message = Term.safeParse(value).error?.issues[0]?.message;
    if (message) context.addIssue({ code: 'custom', message });
    return { term: value };
  },
  z.strictObject({ term: Term, grace: Duration.optional() }),
);
export type LeaseSpec = z.infer<typeof LeaseSpec>;

/** `never` and null both mean no lease, which only an administrator may ask for. */
export const LeaseGrant = z
  .preprocess((value) => (isNever(value) ? null : value), LeaseSpec.nullable())
  .meta(alsoWrittenAs({ type: 'string', description: 'A term such as 14d, or never.' }));

function isNever(value: unknown): boolean {
  return typeof value === 'string' && /^\s*never\s*$/i.test(value);
}
