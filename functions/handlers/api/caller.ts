import { decodeJwt } from 'jose/jwt/decode';
import * as z from 'zod';
import type { Config } from '../../../model/config.ts';
import { Refusal } from '../../../model/problem.ts';
import { hasAnyRole, principalOf, type Rights, rightsOf } from '../../rules/teams/rights.ts';
import { textsIn, whyNoGroups } from '../identity/claims.ts';

/** The name is the one for the audit trail. */
export interface Caller extends Rights {
  /** The same from one login to the next. */
  principal: string;
  /** The provider's groups or, for IAM, the ARN of the role as `principalOf` gives it. */
  groups: string[];
  /** They came with the provider's token. */
  isPerson?: boolean;
  /** Why the token lacks the person's groups, if it does. */
  whyNoGroups?: string;
}

type Identity = Omit<Caller, 'isAdmin' | 'roles'>;

const Claims = z.looseObject({ sub: z.string(), iss: z.string().optional() });
type Claims = z.infer<typeof Claims>;

const Authorizer = z.object({
  iam: z.object({ userArn: z.string() }).optional(),
  jwt: z.object({ claims: Claims }).optional(),
});

/** The tokens that `tenure local` issues have no issuer, and these claims whatever the provider's are. */
const localClaims = { nameClaim: 'sub', groupsClaim: 'groups' };

/** Who is asking, by a signature or a token that has already been checked. */
export function callerOf(authorizer: unknown, config: Config, authorization?: string): Caller {
  const { iam, jwt } = Authorizer.safeParse(authorizer).data ?? {};
  const identity = jwt ? personOf(jwt.claims, config, authorization) : iam && roleOf(iam.userArn);
  if (!identity)
    throw new Refusal('unauthenticated', 'The request has neither a bearer token nor a signature.');
  return { ...identity, ...rightsOf(identity, config) };
}

const MOST_GROUPS_NAMED = 10;

export function whyNoRole(caller: Caller): string | undefined {
  const { groups, whyNoGroups } = caller;
  if (hasAnyRole(caller)) return undefined;
  if (whyNoGroups) return whyNoGroups;
  if (groups.length === 0) return 'You are in no group.';
  const others = groups.length - MOST_GROUPS_NAMED;
  const named = groups
    .slice(0, MOST_GROUPS_NAMED)
    .map((group) => `"${group}"`)
    .join(', ');
  return `The configuration names none of your groups, which are ${named}${others > 0 ? ` and ${others} more` : ''}.`;
}

function roleOf(userArn: string): Identity {
  const principal = principalOf(userArn);
  return { name: userArn, principal, groups: [principal] };
}

function personOf(claims: Claims, { oidc }: Config, authorization: string | undefined): Identity {
  const provider = claims.iss ? oidc : undefined;
  const { nameClaim, groupsClaim } = provider ?? localClaims;
  // API Gateway flattens a list to "[a b]", where a group "former admins" would pass for "admins".
  // The token that it checked has the list as it was.
  const payload = authorization
    ? payloadOf(authorization)
    : Object.fromEntries(Object.entries(claims).map(([name, claim]) => [name, unflatten(claim)]));
  const groups = [...new Set(textsIn(payload, groupsClaim))];
  return {
    name: textsIn(claims, nameClaim)[0] ?? claims.sub,
    principal: claims.sub,
    groups,
    isPerson: provider !== undefined,
    whyNoGroups: provider && whyNoGroups(payload, provider),
  };
}

function payloadOf(authorization: string): Record<string, unknown> {
  return decodeJwt(authorization.replace(/^Bearer\s+/i, ''));
}

function unflatten(claim: unknown): unknown {
  return typeof claim === 'string' && /^\[.*\]$/.test(claim) ? claim.slice(1, -1).match(/\S+/g) : claim;
}
