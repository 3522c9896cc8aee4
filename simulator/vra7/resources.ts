// Reading resources.
import type { Context } from 'hono';
import { page } from './paging.ts';
import { CONSUMER, refuse, type Routes } from './protocol.ts';
import { isDeployment, type Resource } from './records.ts';
import { requestAt } from './requests.ts';
import type { Vra } from './state.ts';
import { asDeployment, asResource, asView } from './views.ts';

export function resourceAt(vra: Vra, c: Context, status = vra.switches.unknownIdStatus): Resource {
  const resource = vra.visibleResources.find(({ id }) => id === c.req.param('id'));
  return resource ?? refuse(status, 'Unable to find the specified catalog resource in the system.');
}

const parentOf = (resource: Resource) => (isDeployment(resource) ? null : resource.deploymentId);
const fieldsOf = ({ id, name, type }: Resource) => ({ id, name, 'resourceType/id': type });

export function addResourceRoutes(app: Routes, vra: Vra): void {
  const wantsData = (c: Context) => c.req.query('withExtendedData') === 'true';

  const views = (c: Context, items: Resource[], withData: boolean) =>
    page(vra, c, {
      items,
      fieldsOf: (resource) => ({ ...fieldsOf(resource), parentResource: parentOf(resource) }),
      show: (resource) => asView(vra, resource, withData),
    });

  const resources = (c: Context, items: Resource[]) =>
    page(vra, c, {
      items,
      fieldsOf: (resource) => ({
        ...fieldsOf(resource),
        'parentResource/id': parentOf(resource),
        'request/id': resource.requestId,
      }),
      show: (resource) => ({ '@type': 'CatalogResource', ...asResource(vra, resource), operations: null }),
    });

  function madeBy(c: Context): Resource[] {
    const { id } = requestAt(vra, c);
    return vra.visibleResources.filter(({ requestId }) => requestId === id);
  }

  app.get(`${CONSUMER}/requests/:id/resourceViews`, (c) => views(c, madeBy(c), true));
  app.get(`${CONSUMER}/requests/:id/resources`, (c) => resources(c, madeBy(c)));
  app.get(`${CONSUMER}/resourceViews`, (c) => views(c, vra.visibleResources, wantsData(c)));
  app.get(`${CONSUMER}/resourceViews/:id`, (c) => c.json(asView(vra, resourceAt(vra, c), wantsData(c))));
  app.get(`${CONSUMER}/resources`, (c) => resources(c, vra.visibleResources));
  app.get(`${CONSUMER}/resources/:id`, (c) => c.json(asResource(vra, resourceAt(vra, c, 404))));
  app.get(`${CONSUMER}/deployments/:id`, (c) => {
    const resource = resourceAt(vra, c);
    return vra.switches.release !== '7.0' && isDeployment(resource)
      ? c.json(asDeployment(vra, resource))
      : c.notFound();
  });
}
