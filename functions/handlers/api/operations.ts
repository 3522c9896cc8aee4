import { Resolution } from '../../../model/actions.ts';
import { Operation } from '../../../model/api.ts';
import { Decision } from '../../../model/teams.ts';
import { approve, reject } from '../../lifecycle/approvals.ts';
import { cancel, resolve, retryOf } from '../../lifecycle/intervene.ts';
import { listOperations } from '../../lifecycle/list.ts';
import { showOperation } from '../../lifecycle/read.ts';
import { type ApiRequest, changeQuery, pagingQuery } from './request.ts';
import { ok, type Reply, type Route, submit } from './route.ts';

async function list(request: ApiRequest, deployment?: string): Promise<Reply> {
  const { status, ...paging } = request.query({ ...pagingQuery, status: Operation.shape.status.optional() });
  return ok(await listOperations(request.services, { deployment, status }, paging));
}

async function retry(request: ApiRequest): Promise<Reply> {
  const { dryRun } = request.query(changeQuery);
  return submit(request, await retryOf(request.services, request.param('id'), request.caller.name), dryRun);
}

async function cancelOperation(request: ApiRequest): Promise<Reply> {
  request.query({});
  return { status: 202, body: await cancel(request.services, request.param('id'), request.caller.name) };
}

async function resolveOperation(request: ApiRequest): Promise<Reply> {
  const { services, caller } = request;
  request.query({});
  request.requireAdmin('resolve');
  return ok(await resolve(services, request.param('id'), request.body(Resolution), caller.name));
}

async function decide(request: ApiRequest, rule: typeof approve): Promise<Reply> {
  request.query({});
  const ruling = { operationId: request.param('id'), approver: request.caller, ...request.body(Decision) };
  return ok(await rule(request.services, ruling));
}

export const operationRoutes: Route[] = [
  ['GET', '/operations', (request) => list(request)],
  ['GET', '/deployments/{name}/operations', (request) => list(request, request.param('name'))],
  [
    'GET',
    '/operations/{id}',
    async (request) => ok(await showOperation(request.services, request.param('id'))),
  ],
  ['POST', '/operations/{id}/cancel', cancelOperation],
  ['POST', '/operations/{id}/retry', retry],
  ['POST', '/operations/{id}/approve', (request) => decide(request, approve)],
  ['POST', '/operations/{id}/reject', (request) => decide(request, reject)],
  ['POST', '/operations/{id}/resolve', resolveOperation],
];
