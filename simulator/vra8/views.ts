// State as vRA's deployment service shows it. Unset fields are left out.
import { timestamp } from './protocol.ts';
import { orgId } from './seed.ts';
import type { Deployment, Disk, Json, Machine, Vra, VraRequest } from './state.ts';

export function requestView(request: VraRequest): Json {
  const { id, name, actionId, deploymentId, resourceIds, inputs, requestedBy, status, details, completedAt } =
    request;
  return {
    id,
    name,
    // Create and delete requests have neither.
    ...(actionId && { actionId, deploymentId }),
    resourceIds,
    inputs,
    requestedBy,
    status,
    details,
    totalTasks: 1,
    completedTasks: status === 'SUCCESSFUL' ? 1 : 0,
    cancelable: true,
    createdAt: timestamp(request.createdAt),
    updatedAt: timestamp(request.updatedAt),
    completedAt: completedAt && timestamp(completedAt),
  };
}

export function deploymentView(vra: Vra, deployment: Deployment, expand: string[]): Json {
  const { requests, networks, stale, createdAt, updatedAt, ...fields } = deployment;
  const lastRequest = requests.at(-1);
  return {
    ...fields,
    orgId,
    ownedBy: deployment.createdBy,
    createdAt: timestamp(createdAt),
    lastUpdatedAt: timestamp(updatedAt),
    lastUpdatedBy: lastRequest?.requestedBy,
    ...(expand.includes('lastRequest') && lastRequest && { lastRequest: requestView(lastRequest) }),
    ...(expand.includes('resources') && { resources: resourceViews(vra, deployment).map(summarised) }),
  };
}

function summarised(resource: Json): Json {
  const { address, powerState, resourceName } = resource.properties as Json;
  return { ...resource, properties: { address, powerState, resourceName } };
}

export function resourceViews(vra: Vra, deployment: Deployment): Json[] {
  if (deployment.stale && vra.world.now < deployment.stale.until) return deployment.stale.resources;
  const common = { state: 'OK', createdAt: timestamp(deployment.createdAt) };
  const machines = vra.machinesOf(deployment);
  return [
    ...machines.map((machine) => ({ ...common, ...machineView(vra, machine) })),
    ...machines
      .flatMap((machine) => vra.disksOf(machine))
      .flatMap((disk) => (disk.resource ? { ...common, ...diskView(disk) } : [])),
    ...deployment.networks.map(({ id, name }) => ({
      ...common,
      id,
      name,
      type: 'Cloud.Network',
      properties: { name },
    })),
  ];
}

const linkTo = ({ id }: Disk) => `/resources/disks/${id}`;

function diskView(disk: Disk): Json {
  const properties = {
    capacityGb: disk.sizeGb,
    persistent: false,
    status: 'ATTACHED',
    resourceLink: linkTo(disk),
  };
  return { ...disk.resource, type: 'Cloud.vSphere.Disk', properties };
}

function machineView(vra: Vra, machine: Machine): Json {
  const { id, component, type, power, cpus, memoryMb, tags } = machine;
  const disks = vra.disksOf(machine);
  // The guest reports it, so a machine that is off has none.
  const address = power === 'ON' ? machine.address : undefined;
  const drives = disks.map((disk) => ({
    name: disk.name,
    type: 'HDD',
    capacityGb: disk.sizeGb,
    ...(disk.boot ? { bootOrder: 1 } : { persistent: false }),
    resourceLink: linkTo(disk),
  }));
  return {
    id,
    name: component,
    type,
    syncStatus: 'SUCCESS',
    properties: {
      id: `/resources/compute/${id}`,
      resourceId: id,
      resourceName: machine.name,
      componentType: 'Cloud.vSphere.Machine',
      powerState: power,
      address,
      cpuCount: cpus,
      coreCount: `${cpus}`,
      totalMemoryMB: memoryMb,
      memoryGB: `${memoryMb / 1024}`,
      hasSnapshots: 'false',
      constraints: [{}],
      tags,
      networks: [{ name: 'lan', deviceIndex: 0, address, assignment: 'static' }],
      attachedDisks: disks.filter(({ boot }) => !boot).map((disk) => ({ source: linkTo(disk) })),
      storage: {
        disks: vra.world.shuffled<Json>([
          ...drives,
          { name: 'CD/DVD drive 1', type: 'CDROM', capacityGb: 0 },
        ]),
      },
    },
  };
}
