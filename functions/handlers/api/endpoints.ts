import type { EndpointSummary } from '../../../model/api.ts';
import { Text } from '../../../model/fields.ts';
import { PlatformId } from '../../../model/import.ts';
import { listCatalog } from '../../lifecycle/queries/browse.ts';
import { checkEndpoint } from '../../lifecycle/queries/checkup.ts';
import { listAll, readOne } from '../../lifecycle/queries/survey.ts';
import { visibleEndpoints } from '../../lifecycle/teams/membership.ts';
import { ok, platformFailures, route } from './route.ts';

const list = route({
  method: 'GET',
  path: '/endpoints',
  id: 'listEndpoints',
  summary: 'List endpoints',
  description: 'Lists the endpoints that the caller’s teams may use.',
  gives: ['Endpoint'],
  answer({ services }) {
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
  },
});

const check = route({
  method: 'GET',
  path: '/endpoints/{name}/check',
  id: 'checkEndpoint',
  summary: 'Check an endpoint from where the functions run',
  description: 'For administrators. A check that fails is reported in the answer, and is not an HTTP error.',
  query: { placement: Text.optional() },
  gives: 'EndpointCheck',
  async answer(request, read) {
    request.requireAdmin('check an endpoint');
    const { placement } = read.query();
    return ok(await checkEndpoint(request.services, request.param('name'), placement));
  },
});

const everything = route({
  method: 'GET',
  path: '/endpoints/{name}/survey',
  id: 'listEverything',
  summary: 'List every deployment and loose disk that the account sees, managed or not',
  description: 'For administrators. The list comes in one answer, with no pages.',
  query: { placement: Text.optional() },
  gives: ['Found'],
  refuses: platformFailures,
  async answer(request, read) {
    request.requireAdmin('survey an endpoint');
    return ok({ items: await listAll(request.services, request.param('name'), read.query().placement) });
  },
});

const reading = route({
  method: 'GET',
  path: '/endpoints/{name}/reading',
  id: 'getReading',
  summary: 'Read one deployment or loose disk, and say what could not be understood',
  description: 'For administrators. Nothing is changed.',
  query: { platformId: PlatformId },
  gives: 'Reading',
  refuses: ['missing', ...platformFailures],
  async answer(request, read) {
    request.requireAdmin('survey an endpoint');
    return ok(await readOne(request.services, request.param('name'), read.query().platformId));
  },
});

const catalog = route({
  method: 'GET',
  path: '/endpoints/{name}/catalog',
  id: 'listCatalog',
  summary: 'List what a spec can name on an endpoint',
  description: 'Catalog items with their inputs, blueprints, images, sizes and networks.',
  query: { placement: Text.optional() },
  gives: ['CatalogEntry'],
  refuses: platformFailures,
  async answer(request, read) {
    const { placement } = read.query();
    return ok({ items: await listCatalog(request.services, request.param('name'), placement) });
  },
});

export const endpointRoutes = [list, check, everything, reading, catalog];
