import * as z from 'zod';
import { Name } from '../../../model/fields.ts';
import type { OfferingRecord } from '../../../model/offering.ts';
import { validate } from '../../../model/validate.ts';
import {
  type Edit,
  planPublishing,
  planWithdrawal,
  publish,
  withdraw,
} from '../../lifecycle/offerings/publish.ts';
import { listOfferings, offeringView, requireOffering } from '../../lifecycle/offerings/read.ts';
import { type ApiRequest, changeQuery, pagingQuery } from './request.ts';
import { ok, type Reply, route } from './route.ts';

const editQuery = { ...changeQuery, reason: z.string().max(1000).optional() };

function editIn(request: ApiRequest, reason?: string): Edit {
  request.requireAdmin('change an offering');
  const { name } = validate(z.object({ name: Name }), { name: request.param('name') });
  return { name, actor: request.caller.name, reason, ifMatch: request.ifMatch, identity: request.identity };
}

async function tagged({ services }: ApiRequest, record: OfferingRecord): Promise<Reply> {
  return { ...ok(await offeringView(services, record)), version: String(record.version) };
}

const list = route({
  method: 'GET',
  path: '/offerings',
  id: 'listOfferings',
  summary: 'List offerings',
  description: 'Lists the offerings that are published to the caller’s teams.',
  query: pagingQuery,
  gives: ['Offering'],
  answer: async (request, read) => ok(await listOfferings(request.services, read.query())),
});

const show = route({
  method: 'GET',
  path: '/offerings/{name}',
  id: 'getOffering',
  summary: 'Show an offering',
  description:
    'The offering’s version is also the ETag. Only administrators are shown its spec and its history.',
  gives: 'Offering',
  answer: async (request) => tagged(request, await requireOffering(request.services, request.param('name'))),
});

const put = route({
  method: 'PUT',
  path: '/offerings/{name}',
  id: 'putOffering',
  summary: 'Save an offering',
  description:
    'For administrators. The offering is checked at its defaults, and becomes a new version. No existing deployment changes.',
  headers: ['Idempotency-Key', 'If-Match'],
  query: editQuery,
  body: 'OfferingFile',
  gives: 'Offering',
  async answer(request, read) {
    const { services } = request;
    const { dryRun, reason } = read.query();
    const edit = editIn(request, reason);
    return dryRun
      ? ok(await planPublishing(services, edit, read.body()))
      : tagged(request, await publish(services, edit, read.body()));
  },
});

const remove = route({
  method: 'DELETE',
  path: '/offerings/{name}',
  id: 'deleteOffering',
  summary: 'Delete an offering',
  description:
    'For administrators. Deployments that were made from the offering stay, and are still held to its limits.',
  headers: ['Idempotency-Key', 'If-Match'],
  query: editQuery,
  gives: 'Offering',
  async answer(request, read) {
    const { services } = request;
    const { dryRun, reason } = read.query();
    const edit = editIn(request, reason);
    return dryRun
      ? ok(await planWithdrawal(services, edit))
      : tagged(request, await withdraw(services, edit));
  },
});

export const offeringRoutes = [list, show, put, remove];
