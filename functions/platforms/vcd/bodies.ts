// Request bodies. vCD checks the order of elements, and each of these follows the schema's.
import type { Size } from '../../../model/payload.ts';
import type { MachineSpec, NetworkSpec } from '../../../model/spec.ts';
import type { Slot } from './machine.ts';
import type { Recipe } from './recipes.ts';
import { all, attribute, edited, type Element, fields, one, section, tag, textAt, type Tree } from './xml.ts';

/** Both default to true, which would start every stopped machine in the vApp. */
const leavePower = { deploy: false, powerOn: false };

type Network = Recipe['networks'][number];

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

export function addingMachines(machines: { spec: MachineSpec; recipe: Recipe }[], marker: string): Tree {
  const items = machines.map(({ spec, recipe }) => sourcedItem(spec, recipe, marker));
  return tag('RecomposeVAppParams', leavePower, items, fields({ AllEULAsAccepted: true }));
}

export function removingMachines(hrefs: string[]): Tree {
  return tag(
    'RecomposeVAppParams',
    leavePower,
    hrefs.map((href) => tag('DeleteItem', { href })),
  );
}

function sourcedItem(spec: MachineSpec, recipe: Recipe, marker: string): Tree {
  const { source, networks, templateNetworks, storageProfile } = recipe;
  // Some servers ignore a machine's network connections unless the template's networks are mapped too.
  const assignments = new Map(
    templateNetworks.map((inner, index) => [inner, (networks[index] ?? networks[0])?.name]),
  );
  return tag(
    'SourcedItem',
    {},
    tag('Source', { href: source, name: spec.name }),
    tag('VmGeneralParams', {}, fields({ Name: spec.name, Description: marker, NeedsCustomization: true })),
    tag(
      'InstantiationParams',
      {},
      hardware(spec),
      connections(spec.networks ?? [], recipe),
      customization(spec, recipe),
    ),
    [...assignments].map(
      ([innerNetwork, containerNetwork]) =>
        containerNetwork && tag('NetworkAssignment', { innerNetwork, containerNetwork }),
    ),
    storageProfile && tag('StorageProfile', { href: storageProfile }),
  );
}

function hardware({ cpus, memoryMb }: Size): Tree | undefined {
  const item = (units: string, name: string, instance: number, type: number, quantity: number) =>
    tag(
      'ovf:Item',
      {},
      fields({
        'rasd:AllocationUnits': units,
        'rasd:ElementName': name,
        'rasd:InstanceID': instance,
        'rasd:ResourceType': type,
        'rasd:VirtualQuantity': quantity,
      }),
    );
  const items = [
    ...(cpus ? [item('hertz * 10^6', `${cpus} virtual CPU(s)`, 4, 3, cpus)] : []),
    ...(memoryMb ? [item('byte * 2^20', `${memoryMb} MB of memory`, 5, 4, memoryMb)] : []),
  ];
  return items.length > 0 ? section('ovf:VirtualHardwareSection', {}, items) : undefined;
}

export function connections(wanted: NetworkSpec[], { networks }: Recipe): Tree {
  const nics = wanted.map(({ name, address }, index) => {
    const mode = address ? 'MANUAL' : networks[index]?.hasPool ? 'POOL' : 'DHCP';
    return tag(
      'NetworkConnection',
      { network: name },
      fields({
        NetworkConnectionIndex: index,
        IpAddress: address,
        IsConnected: true,
        IpAddressAllocationMode: mode,
      }),
    );
  });
  return section(
    'NetworkConnectionSection',
    {},
    fields({ PrimaryNetworkConnectionIndex: nics.length > 0 ? 0 : undefined }),
    nics,
  );
}

function customization({ name, hostname, userData }: MachineSpec, recipe: Recipe): Tree {
  const { Enabled, CustomizationScript, ...settings } = recipe.customization;
  const fromName = name
    .replaceAll(/[._]/g, '-')
    .replace(/^\d+$/, 'vm-$&')
    .slice(0, 63)
    .replaceAll(/^-+|-+$/g, '');
  return section(
    'GuestCustomizationSection',
    {},
    fields({
      Enabled: (hostname ?? userData) ? true : Enabled,
      ...settings,
      // The schema asks for a script's line breaks as carriage returns.
      CustomizationScript: userData?.replaceAll(/\r?\n/g, '\r') ?? CustomizationScript,
      ComputerName: hostname ?? (fromName || 'vm'),
    }),
  );
}

/** What a reconfigure leaves out can be cleared or reset, so the name, description and policy are sent back. */
function reconfigured(vm: Element | undefined, changes: Parameters<typeof edited>[1]): Tree {
  const spec = tag('VmSpecSection', { Modified: true }, edited(one(vm, 'VmSpecSection'), changes));
  return tag('Vm', { name: attribute(vm, 'name') }, one(vm, 'Description'), spec, one(vm, 'ComputePolicy'));
}

/** Even an unchanged DiskSection counts as a change, and can fail. */
export function resized(vm: Element | undefined, { cpus, memoryMb }: Size): Tree {
  const cores = Number(textAt(vm, 'VmSpecSection/NumCoresPerSocket') ?? 1);
  return reconfigured(vm, {
    DiskSection: undefined,
    ...(cpus && { NumCpus: cpus, NumCoresPerSocket: cpus % cores === 0 ? cores : 1 }),
    ...(memoryMb && {
      MemoryResourceMb: edited(one(vm, 'VmSpecSection/MemoryResourceMb'), { Configured: memoryMb }),
    }),
  });
}

// DiskSection is the complete list: a disk that is left out of it is destroyed.
const diskSettingsOf = (vm: Element | undefined) => all(vm, 'VmSpecSection/DiskSection/DiskSettings');

export function withNewDisk(vm: Element | undefined, { adapter, bus, unit }: Slot, sizeGb: number): Tree {
  const settings = fields({
    SizeMb: sizeGb * 1024,
    UnitNumber: unit,
    BusNumber: bus,
    AdapterType: adapter,
    ThinProvisioned: true,
  });
  return reconfigured(vm, { DiskSection: [diskSettingsOf(vm), tag('DiskSettings', {}, settings)] });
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
