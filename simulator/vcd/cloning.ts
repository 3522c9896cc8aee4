// From the items of a compose, an instantiate or a recompose to new machines.
import { among, profileIn, vappOrVmAt } from './access.ts';
import { withAddresses } from './addresses.ts';
import { readCustomization } from './customization.ts';
import { machinesOf } from './entities.ts';
import type { Blueprint, Connections, Policies, StorageProfile, TemplateVm, VApp, Vm } from './entities.ts';
import { checkHardware, withItems, withSpec } from './hardware.ts';
import { checkNics, readNics, unplugged } from './networks.ts';
import { defaultPolicyOf, readPolicies, underPolicy } from './policies.ts';
import type { Call } from './protocol.ts';
import { badRequest, fail, refuse } from './refusal.ts';
import { blankMachine, templates } from './seed.ts';
import type { Vcd } from './state.ts';
import { element, type Xml } from './xml.ts';

type Destination = Pick<VApp, 'vdc' | 'networks'>;

/** A machine that has been asked for and found acceptable. */
export interface Order extends Blueprint {
  name: string;
  description?: string;
  profile: StorageProfile;
  needsCustomization: boolean;
  policies: Policies;
  source?: TemplateVm | Vm;
}

export function readSourcedItem(c: Call, item: Xml, destination: Destination): Order[] {
  const source = item.need('Source');
  const href = source.needText('@href');
  const found = href.includes('/vAppTemplate/')
    ? among(c, [...templates, ...templates.flatMap(({ machines }) => machines)], href)
    : vappOrVmAt(c, href);
  if (found.kind === 'vapp' || found.kind === 'vapptemplate') {
    // The settings of an item apply only to a source that is one machine.
    const machines = found.kind === 'vapp' ? machinesOf(found) : found.machines;
    return machines.map((machine) => orderFrom(c.var.vcd, machine, destination));
  }
  return [orderFrom(c.var.vcd, found, destination, item)];
}

export function orderFrom(
  vcd: Vcd,
  source: TemplateVm | Vm,
  destination: Destination,
  item = element('SourcedItem'),
): Order {
  if (source.disks.some(({ independent }) => independent))
    badRequest(`"${source.name}" cannot be copied while it has an independent disk attached.`);
  const { sizesAtCreation, specAtCreation } = vcd.switches;
  const general = item.child('VmGeneralParams');
  const sections = item.child('InstantiationParams');
  const items = sections?.child('ovf:VirtualHardwareSection')?.all('ovf:Item') ?? [];
  const spec = specAtCreation ? sections?.child('VmSpecSection') : undefined;
  const policies = policiesOf(vcd, item, destination);
  const asked = withSpec(withItems(source, sizesAtCreation ? items : []), spec, destination.vdc);
  const hardware = underPolicy(source, asked, policies);
  checkHardware(vcd, source, hardware);
  const customization = sections?.child('GuestCustomizationSection');
  return {
    ...hardware,
    ...connectionsOf(vcd, source, item, destination),
    source,
    name: general?.text('Name') || item.child('Source')?.text('@name') || source.name,
    description: general?.text('Description'),
    profile: profileIn(item, destination.vdc) ?? destination.vdc.defaultProfile,
    needsCustomization: general?.flag('NeedsCustomization') ?? true,
    customization: customization ? readCustomization(customization) : source.customization,
    // The item's own VmCapabilities are ignored.
    hotAdd: source.hotAdd,
    properties: source.properties,
    policies,
  };
}

/** The VDC's default is taken where no policy of its kind is given. */
function policiesOf(vcd: Vcd, item: Xml, { vdc }: Destination): Policies {
  const given = vcd.switches.policiesAtCreation ? item.child('ComputePolicy') : undefined;
  const { sizing, placement } = given ? readPolicies(given, vdc) : {};
  const usual = defaultPolicyOf(vcd, vdc);
  return usual?.isSizing ? { sizing: sizing ?? usual, placement } : { sizing, placement: placement ?? usual };
}

function connectionsOf(vcd: Vcd, source: Connections, item: Xml, destination: Destination): Connections {
  const exists = (network: string) => destination.networks.some(({ name }) => name === network);
  const assigned = new Map(
    item
      .all('NetworkAssignment')
      .map((entry) => [entry.needText('@innerNetwork'), entry.needText('@containerNetwork')]),
  );
  for (const network of assigned.values())
    if (!exists(network)) badRequest(`The vApp has no network "${network}".`);

  const given = item.child('InstantiationParams')?.child('NetworkConnectionSection');
  const counts = given && (assigned.size > 0 || !vcd.switches.nicsNeedAssignment);
  const { nics, primaryNic } = counts ? readNics(given) : source;
  const mapped = nics.map((nic) => {
    const network = counts && exists(nic.network) ? nic.network : (assigned.get(nic.network) ?? nic.network);
    const copy = { ...nic, network, mac: undefined };
    return counts || exists(network) ? copy : unplugged(copy);
  });
  checkNics(destination, { nics: mapped, primaryNic });
  return { nics: mapped, primaryNic };
}

/** A machine with no source. */
export function readCreateItem(vcd: Vcd, item: Xml, destination: Destination): Order {
  const hardware = withSpec(blankMachine, item.need('VmSpecSection'), destination.vdc);
  checkHardware(vcd, blankMachine, hardware);
  const connections = readNics(item.child('NetworkConnectionSection') ?? element('NetworkConnectionSection'));
  checkNics(destination, connections);
  const customization = item.child('GuestCustomizationSection');
  return {
    ...blankMachine,
    ...hardware,
    ...connections,
    ...(customization && { customization: readCustomization(customization) }),
    name: item.needText('@name'),
    description: item.text('Description'),
    profile: profileIn(item, destination.vdc) ?? destination.vdc.defaultProfile,
    needsCustomization: false,
    policies: policiesOf(vcd, item, destination),
  };
}

export function refuseDuplicateNames(vcd: Vcd, machines: { name: string }[]): void {
  const seen = new Set<string>();
  for (const { name } of machines) {
    if (seen.has(name.toLowerCase()))
      refuse(400, vcd.switches.duplicateMachineCode, `There is already a VM named "${name}" in the vApp.`);
    seen.add(name.toLowerCase());
  }
}

export function makeMachine(vcd: Vcd, vapp: VApp, { source, ...order }: Order): Vm {
  const { failingMachines, vmQuota, systemMetadata } = vcd.switches;
  if (failingMachines.includes(order.name)) fail(`Unable to create the virtual machine "${order.name}".`);
  if (vmQuota > 0 && vcd.machines.length >= vmQuota)
    badRequest(`The VDC's quota of ${vmQuota} VMs has been reached.`);
  const vm = vcd.add<Vm>({
    ...order,
    ...vcd.fresh('vm', order.name, order.description),
    vapp,
    nics: withAddresses(vcd, vapp, order.nics),
    power: 'off',
    deployed: false,
    extraConfig: {},
    snapshots: [],
    customizationStatus: 'GC_PENDING',
  });
  if (source && systemMetadata)
    vm.metadata.set('vm.origin.name', {
      type: 'MetadataStringValue',
      value: source.name,
      visibility: 'READONLY',
    });
  return vm;
}
