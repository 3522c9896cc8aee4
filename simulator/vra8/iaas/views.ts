// State as the IaaS API shows it.
import { timestamp } from '../protocol.ts';
import type { Deployment, Disk, Json, Machine, Nic, Provisioned, Snapshot } from '../records.ts';
import { externalRegionId, orgId } from '../seed.ts';
import type { Vra } from '../state.ts';
import { lastSyncOf } from '../views.ts';
import { selfLink } from './protocol.ts';

function common(vra: Vra, thing: Provisioned): Json {
  const { id, name, description, projectId, owner, tags, provisioningStatus, createdAt } = thing;
  return {
    id,
    name,
    description,
    projectId,
    owner,
    tags,
    provisioningStatus,
    orgId,
    externalRegionId: thing.externalRegionId,
    createdAt: timestamp(createdAt),
    updatedAt: timestamp(Math.max(createdAt, lastSyncOf(vra, thing))),
  };
}

export function deploymentView({ id, name, description, projectId, ownedBy, createdAt }: Deployment): Json {
  const _links = selfLink(`deployments/${id}`);
  return { id, name, description, projectId, orgId, owner: ownedBy, createdAt: timestamp(createdAt), _links };
}

export function machineView(vra: Vra, machine: Machine): Json {
  const { id, deploymentId, bootConfig, cpus, memoryMb, nics, diskIds } = machine;
  const showsSize = vra.switches.iaasSizeShownIn === 'custom-properties';
  return {
    ...common(vra, machine),
    deploymentId,
    bootConfig,
    hostname: machine.name,
    powerState: machine.guestOff ? 'GUEST_OFF' : machine.power,
    address: vra.addressOf(machine),
    customProperties: {
      ...machine.customProperties,
      osType: 'LINUX',
      ...(showsSize && { cpuCount: `${cpus}`, memoryInMB: `${memoryMb}` }),
    },
    _links: {
      ...selfLink(`machines/${id}`),
      disks: { hrefs: diskIds.map((diskId) => `/iaas/api/machines/${id}/disks/${diskId}`) },
      'network-interfaces': {
        hrefs: nics.map((nic) => `/iaas/api/machines/${id}/network-interfaces/${nic.id}`),
      },
    },
  };
}

export function nicView(vra: Vra, machine: Machine, nic: Nic): Json {
  const { id, deviceIndex } = nic;
  const address = vra.addressOf(machine, nic);
  const _links = selfLink(`machines/${machine.id}/network-interfaces/${id}`);
  return { id, deviceIndex, addresses: address ? [address] : [], externalRegionId, _links };
}

export function diskView(vra: Vra, disk: Disk): Json {
  const { id, deploymentId, sizeGb, persistent, machineId, slot } = disk;
  return {
    ...common(vra, disk),
    deploymentId,
    type: 'HDD',
    capacityInGB: sizeGb,
    persistent,
    status: machineId ? 'ATTACHED' : slot ? 'DETACHED' : 'AVAILABLE',
    customProperties: {
      ...disk.customProperties,
      ...(machineId && slot),
      ...(disk.origin === 'boot' && { bootOrder: '1' }),
    },
    _links: selfLink(`block-devices/${id}`),
  };
}

export function driveViews(vra: Vra, machine: Machine): Json[] {
  const cdDrive = {
    id: machine.cdDriveId,
    name: 'CD/DVD drive 1',
    type: 'CDROM',
    capacityInGB: 0,
    status: 'ATTACHED',
    externalRegionId,
    _links: selfLink(`machines/${machine.id}/disks/${machine.cdDriveId}`),
  };
  return vra.world.shuffled([...vra.disksOf(machine).map((disk) => diskView(vra, disk)), cdDrive]);
}

export function snapshotView(machine: Machine, { id, name, description, createdAt }: Snapshot): Json {
  return {
    id,
    name,
    description,
    isCurrent: id === machine.currentSnapshotId,
    createdAt: timestamp(createdAt),
    _links: selfLink(`machines/${machine.id}/snapshots/${id}`),
  };
}
