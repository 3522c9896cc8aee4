import * as z from 'zod';
import { Name } from '../../../model/fields.ts';
import { listSnapshots } from '../../lifecycle/queries/snapshots.ts';
import { pagingQuery } from './request.ts';
import { ok, route } from './route.ts';

const list = route({
  method: 'GET',
  path: '/snapshots',
  id: 'listSnapshots',
  summary: 'List the snapshots of all deployments',
  query: {
    ...pagingQuery,
    team: z.string().optional(),
    endpoint: z.string().optional(),
    deployment: Name.optional(),
  },
  gives: ['Snapshot'],
  async answer(request, read) {
    const { limit, cursor, ...filter } = read.query();
    return ok(await listSnapshots(request.services, filter, { limit, cursor }));
  },
});

export const snapshotRoutes = [list];
