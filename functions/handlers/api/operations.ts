import { Operation } from '../../../model/api.ts';
import type { Decision } from '../../../model/teams.ts';
import { approve, previewApproval, reject } from '../../lifecycle/admission/approvals.ts';
import { cancel, retryOf } from '../../lifecycle/queue/cancel-and-retry.ts';
import { listOperations } from '../../lifecycle/queries/list.ts';
import { showOperation } from '../../lifecycle/queries/read.ts';
import { resolve } from '../../lifecycle/queue/resolve.ts';
import { type ApiRequest, changeQuery, pagingQuery } from './request.ts';
import { ok, platformFailures, route } from './route.ts';
import { submit } from './submit.ts';

const listQuery = { ...pagingQuery, status: Operation.shape.status.optional() };

const list = route({
  method: 'GET',
  path: '/operations',
  id: 'listOperations',
  summary: 'List operations',
  description: 'Covers the teams that the caller may see, the newest first.',
  query: listQuery,
  gives: ['Operation'],
  async answer(request, read) {
    const { status, ...paging } = read.query();
    return ok(await listOperations(request.services, { status }, paging));
  },
});

const listOfDeployment = route({
  method: 'GET',
  path: '/deployments/{name}/operations',
  id: 'listOperationsOf',
  summary: 'List a deployment’s operations, the newest first',
  description: 'The name can also be a kept disk’s, as disk:<id>.',
  query: listQuery,
  gives: ['Operation'],
  async answer(request, read) {
    const { status, ...paging } = read.query();
    return ok(await listOperations(request.services, { deployment: request.anyName, status }, paging));
  },
});

const show = route({
  method: 'GET',
  path: '/operations/{id}',
  id: 'getOperation',
  summary: 'Show an operation',
  description:
    'Poll this until done is true. An operation that failed is still a 200, with its problem in error.',
  gives: 'Operation',
  answer: async (request) => ok(await showOperation(request.services, request.param('id'))),
});

const cancelOperation = route({
  method: 'POST',
  path: '/operations/{id}/cancel',
  id: 'cancel',
  summary: 'Cancel an operation',
  description:
    'An operation that has not begun ends at once. A running one makes no new call, and asks the platform to stop.',
  gives: 'accepted',
  refuses: ['wrong-state'],
  async answer(request, read) {
    read.query();
    return { status: 202, body: await cancel(request.services, request.param('id'), request.caller.name) };
  },
});

const retry = route({
  method: 'POST',
  path: '/operations/{id}/retry',
  id: 'retry',
  summary: 'Retry an operation, doing only what is still missing',
  description: 'An operation has at most one retry, so asking twice gives the same one.',
  headers: [],
  query: changeQuery,
  body: 'Confirmation',
  gives: 'accepted',
  refuses: ['precondition-failed'],
  async answer(request, read) {
    const { dryRun } = read.query();
    const operationRequest = await retryOf(request.services, request.param('id'), request.caller.name);
    return submit(request, { ...operationRequest, ...read.body() }, dryRun);
  },
});

function rulingOf(request: ApiRequest, decision: Decision) {
  return { operationId: request.param('id'), approver: request.caller, ...decision };
}

const approveOperation = route({
  method: 'POST',
  path: '/operations/{id}/approve',
  id: 'approve',
  summary: 'Let a request go ahead or, with dryRun, see its present plan',
  description: 'For the team’s approvers, other than whoever asked.',
  query: changeQuery,
  body: 'Decision',
  gives: 'Operation',
  refuses: [
    'wrong-state',
    'plan-changed',
    'protected',
    'queue-full',
    'quota-exceeded',
    'lease-limit',
    ...platformFailures,
  ],
  async answer(request, read) {
    const { dryRun } = read.query();
    return ok(await (dryRun ? previewApproval : approve)(request.services, rulingOf(request, read.body())));
  },
});

const rejectOperation = route({
  method: 'POST',
  path: '/operations/{id}/reject',
  id: 'reject',
  summary: 'Turn a request down',
  description: 'For the team’s approvers. The operation ends as rejected.',
  body: 'Decision',
  gives: 'Operation',
  refuses: ['wrong-state'],
  async answer(request, read) {
    read.query();
    return ok(await reject(request.services, rulingOf(request, read.body())));
  },
});

const resolveOperation = route({
  method: 'POST',
  path: '/operations/{id}/resolve',
  id: 'resolve',
  summary: 'Settle an unknown outcome',
  description:
    'For administrators: says whether a call whose answer was lost made anything. Retry the operation afterwards.',
  body: 'Resolution',
  gives: 'Operation',
  refuses: ['wrong-state', 'already-managed', ...platformFailures],
  async answer(request, read) {
    const { services, caller } = request;
    read.query();
    request.requireAdmin('resolve');
    return ok(await resolve(services, request.param('id'), read.body(), caller.name));
  },
});

export const operationRoutes = [
  list,
  listOfDeployment,
  show,
  cancelOperation,
  retry,
  approveOperation,
  rejectOperation,
  resolveOperation,
];
