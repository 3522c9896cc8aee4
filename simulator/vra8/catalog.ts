import { visibleProjects } from './projects.ts';
import { bodyOf, listParameter, page, refuse, type Routes, timestamp } from './protocol.ts';
import { startCreation } from './provisioning.ts';
import { blueprints, catalog, type CatalogItem, installedAt } from './seed.ts';
import type { Vra } from './state.ts';

export function addCatalogRoutes(app: Routes, vra: Vra): void {
  const itemWith = (id: string) =>
    catalog.find((item) => item.id === id) ?? refuse(404, 'Catalog item not found.');
  const versionsOf = ({ versions }: CatalogItem) =>
    versions.filter((id) => !vra.switches.withdrawnVersions.includes(id));
  const createdAt = timestamp(installedAt);
  const blueprintIdOf = (item: Pick<CatalogItem, 'schema'>) =>
    blueprints.find(({ schema }) => schema === item.schema)?.id;
  const entry = ({ id, name, description, projectIds, schema }: CatalogItem) => ({
    id,
    externalId: `/blueprint/api/blueprints/${blueprintIdOf({ schema }) ?? ''}`,
    name,
    description,
    projectIds,
    type: { id: 'com.vmw.blueprint', name: 'VMware Cloud Templates' },
    bulkRequestLimit: 1,
    createdAt,
  });

  app.get('/catalog/api/items', (c) => {
    const projects = listParameter(c, 'projects');
    const search = c.req.query('search')?.toLowerCase() ?? '';
    const items = catalog
      .filter(({ projectIds }) => projects.length === 0 || projectIds.some((id) => projects.includes(id)))
      .filter(({ name, description }) => `${name}\n${description}`.toLowerCase().includes(search));
    const expanded = (item: CatalogItem) => ({
      ...entry(item),
      projects: visibleProjects(vra).filter(({ id }) => item.projectIds.includes(id)),
    });
    return c.json(page(vra, c, items.map(c.req.query('expandProjects') === 'true' ? expanded : entry)));
  });

  app.get('/catalog/api/items/:id', (c) => {
    const item = itemWith(c.req.param('id'));
    return c.json({ ...entry(item), schema: item.schema });
  });

  app.get('/catalog/api/items/:id/versions', (c) =>
    c.json(
      page(
        vra,
        c,
        versionsOf(itemWith(c.req.param('id'))).map((id) => ({ id, createdAt })),
      ),
    ),
  );

  app.get('/catalog/api/items/:id/versions/:version', (c) => {
    const item = itemWith(c.req.param('id'));
    const id = c.req.param('version');
    return versionsOf(item).includes(id)
      ? c.json({ id, createdAt, schema: item.schema })
      : refuse(404, 'Version not found.');
  });

  app.post('/catalog/api/items/:id/request', async (c) => {
    const item = itemWith(c.req.param('id'));
    const body = await bodyOf(c);
    const version = body.version ?? versionsOf(item).at(-1);
    if (typeof version !== 'string' || !versionsOf(item).includes(version)) refuse(404, 'Version not found.');
    const project =
      visibleProjects(vra).find(({ id }) => id === body.projectId && item.projectIds.includes(id)) ??
      refuse(403, 'The item is not shared with this project.');
    const { reason } = body;
    const { deployment } = startCreation(vra, item, {
      name: body.deploymentName,
      ...(vra.switches.reasonBecomesDescription && typeof reason === 'string' && { description: reason }),
      projectId: project.id,
      source: {
        catalogItemId: item.id,
        catalogItemVersion: version,
        blueprintId: blueprintIdOf(item),
        blueprintVersion: version,
      },
      inputs: body.inputs,
      createdBy: c.var.user,
    });
    return c.json([{ deploymentId: deployment.id, deploymentName: deployment.name }]);
  });
}
