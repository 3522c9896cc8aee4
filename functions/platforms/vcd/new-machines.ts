// The body that copies machines from templates into a vApp, in the schema's order.
import type { MachineSpec, NetworkSpec } from '../../../model/spec.ts';
import { leavePower } from './bodies.ts';
import { customizationSection } from './customization.ts';
import { coresFor } from './machine.ts';
import { modeOf } from './networks.ts';
import { computePolicy } from './policies.ts';
import type { Recipe } from './recipes.ts';
import { fields, section, tag, type Tree } from './xml.ts';

export function addingMachines(machines: { spec: MachineSpec; recipe: Recipe }[], marker: string): Tree {
  const items = machines.map(({ spec, recipe }) => sourcedItem(spec, recipe, marker));
  return tag('RecomposeVAppParams', leavePower, items, fields({ AllEULAsAccepted: true }));
}

function sourcedItem(spec: MachineSpec, recipe: Recipe, marker: string): Tree {
  const {
    source,
    networks,
    templateNetworks,
    storageProfile,
    sizingPolicy: sizing,
    placementPolicy: placement,
  } = recipe;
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
      hardware(spec, recipe),
      connections(spec.networks ?? [], recipe),
      customizationSection(spec, recipe),
    ),
    [...assignments].map(
      ([innerNetwork, containerNetwork]) =>
        containerNetwork && tag('NetworkAssignment', { innerNetwork, containerNetwork }),
    ),
    storageProfile && tag('StorageProfile', { href: storageProfile }),
    (sizing ?? placement) && computePolicy({ sizing, placement }),
  );
}

function hardware({ cpus, memoryMb }: MachineSpec, { coresPerSocket }: Recipe): Tree | undefined {
  const item = (units: string, name: string, instance: number, type: number, quantity: number, more?: Tree) =>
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
      more,
    );
  // Left out, the template's cores to a socket stay, whether or not the CPUs fill them.
  const cores = (count: number) =>
    tag('vmw:CoresPerSocket', { 'ovf:required': false }, coresFor(count, coresPerSocket));
  const items = [
    ...(cpus ? [item('hertz * 10^6', `${cpus} virtual CPU(s)`, 4, 3, cpus, cores(cpus))] : []),
    ...(memoryMb ? [item('byte * 2^20', `${memoryMb} MB of memory`, 5, 4, memoryMb)] : []),
  ];
  return items.length > 0 ? section('ovf:VirtualHardwareSection', {}, items) : undefined;
}

export function connections(wanted: NetworkSpec[], { networks }: Recipe): Tree {
  const nics = wanted.map((nic, index) =>
    tag(
      'NetworkConnection',
      { network: networks[index]?.name ?? nic.name },
      fields({
        NetworkConnectionIndex: index,
        IpAddress: nic.address,
        IsConnected: true,
        IpAddressAllocationMode: modeOf(nic, networks[index]),
      }),
    ),
  );
  return section(
    'NetworkConnectionSection',
    {},
    fields({ PrimaryNetworkConnectionIndex: nics.length > 0 ? 0 : undefined }),
    nics,
  );
}
