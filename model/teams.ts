// Who may do what, and how much.
import * as z from 'zod';
import { ActionName } from './actions.ts';
import { Duration, Term } from './duration.ts';
import { Flag, Name, Text, Time, wholeNumber } from './fields.ts';
import { LeaseOverrides } from './lease.ts';
import { Channels } from './notices.ts';
import { Hooks } from './hooks.ts';

export const Role = z.enum(['viewer', 'operator', 'approver']);
export type Role = z.infer<typeof Role>;

export const Usage = z.object({
  machines: z.number(),
  cpus: z.number(),
  memoryMb: z.number(),
  diskGb: z.number(),
});
export type Usage = z.infer<typeof Usage>;

/** A figure that is left out is not known. */
export const Estimate = Usage.partial();
export type Estimate = z.infer<typeof Estimate>;

const limit = wholeNumber(0, 1_000_000_000).optional();
export const Quota = z.strictObject({ machines: limit, cpus: limit, memoryMb: limit, diskGb: limit });
export type Quota = z.infer<typeof Quota>;

/** Among members, it stands for everyone who can sign in. */
export const EVERYONE = '*';

/** The identity provider's groups, or the ARNs of IAM roles. */
export const Members = z.array(z.string().min(1)).default([]);

export const NamedMembers = Members.refine(
  (members) => !members.includes(EVERYONE),
  'Must name groups or roles. "*" is allowed only among viewers and operators.',
);

/** One entry of the configuration's `teams`. */
export const Team = z.strictObject({
  viewers: Members,
  operators: Members,
  approvers: NamedMembers,
  /** Left out, it may use them all. */
  endpoints: z.array(Name).optional(),
  /** Left out, it may use all that its endpoints' accounts reach. */
  placements: z.array(Text).optional(),
  offeringsOnly: Flag.default(false),
  quota: Quota.default({}),
  approvals: z.array(ActionName).default([]),
  approvalsLapseAfter: Term.default('3d'),
  lease: LeaseOverrides.default({}),
  /** In place of the company's. 0m is none. */
  undoWindow: Duration.optional(),
  notify: Channels.default([]),
  hooks: Hooks,
});
export type Team = z.infer<typeof Team>;

/** The one team that there is when the configuration has none. */
export const DEFAULT_TEAM = 'default';

/** The body of a retry: the plan that was confirmed for it. */
export const Confirmation = z.strictObject({ planId: Text.optional() });

/** An approver's yes or no. */
export const Decision = z.strictObject({
  reason: z.string().max(1000).optional(),
  /** The plan that the approver was shown. */
  planId: Text.optional(),
});
export type Decision = z.infer<typeof Decision>;

/** The caller, as Tenure sees them. */
export const Me = z.object({
  name: z.string(),
  /** What an operation's `requestedBy` holds. */
  principal: z.string(),
  isAdmin: z.boolean(),
  teams: z.array(z.object({ name: z.string(), roles: z.array(Role) })),
  /** The provider's groups or, for IAM, the role's ARN: what the configuration can give a role to. */
  groups: z.array(z.string()),
  /** Only for someone who has no role. */
  whyNoRole: z.string().optional(),
  /** Of the service. */
  version: z.string(),
  /** By the service's clock, which is the one that leases end by. */
  now: Time,
});
export type Me = z.infer<typeof Me>;

export const TeamView = z.object({
  name: z.string(),
  endpoints: z.array(z.string()),
  placements: z.array(z.string()).optional(),
  offeringsOnly: z.boolean(),
  approvals: z.array(ActionName),
  /** The lease of a deployment that names none. */
  defaultLease: z.string().optional(),
  quota: Usage.partial(),
  /** What it has, with what its open requests will add. */
  usage: Usage,
});
export type TeamView = z.infer<typeof TeamView>;
