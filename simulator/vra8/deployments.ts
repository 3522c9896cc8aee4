import { visibleProjects } from './projects.ts';
import { listParameter, page, refuse, type Routes } from './protocol.ts';
import type { Deployment, Vra, VraRequest } from './state.ts';
import { deploymentView, requestView, resourceViews } from './views.ts';
import { refuseIfBusy, startRequest } from './work.ts';

/** A deployment that was just accepted reads as not found for a moment. */
function isVisible(vra: Vra, { createdAt, projectId }: Deployment): boolean {
  const hasAppeared = vra.world.now >= createdAt + vra.switches.newDeploymentHiddenMs;
  return hasAppeared && visibleProjects(vra).some(({ id }) => id === projectId);
}

export function deploymentWith(vra: Vra, id: string): Deployment {
  const deployment = vra.deployments.get(id);
  return deployment && isVisible(vra, deployment) ? deployment : refuse(404, 'Deployment not found.');
}

export function startDeletion(
  vra: Vra,
  deployment: Deployment,
  requestedBy: string,
  actionId?: string,
): VraRequest {
  refuseIfBusy(deployment);
  return startRequest(vra, deployment, {
    name: 'Delete',
    actionId,
    requestedBy,
    phase: 'DELETE',
    perform() {
      vra.empty(deployment);
      vra.world.after(vra.switches.deletedDeploymentLingersMs, () => vra.removeDeployment(deployment));
      return undefined;
    },
  });
}

export function addDeploymentRoutes(app: Routes, vra: Vra): void {
  const base = '/deployment/api/deployments';
  const visible = () => [...vra.deployments.values()].filter((deployment) => isVisible(vra, deployment));
  const requestWith = (id: string) => vra.requests.get(id) ?? refuse(404, 'Request not found.');

  app.get(base, (c) => {
    const { name, search = '' } = c.req.query();
    const projects = listParameter(c, 'projects');
    const matching = visible()
      .filter(
        (deployment) => deployment.name === (name ?? deployment.name) && deployment.name.includes(search),
      )
      .filter(({ projectId }) => projects.length === 0 || projects.includes(projectId));
    return c.json(
      page(
        vra,
        c,
        matching.map((deployment) => deploymentView(vra, deployment, listParameter(c, 'expand'))),
      ),
    );
  });

  app.get(`${base}/names`, (c) =>
    c.body(null, visible().some(({ name }) => name === c.req.query('name')) ? 200 : 404),
  );

  app.get(`${base}/:id`, (c) =>
    c.json(deploymentView(vra, deploymentWith(vra, c.req.param('id')), listParameter(c, 'expand'))),
  );

  app.delete(`${base}/:id`, (c) =>
    c.json(requestView(startDeletion(vra, deploymentWith(vra, c.req.param('id')), c.var.user))),
  );

  app.get(`${base}/:id/resources`, (c) =>
    c.json(page(vra, c, resourceViews(vra, deploymentWith(vra, c.req.param('id'))))),
  );

  app.get(`${base}/:id/resources/:resourceId`, (c) => {
    const resources = resourceViews(vra, deploymentWith(vra, c.req.param('id')));
    return c.json(
      resources.find(({ id }) => id === c.req.param('resourceId')) ?? refuse(404, 'Resource not found.'),
    );
  });

  app.get(`${base}/:id/requests`, (c) => {
    const onlyOpen = c.req.query('inprogressRequests') === 'true';
    const { requests } = deploymentWith(vra, c.req.param('id'));
    return c.json(
      page(vra, c, requests.filter(({ completedAt }) => !onlyOpen || !completedAt).map(requestView)),
    );
  });

  app.get('/deployment/api/requests/:id', (c) => c.json(requestView(requestWith(c.req.param('id')))));

  app.post('/deployment/api/requests/:id', (c) => {
    const request = requestWith(c.req.param('id'));
    if (c.req.query('action') !== 'cancel' || request.completedAt)
      refuse(400, 'The request cannot be cancelled.');
    request.abort();
    return c.body(null, 200);
  });
}
