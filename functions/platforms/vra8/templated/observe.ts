import pLimit from 'p-limit';
import {
  absent,
  type Disk,
  type Machine,
  type Observation,
  type Snapshot,
} from '../../../../model/observation.ts';
import { type Subject, TryLater } from '../../../lifecycle/ports/adapter.ts';
import { path } from '../../http.ts';
import { READS_AT_A_TIME, type Vra8Api } from '../api.ts';
import { locateDisks, readBlockDevice } from '../iaas/disks.ts';
import { checkProjectIsVisible } from '../project.ts';
import {
  Action,
  Deployment,
  isMachineType,
  lastSegment,
  MachineProperties,
  Named,
  powerOf,
  Resource,
} from '../wire.ts';

/** A deployment that a catalog item or a blueprint made. */
export async function observeTemplated(api: Vra8Api, id: string, subject: Subject): Promise<Observation> {
  const deployment = await api.get(path`/deployment/api/deployments/${id}`, Deployment);
  if (!deployment) {
    await confirmAbsent(api, id, subject);
    return { ...absent, ...(await locateDisks(api, subject, [])) };
  }

  const present = await listResources(api, id);
  const declared = new Set(
    present.filter((resource) => !isMachine(resource)).map((resource) => toResource(resource).platformId),
  );
  const machines = await pLimit(READS_AT_A_TIME).map(present.filter(isMachine), (resource) =>
    withDetails(api, id, subject, toMachine(resource), declared),
  );
  const onMachines = new Set(machines.flatMap(({ disks }) => disks.map(({ platformId }) => platformId)));
  const rest = present
    .filter((resource) => !isMachine(resource))
    .map(toResource)
    .filter(({ platformId }) => !onMachines.has(platformId));

  const { name, status } = deployment;
  // Clearing away a creation that failed can fail too.
  const isFaulty = status === 'CREATE_FAILED' || (status === 'DELETE_FAILED' && machines.length === 0);
  return {
    exists: true,
    ...(isFaulty && { fault: `${api.name} lists the deployment as ${status}.` }),
    ...(await locateDisks(api, subject, machines)),
    others: [{ kind: 'deployment', name, platformId: id }, ...rest],
    platformExpiresAt: leaseEndOf(deployment),
  };
}

export function leaseEndOf({ leaseExpireAt = '' }: Deployment): string | undefined {
  return Date.parse(leaseExpireAt) ? new Date(leaseExpireAt).toISOString() : undefined;
}

export async function listResources(api: Vra8Api, id: string): Promise<Resource[]> {
  // `expand=resources` would save a request, but gives only summary properties.
  const resources = await api.list(path`/deployment/api/deployments/${id}/resources`, Resource, {
    $orderby: 'name asc',
  });
  // One that was deleted in vCenter stays listed.
  return resources.filter(({ syncStatus }) => syncStatus !== 'MISSING');
}

/** A 404 means gone only when that same service lists without it, in a project that can still be seen. */
async function confirmAbsent(api: Vra8Api, id: string, subject: Subject): Promise<void> {
  const listed = await api.list('/deployment/api/deployments', Named, { name: subject.name });
  if (listed.some((deployment) => deployment.id === id)) {
    throw new TryLater('unavailable', `Deployment ${id} is listed, but cannot be read.`);
  }
  await checkProjectIsVisible(api, subject);
}

/** Adds what a machine's properties leave out: its snapshots, and which of its disks are not the deployment's. */
async function withDetails(
  api: Vra8Api,
  deploymentId: string,
  subject: Subject,
  machine: Machine,
  declared: Set<string>,
): Promise<Machine> {
  const disks: Disk[] = [];
  for (const disk of machine.disks) {
    const known = subject.inventory.find(({ platformId }) => platformId === disk.platformId);
    const isUnknown = !known && !disk.boot && !declared.has(disk.platformId);
    const device = isUnknown ? await readBlockDevice(api, disk.platformId) : undefined;
    const independent = device ? device.deploymentId !== deploymentId : (known?.independent ?? false);
    disks.push({ ...disk, independent, adapterState: { declared: declared.has(disk.platformId) } });
  }
  return {
    ...machine,
    disks,
    snapshots: machine.adapterState?.hasSnapshots ? await snapshotsOf(api, deploymentId, machine) : [],
  };
}

/** There is no list of snapshots, except as the choices that the revert action offers. */
async function snapshotsOf(
  api: Vra8Api,
  deploymentId: string,
  machine: Machine,
): Promise<Snapshot[] | undefined> {
  const actionId = actionIdOn(machine, 'Snapshot.Revert');
  const action = await api.get(
    path`/deployment/api/deployments/${deploymentId}/resources/${machine.platformId}/actions/${actionId}`,
    Action,
  );
  return action?.schema?.properties?.snapshotId?.oneOf?.map((choice) => ({
    name: (choice.title ?? '').replace(/ \([^()]*\)$/, ''),
    platformId: lastSegment(String(choice.const)),
  }));
}

/** A cloud-agnostic machine's actions are named for the cloud that it landed on. */
export function actionIdOn({ adapterState }: Machine, action: string): string {
  return `${String(adapterState?.actionPrefix)}.${action}`;
}

export function isMachine({ type }: Resource): boolean {
  return isMachineType(type);
}

export function toMachine({ id, name, type, properties }: Resource): Machine {
  const {
    resourceName,
    componentType,
    powerState,
    cpuCount,
    totalMemoryMB,
    address,
    networks,
    storage,
    ...rest
  } = MachineProperties.parse(properties);
  const addresses = [address, ...networks.map((network) => network.address)];
  const disks = storage.disks.flatMap(({ name, type, capacityGb, bootOrder, resourceLink }): Disk[] =>
    resourceLink && type !== 'CDROM' && type !== 'FLOPPY'
      ? [
          {
            name: name ?? '',
            platformId: lastSegment(resourceLink),
            sizeGb: capacityGb ?? 0,
            boot: bootOrder === 1,
            independent: false,
          },
        ]
      : [],
  );
  return {
    name: resourceName ?? name,
    platformId: id,
    component: name,
    power: powerOf(powerState),
    cpus: cpuCount,
    memoryMb: totalMemoryMB,
    addresses: [...new Set(addresses)].filter((candidate) => candidate !== undefined),
    disks,
    adapterState: { actionPrefix: componentType ?? type, ...rest },
  };
}

function toResource({
  id,
  name,
  type,
  properties: { resourceLink },
}: Resource): Observation['others'][number] {
  if (!/\.(Disk|Volume)$/.test(type)) return { kind: 'other', name, platformId: id };
  return {
    kind: 'disk',
    name,
    platformId: typeof resourceLink === 'string' ? lastSegment(resourceLink) : id,
  };
}
