// What is really there, and what others can do to it.
import { type InventoryItem, moveToEnd, type OutsideAct } from '../platform.ts';
import { attach, detach, hasEphemeralDisk, isMachine, type Machine, setPower } from './compute.ts';
import { fieldsAt, listAt, same, textAt } from './json.ts';
import { closeOperation, openOperation, preempt } from './protocol.ts';
import { putResource, removeResource } from './resources.ts';
import { sizes } from './seed.ts';
import { checkSize } from './skus.ts';
import { type Cloud, groupIn, nameIn, parentOf, type Resource } from './state.ts';

/** A child, such as a subnet, is listed only if it did not come with its parent. */
export function inventoryOf(cloud: Cloud): InventoryItem[] {
  const records = [...cloud.deployments].map(([id, { isNested }]): InventoryItem => ({
    kind: isNested ? 'other' : 'deployment',
    id,
    name: nameIn(id),
  }));
  const standsAlone = ({ id, madeBy }: Resource) => {
    const parent = cloud.find(parentOf(id) ?? '');
    return !parent || parent.madeBy !== madeBy;
  };
  return [
    ...records,
    ...cloud
      .all()
      .filter(standsAlone)
      .flatMap((resource) => [itemFor(cloud, resource), ...ephemeralDiskOf(resource)]),
  ];
}

/** It is no resource, and is there all the same. */
function ephemeralDiskOf(vm: Resource): InventoryItem[] {
  if (!hasEphemeralDisk(vm)) return [];
  const disk = fieldsAt(vm.properties, 'storageProfile', 'osDisk');
  const [id, name] = [textAt(disk, 'managedDisk', 'id').toLowerCase(), textAt(disk, 'name')];
  return [{ kind: 'disk', id, name, sizeGb: Number(disk.diskSizeGB), attachedTo: vm.id.toLowerCase() }];
}

function itemFor(cloud: Cloud, resource: Resource): InventoryItem {
  const { name, type, host, properties, managedBy } = resource;
  const id = resource.id.toLowerCase();
  if (type === 'microsoft.compute/disks')
    return {
      kind: 'disk',
      id,
      name,
      sizeGb: Number(properties.diskSizeGB),
      attachedTo: managedBy?.toLowerCase(),
    };
  if (!host) return { kind: 'other', id, name };
  const { numberOfCores: cpus, memoryInMB: memoryMb } = checkSize(host.size);
  const power = ['stopped', 'deallocated', 'starting'].includes(host.power) ? 'off' : 'on';
  const bootDisk = textAt(properties, 'storageProfile', 'osDisk', 'managedDisk', 'id');
  const snapshots = cloud
    .all('microsoft.compute/snapshots')
    .filter((snapshot) => same(textAt(snapshot.properties, 'creationData', 'sourceResourceId'), bootDisk))
    .map(({ createdAt }) => ({ takenAt: createdAt }));
  const showsAnotherSize = !same(textAt(properties, 'hardwareProfile', 'vmSize'), host.size);
  const size = { cpus, memoryMb, ...(showsAnotherSize && { showsAnotherSize }) };
  return { kind: 'machine', id, name, component: name, power, ...size, snapshots };
}

export function actFromOutside(cloud: Cloud, act: OutsideAct): boolean {
  // As on Azure, this deletes only the history.
  if (act.do === 'delete' && cloud.deployments.delete(act.id.toLowerCase())) return true;
  const resource = cloud.find(act.id);
  if (!resource) return false;

  if (act.do === 'delete') {
    const holder = cloud.find(resource.managedBy ?? '');
    if (holder) detach(holder, resource);
    preempt(cloud, resource);
    removeResource(cloud, resource);
  } else if (act.do === 'tag') {
    resource.envelope.tags = { ...fieldsAt(resource.envelope, 'tags'), [act.key]: act.value };
  } else if (act.do === 'busy') {
    holdBusy(cloud, resource, act.ms);
  } else {
    return isMachine(resource) && actOnMachine(cloud, resource, act);
  }
  return true;
}

function holdBusy(cloud: Cloud, resource: Resource, ms: number): void {
  const operation = openOperation(cloud);
  if (resource.running) return;
  Object.assign(resource, { running: operation, state: 'Updating' });
  cloud.world.after(ms, () => {
    if (resource.running !== operation) return;
    Object.assign(resource, { running: undefined, state: 'Succeeded', changedAt: cloud.world.time });
    closeOperation(cloud, operation);
  });
}

function actOnMachine(cloud: Cloud, vm: Machine, act: OutsideAct): boolean {
  switch (act.do) {
    case 'power-on':
      setPower(cloud, vm, 'running');
      return true;
    // As by a shutdown inside the guest, which is still billed.
    case 'power-off':
      if (vm.host.power !== 'deallocated') setPower(cloud, vm, 'stopped');
      return true;
    case 'resize': {
      const gapOf = ({ memoryInMB }: (typeof sizes)[number]) =>
        Math.abs(memoryInMB - checkSize(vm.host.size).memoryInMB);
      const [size] = sizes
        .filter(({ numberOfCores }) => numberOfCores === act.cpus)
        .sort((a, b) => gapOf(a) - gapOf(b));
      if (size) vm.host.size = fieldsAt(vm.properties, 'hardwareProfile').vmSize = size.name;
      return size !== undefined;
    }
    case 're-register': {
      const [link] = listAt(vm.properties, 'networkProfile', 'networkInterfaces');
      const [configuration] = listAt(cloud.find(textAt(link, 'id'))?.properties, 'ipConfigurations');
      fieldsAt(configuration, 'properties').privateIPAddress = act.address;
      moveToEnd(cloud.resources, vm);
      return true;
    }
    case 'attach-disk': {
      const id = `${groupIn(vm.id)}/providers/Microsoft.Compute/disks/${act.name}`;
      if (cloud.find(id)) return false;
      const { location, zones } = vm.envelope;
      // Marked to go with the machine, which is the harder case for whoever deletes it.
      attach(vm, putResource(cloud, id, { location, zones, properties: { diskSizeGB: act.sizeGb } }), {
        deleteOption: 'Delete',
      });
      return true;
    }
    default:
      return false;
  }
}
