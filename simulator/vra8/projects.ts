import { iaasPage } from './iaas/protocol.ts';
import { zonesOf } from './iaas/zones.ts';
import { page, refuse, type Routes } from './protocol.ts';
import { projects } from './seed.ts';
import type { Vra } from './state.ts';

export function visibleProjects({ switches }: Vra) {
  return projects.filter(({ name }) => !switches.hiddenProjects.includes(name));
}

export function addProjectRoutes(app: Routes, vra: Vra): void {
  const views = () =>
    visibleProjects(vra).map(({ id, name }) => ({
      id,
      name,
      orgId: vra.orgId,
      sharedResources: vra.switches.sharedResources,
      zones: zonesOf(vra, id).map((zone) => ({ zoneId: zone.id })),
      _links: { self: { href: `/iaas/api/projects/${id}` } },
    }));

  app.get('/iaas/api/projects', (c) => c.json(iaasPage(vra, c, views(), 'functions')));
  app.get('/project-service/api/projects', (c) => c.json(page(vra, c, views())));

  for (const service of ['iaas', 'project-service']) {
    app.get(`/${service}/api/projects/:id`, (c) =>
      c.json(views().find(({ id }) => id === c.req.param('id')) ?? refuse(404, 'Project not found.')),
    );
  }
}
