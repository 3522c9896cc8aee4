// What each size can do, as the Resource SKUs list says, and what follows for a machine that takes it.
import { at, type Fields, listAt, same, textAt } from './json.ts';
import { ArmError } from './refusal.ts';
import { location, sizes } from './seed.ts';
import type { Cloud, Resource } from './state.ts';

type Size = (typeof sizes)[number];

const ZONES = ['1', '2', '3'];

export function checkSize(name: string): Size {
  const size = sizes.find((candidate) => same(candidate.name, name));
  if (size) return size;
  throw new ArmError(400, 'InvalidParameter', `The value ${name} provided for the VM size is not valid.`);
}

/** A size's name says it: s is for premium storage, p for Arm, and from v4 on only d has a local disk. */
function traitsOf({ name, numberOfCores }: Size) {
  const [, family = '', letters = '', digit = '1'] = /_([A-Z]+)\d+([a-z]*)(?:_v(\d))?/.exec(name) ?? [];
  const [version, isArm] = [Number(digit), letters.includes('p')];
  const localGb = version < 4 || letters.includes('d') ? 32 * numberOfCores : 0;
  const isPremium = letters.includes('s') || family.endsWith('S');
  return {
    isPremium,
    tempGb: version < 6 ? localGb : 0,
    ephemeralGb: isPremium ? localGb : 0,
    architecture: isArm ? 'Arm64' : 'x64',
    generations: isArm || version >= 6 ? ['V2'] : ['V1', 'V2'],
    controller: version >= 6 ? 'NVMe' : 'SCSI',
    takesSpot: family !== 'B',
  };
}

/** Every value is text. */
function skuOf({ switches }: Cloud, size: Size): Fields {
  const traits = traitsOf(size);
  const word = (isSo: boolean) => (isSo ? 'True' : 'False');
  const capabilities = {
    MaxResourceVolumeMB: traits.tempGb * 1024,
    vCPUs: size.numberOfCores,
    MemoryGB: size.memoryInMB / 1024,
    MaxDataDiskCount: size.maxDataDiskCount,
    HyperVGenerations: traits.generations.join(),
    CpuArchitectureType: traits.architecture,
    LowPriorityCapable: word(traits.takesSpot),
    PremiumIO: word(traits.isPremium),
    EphemeralOSDiskSupported: word(traits.ephemeralGb > 0),
    ...(traits.controller === 'NVMe' && {
      DiskControllerTypes: 'NVMe',
      NvmeDiskSizeInMiB: traits.ephemeralGb * 1024,
    }),
  };
  const restriction = (type: string, more: Fields) => ({
    type,
    values: [location],
    restrictionInfo: { locations: [location], ...more },
    reasonCode: 'NotAvailableForSubscription',
  });
  return {
    resourceType: 'virtualMachines',
    name: size.name,
    locations: [location],
    locationInfo: [{ location, zones: ZONES }],
    capabilities: Object.entries(capabilities).map(([name, value]) => ({ name, value: `${value}` })),
    restrictions: [
      ...(switches.sizesWithheld.includes(size.name) ? [restriction('Location', {})] : []),
      ...(switches.sizesWithheldInZone1.includes(size.name) ? [restriction('Zone', { zones: ['1'] })] : []),
    ],
  };
}

/** It has the other types of Compute too, and comes in one piece. */
export function skusIn(cloud: Cloud): Fields[] {
  const others = [
    { resourceType: 'availabilitySets', name: 'Aligned', locations: [location], restrictions: [] },
    { resourceType: 'disks', name: 'Premium_LRS', size: 'P1', locations: [location], restrictions: [] },
  ];
  return [...others, ...sizes.map((size) => skuOf(cloud, size))];
}

export function checkTakesStorage(size: string, { name, envelope }: Resource): void {
  if (!/^(Premium|Ultra)/.test(textAt(envelope, 'sku', 'name')) || traitsOf(checkSize(size)).isPremium)
    return;
  const message = `Storage account type of disk ${name} is not supported for VM size ${size}.`;
  throw new ArmError(409, 'OperationNotAllowed', message);
}

/** Microsoft documents these limits. The words of the refusals are the simulator's. */
export function checkMayResize(cloud: Cloud, vm: Resource, from: Size, to: Size): void {
  const [was, will] = [traitsOf(from), traitsOf(to)];
  const storage = at(vm.properties, 'storageProfile');
  const osDisk = at(storage, 'osDisk');
  const disks = cloud.all().filter(({ managedBy }) => managedBy === vm.id);
  const generation = disks.map(({ properties }) => textAt(properties, 'hyperVGeneration')).find(Boolean);
  const { sizesWithheld, sizesWithheldInZone1 } = cloud.switches;
  const isInZone1 = listAt(vm.envelope, 'zones').includes('1');
  if (sizesWithheld.includes(to.name) || (isInZone1 && sizesWithheldInZone1.includes(to.name)))
    throw new ArmError(409, 'SkuNotAvailable', `The requested size ${to.name} is not available here.`);
  for (const disk of disks) checkTakesStorage(to.name, disk);

  const obstacles = {
    'number of data disks': listAt(storage, 'dataDisks').length > to.maxDataDiskCount,
    'resource disk': same(textAt(osDisk, 'osType'), 'Windows') && was.tempGb > 0 !== will.tempGb > 0,
    architecture: was.architecture !== will.architecture,
    'hypervisor generation': generation !== undefined && !will.generations.includes(generation),
    'disk controller type': was.controller !== will.controller,
    'ephemeral OS disk':
      at(osDisk, 'diffDiskSettings') !== undefined && Number(at(osDisk, 'diskSizeGB')) > will.ephemeralGb,
    priority: same(textAt(vm.properties, 'priority'), 'Spot') && !will.takesSpot,
  };
  const [obstacle] = Object.entries(obstacles).find(([, applies]) => applies) ?? [];
  if (obstacle)
    throw new ArmError(409, 'OperationNotAllowed', `The size ${to.name} does not suit the VM's ${obstacle}.`);
}
