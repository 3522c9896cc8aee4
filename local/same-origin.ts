import type { MiddlewareHandler } from 'hono';
import { isLoopback } from '../model/address.ts';
import { Refusal } from '../model/problem.ts';

/**
 * Any web page can send requests to loopback: across origins, or under a name of its own that it has pointed
 * here. The port is not compared, so that an SSH tunnel works.
 */
export const sameOrigin: MiddlewareHandler = async ({ req }, next) => {
  const own = URL.parse(`http://${req.header('host') ?? ''}`);
  if (!own || !isLoopback(own.hostname))
    throw new Refusal('forbidden', 'tenure local answers only as 127.0.0.1 or localhost.');
  if ((req.header('origin') ?? own.origin) !== own.origin)
    throw new Refusal('forbidden', 'tenure local does not answer pages from another origin.');
  await next();
};
