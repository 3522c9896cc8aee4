import * as z from 'zod';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Name } from '../../../model/fields.ts';
import { Refusal } from '../../../model/problem.ts';
import { findKeptDisk } from '../../lifecycle/disks/kept-disks.ts';
import { listKeptDisks } from '../../lifecycle/queries/list.ts';
import { type ApiRequest, deletionQuery, pagingQuery } from './request.ts';
import { ok, route } from './route.ts';
import { submit } from './submit.ts';

const list = route({
  method: 'GET',
  path: '/disks',
  id: 'listKeptDisks',
  summary: 'List kept disks',
  description: 'The disks that have outlived their machines, of the teams that the caller may see.',
  query: {
    ...pagingQuery,
    team: z.string().optional(),
    endpoint: z.string().optional(),
    deployment: Name.optional(),
  },
  gives: ['KeptDisk'],
  async answer(request, read) {
    const { limit, cursor, ...filter } = read.query();
    return ok(await listKeptDisks(request.services, filter, { limit, cursor }));
  },
});

async function requireKeptDisk(request: ApiRequest): Promise<DeploymentRecord> {
  const id = request.param('id');
  const record = await findKeptDisk(request.services, id);
  if (record) return record;
  throw new Refusal('not-found', `There is no kept disk "${id.slice(0, 80)}".`);
}

/** A kept disk's record is torn down like a deployment's, with the same queue and receipt. */
const remove = route({
  method: 'DELETE',
  path: '/disks/{id}',
  id: 'deleteKeptDisk',
  summary: 'Delete a kept disk',
  description: 'The operation’s deployment is disk:<id>, and its events are under that name.',
  query: deletionQuery,
  gives: 'accepted',
  async answer(request, read) {
    const { name, gone } = await requireKeptDisk(request);
    if (gone === 'released')
      throw new Refusal(
        'disk-taken',
        `The disk ${request.param('id')} has gone to a deployment. Use remove-disk there.`,
      );
    const { dryRun, planId } = read.query();
    return submit(request, { deployment: name, request: { action: 'destroy', planId } }, dryRun);
  },
});

export const diskRoutes = [list, remove];
