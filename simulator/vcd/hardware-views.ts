// A machine's hardware, in both of the forms that a server gives.
import type { TemplateVm, Vm, VmDisk } from './entities.ts';
import { resourceTypes } from './hardware.ts';
import { hrefOf, link, mediaType, reference } from './links.ts';
import { sandbox } from './seed.ts';
import { adapterOf, diskIdOf } from './slots.ts';
import { element, fields, Xml, type Attributes } from './xml.ts';

type Machine = Vm | TemplateVm;

const OS_TYPE = 'ubuntu64Guest';

function rasd(values: Attributes): Xml[] {
  return fields(Object.fromEntries(Object.entries(values).map(([name, value]) => [`rasd:${name}`, value])));
}

/** On its own it is an `Item` of the vCloud namespace, and in a section an `ovf:Item`. */
export function sizeItem(name: string, vm: Machine, what: 'cpu' | 'memory'): Xml {
  const path = `/virtualHardwareSection/${what}`;
  const isCpu = what === 'cpu';
  return element(
    name,
    { 'vcloud:href': hrefOf(vm, path), 'vcloud:type': mediaType('rasdItem') },
    rasd({
      AllocationUnits: isCpu ? 'hertz * 10^6' : 'byte * 2^20',
      ElementName: isCpu ? `${vm.cpus} virtual CPU(s)` : `${vm.memoryMb} MB of memory`,
      InstanceID: isCpu ? 4 : 5,
      ResourceType: resourceTypes[what],
      VirtualQuantity: isCpu ? vm.cpus : vm.memoryMb,
    }),
    isCpu && new Xml('vmw:CoresPerSocket', { 'ovf:required': false }, [], vm.coresPerSocket),
    vm.kind === 'vm' && link('edit', vm, path, 'rasdItem'),
  );
}

function nicItems({ nics, primaryNic }: Machine): Xml[] {
  return nics.map(({ index, network, mode, address, mac, adapter, connected }) => {
    const addressing = {
      'vcloud:ipAddressingMode': mode,
      'vcloud:ipAddress': address,
      'vcloud:primaryNetworkConnection': index === primaryNic,
    };
    return element(
      'ovf:Item',
      {},
      rasd({ Address: mac, AddressOnParent: index, AutomaticAllocation: connected }),
      new Xml('rasd:Connection', addressing, [], network),
      rasd({
        ElementName: `Network adapter ${index}`,
        InstanceID: 10 + index,
        ResourceSubType: adapter,
        ResourceType: resourceTypes.nic,
      }),
    );
  });
}

function diskItems(disks: VmDisk[]): Xml[] {
  const controllerOf = ({ adapter, bus }: VmDisk) => 100 + adapter * 10 + bus;
  const controllers = [...new Map(disks.map((disk) => [controllerOf(disk), disk]))].map(
    ([InstanceID, disk]) => {
      const { busType: ResourceType, busSubType: ResourceSubType } = adapterOf(disk.adapter);
      const ElementName = `Controller ${disk.bus}`;
      return element(
        'ovf:Item',
        {},
        rasd({ Address: disk.bus, ElementName, InstanceID, ResourceSubType, ResourceType }),
      );
    },
  );
  const drives = disks.map((disk, index) =>
    element(
      'ovf:Item',
      {},
      rasd({ AddressOnParent: disk.unit, ElementName: `Hard disk ${index + 1}` }),
      element('rasd:HostResource', {
        'vcloud:busType': adapterOf(disk.adapter).busType,
        'vcloud:busSubType': adapterOf(disk.adapter).busSubType,
        'vcloud:capacity': disk.sizeMb,
        'vcloud:disk': disk.independent && hrefOf(disk.independent),
      }),
      rasd({
        InstanceID: diskIdOf(disk),
        Parent: controllerOf(disk),
        ResourceType: resourceTypes.disk,
        VirtualQuantity: disk.sizeMb * 2 ** 20,
        VirtualQuantityUnits: 'byte',
      }),
    ),
  );
  return [...controllers, ...drives];
}

export function virtualHardwareView(vm: Machine): Xml {
  return element(
    'ovf:VirtualHardwareSection',
    {
      'vcloud:href': hrefOf(vm, '/virtualHardwareSection/'),
      'vcloud:type': mediaType('virtualHardwareSection'),
    },
    fields({ 'ovf:Info': 'Virtual hardware requirements' }),
    nicItems(vm),
    diskItems(vm.disks),
    sizeItem('ovf:Item', vm, 'cpu'),
    sizeItem('ovf:Item', vm, 'memory'),
    Object.entries(vm.kind === 'vm' ? vm.extraConfig : {}).map(([key, value]) =>
      element('vmw:ExtraConfig', { 'ovf:required': false, 'vmw:key': key, 'vmw:value': value }),
    ),
  );
}

export function operatingSystemView(vm: Machine): Xml {
  return element(
    'ovf:OperatingSystemSection',
    {
      'ovf:id': 94,
      'vcloud:href': hrefOf(vm, '/operatingSystemSection/'),
      'vcloud:type': mediaType('operatingSystemSection'),
      'vmw:osType': OS_TYPE,
    },
    fields({
      'ovf:Info': 'Specifies the operating system installed',
      'ovf:Description': 'Ubuntu Linux (64-bit)',
    }),
  );
}

export function specView(vm: Machine): Xml {
  const vmProfile = vm.kind === 'vm' ? vm.profile : sandbox.defaultProfile;
  const disks = vm.disks.map((disk) =>
    element(
      'DiskSettings',
      {},
      fields({
        DiskId: diskIdOf(disk),
        SizeMb: disk.sizeMb,
        UnitNumber: disk.unit,
        BusNumber: disk.bus,
        AdapterType: disk.adapter,
        ThinProvisioned: true,
      }),
      disk.independent && reference('Disk', disk.independent),
      reference('StorageProfile', disk.profile ?? vmProfile),
      fields({ overrideVmDefault: disk.profile !== undefined, iops: 0 }),
    ),
  );
  return element(
    'VmSpecSection',
    { Modified: false, 'ovf:required': false },
    fields({
      'ovf:Info': 'Virtual hardware requirements (simplified)',
      OsType: OS_TYPE,
      NumCpus: vm.cpus,
      NumCoresPerSocket: vm.coresPerSocket,
    }),
    element('MemoryResourceMb', {}, fields({ Configured: vm.memoryMb })),
    element('DiskSection', {}, disks),
    fields({ HardwareVersion: 'vmx-17', VirtualCpuType: 'VM64', TimeSyncWithHost: false }),
  );
}

export function capabilitiesView(vm: Vm): Xml {
  return element(
    'VmCapabilities',
    { href: hrefOf(vm, '/vmCapabilities/'), type: mediaType('vmCapabilitiesSection') },
    link('edit', vm, '/vmCapabilities/', 'vmCapabilitiesSection'),
    fields({ MemoryHotAddEnabled: vm.hotAdd.memory, CpuHotAddEnabled: vm.hotAdd.cpu }),
  );
}
