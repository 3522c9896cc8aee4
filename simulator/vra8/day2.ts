import type { Context } from 'hono';
import { type Action, deploymentActions, diskActions } from './actions.ts';
import { deploymentHolding, deploymentWith } from './deployments.ts';
import { acceptInputs, inputsOf } from './inputs.ts';
import { machineActions, missingMachineActions } from './machine-actions.ts';
import { bodyOf, type Caller, page, refuse, type Routes } from './protocol.ts';
import type { Deployment, Json } from './records.ts';
import type { Vra } from './state.ts';
import { keepReadsBehind, requestView, resourceViews } from './views.ts';
import { isBusy, refuseIfBusy, startRequest } from './work.ts';

interface Target {
  deployment: Deployment;
  resourceId?: string;
  actions: Action[];
}

const noInputs = inputsOf({});
const possibleWhenExpired = /\.(ChangeLease|Delete)$/;
const nameOf = ({ id }: Action) => id.replace(/^(Deployment|Cloud\..+?\.(Machine|Instance|Disk))\./, '');

/** The same three routes serve a deployment and each of its resources. */
export function addDay2Routes(app: Routes, vra: Vra): void {
  const actionIn = ({ actions }: Target, wanted: unknown) =>
    actions.find(({ id }) => id === wanted) ?? refuse(404, 'Action not found.');

  /** An action that does not fit the present state stays listed. */
  const entry = ({ deployment }: Target, action: Action) => ({
    id: action.id,
    name: nameOf(action),
    displayName: nameOf(action).replaceAll('.', ' '),
    valid: action.valid && !isBusy(deployment),
    actionType: action.actionType ?? 'RESOURCE_ACTION',
  });

  for (const base of [
    '/deployment/api/deployments/:id',
    '/deployment/api/deployments/:id/resources/:resourceId',
    '/deployment/api/resources/:resourceId',
  ]) {
    app.get(`${base}/actions`, (c) => {
      const target = targetOf(vra, c);
      return c.json(target.actions.map((action) => entry(target, action)));
    });

    app.get(`${base}/actions/:actionId`, (c) => {
      const target = targetOf(vra, c);
      const action = actionIn(target, c.req.param('actionId'));
      return c.json({ ...entry(target, action), schema: action.schema ?? noInputs });
    });

    app.post(`${base}/requests`, async (c) => {
      const { actionId, inputs } = await bodyOf(c);
      const target = targetOf(vra, c);
      return c.json(submit(vra, target, actionIn(target, actionId), inputs, c.var.user));
    });
  }

  app.delete('/deployment/api/deployments/:id/resources/:resourceId', (c) => {
    const target = targetOf(vra, c);
    const action =
      target.actions.find((candidate) => nameOf(candidate) === 'Delete') ??
      refuse(403, 'The resource cannot be deleted.');
    return c.json(submit(vra, target, action, {}, c.var.user));
  });

  app.get('/deployment/api/resources/:resourceId/requests', (c) => {
    const id = c.req.param('resourceId');
    const requests = deploymentHolding(vra, id).requests.filter(({ resourceIds }) =>
      resourceIds.includes(id),
    );
    return c.json(page(vra, c, requests.map(requestView)));
  });
}

function targetOf(vra: Vra, c: Context<Caller>): Target {
  const { id, resourceId } = c.req.param() as Record<string, string | undefined>;
  const deployment = id ? deploymentWith(vra, id) : deploymentHolding(vra, resourceId ?? '');
  const actions = (
    resourceId ? resourceActions(vra, deployment, resourceId) : deploymentActions(vra, deployment)
  )
    .filter((action) => !vra.switches.withheldActions.some((ending) => action.id.endsWith(ending)))
    .map((action) =>
      deployment.lease?.expired && !possibleWhenExpired.test(action.id)
        ? { ...action, valid: false }
        : action,
    );
  return { deployment, resourceId, actions };
}

function resourceActions(vra: Vra, deployment: Deployment, id: string): Action[] {
  const machine = vra.machines.get(id);
  if (machine?.deploymentId === deployment.id) return machineActions(vra, machine);
  if (deployment.missing.some((resource) => resource.id === id)) return missingMachineActions(deployment, id);
  if (!resourceViews(vra, deployment).some((resource) => resource.id === id))
    refuse(404, 'Resource not found.');
  const disk = vra.disks.get(id);
  return disk ? diskActions(disk) : [];
}

function submit(
  vra: Vra,
  { deployment, resourceId }: Target,
  action: Action,
  given: unknown,
  requestedBy: string,
): Json {
  refuseIfBusy(deployment);
  const { valid, perform, start } = action;
  if (valid && start) return requestView(start(given, requestedBy));
  if (!valid || !perform) refuse(400, 'The action is not valid in the present state.');

  const inputs = acceptInputs(action.schema ?? noInputs, given);
  const exists = (id: string) => vra.machines.has(id) || vra.disks.has(id);
  const existed = resourceId !== undefined && exists(resourceId);
  const request = startRequest(vra, deployment, {
    name: nameOf(action),
    actionId: action.id,
    requestedBy,
    inputs,
    resourceIds: resourceId ? [resourceId] : [],
    perform() {
      if (existed && !exists(resourceId)) return 'The resource was not found.';
      keepReadsBehind(vra, deployment);
      return perform(inputs);
    },
  });
  return requestView(request);
}
