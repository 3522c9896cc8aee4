import * as z from 'zod';
import { DeploymentStatus } from '../../../model/api.ts';
import { FleetOrder, FleetView } from '../../../model/search.ts';
import { listDeployments } from '../../lifecycle/search/find.ts';
import { summarize } from '../../lifecycle/search/summary.ts';
import { pagingQuery } from './request.ts';
import { ok, route } from './route.ts';

const TagFilter = z
  .string()
  .regex(/^[^=]+=/, 'Must be key=value.')
  .transform((pair): [string, string] => [
    pair.slice(0, pair.indexOf('=')),
    pair.slice(pair.indexOf('=') + 1),
  ]);

const list = route({
  method: 'GET',
  path: '/deployments',
  id: 'listDeployments',
  summary: 'List or search deployments',
  description:
    'Covers the teams that the caller may see. Destroyed and released ones are listed only by status. A filtered page can be short and still have a cursor.',
  query: {
    ...pagingQuery,
    q: z.string().trim().max(400).optional(),
    team: z.string().optional(),
    endpoint: z.string().optional(),
    owner: z.string().optional(),
    schedule: z.string().max(80).optional(),
    status: DeploymentStatus.optional(),
    tag: z.preprocess((tags) => [tags].flat(), z.array(TagFilter)).default([]),
    show: FleetView.optional(),
    power: z.enum(['on', 'off']).optional(),
    order: FleetOrder.default('name'),
  },
  gives: ['Deployment'],
  async answer(request, read) {
    const { limit, cursor, tag, order, ...filter } = read.query();
    return ok(await listDeployments(request.services, { ...filter, tags: tag }, order, { limit, cursor }));
  },
});

const summary = route({
  method: 'GET',
  path: '/summary',
  id: 'getSummary',
  summary: 'Count the fleet',
  description: 'Covers the teams that the caller may see, leaving out what has been destroyed or released.',
  gives: 'Summary',
  answer: async (request) => ok(await summarize(request.services)),
});

export const searchRoutes = [list, summary];
