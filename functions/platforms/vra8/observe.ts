import { absent, type Disk, type Machine, type Observation, type Power } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import { type Subject, TryLater } from '../../lifecycle/ports/adapter.ts';
import { path } from '../http.ts';
import type { Vra8Api } from './api.ts';
import { Deployment, lastSegment, MachineProperties, Named, Resource } from './wire.ts';

const powerStates: Record<string, Power> = { ON: 'on', OFF: 'off', GUEST_OFF: 'off', SUSPEND: 'suspended' };

export async function observeDeployment(api: Vra8Api, id: string, subject: Subject): Promise<Observation> {
  const deployment = await api.get(path`/deployment/api/deployments/${id}`, Deployment);
  if (!deployment) return confirmAbsent(api, id, subject);

  // `expand=resources` would save a request, but gives only summary properties.
  const resources = await api.list(path`/deployment/api/deployments/${id}/resources`, Resource, {
    $orderby: 'name asc',
  });
  // One that was deleted in vCenter stays listed.
  const present = resources.filter(({ syncStatus }) => syncStatus !== 'MISSING');
  const machines = present.filter(isMachine).map(toMachine);
  const onMachines = new Set(machines.flatMap(({ disks }) => disks.map(({ platformId }) => platformId)));
  const rest = present
    .filter((resource) => !isMachine(resource))
    .map(toResource)
    .filter(({ platformId }) => !onMachines.has(platformId));

  const { name, status, leaseExpireAt } = deployment;
  const leaseEnd = Date.parse(leaseExpireAt ?? '');
  return {
    exists: true,
    ...(status === 'CREATE_FAILED' && { fault: `${api.name} lists the deployment as CREATE_FAILED.` }),
    machines,
    others: [{ kind: 'deployment', name, platformId: id }, ...rest],
    ...(leaseEnd && { platformExpiresAt: new Date(leaseEnd).toISOString() }),
  };
}

/**
 * A 404 also comes from a gateway whose service is restarting, and for a project that the account has lost.
 * It means gone only when that same service lists without it, in a project that can still be seen.
 */
async function confirmAbsent(
  api: Vra8Api,
  id: string,
  { name, placement, note }: Subject,
): Promise<Observation> {
  const projectId = String(note.projectId);
  const listed = await api.list('/deployment/api/deployments', Named, { name });
  if (listed.some((deployment) => deployment.id === id)) {
    throw new TryLater('unavailable', `Deployment ${id} is listed, but cannot be read.`);
  }
  if (await api.isFound(path`/iaas/api/projects/${projectId}`, {})) return absent;
  throw new Refusal(
    'platform-refused',
    `Tenure cannot tell whether ${name} still exists: its account does not see the project ${placement} on ${api.name}. ` +
      `Restore that access or, if the project is gone, run: tenure release ${name}`,
  );
}

function isMachine({ type }: Resource): boolean {
  return /^Cloud\.(.+\.)?(Machine|Instance)$/.test(type);
}

function toMachine({ id, name, type, properties }: Resource): Machine {
  const { resourceName, componentType, powerState, cpuCount, totalMemoryMB, address, networks, storage } =
    MachineProperties.parse(properties);
  const addresses = [address, ...networks.map((network) => network.address)];
  const disks = storage.disks.flatMap(({ name, type, capacityGb, bootOrder, resourceLink }): Disk[] =>
    resourceLink && type !== 'CDROM' && type !== 'FLOPPY'
      ? [
          {
            name: name ?? '',
            platformId: lastSegment(resourceLink),
            sizeGb: capacityGb ?? 0,
            boot: bootOrder === 1,
          },
        ]
      : [],
  );
  return {
    name: resourceName ?? name,
    platformId: id,
    component: name,
    power: powerStates[powerState ?? ''] ?? 'unknown',
    cpus: cpuCount,
    memoryMb: totalMemoryMB,
    addresses: [...new Set(addresses)].filter((candidate) => candidate !== undefined),
    disks,
    // A cloud-agnostic machine's actions are named for the cloud that it landed on.
    note: { actionPrefix: componentType ?? type },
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
