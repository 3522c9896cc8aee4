import { startLease } from '../leases.ts';
import { parsedBody, refuse, type Routes } from '../protocol.ts';
import type { Vra } from '../state.ts';
import { doing } from '../work.ts';
import { destinationOf, find, searchable } from './lookup.ts';
import { iaasPage, NewResource } from './protocol.ts';
import { answerToDeletingNothing, startTask } from './trackers.ts';
import { deploymentView } from './views.ts';

const NewDeployment = NewResource.pick({ name: true, projectId: true, description: true });

export function addDeploymentRoutes(app: Routes, vra: Vra): void {
  const base = '/iaas/api/deployments';

  app.post(base, async (c) => {
    const body = await parsedBody(c, NewDeployment);
    destinationOf(vra, body);
    if (vra.refusesName(body.name)) refuse(400, 'Deployment name already exists.');
    const deployment = vra.addDeployment({ ...body, createdBy: c.var.user });
    startLease(vra, deployment);
    return c.json(deploymentView(deployment), 201);
  });

  app.get(base, (c) =>
    c.json(iaasPage(vra, c, searchable(vra, vra.deployments).map(deploymentView), 'functions')),
  );

  app.get(`${base}/:id`, (c) =>
    c.json(
      deploymentView(find(vra, vra.deployments, c.req.param('id')) ?? refuse(404, 'Deployment not found.')),
    ),
  );

  app.delete(`${base}/:id`, (c) => {
    const deployment = find(vra, vra.deployments, c.req.param('id'));
    if (!deployment) return answerToDeletingNothing(vra, c, 'Deployment');
    const subject = { id: deployment.id, deploymentId: deployment.id };
    const perform = doing(() => vra.removeDeployment(deployment));
    return c.json(startTask(vra, { kind: 'delete-deployment', subject, perform }), 202);
  });
}
