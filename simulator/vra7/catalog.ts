// The catalog: what an account is entitled to, and requesting it.
import type { Context } from 'hono';
import * as z from 'zod';
import { page } from './paging.ts';
import { bodyOf, codes, CONSUMER, Filled, refuse, type Routes } from './protocol.ts';
import { provisioning } from './provisioning.ts';
import type { Json } from './records.ts';
import { templateData } from './request-template.ts';
import { locationOf, requestView } from './requests.ts';
import { catalog, type CatalogItem, type Group } from './seed.ts';
import type { Vra } from './state.ts';
import { link, organizationOf } from './views.ts';
import { submit } from './work.ts';

const TYPE = 'com.vmware.vcac.catalog.domain.request.CatalogItemProvisioningRequest';
const ITEMS = `${CONSUMER}/entitledCatalogItems`;

const ItemRequest = Filled.extend({
  type: z.literal(TYPE),
  catalogItemId: z.string(),
  businessGroupId: z.string(),
});

const references = {
  description: null,
  catalogItemTypeRef: {
    id: 'com.vmware.csp.component.cafe.composition.blueprint',
    label: 'Composite Blueprint',
  },
  outputResourceTypeRef: { id: 'composition.resource.type.deployment', label: 'Deployment' },
  serviceRef: { id: '70000000-0000-4000-8000-000000000010', label: 'Servers' },
};

export function addCatalogRoutes(app: Routes, vra: Vra): void {
  const groupsOf = (item: CatalogItem) => vra.visibleGroups.filter((group) => item.groups.includes(group));
  const entitled = () => catalog.filter((item) => groupsOf(item).length > 0);
  const listing = (c: Context, show: (item: CatalogItem) => Json) =>
    page(vra, c, {
      items: entitled(),
      fieldsOf: ({ id, name }) => ({ id, name, 'service/name': references.serviceRef.label }),
      show,
    });

  function itemAt(c: Context): CatalogItem {
    const item = entitled().find(({ id }) => id === c.req.param('id'));
    return item ?? refuse(vra.switches.unknownIdStatus, 'Unable to find the catalog item.', codes.noSuchItem);
  }

  function groupFor(item: CatalogItem, id: string | undefined): Group {
    const group = groupsOf(item).find((each) => each.id === (id ?? each.id));
    return group ?? refuse(400, `The business group is not entitled to ${item.name}.`);
  }

  const asEntitlement = (item: CatalogItem) => ({
    '@type': 'ConsumerEntitledCatalogItem',
    catalogItem: {
      id: item.id,
      name: item.name,
      status: 'PUBLISHED',
      requestable: true,
      version: 1,
      ...references,
    },
    entitledOrganizations: groupsOf(item).map(organizationOf),
  });

  app.get(`${CONSUMER}/entitledCatalogItemViews`, (c) =>
    listing(c, (item) => ({
      '@type': 'ConsumerEntitledCatalogItemView',
      catalogItemId: item.id,
      name: item.name,
      entitledOrganizations: groupsOf(item).map(organizationOf),
      links: [link('GET: Request Template', `/entitledCatalogItems/${item.id}/requests/template`)],
      ...references,
    })),
  );
  app.get(ITEMS, (c) => listing(c, asEntitlement));
  app.get(`${ITEMS}/:id`, (c) => c.json(asEntitlement(itemAt(c))));

  app.get(`${ITEMS}/:id/requests/template`, (c) => {
    const item = itemAt(c);
    return c.json({
      type: TYPE,
      catalogItemId: item.id,
      requestedFor: c.get('user'),
      businessGroupId: groupFor(item, c.req.query('businessGroupId')).id,
      description: null,
      reasons: null,
      data: templateData(item),
    });
  });

  app.post(`${ITEMS}/:id/requests`, async (c) => {
    const item = itemAt(c);
    const { catalogItemId, businessGroupId, description, reasons, data } = await bodyOf(c, ItemRequest);
    if (catalogItemId !== item.id) refuse(400, 'The request is for another catalog item.');
    const draft = { user: c.get('user'), group: groupFor(item, businessGroupId), about: { item } };
    const request = submit(vra, { ...draft, description, reasons, data }, provisioning(vra, item, data));
    return vra.switches.catalogAnswerHasBody
      ? c.json(requestView(vra, request), 201, locationOf(request))
      : c.body(null, 201, locationOf(request));
  });
}
