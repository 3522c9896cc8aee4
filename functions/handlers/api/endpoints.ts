import type { EndpointSummary } from '../../../model/api.ts';
import { Text } from '../../../model/fields.ts';
import { listCatalog } from '../../lifecycle/queries/browse.ts';
import { checkEndpoint } from '../../lifecycle/queries/checkup.ts';
import { visibleEndpoints } from '../../lifecycle/teams/membership.ts';
import type { ApiRequest } from './request.ts';
import { ok, type Reply, type Route } from './route.ts';

function list({ services }: ApiRequest): Reply {
  const items = visibleEndpoints(services).map(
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

async function catalog(request: ApiRequest): Promise<Reply> {
  const { placement } = request.query({ placement: Text.optional() });
  return ok({ items: await listCatalog(request.services, request.param('name'), placement) });
}

async function check(request: ApiRequest): Promise<Reply> {
  request.requireAdmin('check an endpoint');
  const { placement } = request.query({ placement: Text.optional() });
  return ok(await checkEndpoint(request.services, request.param('name'), placement));
}

export const endpointRoutes: Route[] = [
  ['GET', '/endpoints', list],
  ['GET', '/endpoints/{name}/check', check],
  ['GET', '/endpoints/{name}/catalog', catalog],
];
