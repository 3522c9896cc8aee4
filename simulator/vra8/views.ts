// State as vRA's deployment service shows it. Unset fields are left out.
import { cloudOf, clouds } from './clouds.ts';
import { timestamp } from './protocol.ts';
import type { Deployment, Disk, Json, Machine, VraRequest } from './records.ts';
import { orgId, systemUser } from './seed.ts';
import type { Vra } from './state.ts';

const SYNC_INTERVAL_MS = 3_600_000;

/** vRA's own services touch each record hourly, and some of its fields move when they do. */
export function lastSyncOf({ world }: Vra, { createdAt }: { createdAt: number }): number {
  return world.now - ((world.now - createdAt) % SYNC_INTERVAL_MS);
}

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
    outputs: request.outputs,
    requestedBy,
    status,
    details,
    totalTasks: 1,
    completedTasks: status === 'SUCCESSFUL' ? 1 : 0,
    cancelable: true,
    dismissed: request.dismissed,
    createdAt: timestamp(request.createdAt),
    updatedAt: timestamp(request.updatedAt),
    completedAt: completedAt && timestamp(completedAt),
  };
}

export function deploymentView(vra: Vra, deployment: Deployment, expand: string[]): Json {
  const { id, name, description, projectId, source, inputs, createdBy, ownedBy, status, lease, updatedAt } =
    deployment;
  const lastRequest = deployment.requests.at(-1);
  const syncedAt = lastSyncOf(vra, deployment);
  return {
    ...{ id, name, description, orgId, projectId, inputs, createdBy, ownedBy, status },
    ...source,
    createdAt: timestamp(deployment.createdAt),
    lastUpdatedAt: timestamp(Math.max(updatedAt, syncedAt)),
    lastUpdatedBy: syncedAt > updatedAt ? systemUser : lastRequest?.requestedBy,
    // The one time that has no fraction.
    leaseExpireAt: lease && new Date(lease.endsAt).toISOString().replace('.000', ''),
    expense: { lastUpdatedTime: timestamp(syncedAt) },
    ...(expand.includes('lastRequest') &&
      lastRequest && { lastRequest: lastRequestView(vra, deployment, lastRequest) }),
    ...(expand.includes('resources') && { resources: resourceViews(vra, deployment).map(summarised) }),
  };
}

/** Its `resourceIds` differ between reads of the same request. */
function lastRequestView(vra: Vra, deployment: Deployment, request: VraRequest): Json {
  const resourceIds =
    vra.world.random() < 0.5 ? request.resourceIds : vra.machinesOf(deployment).map(({ id }) => id);
  return { ...requestView(request), resourceIds };
}

function summarised(resource: Json): Json {
  const { address, powerState, resourceName } = resource.properties as Json;
  return { ...resource, properties: { address, powerState, resourceName } };
}

/** Called before a change, which reads then miss for a moment. */
export function keepReadsBehind(vra: Vra, deployment: Deployment): void {
  deployment.stale = {
    resources: resourceViews(vra, deployment),
    until: vra.world.now + vra.switches.readLagMs,
  };
}

export function resourceViews(vra: Vra, deployment: Deployment): Json[] {
  if (deployment.stale && vra.world.now < deployment.stale.until) return deployment.stale.resources;
  const common = { state: 'OK', createdAt: timestamp(deployment.createdAt) };
  return [
    ...vra.machinesOf(deployment).map((machine) => ({ ...common, ...machineView(vra, machine) })),
    ...deployment.missing.map((machine) => ({ ...common, ...machine })),
    ...vra.disksIn(deployment).flatMap((disk) => (disk.component ? { ...common, ...diskView(disk) } : [])),
    ...deployment.networks.map(({ id, name }) => ({
      ...common,
      id,
      name,
      type: 'Cloud.Network',
      properties: { name },
    })),
  ];
}

export const linkTo = ({ id }: Disk) => `/resources/disks/${id}`;

function diskView(disk: Disk): Json {
  const properties = {
    capacityGb: disk.sizeGb,
    persistent: disk.persistent,
    status: disk.machineId ? 'ATTACHED' : 'AVAILABLE',
    tags: disk.tags,
    resourceLink: linkTo(disk),
  };
  return { id: disk.id, name: disk.component, type: 'Cloud.vSphere.Disk', properties };
}

export function machineView(vra: Vra, machine: Machine): Json {
  const { id, component, type, power, cpus, memoryMb, tags } = machine;
  const disks = vra.disksOf(machine);
  const drives = disks.map((disk) => ({
    name: disk.name,
    type: 'HDD',
    capacityGb: disk.sizeGb,
    ...(disk.origin === 'boot' ? { bootOrder: 1 } : { persistent: disk.persistent }),
    resourceLink: vra.switches.diskLinks ? linkTo(disk) : undefined,
  }));
  const cloud = cloudOf(vra, machine);
  // On AWS the boot disk was recorded twice: as it was asked for, and as it was found.
  const repeated = cloud === clouds.aws ? drives.slice(0, 1).map((drive) => ({ ...drive, type: 'SSD' })) : [];
  return {
    id,
    name: component,
    type,
    syncStatus: 'SUCCESS',
    dependsOn: disks.flatMap((disk) => disk.component ?? []),
    properties: {
      ...machine.customProperties,
      id: `/resources/compute/${id}`,
      resourceId: id,
      resourceName: machine.name,
      componentType: cloud.componentType,
      powerState: power,
      address: vra.addressOf(machine),
      datastoreName: `datastore-${Math.floor(lastSyncOf(vra, machine) / SYNC_INTERVAL_MS) % 3}`,
      cpuCount: cpus,
      coreCount: `${machine.cores ?? cpus}`,
      totalMemoryMB: memoryMb,
      memoryGB: `${memoryMb / 1024}`,
      hasSnapshots: String(machine.snapshots.length > 0),
      constraints: [{}],
      tags,
      networks: machine.nics.map((nic) => ({
        name: 'lan',
        deviceIndex: nic.deviceIndex,
        address: vra.addressOf(machine, nic),
        assignment: nic.isStatic ? 'static' : 'dynamic',
      })),
      attachedDisks: disks
        .filter(({ origin }) => origin !== 'boot')
        .map((disk) => ({ source: linkTo(disk) })),
      storage: {
        disks: vra.world.shuffled<Json>([
          ...drives,
          ...repeated,
          { name: 'CD/DVD drive 1', type: 'CDROM', capacityGb: 0 },
        ]),
      },
    },
  };
}
