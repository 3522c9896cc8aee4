import * as z from 'zod';
import { Name } from '../../../model/fields.ts';
import { Refusal } from '../../../model/problem.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { findKeptDisk } from '../../lifecycle/disks/kept-disks.ts';
import { listKeptDisks } from '../../lifecycle/queries/list.ts';
import { type ApiRequest, deletionQuery, pagingQuery } from './request.ts';
import { ok, type Reply, type Route, submit } from './route.ts';

async function list(request: ApiRequest): Promise<Reply> {
  const filters = {
    team: z.string().optional(),
    endpoint: z.string().optional(),
    deployment: Name.optional(),
  };
  const { limit, cursor, ...filter } = request.query({ ...pagingQuery, ...filters });
  return ok(await listKeptDisks(request.services, filter, { limit, cursor }));
}

async function requireKeptDisk(request: ApiRequest): Promise<DeploymentRecord> {
  const id = request.param('id');
  const record = await findKeptDisk(request.services, id);
  if (record) return record;
  throw new Refusal('not-found', `There is no kept disk "${id.slice(0, 80)}".`);
}

/** A kept disk's record is torn down like a deployment's, with the same queue and receipt. */
async function remove(request: ApiRequest): Promise<Reply> {
  const { name, gone } = await requireKeptDisk(request);
  if (gone === 'released')
    throw new Refusal(
      'disk-taken',
      `The disk ${request.param('id')} has gone to a deployment. Use remove-disk there.`,
    );
  const { dryRun, planId } = request.query(deletionQuery);
  return submit(request, { deployment: name, request: { action: 'destroy', planId } }, dryRun);
}

export const diskRoutes: Route[] = [
  ['GET', '/disks', list],
  ['DELETE', '/disks/{id}', remove],
];
