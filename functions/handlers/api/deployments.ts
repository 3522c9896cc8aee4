import * as z from 'zod';
import { ActionRequest } from '../../../model/actions.ts';
import { Flag, Name, Text } from '../../../model/fields.ts';
import { invalidInput } from '../../../model/problem.ts';
import { DeploymentSpec } from '../../../model/spec.ts';
import { amend, previewAmendment } from '../../lifecycle/admission/patch.ts';
import { applyFile, exportSpec } from '../../lifecycle/admission/apply.ts';
import { listOffers } from '../../lifecycle/queries/browse.ts';
import { withRenameFollowed } from '../../lifecycle/endpoints/rename.ts';
import { listEvents } from '../../lifecycle/queries/list.ts';
import { requireDeployment, viewOf } from '../../lifecycle/queries/read.ts';
import { type ApiRequest, changeQuery, deletionQuery, pagingQuery } from './request.ts';
import { ok, platformFailures, type Reply, route } from './route.ts';
import { onBehalfOf, submit } from './submit.ts';

const consent = Flag.default(false);
/** The body is a file, which has no place for a reason. */
const fileQuery = { ...changeQuery, reason: z.string().max(1000).optional() };

const provision = route({
  method: 'POST',
  path: '/deployments',
  id: 'provision',
  summary: 'Provision a deployment',
  description:
    'Makes a deployment from a spec that says what to build. The operation succeeds once its machines have been read back from the platform.',
  query: fileQuery,
  body: 'DeploymentSpec',
  gives: 'accepted',
  refuses: ['name-taken'],
  answer(request, read) {
    // Stricter than a file to apply: it has to say what to build.
    const spec = request.body(DeploymentSpec);
    const { dryRun, reason } = read.query();
    return submit(request, { deployment: spec.name, request: { action: 'provision', spec }, reason }, dryRun);
  },
});

const show = route({
  method: 'GET',
  path: '/deployments/{name}',
  id: 'getDeployment',
  summary: 'Show a deployment',
  description: 'Shows the deployment as it was last observed. Its version is also the ETag.',
  gives: 'Deployment',
  async answer(request) {
    const { services } = request;
    const record = await requireDeployment(services, request.param('name'));
    const deployment = await viewOf(services, await withRenameFollowed(services, record));
    return { ...ok(deployment), version: deployment.version };
  },
});

const apply = route({
  method: 'PUT',
  path: '/deployments/{name}',
  id: 'apply',
  summary: 'Apply a spec, creating the deployment if need be',
  description:
    'Brings the deployment to what the spec says, and leaves what the spec does not mention. With nothing to do, it answers 200 and no changes.',
  query: {
    ...fileQuery,
    recreate: consent,
    allowRestart: consent,
    allowDataLoss: consent,
    planId: Text.optional(),
  },
  body: 'DeploymentSpec',
  gives: 'accepted',
  refuses: ['name-taken'],
  async answer(request, read) {
    const { dryRun: isDryRun, recreate, reason, override, ...terms } = read.query();
    const spec = read.body();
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
  },
});

const change = route({
  method: 'PATCH',
  path: '/deployments/{name}',
  id: 'patchDeployment',
  summary: 'Change a deployment’s settings in Tenure',
  description: 'Takes effect at once, ahead of any queued operation, and calls for no operation of its own.',
  headers: ['Idempotency-Key', 'If-Match'],
  query: changeQuery,
  body: 'DeploymentPatch',
  gives: 'Deployment',
  refuses: ['wrong-state', 'quota-exceeded', 'already-managed', 'lease-limit', ...platformFailures],
  async answer(request, read) {
    const { services, caller, ifMatch, identity } = request;
    const patch = read.body();
    const { endpoint, reason, ...settings } = patch;
    // A kept disk has no settings, but its endpoint's address can change like a deployment's.
    const isOnlyEndpoint = endpoint !== undefined && Object.keys(settings).length === 0;
    const amendment = {
      deployment: isOnlyEndpoint ? request.anyName : request.param('name'),
      patch,
      actor: caller.name,
      ifMatch,
      identity,
    };
    if (patch.lease !== undefined) request.requireAdmin('set a lease');
    if (endpoint !== undefined) request.requireAdmin('say which endpoint a deployment is on');
    return ok(await (read.query().dryRun ? previewAmendment : amend)(services, amendment));
  },
});

function submitAction(
  request: ApiRequest,
  action: ActionRequest,
  { dryRun, planId = action.planId }: { dryRun: boolean; planId?: string },
): Promise<Reply> {
  return submit(request, { deployment: request.param('name'), request: { ...action, planId } }, dryRun);
}

/** A DELETE may carry the fields of the destroy action. */
const DestroyFields = z
  .looseObject({})
  .transform((fields): unknown => ({ ...fields, action: 'destroy' }))
  .pipe(ActionRequest);

const destroy = route({
  method: 'DELETE',
  path: '/deployments/{name}',
  id: 'destroy',
  summary: 'Destroy a deployment',
  description: 'The destroy action. Its operation ends with a receipt of what was deleted, kept or left.',
  query: deletionQuery,
  gives: 'accepted',
  answer: (request, read) => submitAction(request, request.body(DestroyFields), read.query()),
});

const act = route({
  method: 'POST',
  path: '/deployments/{name}/operations',
  id: 'act',
  summary: 'Ask for an action',
  description: 'The operation joins the deployment’s queue, or waits for an approver first.',
  query: deletionQuery,
  body: 'ActionRequest',
  gives: 'accepted',
  answer: (request, read) => submitAction(request, read.body(), read.query()),
});

const events = route({
  method: 'GET',
  path: '/deployments/{name}/events',
  id: 'listEvents',
  summary: 'Read a deployment’s audit trail, the oldest first',
  description: 'Every event of the deployment, also after it is gone.',
  query: { ...pagingQuery, id: Name.optional() },
  gives: ['Event'],
  async answer(request, read) {
    const { id, ...paging } = read.query();
    return ok(await listEvents(request.services, { name: request.anyName, formerId: id }, paging));
  },
});

const offers = route({
  method: 'GET',
  path: '/deployments/{name}/offers',
  id: 'listOffers',
  summary: 'List the platform’s own actions that can run now',
  description:
    'For the deployment and its first five machines, or for one machine. The run action starts them.',
  query: { machine: Text.optional() },
  gives: ['Offer'],
  refuses: ['wrong-state', ...platformFailures],
  async answer(request, read) {
    const { machine } = read.query();
    return ok({ items: await listOffers(request.services, request.param('name'), machine) });
  },
});

const asSpec = route({
  method: 'GET',
  path: '/deployments/{name}/spec',
  id: 'exportSpec',
  summary: 'Write a deployment out as a spec',
  description: 'A spec that plans as no change. Secure inputs and guest settings are left out.',
  gives: 'DeploymentSpec',
  refuses: ['wrong-state', ...platformFailures],
  answer: async (request) => ok(await exportSpec(request.services, request.param('name'))),
});

export const deploymentRoutes = [provision, show, apply, change, destroy, act, events, offers, asSpec];
