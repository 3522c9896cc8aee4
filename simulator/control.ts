import { Hono } from 'hono';
import * as z from 'zod';
import { OutsideAct, type Platform } from './platform.ts';
import { withChanges } from './settings.ts';
import type { World } from './world.ts';

/** The routes through which a test sees what is true, and plays everyone else. */
export function controlRoutes(world: World, platforms: Platform[]): Hono {
  const app = new Hono();
  app.use((_, next) => {
    world.catchUp();
    return next();
  });
  app.onError((error, c) =>
    c.json({ message: error instanceof z.ZodError ? z.prettifyError(error) : error.message }, 400),
  );

  app.get('/inventory', (c) =>
    c.json({
      items: platforms.flatMap((each) => each.inventory().map((item) => ({ platform: each.name, ...item }))),
    }),
  );

  app.get('/journal', (c) => c.json(world.journal));

  app.post('/outside', async (c) => {
    const act = OutsideAct.parse(await c.req.json());
    const done = platforms.some((platform) => platform.outside(act));
    return done ? c.json({}) : c.json({ message: `No platform can ${act.do} ${act.id}.` }, 404);
  });

  app.post('/clock', async (c) => {
    const { to } = z.strictObject({ to: z.iso.datetime({ offset: true }) }).parse(await c.req.json());
    if (Date.parse(to) < world.now)
      return c.json({ message: `The clock only goes forward. It is ${world.time}.` }, 400);
    world.jumpTo(Date.parse(to));
    world.catchUp();
    return c.json({ now: world.time });
  });

  app.get('/settings', (c) => c.json(world.settings));
  app.post('/settings', async (c) => {
    world.settings = withChanges(world.settings, z.looseObject({}).parse(await c.req.json()));
    return c.json(world.settings);
  });
  return app;
}
