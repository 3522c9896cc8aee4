// Every deployment that the account sees, from the deployment service's two listings.
import type { Glimpse } from '../../../model/observation.ts';
import { byHolder } from '../../rules/inventory/unmanaged.ts';
import type { Vra8Api } from './api.ts';
import { listAllResources, OLDEST_FIRST } from './fleet.ts';
import { isMachine, leaseEndOf, toMachine } from './templated/observe.ts';
import { Deployment, type Resource } from './wire.ts';

/** vRA lists disks and addresses in any order. */
function factsOf(resource: Resource): string {
  const { id, name, syncStatus } = resource;
  if (!isMachine(resource)) return JSON.stringify([id, name, syncStatus]);
  const { disks, addresses, ...machine } = toMachine(resource);
  const sizes = disks.map((disk) => `${disk.name} ${disk.sizeGb}`);
  return JSON.stringify([machine, syncStatus, sizes.sort(), addresses.toSorted()]);
}

/** A summary of a machine's properties has no disks. */
const isShownWhole = (resource: Resource) => !toMachine(resource).disksInDoubt;

export async function glance(api: Vra8Api, most: number): Promise<Map<string, Glimpse>> {
  const resources = await listAllResources(api, most);
  const glimpses = new Map<string, Glimpse>();
  if (!resources) return glimpses;
  const resourcesOf = byHolder(resources, ({ deploymentId }) => deploymentId);
  for (const deployment of await api.list('/deployment/api/deployments', Deployment, OLDEST_FIRST, most)) {
    const { id, name, status } = deployment;
    const machines = resourcesOf(id).filter(isMachine);
    const facts = [name, status, resourcesOf(id).map(factsOf).sort()];
    if (machines.length > 0 && machines.every(isShownWhole))
      glimpses.set(id, { facts, platformExpiresAt: leaseEndOf(deployment) });
  }
  return glimpses;
}
