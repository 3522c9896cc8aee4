import { type Context, Hono } from 'hono';
import * as z from 'zod';
import { parseJson } from '../functions/platforms/http.ts';
import type { Endpoint } from '../model/config.ts';
import { Moment, Text } from '../model/fields.ts';
import { invalidInput, Refusal } from '../model/problem.ts';
import { Trialled } from '../model/survey.ts';
import { validate } from '../model/validate.ts';
import type { MovableClock } from './clock.ts';
import type { SignedIn } from './gateway.ts';
import type { Recorder } from './recording/recorder.ts';
import type { Tokens } from './tokens.ts';

/** The group of the token that `tenure local` prints. */
export const LOCAL_ADMINS = 'tenure-local-admins';

interface Controlled {
  tokens: Tokens;
  /** Only given when the clock may be moved. */
  clock?: MovableClock;
  tick: () => Promise<unknown>;
  usage: () => object;
  endpoints: Endpoint[];
  recorder: Recorder;
}

/** The routes under /_local. */
export function controlRoutes({
  tokens,
  clock,
  tick,
  usage,
  endpoints,
  recorder,
}: Controlled): Hono<SignedIn> {
  const app = new Hono<SignedIn>();
  const bodyOf = async <Shape extends z.ZodRawShape>(c: Context, shape: Shape) =>
    validate(z.strictObject(shape), parseJson(await c.req.text()));

  app.use(async (c, next) => {
    // A token with an issuer is the provider's, whose groups are not ours to trust with these.
    const { iss, groups } = c.var.claims;
    if (iss || !(groups as string[]).includes(LOCAL_ADMINS)) {
      throw new Refusal('forbidden', 'This route takes the token that tenure local printed.');
    }
    await next();
  });

  app.post('/tick', async () => Response.json(await tick()));

  app.post('/clock', async (c) => {
    if (!clock)
      throw new Refusal(
        'wrong-state',
        'The clock can be moved only if tenure local was started with --clock.',
      );
    const { to } = await bodyOf(c, { to: Moment });
    if (Date.parse(to) < clock.milliseconds()) {
      throw invalidInput({ path: 'to', message: `The clock only goes forward, and it is ${clock.now()}.` });
    }
    clock.skippedUntil = to;
    clock.jumpTo(Date.parse(to));
    await tick();
    return c.json({ now: clock.now() });
  });

  app.post('/tokens', async (c) => {
    const { user, groups } = await bodyOf(c, { user: Text, groups: z.array(Text).default([]) });
    return c.json({ token: await tokens.issue(user, groups) });
  });

  app.post('/recordings', async (c) => {
    const { endpoint: name } = await bodyOf(c, { endpoint: Text });
    const endpoint = endpoints.find((each) => each.name === name);
    if (!endpoint) throw invalidInput({ path: 'endpoint', message: `There is no endpoint "${name}".` });
    return c.json({ id: recorder.begin(endpoint) });
  });

  app.post('/recordings/:id/end', async (c) => {
    const { trial } = await bodyOf(c, { trial: Trialled.optional() });
    return Response.json(await recorder.end(c.req.param('id'), trial));
  });

  app.get('/usage', (c) => c.json(usage()));
  return app;
}
