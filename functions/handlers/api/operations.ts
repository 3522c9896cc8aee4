import { Resolution } from '../../../model/actions.ts';
import { Operation } from '../../../model/api.ts';
import { Confirmation, Decision } from '../../../model/teams.ts';
import { approve, previewApproval, reject } from '../../lifecycle/admission/approvals.ts';
import { cancel, retryOf } from '../../lifecycle/queue/cancel-and-retry.ts';
import { listOperations } from '../../lifecycle/queries/list.ts';
import { showOperation } from '../../lifecycle/queries/read.ts';
import { resolve } from '../../lifecycle/queue/resolve.ts';
import { type ApiRequest, changeQuery, pagingQuery } from './request.ts';
import { ok, type Reply, type Route, submit } from './route.ts';

async function list(request: ApiRequest, deployment?: string): Promise<Reply> {
  const { status, ...paging } = request.query({ ...pagingQuery, status: Operation.shape.status.optional() });
  return ok(await listOperations(request.services, { deployment, status }, paging));
}

async function retry(request: ApiRequest): Promise<Reply> {
  const { dryRun } = request.query(changeQuery);
  const operationRequest = await retryOf(request.services, request.param('id'), request.caller.name);
  return submit(request, { ...operationRequest, ...request.body(Confirmation) }, dryRun);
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

function rulingOf(request: ApiRequest) {
  return { operationId: request.param('id'), approver: request.caller, ...request.body(Decision) };
}

async function approveOperation(request: ApiRequest): Promise<Reply> {
  const { dryRun } = request.query(changeQuery);
  return ok(await (dryRun ? previewApproval : approve)(request.services, rulingOf(request)));
}

async function rejectOperation(request: ApiRequest): Promise<Reply> {
  request.query({});
  return ok(await reject(request.services, rulingOf(request)));
}

export const operationRoutes: Route[] = [
  ['GET', '/operations', (request) => list(request)],
  ['GET', '/deployments/{name}/operations', (request) => list(request, request.anyName)],
  [
    'GET',
    '/operations/{id}',
    async (request) => ok(await showOperation(request.services, request.param('id'))),
  ],
  ['POST', '/operations/{id}/cancel', cancelOperation],
  ['POST', '/operations/{id}/retry', retry],
  ['POST', '/operations/{id}/approve', approveOperation],
  ['POST', '/operations/{id}/reject', rejectOperation],
  ['POST', '/operations/{id}/resolve', resolveOperation],
];
