import * as z from 'zod';
import { visibleProjects } from './projects.ts';
import { listParameter, page, parsedBody, refuse, type Routes } from './protocol.ts';
import { startDeletion } from './provisioning.ts';
import type { Deployment } from './records.ts';
import { accounts } from './seed.ts';
import type { Vra } from './state.ts';
import { deploymentView, requestView, resourceViews } from './views.ts';

const DeploymentChanges = z.object({
  name: z.string().min(1).optional(),
  description: z.string().optional(),
});

/** A deployment that was just accepted reads as not found for a moment. */
function isVisible(vra: Vra, { name, createdAt, projectId, template, ownedBy }: Deployment): boolean {
  if (vra.switches.movedAway.includes(name)) return false;
  if (!vra.switches.sharedResources && ownedBy !== accounts.tenure.username) return false;
  if (!template && vra.switches.iaasSizeShownIn !== 'deployment-service') return false;
  const hasAppeared = vra.world.now >= createdAt + vra.switches.newDeploymentHiddenMs;
  return hasAppeared && visibleProjects(vra).some(({ id }) => id === projectId);
}

export function deploymentWith(vra: Vra, id: string, otherwise: 400 | 404 = 404): Deployment {
  const deployment = vra.deployments.get(id);
  return deployment && isVisible(vra, deployment) ? deployment : refuse(otherwise, 'Deployment not found.');
}

export function deploymentHolding(vra: Vra, resourceId: string): Deployment {
  const holdsIt = ({ networks, missing }: Deployment) =>
    [...networks, ...missing].some(({ id }) => id === resourceId);
  const id =
    (vra.machines.get(resourceId) ?? vra.disks.get(resourceId))?.deploymentId ??
    [...vra.deployments.values()].find(holdsIt)?.id;
  return deploymentWith(vra, id ?? refuse(404, 'Resource not found.'));
}

export function addDeploymentRoutes(app: Routes, vra: Vra): void {
  const base = '/deployment/api/deployments';
  const isIndexed = ({ createdAt }: Deployment) =>
    createdAt + vra.switches.deploymentSearchLagMs <= vra.world.now;
  const visible = () =>
    [...vra.deployments.values()].filter((deployment) => isVisible(vra, deployment) && isIndexed(deployment));
  const resourceIn = (deployment: Deployment, wanted: string) =>
    resourceViews(vra, deployment).find(({ id }) => id === wanted) ?? refuse(404, 'Resource not found.');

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

  app.get('/deployment/api/resources', (c) => {
    const resources = visible().flatMap((deployment) =>
      resourceViews(vra, deployment).map((resource) => ({ ...resource, deploymentId: deployment.id })),
    );
    return c.json(page(vra, c, resources));
  });

  app.get(`${base}/names`, (c) =>
    c.body(null, visible().some(({ name }) => name === c.req.query('name')) ? 200 : 404),
  );

  app.get(`${base}/:id`, (c) => {
    const deleted = c.req.query('deleted') === 'true' && vra.deletedDeployments.get(c.req.param('id'));
    if (deleted && isVisible(vra, deleted))
      return c.json({ ...deploymentView(vra, deleted, []), deleted: true });
    return c.json(deploymentView(vra, deploymentWith(vra, c.req.param('id')), listParameter(c, 'expand')));
  });

  app.patch(`${base}/:id`, async (c) => {
    const changes = await parsedBody(c, DeploymentChanges);
    const deployment = deploymentWith(vra, c.req.param('id'));
    const { name = deployment.name } = changes;
    if (name !== deployment.name && vra.refusesName(name)) refuse(400, 'Deployment name already exists.');
    Object.assign(deployment, changes, { updatedAt: vra.world.now });
    return c.json(deploymentView(vra, deployment, []));
  });

  app.delete(`${base}/:id`, (c) =>
    c.json(requestView(startDeletion(vra, deploymentWith(vra, c.req.param('id')), c.var.user))),
  );

  app.get(`${base}/:id/resources`, (c) => {
    const [names = [], types = []] = ['names', 'resourceTypes'].map((name) => listParameter(c, name));
    const resources = resourceViews(vra, deploymentWith(vra, c.req.param('id')))
      .filter(({ name }) => names.length === 0 || names.includes(String(name)))
      .filter(({ type }) => types.length === 0 || types.includes(String(type)));
    return c.json(page(vra, c, resources));
  });

  app.get(`${base}/:id/resources/:resourceId`, (c) =>
    c.json(resourceIn(deploymentWith(vra, c.req.param('id')), c.req.param('resourceId'))),
  );

  app.get('/deployment/api/resources/:id', (c) =>
    c.json(resourceIn(deploymentHolding(vra, c.req.param('id')), c.req.param('id'))),
  );

  app.get(`${base}/:id/requests`, (c) => {
    const onlyOpen = c.req.query('inprogressRequests') === 'true';
    const { requests } = deploymentWith(vra, c.req.param('id'));
    return c.json(
      page(vra, c, requests.filter(({ completedAt }) => !onlyOpen || !completedAt).map(requestView)),
    );
  });
}
