// Request bodies. vCD checks the order of elements, and each of these follows the schema's.
import type { Size } from '../../../model/records/payload.ts';
import { Refusal } from '../../../model/problem.ts';
import { coresFor, coresPerSocketOf, wholeDiskSection, type Slot } from './machine.ts';
import type { Network } from './networks.ts';
import { computePolicy } from './policies.ts';
import { attribute, edited, type Element, fields, one, section, tag, textAt, type Tree } from './xml.ts';

/** Both default to true, which would start every stopped machine in the vApp. */
export const leavePower = { deploy: false, powerOn: false };

export function networkConfig(networks: Network[], present: Element[] = []): Tree {
  const bridged = ({ name, href }: Network) =>
    tag(
      'NetworkConfig',
      { networkName: name },
      tag('Configuration', {}, tag('ParentNetwork', { href }), fields({ FenceMode: 'bridged' })),
    );
  const presentNames = present.map((config) => attribute(config, 'networkName'));
  const missing = [...new Map(networks.map((network) => [network.name, network])).values()].filter(
    ({ name }) => !presentNames.includes(name),
  );
  // vCD lists a placeholder called none for machines with no network, and does not take it back.
  return section(
    'NetworkConfigSection',
    {},
    present.filter((config) => attribute(config, 'networkName') !== 'none'),
    missing.map(bridged),
  );
}

/** The marker goes in the description, which is written with the vApp. Metadata would be a later task. */
export function emptyVApp(name: string, marker: string, networks: Network[]): Tree {
  return tag(
    'ComposeVAppParams',
    { name, ...leavePower },
    fields({ Description: marker, InstantiationParams: networkConfig(networks) }),
  );
}

/** Setting them again starts them again. A new vApp's are the organization's limits, so longer ones would be refused. */
export function sameLeases(vApp: Element | undefined): Tree {
  const lengths = ['DeploymentLeaseInSeconds', 'StorageLeaseInSeconds'];
  return section(
    'LeaseSettingsSection',
    {},
    lengths.map((name) => one(vApp, `LeaseSettingsSection/${name}`)),
  );
}

export function removingMachines(hrefs: string[]): Tree {
  return tag(
    'RecomposeVAppParams',
    leavePower,
    hrefs.map((href) => tag('DeleteItem', { href })),
  );
}

/** What a reconfigure leaves out can be cleared or reset, so the name, description and policy are sent back. */
function reconfigured(vm: Element | undefined, changes: Parameters<typeof edited>[1]): Tree {
  const spec = tag('VmSpecSection', { Modified: true }, edited(one(vm, 'VmSpecSection'), changes));
  return tag('Vm', { name: attribute(vm, 'name') }, one(vm, 'Description'), spec, one(vm, 'ComputePolicy'));
}

/** vCD takes the numbers from a sizing policy, so none are sent with it. */
export function withPolicy(vm: Element | undefined, hrefs: Parameters<typeof computePolicy>[0]): Tree {
  return tag('Vm', { name: attribute(vm, 'name') }, one(vm, 'Description'), computePolicy(hrefs, vm));
}

/** Even an unchanged DiskSection counts as a change, and can fail. */
export function resized(vm: Element | undefined, { cpus, memoryMb }: Size): Tree {
  return reconfigured(vm, {
    DiskSection: undefined,
    ...(cpus && { NumCpus: cpus, NumCoresPerSocket: coresFor(cpus, coresPerSocketOf(vm)) }),
    ...(memoryMb && {
      MemoryResourceMb: edited(one(vm, 'VmSpecSection/MemoryResourceMb'), { Configured: memoryMb }),
    }),
  });
}

// DiskSection is the complete list: a disk that is left out of it is destroyed.
function diskSettingsOf(vm: Element | undefined): Element[] {
  const settings = vm && wholeDiskSection(vm);
  if (settings) return settings;
  throw new Refusal(
    'platform-failed',
    `vCD does not list all the disks of ${attribute(vm, 'name') ?? 'the machine'}, and sending that list back would delete the others.`,
  );
}

export function withNewDisk(vm: Element | undefined, { adapter, bus, unit }: Slot, sizeGb: number): Tree {
  const settings = fields({
    SizeMb: sizeGb * 1024,
    UnitNumber: unit,
    BusNumber: bus,
    AdapterType: adapter,
    ThinProvisioned: true,
  });
  const href = attribute(one(vm, 'StorageProfile'), 'href');
  const profile = href && [tag('StorageProfile', { href }), fields({ overrideVmDefault: false })];
  return reconfigured(vm, { DiskSection: [diskSettingsOf(vm), tag('DiskSettings', {}, settings, profile)] });
}

export function withGrownDisk(vm: Element | undefined, diskId: unknown, sizeGb: number): Tree {
  const grown = (settings: Element) =>
    tag(
      'DiskSettings',
      {},
      edited(settings, { SizeMb: sizeGb * 1024, VirtualQuantity: undefined, VirtualQuantityUnit: undefined }),
    );
  return reconfigured(vm, {
    DiskSection: diskSettingsOf(vm).map((settings) =>
      textAt(settings, 'DiskId') === diskId ? grown(settings) : settings,
    ),
  });
}

export function withoutDisk(vm: Element | undefined, diskId: unknown): Tree {
  return reconfigured(vm, {
    DiskSection: diskSettingsOf(vm).filter((settings) => textAt(settings, 'DiskId') !== diskId),
  });
}

/** Paravirtual SCSI, which can be attached to a running machine. */
export function independentDisk(name: string, sizeGb: number, description: string): Tree {
  return tag(
    'DiskCreateParams',
    {},
    tag(
      'Disk',
      { name, sizeMb: sizeGb * 1024, busType: 6, busSubType: 'VirtualSCSI' },
      fields({ Description: description }),
    ),
  );
}

export function grownIndependentDisk(disk: Element | undefined, sizeGb: number): Tree {
  return tag(
    'Disk',
    { name: attribute(disk, 'name'), sizeMb: sizeGb * 1024 },
    one(disk, 'Description'),
    one(disk, 'StorageProfile'),
  );
}

export function attachment(href: string, slot?: Slot): Tree {
  return tag(
    'DiskAttachOrDetachParams',
    {},
    tag('Disk', { href }),
    fields({ BusNumber: slot?.bus, UnitNumber: slot?.unit }),
  );
}
