// Day-2 operations on a machine.
import { checkMayWrite } from './blockers.ts';
import {
  attach,
  attachable,
  dataDisksOf,
  detach,
  hasEphemeralDisk,
  isElastic,
  isMachine,
  largestSizeOf,
  type Machine,
  setPower,
} from './compute.ts';
import { at, fieldsAt, listAt, same, textAt } from './json.ts';
import { accepted, type Ask, beginWork, checkIdle, GROUP, page, type Route } from './protocol.ts';
import { ArmError, notFound } from './refusal.ts';
import { hardwareOf, sizes } from './seed.ts';
import { checkMayResize, checkSize, checkTakesStorage, skusIn } from './skus.ts';
import { isWithin, type PowerState, type Resource } from './state.ts';
import { instanceView, resourceView } from './views.ts';

const MACHINE = `${GROUP}/providers/Microsoft.Compute/virtualMachines/[^/]+`;
const LARGEST_LIVE_DISK_GB = 4096;

const notAllowed = (message: string) => new ArmError(409, 'OperationNotAllowed', message);

function machineAt({ cloud, id }: Ask): Machine {
  const vm = cloud.find(id);
  if (isMachine(vm)) return vm;
  throw notFound(id);
}

function changeable(ask: Ask): Machine {
  const vm = machineAt(ask);
  checkMayWrite(ask.cloud, vm.id);
  checkIdle(ask.cloud, vm);
  return vm;
}

function powering(kind: string, meanwhile: PowerState, to: PowerState): Route {
  const answer = (ask: Ask) => {
    const vm = changeable(ask);
    const from = vm.host.power;
    if (from === 'deallocated' && (kind === 'restart' || kind === 'powerOff'))
      throw notAllowed(`Operation '${kind}' is not allowed on VM '${vm.name}' since the VM is deallocated.`);
    if (kind === 'deallocate' && hasEphemeralDisk(vm))
      throw notAllowed(`Operation 'deallocate' is not supported for VMs that use an ephemeral OS disk.`);
    if (from !== to) vm.host.power = meanwhile;
    // What someone else has done to the power meanwhile stands.
    const undo = () => {
      if (vm.host.power === meanwhile) vm.host.power = from;
    };
    const effect = () => {
      undo();
      if (kind === 'restart') setPower(ask.cloud, vm, 'stopped');
      setPower(ask.cloud, vm, to);
    };
    return accepted(ask, beginWork(ask.cloud, vm, { kind, effect, undo }));
  };
  return ['POST', `${MACHINE}(/${kind})`, answer];
}

function sizesInPlace({ host }: Machine) {
  return sizes.filter(
    ({ name }) => host.power === 'deallocated' || hardwareOf(name) === hardwareOf(host.size),
  );
}

function update(ask: Ask): Response {
  const { cloud, body } = ask;
  const vm = changeable(ask);
  const hardware = fieldsAt(vm.properties, 'hardwareProfile');
  const shown = textAt(hardware, 'vmSize');
  const size = checkSize(textAt(body, 'properties', 'hardwareProfile', 'vmSize') || vm.host.size);
  if (!sizesInPlace(vm).includes(size))
    throw notAllowed(`The requested size ${size.name} is not available in the current hardware cluster.`);
  if (size.name !== vm.host.size) checkMayResize(cloud, vm, checkSize(vm.host.size), size);
  const deleteOption = textAt(body, 'properties', 'storageProfile', 'osDisk', 'deleteOption');
  if (hasEphemeralDisk(vm) && same(deleteOption, 'Detach'))
    throw notAllowed('The delete option of an ephemeral OS disk cannot be changed.');

  // The new size shows at once, and goes on showing if the resize fails.
  hardware.vmSize = size.name;
  const undo = (how: string) => (hardware.vmSize = how === 'fail' ? size.name : shown);
  const effect = () => {
    const restarts = size.name !== vm.host.size && vm.host.power === 'running';
    if (restarts) for (const state of ['stopped', 'running'] as const) setPower(cloud, vm, state);
    vm.host.size = size.name;
    vm.properties.networkProfile = at(body, 'properties', 'networkProfile') ?? vm.properties.networkProfile;
    Object.assign(fieldsAt(vm.properties, 'storageProfile'), fieldsAt(body, 'properties', 'storageProfile'));
    vm.envelope.tags = body.tags ?? vm.envelope.tags;
  };
  const operation = beginWork(cloud, vm, { kind: 'update-machine', effect, undo });
  return accepted(ask, operation, 200, resourceView(cloud, vm));
}

function checkMayAttach({ name, host, properties }: Machine, disk: Resource): void {
  checkTakesStorage(host.size, disk);
  if (at(properties, 'storageProfile', 'osDisk', 'vhd'))
    throw notAllowed(`A managed disk cannot be added to VM ${name}, whose disks are blobs.`);
  const takesUltra = at(properties, 'additionalCapabilities', 'ultraSSDEnabled') === true;
  if (same(textAt(disk.envelope, 'sku', 'name'), 'UltraSSD_LRS') && !takesUltra)
    throw notAllowed(`An Ultra disk needs additionalCapabilities.ultraSSDEnabled on VM ${name}.`);
}

function attachAndDetach(ask: Ask): Response {
  const { cloud, body } = ask;
  const vm = changeable(ask);
  const coming = listAt(body, 'dataDisksToAttach').map((entry) => fieldsAt(entry));
  const going = listAt(body, 'dataDisksToDetach').map((entry) => cloud.require(textAt(entry, 'diskId')));
  for (const entry of coming) checkMayAttach(vm, attachable(cloud, vm, textAt(entry, 'diskId')));
  const stray = going.find(
    ({ id }) => !dataDisksOf(vm).some((entry) => same(textAt(entry, 'managedDisk', 'id'), id)),
  );
  if (stray) throw new ArmError(400, 'BadRequest', `Disk ${stray.name} is not a data disk of VM ${vm.name}.`);
  if (coming.some(({ lun }) => dataDisksOf(vm).some((entry) => entry.lun === lun)))
    throw new ArmError(400, 'InvalidParameter', 'A disk at that LUN already exists.');
  const most = checkSize(vm.host.size).maxDataDiskCount;
  if (dataDisksOf(vm).length + coming.length - going.length > most)
    throw notAllowed(
      `The maximum number of data disks allowed to be attached to a VM of this size is ${most}.`,
    );

  const effect = () => {
    for (const disk of going) detach(vm, disk);
    for (const entry of coming) attach(vm, attachable(cloud, vm, textAt(entry, 'diskId')), entry);
    operation.result = vm.properties.storageProfile;
  };
  const operation = beginWork(cloud, vm, { kind: coming.length > 0 ? 'attach-disk' : 'detach-disk', effect });
  return accepted(ask, operation, 200, fieldsAt(vm.properties, 'storageProfile'));
}

function growDisk(ask: Ask): Response {
  const { cloud, id, body } = ask;
  const disk = cloud.require(id);
  checkMayWrite(cloud, id);
  checkIdle(cloud, disk);
  const [from, to] = [Number(disk.properties.diskSizeGB), Number(at(body, 'properties', 'diskSizeGB'))];
  const host = disk.managedBy ? cloud.find(disk.managedBy)?.host : undefined;
  if (!(to >= from && to <= largestSizeOf(disk)))
    throw new ArmError(400, 'BadRequest', `A disk can only grow, up to ${largestSizeOf(disk)} GB.`);
  const isShared = Number(disk.properties.maxShares) > 1;
  if (host && (disk.properties.osType || isShared) && host.power !== 'deallocated')
    throw notAllowed(`Cannot resize disk ${disk.name} while it is attached to a VM that is allocated.`);
  if (host && !isElastic(disk) && from <= LARGEST_LIVE_DISK_GB && to > LARGEST_LIVE_DISK_GB)
    throw notAllowed(`Disk ${disk.name} must be detached to grow past 4 TiB.`);
  return accepted(
    ask,
    beginWork(cloud, disk, { kind: 'grow-disk', effect: () => (disk.properties.diskSizeGB = to) }),
  );
}

function listing(kind: string): Route {
  const answer = (ask: Ask) => {
    const found = ask.cloud.all(`microsoft.compute/${kind}`).filter(({ id }) => isWithin(id, ask.id));
    return page(
      ask,
      found.map((resource) => resourceView(ask.cloud, resource)),
    );
  };
  return ['GET', `${GROUP}(/providers/Microsoft.Compute/${kind})`, answer];
}

function listSubscription(ask: Ask): Response {
  const { cloud, url } = ask;
  const withStatus = url.searchParams.get('statusOnly') === 'true';
  return page(
    ask,
    cloud
      .all('microsoft.compute/virtualmachines')
      .map((vm) => resourceView(cloud, vm, withStatus ? { instanceView: instanceView(vm) } : {})),
  );
}

export const machineRoutes: Route[] = [
  powering('start', 'starting', 'running'),
  powering('restart', 'starting', 'running'),
  powering('powerOff', 'stopping', 'stopped'),
  powering('deallocate', 'deallocating', 'deallocated'),
  ['GET', `${MACHINE}(/instanceView)`, (ask) => Response.json(instanceView(machineAt(ask)))],
  ['GET', `${MACHINE}(/vmSizes)`, (ask) => Response.json({ value: sizesInPlace(machineAt(ask)) })],
  ['GET', '/providers/Microsoft.Compute/skus', ({ cloud }) => Response.json({ value: skusIn(cloud) })],
  ['GET', '/providers/Microsoft.Compute/virtualMachines', listSubscription],
  listing('virtualmachines'),
  listing('disks'),
  ['PATCH', MACHINE, update],
  ['POST', `${MACHINE}(/attachDetachDataDisks)`, attachAndDetach],
  ['PATCH', `${GROUP}/providers/Microsoft.Compute/disks/[^/]+`, growDisk],
];
