import { page, refuse, type Routes, timestamp } from './protocol.ts';
import type { Vra } from './state.ts';
import { requestView } from './views.ts';

export function addRequestRoutes(app: Routes, vra: Vra): void {
  const base = '/deployment/api/requests/:id';
  const requestWith = (id: string) => vra.requests.get(id) ?? refuse(404, 'Request not found.');

  app.get(base, (c) => c.json(requestView(requestWith(c.req.param('id')))));

  app.post(base, (c) => {
    const request = requestWith(c.req.param('id'));
    const action = c.req.query('action');
    if (action === 'dismiss') {
      if (request.status !== 'FAILED') refuse(400, 'Only a failed request can be dismissed.');
      request.dismissed = true;
    } else {
      if (action !== 'cancel' || request.completedAt) refuse(400, 'The request cannot be cancelled.');
      request.abort();
    }
    return c.body(null, 200);
  });

  app.get(`${base}/events`, (c) => {
    const events = requestWith(c.req.param('id')).events.map(({ at, ...event }) => ({
      ...event,
      timestamp: timestamp(at),
      hasLogs: event.details !== undefined,
      userEvent: false,
    }));
    return c.json(page(vra, c, events));
  });

  app.get(`${base}/events/:eventId/logs`, (c) => {
    const { details, at } =
      requestWith(c.req.param('id')).events.find(({ id }) => id === c.req.param('eventId')) ??
      refuse(404, 'Event not found.');
    const rows =
      details === undefined ? [] : [{ rownum: 1, message: details, timestamp: timestamp(at), eof: true }];
    return c.json({ content: rows.filter(({ rownum }) => rownum >= Number(c.req.query('sinceRow') ?? 0)) });
  });
}
