// Deployments that were requested without Tenure.
import * as z from 'zod';
import type { Discovery, Listed, Located } from '../../lifecycle/ports/discovery.ts';
import { byHolder, factsOfMachines, type ListedMachine } from '../../rules/inventory/unmanaged.ts';
import { timeIn } from '../dates.ts';
import { path } from '../http.ts';
import { equals, type Vra7Api } from './api.ts';
import { listViews, machineTypes } from './observe.ts';
import { readRequest } from './requests.ts';
import { addressOf } from './resources.ts';
import { powerIn } from './status.ts';
import { CONSUMER, DEPLOYMENT_TYPE } from './wire.ts';

const Placed = z.object({
  id: z.string(),
  name: z.string(),
  requestId: z.string().nullish(),
  resourceTypeRef: z.object({ id: z.string() }),
  parentResourceRef: z.object({ id: z.string() }).nullish(),
  organization: z.object({ subtenantRef: z.string(), subtenantLabel: z.string() }),
  owners: z.array(z.object({ ref: z.string() })).catch([]),
  dateCreated: z.unknown().optional(),
  lease: z.object({ end: z.unknown().optional() }).catch({}),
});
type Placed = z.infer<typeof Placed>;

const byName = { $orderby: 'name asc' };

/** Blueprints can nest, and only the outermost deployment can be changed or destroyed. */
const isOutermost = ({ resourceTypeRef, parentResourceRef }: Placed) =>
  resourceTypeRef.id === DEPLOYMENT_TYPE && !parentResourceRef;

function located({ id, name, requestId, organization, owners }: Placed): Located {
  return {
    kind: 'deployment',
    platformId: id,
    name,
    placement: organization.subtenantLabel,
    owner: owners[0]?.ref,
    adapterState: { groupId: organization.subtenantRef },
    listsMachines: false,
    requestId: requestId ?? undefined,
  };
}

export function discoveryOf(api: Vra7Api): Discovery {
  return {
    list: () => list(api),
    async locate(id) {
      if (!z.guid().safeParse(id).success) return undefined;
      return (await locateResource(api, id)) ?? locateByRequest(api, id);
    },
  };
}

async function list(api: Vra7Api): Promise<Listed[]> {
  const [deployments, views] = await Promise.all([
    api.list(`${CONSUMER}/resources`, Placed, {
      ...byName,
      $filter: equals('resourceType/id', DEPLOYMENT_TYPE),
    }),
    listViews(api, machineTypes.map((type) => equals('resourceType/id', type)).join(' or ')),
  ]);
  const nestedIn = byHolder(deployments, ({ parentResourceRef }) => parentResourceRef?.id);
  const viewsIn = byHolder(views, ({ parentResourceId }) => parentResourceId);
  const machinesIn = ({ id }: Placed): ListedMachine[] => [
    ...viewsIn(id).map(({ status, data }) => ({
      power: powerIn(status),
      cpus: data.MachineCPU,
      memoryMb: data.MachineMemory,
    })),
    ...nestedIn(id).flatMap(machinesIn),
  ];
  return deployments.filter(isOutermost).map((deployment) => ({
    ...located(deployment),
    ...factsOfMachines(machinesIn(deployment)),
    createdAt: timeIn(deployment.dateCreated),
    platformExpiresAt: timeIn(deployment.lease.end),
  }));
}

async function locateResource(api: Vra7Api, id: string): Promise<Located | undefined> {
  const resource = await api.get(addressOf(id), Placed);
  if (!resource?.parentResourceRef) return resource && isOutermost(resource) ? located(resource) : undefined;
  const holder = await locateResource(api, resource.parentResourceRef.id);
  return holder && { ...holder, part: { name: resource.name, platformId: resource.id } };
}

/** The vendor's Terraform provider knows a deployment by the request that made it. */
async function locateByRequest(api: Vra7Api, id: string): Promise<Located | undefined> {
  if (!(await readRequest(api, id))) return undefined;
  const deployment = (await api.list(CONSUMER + path`/requests/${id}/resources`, Placed, byName)).find(
    isOutermost,
  );
  return deployment && located(deployment);
}
