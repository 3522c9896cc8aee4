import * as z from 'zod';
import type { Config } from '../../../model/config.ts';
import { Refusal } from '../../../model/problem.ts';

export interface Caller {
  /** For the audit trail. */
  name: string;
  /** The same from one login to the next. */
  principal: string;
  isAdmin: boolean;
}

const Authorizer = z.object({
  iam: z.object({ userArn: z.string() }).optional(),
  jwt: z
    .object({ claims: z.object({ sub: z.string(), groups: z.array(z.string()).default([]) }) })
    .optional(),
});

/** Who is asking, according to the gateway, which has already checked the signature or the token. */
export function callerOf(authorizer: unknown, { admins }: Config): Caller {
  const { iam, jwt } = Authorizer.safeParse(authorizer).data ?? {};
  if (jwt)
    return {
      name: jwt.claims.sub,
      principal: jwt.claims.sub,
      isAdmin: jwt.claims.groups.some((group) => admins.includes(group)),
    };
  if (!iam) throw new Refusal('unauthenticated', 'The request has neither a bearer token nor a signature.');
  const principal = principalOf(iam.userArn);
  return { name: iam.userArn, principal, isAdmin: admins.map(principalOf).includes(principal) };
}

/** An assumed role's ARN ends in a name that changes between logins, and leaves out the role's path. */
function principalOf(arn: string): string {
  return arn
    .replace(/^arn:([\w-]+):sts::(\d+):assumed-role\/([^/]+)\/.*$/, 'arn:$1:iam::$2:role/$3')
    .replace(/:role\/.*\//, ':role/');
}
