import pLimit from 'p-limit';
import type { Machine, Observation, Snapshot } from '../../../../model/observation.ts';
import { type Purpose, type Subject, TryLater } from '../../../lifecycle/ports/adapter.ts';
import { timeIn } from '../../dates.ts';
import { path } from '../../http.ts';
import { READS_AT_A_TIME, unlessRefused, type Vra8Api } from '../api.ts';
import { locateDisks } from '../iaas/disks.ts';
import { confirmGone } from '../project.ts';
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
import { disksListed, identifyDisks } from './disks.ts';

/** A deployment that a catalog item or a blueprint made. */
export async function observeTemplated(
  api: Vra8Api,
  id: string,
  subject: Subject,
  purpose: Purpose,
): Promise<Observation> {
  const deployment = await api.get(path`/deployment/api/deployments/${id}`, Deployment);
  if (!deployment) {
    return { ...(await confirmAbsent(api, id, subject)), ...(await locateDisks(api, subject, [])) };
  }

  const present = await listResources(api, id);
  const resources = present
    .filter((resource) => toResource(resource).kind === 'disk')
    .map((disk) => ({
      ...toResource(disk),
      name: MachineProperties.parse(disk.properties).resourceName ?? disk.name,
    }));
  const around = { deploymentId: id, inventory: subject.inventory, resources };
  const machines = await pLimit(READS_AT_A_TIME).map(
    present.filter(isMachine).map(toMachine),
    async (machine) => ({
      ...machine,
      disks: await identifyDisks(api, machine, around),
      snapshots: await snapshotsOf(api, id, machine, purpose),
    }),
  );
  // A machine whose disks are not shown still has those that it had.
  const held = machines.flatMap(({ platformId, disks, disksInDoubt }): { platformId: string }[] =>
    disksInDoubt ? subject.inventory.filter(({ machineId }) => machineId === platformId) : disks,
  );
  const onMachines = new Set(held.map(({ platformId }) => platformId));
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
async function confirmAbsent(api: Vra8Api, id: string, subject: Subject): Promise<Observation> {
  const listed = await api.list('/deployment/api/deployments', Named, { name: subject.name });
  if (listed.some((deployment) => deployment.id === id)) {
    throw new TryLater('unavailable', `Deployment ${id} is listed, but cannot be read.`);
  }
  return confirmGone(api, id, subject);
}

/** There is no list of snapshots, except as the choices that the revert action offers. */
async function snapshotsOf(
  api: Vra8Api,
  deploymentId: string,
  machine: Machine,
  purpose: Purpose,
): Promise<Snapshot[] | undefined> {
  // Older releases do not say whether it has any.
  const hasAny = machine.adapterState?.hasSnapshots;
  if (hasAny === false) return [];
  if (!hasAny && !purpose.snapshots && !purpose.mayDelete) return undefined;
  const actionId = actionIdOn(machine, 'Snapshot.Revert');
  const action = await api
    .get(
      path`/deployment/api/deployments/${deploymentId}/resources/${machine.platformId}/actions/${actionId}`,
      Action,
    )
    .catch(unlessRefused);
  const choices = action?.schema?.properties?.snapshotId?.oneOf;
  if (!hasAny && action && !choices) return [];
  if (choices?.some((choice) => typeof choice.const !== 'string')) return undefined;
  return choices?.map((choice) => ({
    name: (choice.title ?? '').replace(/ \([^()]*\)$/, ''),
    platformId: lastSegment(String(choice.const)),
    createdAt: timeIn(/\(([^()]*)\)$/.exec(choice.title ?? '')?.[1]),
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
  const disks = storage && disksListed(id, storage.disks);
  return {
    name: resourceName ?? name,
    platformId: id,
    component: name,
    power: powerOf(powerState),
    cpus: cpuCount,
    memoryMb: totalMemoryMB,
    addresses: [...new Set(addresses)].filter((candidate) => candidate !== undefined),
    disks: disks ?? [],
    ...(!disks && { disksInDoubt: true }),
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
