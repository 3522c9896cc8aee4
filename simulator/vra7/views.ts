// The three shapes of a resource. Each has a machine's power in a different place.
import { destructionOf } from './leases.ts';
import { machineData, statusOf } from './machine-data.ts';
import { actionList } from './offers.ts';
import { CONSUMER, plain, timestamp, typedEntries } from './protocol.ts';
import { type Deployment, isDeployment, isMachine, type Json, type Resource } from './records.ts';
import { APPLIANCE, type Group, TENANT } from './seed.ts';
import type { Vra } from './state.ts';

export function organizationOf({ id, name }: Group): Json {
  return { tenantRef: TENANT, tenantLabel: TENANT, subtenantRef: id, subtenantLabel: name };
}

export function link(rel: string, path: string): Json {
  return { '@type': 'link', rel, href: APPLIANCE + CONSUMER + path };
}

function common(vra: Vra, resource: Resource): Json {
  const { name, description, requestId, createdAt } = resource;
  const { createdAt: start, leaseEnd } = vra.deploymentOf(resource);
  return {
    name,
    description,
    requestId,
    ...(vra.switches.release !== '7.0' && { requestState: vra.requests.get(requestId)?.state }),
    dateCreated: timestamp(createdAt),
    lastUpdated: vra.world.time,
    lease: { start: timestamp(start), ...(leaseEnd && { end: timestamp(leaseEnd) }) },
    hasChildren: vra.childrenOf(resource).length > 0,
  };
}

function dataWithStatus(vra: Vra, resource: Resource): Json {
  if (!isMachine(resource)) return {};
  const data = { ...machineData(vra, resource), MachineStatus: statusOf(vra, resource) };
  return Object.fromEntries(vra.world.shuffled(Object.entries(data)));
}

export function asView(vra: Vra, resource: Resource, withData: boolean): Json {
  const { item, group, owner } = vra.deploymentOf(resource);
  return {
    '@type': 'CatalogResourceView',
    ...common(vra, resource),
    links: [link('GET: Request', `/requests/${resource.requestId}`)],
    resourceId: resource.id,
    resourceType: resource.type,
    parentResourceId: isDeployment(resource) ? null : resource.deploymentId,
    status: isMachine(resource) ? statusOf(vra, resource) : null,
    catalogItemId: isDeployment(resource) ? item.id : null,
    catalogItemLabel: isDeployment(resource) ? item.name : null,
    owners: [owner.replace(/@.*/, '')],
    businessGroupId: group.id,
    tenantId: TENANT,
    data: withData && isMachine(resource) ? machineData(vra, resource) : {},
  };
}

export function asResource(vra: Vra, resource: Resource): Json {
  const deployment = vra.deploymentOf(resource);
  const { item, group, owner } = deployment;
  return {
    ...common(vra, resource),
    id: resource.id,
    resourceTypeRef: { id: resource.type, label: resource.type.replace(/.*\./, '') },
    parentResourceRef: isDeployment(resource) ? null : { id: deployment.id, label: deployment.name },
    status: 'ACTIVE',
    catalogItem: isDeployment(resource) ? { id: item.id, label: item.name } : null,
    owners: [{ tenantName: TENANT, ref: owner, type: 'USER', value: owner.replace(/@.*/, '') }],
    organization: organizationOf(group),
    providerBinding: { bindingId: isMachine(resource) ? resource.machineId : resource.id },
    destroyDate: timestamp(destructionOf(vra, deployment)),
    operations: actionList(vra, resource),
    pendingRequests: vra
      .openRequestsOn(resource)
      .map(({ id, number, state, user }) => ({ id, requestNumber: number, state, requestedBy: user })),
    resourceData: typedEntries(dataWithStatus(vra, resource)),
  };
}

export function asDeployment(vra: Vra, deployment: Deployment): Json {
  const { id, name, description, item, group, owner } = deployment;
  return {
    id,
    name,
    description,
    createdDate: timestamp(deployment.createdAt),
    expiryDate: timestamp(deployment.leaseEnd),
    destructionDate: timestamp(destructionOf(vra, deployment)),
    catalogItem: { id: item.id, label: item.name },
    subtenant: { id: group.id, label: group.name },
    owners: [{ id: owner, name: owner.replace(/@.*/, '') }],
    request: null,
    operations: actionList(vra, deployment),
    components: vra.childrenOf(deployment).map((child) => ({
      id: child.id,
      name: child.name,
      type: child.type,
      parentId: id,
      data: Object.fromEntries(
        Object.entries(dataWithStatus(vra, child)).map(([key, value]) => [key, plain(value)]),
      ),
    })),
  };
}
