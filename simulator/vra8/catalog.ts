import { visibleProjects } from './projects.ts';
import { acceptInputs, bodyOf, listParameter, page, refuse, type Routes, timestamp } from './protocol.ts';
import { catalog, type CatalogItem, installedAt } from './seed.ts';
import type { Deployment, Json, Vra } from './state.ts';
import { startRequest } from './work.ts';

export function addCatalogRoutes(app: Routes, vra: Vra): void {
  const itemWith = (id: string) =>
    catalog.find((item) => item.id === id) ?? refuse(404, 'Catalog item not found.');
  const versionsOf = ({ versions }: CatalogItem) =>
    versions.filter((id) => !vra.switches.withdrawnVersions.includes(id));
  const createdAt = timestamp(installedAt);
  const entry = ({ id, name, description, projectIds }: CatalogItem) => ({
    id,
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
    return c.json(page(vra, c, items.map(entry)));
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
    const { id, name } = deploy(vra, item, version, body, c.var.user);
    return c.json([{ deploymentId: id, deploymentName: name }]);
  });
}

function deploy(vra: Vra, item: CatalogItem, version: string, body: Json, user: string): Deployment {
  const { world, switches } = vra;
  const { deploymentName: name, projectId, reason } = body;
  if (typeof name !== 'string' || name === '') refuse(400, 'A deployment name is required.');
  const project = visibleProjects(vra).find(({ id }) => id === projectId && item.projectIds.includes(id));
  if (!project) refuse(403, 'The item is not shared with this project.');
  if (
    switches.duplicateNames === 'refused' &&
    [...vra.deployments.values()].some((other) => other.name === name)
  ) {
    refuse(400, 'Deployment name already exists.');
  }

  const inputs = acceptInputs(item.schema, body.inputs);
  const shown = Object.entries(inputs).map(([key, value]): [string, unknown] => [
    key,
    item.schema.properties?.[key]?.encrypted ? `((secret:v1:${world.uuid()}))` : value,
  ]);
  const deployment: Deployment = {
    id: world.uuid(),
    name,
    ...(switches.reasonBecomesDescription && typeof reason === 'string' && { description: reason }),
    projectId: project.id,
    catalogItemId: item.id,
    catalogItemVersion: version,
    inputs: Object.fromEntries(shown),
    createdBy: user,
    createdAt: world.now,
    updatedAt: world.now,
    status: 'CREATE_INPROGRESS',
    requests: [],
    networks: [],
  };
  vra.deployments.set(deployment.id, deployment);
  startRequest(vra, deployment, {
    name: 'Create',
    requestedBy: user,
    inputs: deployment.inputs,
    phase: 'CREATE',
    perform() {
      item.build(vra, deployment, inputs);
      return undefined;
    },
  });
  return deployment;
}
