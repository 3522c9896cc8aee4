import * as z from 'zod';
import { ActionRequest } from '../../../model/actions.ts';
import { DeploymentStatus } from '../../../model/api.ts';
import { Flag, Name, Text } from '../../../model/fields.ts';
import { invalidInput } from '../../../model/problem.ts';
import { DeploymentFile, DeploymentPatch, DeploymentSpec } from '../../../model/spec.ts';
import { amend, previewAmendment } from '../../lifecycle/admission/patch.ts';
import { applyFile, exportSpec } from '../../lifecycle/admission/apply.ts';
import { listOffers } from '../../lifecycle/queries/browse.ts';
import { withRenameFollowed } from '../../lifecycle/endpoints/rename.ts';
import { listDeployments, listEvents } from '../../lifecycle/queries/list.ts';
import { requireDeployment, viewOf } from '../../lifecycle/queries/read.ts';
import { type ApiRequest, changeQuery, deletionQuery, pagingQuery } from './request.ts';
import { ok, onBehalfOf, type Reply, type Route, submit } from './route.ts';

const TagFilter = z
  .string()
  .regex(/^[^=]+=/, 'Must be key=value.')
  .transform((pair): [string, string] => [
    pair.slice(0, pair.indexOf('=')),
    pair.slice(pair.indexOf('=') + 1),
  ]);

export const listQuery = {
  ...pagingQuery,
  team: z.string().optional(),
  endpoint: z.string().optional(),
  status: DeploymentStatus.optional(),
  tag: z.preprocess((tags) => [tags].flat(), z.array(TagFilter)).default([]),
};

const consent = Flag.default(false);
/** The body is a file, which has no place for a reason. */
export const provisionQuery = { ...changeQuery, reason: z.string().max(1000).optional() };

export const applyQuery = {
  ...provisionQuery,
  recreate: consent,
  allowRestart: consent,
  allowDataLoss: consent,
  planId: Text.optional(),
};

async function list(request: ApiRequest): Promise<Reply> {
  const { limit, cursor, tag, ...filter } = request.query(listQuery);
  return ok(await listDeployments(request.services, { ...filter, tags: tag }, { limit, cursor }));
}

function provision(request: ApiRequest): Promise<Reply> {
  const spec = request.body(DeploymentSpec);
  const { dryRun, reason } = request.query(provisionQuery);
  return submit(request, { deployment: spec.name, request: { action: 'provision', spec }, reason }, dryRun);
}

async function apply(request: ApiRequest): Promise<Reply> {
  const { dryRun: isDryRun, recreate, reason, ...terms } = request.query(applyQuery);
  const spec = request.body(DeploymentFile);
  if (spec.name.toLowerCase() !== request.param('name').toLowerCase()) {
    throw invalidInput({
      path: 'name',
      message: `Must be the name in the address, "${request.param('name')}".`,
    });
  }
  const operationRequest = { ...onBehalfOf(request), deployment: spec.name, recreate, reason, isDryRun };
  const body = await applyFile(request.services, {
    ...operationRequest,
    request: { action: 'apply', spec, ...terms },
  });
  return { status: 'changes' in body ? 200 : 202, body };
}

async function change(request: ApiRequest): Promise<Reply> {
  const { services, caller, ifMatch } = request;
  const patch = request.body(DeploymentPatch);
  const { endpoint, reason, ...settings } = patch;
  // A kept disk has no settings, but its endpoint's address can change like a deployment's.
  const isOnlyEndpoint = endpoint !== undefined && Object.keys(settings).length === 0;
  const amendment = {
    deployment: isOnlyEndpoint ? request.anyName : request.param('name'),
    patch,
    actor: caller.name,
    ifMatch,
  };
  if (patch.lease !== undefined) request.requireAdmin('set a lease');
  if (endpoint !== undefined) request.requireAdmin('say which endpoint a deployment is on');
  return ok(await (request.query(changeQuery).dryRun ? previewAmendment : amend)(services, amendment));
}

function act(request: ApiRequest, action: ActionRequest): Promise<Reply> {
  const { dryRun, planId = action.planId } = request.query(deletionQuery);
  return submit(request, { deployment: request.param('name'), request: { ...action, planId } }, dryRun);
}

/** A DELETE may carry the fields of the destroy action. */
function destroy(request: ApiRequest): Promise<Reply> {
  const asDestroy = z.looseObject({}).transform((fields): unknown => ({ ...fields, action: 'destroy' }));
  return act(request, request.body(asDestroy.pipe(ActionRequest)));
}

async function show(request: ApiRequest): Promise<Reply> {
  const { services } = request;
  const record = await requireDeployment(services, request.param('name'));
  const deployment = await viewOf(services, await withRenameFollowed(services, record));
  return { ...ok(deployment), version: deployment.version };
}

async function offers(request: ApiRequest): Promise<Reply> {
  const { machine } = request.query({ machine: Text.optional() });
  return ok({ items: await listOffers(request.services, request.param('name'), machine) });
}

async function events(request: ApiRequest): Promise<Reply> {
  const { id, ...paging } = request.query({ ...pagingQuery, id: Name.optional() });
  return ok(await listEvents(request.services, { name: request.anyName, formerId: id }, paging));
}

export const deploymentRoutes: Route[] = [
  ['GET', '/deployments', list],
  ['POST', '/deployments', provision],
  ['GET', '/deployments/{name}', show],
  ['PUT', '/deployments/{name}', apply],
  ['PATCH', '/deployments/{name}', change],
  ['DELETE', '/deployments/{name}', destroy],
  ['POST', '/deployments/{name}/operations', (request) => act(request, request.body(ActionRequest))],
  [
    'GET',
    '/deployments/{name}/spec',
    async (request) => ok(await exportSpec(request.services, request.param('name'))),
  ],
  ['GET', '/deployments/{name}/offers', offers],
  ['GET', '/deployments/{name}/events', events],
];
