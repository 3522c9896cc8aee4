import type { EndpointSummary } from '../../../model/api.ts';
import type { ApiRequest } from './request.ts';
import { ok, type Reply, type Route } from './route.ts';

function list({ services }: ApiRequest): Reply {
  const items = services.config.endpoints.map(
    ({ name, platform, url, placement, concurrency }): EndpointSummary => ({
      name,
      platform,
      url,
      placement: placement ?? null,
      concurrency,
    }),
  );
  return ok({ items });
}

export const endpointRoutes: Route[] = [['GET', '/endpoints', list]];
