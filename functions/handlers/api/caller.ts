import { decodeJwt } from 'jose/jwt/decode';
import * as z from 'zod';
import type { Config } from '../../../model/config.ts';
import { Refusal } from '../../../model/problem.ts';
import { principalOf, type Rights, rightsOf } from '../../rules/teams/rights.ts';

/** The name is the one for the audit trail. */
export interface Caller extends Rights {
  /** The same from one login to the next. */
  principal: string;
  /** The provider's groups or, for IAM, the ARN of the role as `principalOf` gives it. */
  groups: string[];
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

/** Who is asking, according to the gateway, which has already checked the signature or the token. */
export function callerOf(authorizer: unknown, config: Config, authorization?: string): Caller {
  const { iam, jwt } = Authorizer.safeParse(authorizer).data ?? {};
  const identity = jwt ? personOf(jwt.claims, config, authorization) : iam && roleOf(iam.userArn);
  if (!identity)
    throw new Refusal('unauthenticated', 'The request has neither a bearer token nor a signature.');
  return { ...identity, ...rightsOf(identity, config) };
}

function roleOf(userArn: string): Identity {
  const principal = principalOf(userArn);
  return { name: userArn, principal, groups: [principal] };
}

function personOf(claims: Claims, { oidc }: Config, authorization: string | undefined): Identity {
  const { nameClaim, groupsClaim } = oidc && claims.iss ? oidc : localClaims;
  const name = claims[nameClaim];
  // API Gateway flattens a list to "[a b]", where a group "former admins" would pass for "admins".
  // The token that it checked has the list as it was.
  const groups = authorization ? payloadOf(authorization)[groupsClaim] : unflatten(claims[groupsClaim]);
  return {
    name: typeof name === 'string' && name ? name : claims.sub,
    principal: claims.sub,
    groups: [groups].flat().filter((group) => typeof group === 'string'),
  };
}

function payloadOf(authorization: string): Record<string, unknown> {
  return decodeJwt(authorization.replace(/^Bearer\s+/i, ''));
}

function unflatten(claim: unknown): unknown {
  return typeof claim === 'string' && /^\[.*\]$/.test(claim) ? claim.slice(1, -1).match(/\S+/g) : claim;
}
