import type { Platform } from './platform.ts';
import { takeFault } from './settings.ts';
import type { World } from './world.ts';

/** What reaches the caller: a response, a closed connection, or silence. */
export type Delivery = Response | 'dropped' | 'held';

/** Passes a request to a platform, through whatever fault is set for it, and journals it. */
export async function deliver(world: World, platform: Platform, request: Request): Promise<Delivery> {
  const { method } = request;
  const path = new URL(request.url).pathname;
  world.catchUp();
  const at = world.time;
  const fault = takeFault(
    world.settings.faults,
    (candidate) =>
      (candidate.platform ?? platform.name) === platform.name &&
      (candidate.method ?? method) === method &&
      path.includes(candidate.path),
  );
  if (fault?.do === 'lose-request') return 'dropped';

  const fromGateway = (status: number) =>
    new Response(`<html><body><h1>${status}</h1></body></html>`, {
      status,
      headers: {
        'content-type': 'text/html',
        ...(fault?.retryAfter && { 'retry-after': `${fault.retryAfter}` }),
      },
    });
  const response = fault?.do === 'status' ? fromGateway(fault.status) : await platform.answer(request);
  world.journal.requests.push({ at, platform: platform.name, method, path, status: response.status });

  switch (fault?.do) {
    case 'lose-reply':
      return 'dropped';
    case 'hold-reply':
      return 'held';
    case 'status-after':
      return fromGateway(fault.status);
    case 'garbage':
      return fromGateway(200);
    default:
      return response;
  }
}
