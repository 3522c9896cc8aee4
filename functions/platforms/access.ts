import * as z from 'zod';
import { Refusal } from '../../model/problem.ts';
import type { Access, Identity } from '../lifecycle/ports/access.ts';
import type { LogIn, Sessions } from '../lifecycle/ports/adapter.ts';
import { digest } from '../rules/digest.ts';

const Named = z
  .object({ username: z.string(), domain: z.string(), clientId: z.string(), appId: z.string() })
  .partial()
  .catch({});

/** A token does not say whose it is, so it stands for its account. A password is never part of this. */
function accountIn(credentials: unknown): unknown {
  const { username, domain = '', clientId, appId } = Named.parse(credentials);
  const name = username ?? clientId ?? appId;
  return name === undefined ? credentials : `${domain}\\${name}`.toLowerCase();
}

/**
 * `ask` has the platform say what it is and, if it can, who is logged in. An account may lack the right to ask, and a
 * gateway may not pass the question on. The address then has to do, since nothing else depends on the answer.
 */
export function accessOf<Session>(
  sessions: Sessions,
  logIn: LogIn<Session>,
  ask: () => Promise<Identity>,
): Access {
  return {
    earlierAddress: (endpoint) => sessions.earlierAddress(endpoint),
    inheritFrom: (endpoint) => sessions.inheritFrom(endpoint),
    identify: () =>
      sessions.identity(logIn, async (credentials) => {
        const { id, account } = await ask().catch((error: unknown): Identity => {
          if (error instanceof Refusal && error.problem.code !== 'login-refused') return {};
          throw error;
        });
        return { id: id && digest(id), account: digest(account ?? accountIn(credentials)) };
      }),
  };
}
