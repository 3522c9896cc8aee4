import type { Context } from 'hono';
import { type Action, deploymentActions, machineActions } from './actions.ts';
import { deploymentWith, startDeletion } from './deployments.ts';
import { acceptInputs, bodyOf, type Caller, refuse, type Routes } from './protocol.ts';
import type { Deployment, Vra } from './state.ts';
import { requestView, resourceViews } from './views.ts';
import { isBusy, refuseIfBusy, startRequest } from './work.ts';

const noInputs = { type: 'object', properties: {} };

/** The same three routes serve a deployment and each of its resources. */
export function addDay2Routes(app: Routes, vra: Vra): void {
  function targetOf(c: Context<Caller>): { deployment: Deployment; resourceId?: string; actions: Action[] } {
    const { id = '', resourceId } = c.req.param() as Record<string, string | undefined>;
    const deployment = deploymentWith(vra, id);
    const machine = vra.machinesOf(deployment).find((candidate) => candidate.id === resourceId);
    if (
      resourceId &&
      !machine &&
      !resourceViews(vra, deployment).some((resource) => resource.id === resourceId)
    ) {
      refuse(404, 'Resource not found.');
    }
    const all = machine ? machineActions(vra, machine) : resourceId ? [] : deploymentActions(vra, deployment);
    const actions = all.filter(
      (action) => !vra.switches.withheldActions.some((ending) => action.id.endsWith(ending)),
    );
    return { deployment, resourceId, actions };
  }

  const nameOf = ({ id }: Action) => id.replace(/^(Deployment|Cloud\.vSphere\.Machine)\./, '');

  /** An action that does not fit the present state stays listed. */
  const entry = (deployment: Deployment, action: Action) => ({
    id: action.id,
    name: nameOf(action),
    displayName: nameOf(action).replaceAll('.', ' '),
    valid: action.valid && !isBusy(deployment),
    actionType: action.actionType ?? 'RESOURCE_ACTION',
  });

  for (const base of [
    '/deployment/api/deployments/:id',
    '/deployment/api/deployments/:id/resources/:resourceId',
  ]) {
    app.get(`${base}/actions`, (c) => {
      const { deployment, actions } = targetOf(c);
      return c.json(actions.map((action) => entry(deployment, action)));
    });

    app.get(`${base}/actions/:actionId`, (c) => {
      const { deployment, actions } = targetOf(c);
      const action =
        actions.find(({ id }) => id === c.req.param('actionId')) ?? refuse(404, 'Action not found.');
      return c.json({ ...entry(deployment, action), schema: action.schema ?? noInputs });
    });

    app.post(`${base}/requests`, async (c) => {
      const body = await bodyOf(c);
      const { deployment, resourceId, actions } = targetOf(c);
      const action = actions.find(({ id }) => id === body.actionId) ?? refuse(404, 'Action not found.');
      refuseIfBusy(deployment);
      if (action.id === 'Deployment.Delete')
        return c.json(requestView(startDeletion(vra, deployment, c.var.user, action.id)));
      const { valid, perform } = action;
      if (!valid || !perform) refuse(400, 'The action is not valid in the present state.');

      const inputs = acceptInputs(action.schema ?? noInputs, body.inputs);
      const request = startRequest(vra, deployment, {
        name: nameOf(action),
        actionId: action.id,
        requestedBy: c.var.user,
        inputs,
        resourceIds: resourceId ? [resourceId] : [],
        perform() {
          if (resourceId && !vra.machines.has(resourceId)) return 'The resource was not found.';
          deployment.stale = {
            resources: resourceViews(vra, deployment),
            until: vra.world.now + vra.switches.readLagMs,
          };
          return perform(inputs);
        },
      });
      return c.json(requestView(request));
    });
  }
}
