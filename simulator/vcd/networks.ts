// A vApp's networks and a machine's NICs, as requests give them and answers show them.
import { isIPv4 } from 'node:net';
import { among } from './access.ts';
import { awaitDhcp, isInSubnet, segmentOf, withAddresses } from './addresses.ts';
import type { Connections, Nic, Subnet, TemplateVm, VApp, VAppNetwork, Vm } from './entities.ts';
import { link, reference, section } from './links.ts';
import type { Call } from './protocol.ts';
import { badRequest, refuse } from './refusal.ts';
import { networks } from './seed.ts';
import type { Vcd } from './state.ts';
import type { Step } from './work.ts';
import { element, fields, Href, type Xml } from './xml.ts';

export const privateSubnet: Subnet = {
  gateway: '192.168.2.1',
  netmask: '255.255.255.0',
  first: '192.168.2.100',
  last: '192.168.2.199',
};

export const unplugged = (nic: Nic): Nic => ({
  ...nic,
  network: 'none',
  mode: 'NONE',
  connected: false,
  address: undefined,
});

export function readNetworks(c: Call, config: Xml, before: VAppNetwork[] = []): VAppNetwork[] {
  const wanted = config.all('NetworkConfig').map((entry): VAppNetwork => {
    const name = entry.needText('@networkName');
    const configuration = entry.need('Configuration');
    const fenceMode = configuration.needText('FenceMode');
    const parentHref = configuration.child('ParentNetwork')?.needText('@href');
    if (!['bridged', 'natRouted', 'isolated'].includes(fenceMode))
      badRequest(`Invalid fence mode "${fenceMode}".`);
    if ((fenceMode === 'isolated') !== (parentHref === undefined))
      badRequest(`Network "${name}" needs a parent network, unless it is isolated.`);
    const parent = parentHref === undefined ? undefined : among(c, networks, parentHref);
    const subnet = parent && fenceMode === 'bridged' ? parent.subnet : readSubnet(configuration);
    const uuid = before.find((known) => known.name === name)?.uuid ?? c.var.vcd.world.uuid();
    return { kind: 'network', uuid, name, fenceMode, parent, subnet };
  });
  if (new Set(wanted.map(({ name }) => name)).size < wanted.length)
    badRequest('Network names must be unique in a vApp.');
  return wanted;
}

function readSubnet(configuration: Xml): Subnet {
  const scope = configuration.child('IpScopes')?.child('IpScope');
  if (!scope) return privateSubnet;
  const range = scope.child('IpRanges')?.child('IpRange');
  const gateway = scope.needText('Gateway');
  const subnet = {
    gateway,
    netmask: scope.needText('Netmask'),
    first: range?.needText('StartAddress') ?? gateway,
    last: range?.needText('EndAddress') ?? gateway,
  };
  if (!Object.values(subnet).every((address) => isIPv4(address))) badRequest('The IP scope is invalid.');
  return subnet;
}

export function planNetworks(vapp: VApp, wanted: VAppNetwork[]): Step {
  const removed = vapp.networks
    .map(({ name }) => name)
    .filter((name) => !wanted.some((kept) => kept.name === name));
  if (vapp.deployed && removed.length > 0)
    refuse(
      409,
      'CONFLICT',
      `Network "${removed.join('", "')}" cannot be removed. Stop the vApp and try again.`,
    );
  return () => {
    vapp.networks = wanted;
    for (const vm of vapp.machines)
      vm.nics = vm.nics.map((nic) => (removed.includes(nic.network) ? unplugged(nic) : nic));
  };
}

export function readNics(connections: Xml): Connections {
  const nics = connections.all('NetworkConnection').map((entry) => ({
    index: entry.needInteger('NetworkConnectionIndex'),
    network: entry.needText('@network'),
    connected: entry.flag('IsConnected') ?? false,
    mode: entry.needText('IpAddressAllocationMode'),
    adapter: entry.text('NetworkAdapterType') || 'VMXNET3',
    address: entry.text('IpAddress') || undefined,
    mac: entry.text('MACAddress') || undefined,
  }));
  return { nics, primaryNic: connections.integer('PrimaryNetworkConnectionIndex') ?? nics[0]?.index ?? 0 };
}

export function checkNics(vapp: Pick<VApp, 'networks'>, { nics, primaryNic }: Connections): void {
  const indexes = new Set(nics.map(({ index }) => index));
  if (indexes.size < nics.length || nics.some(({ index }) => index < 0 || index > 9))
    badRequest('Each network connection needs an index of its own, from 0 to 9.');
  if (nics.length > 0 && !indexes.has(primaryNic))
    badRequest('The primary network connection does not exist.');
  for (const nic of nics) {
    const { network, mode, address = '' } = nic;
    const segment = segmentOf(vapp, nic);
    if (!['POOL', 'DHCP', 'MANUAL', 'NONE'].includes(mode)) badRequest(`Invalid allocation mode "${mode}".`);
    if (!segment && !(network === 'none' && mode === 'NONE'))
      badRequest(`The vApp has no network "${network}".`);
    if (segment && mode === 'MANUAL' && !isInSubnet(address, segment.subnet))
      badRequest(`The IP address "${address}" is not valid on network "${network}".`);
  }
}

export function planNics(vcd: Vcd, vm: Vm, connections: Xml): Step {
  const wanted = readNics(connections);
  checkNics(vm.vapp, wanted);
  const hasPrimary = (nics: Nic[]) => nics.some(({ index }) => index === vm.primaryNic);
  if (vm.power !== 'off' && hasPrimary(vm.nics) && !hasPrimary(wanted.nics))
    vcd.wrongState(`The primary NIC of "${vm.name}" cannot be removed. Stop the VM and try again.`);
  return () => {
    vm.nics = withAddresses(vcd, vm.vapp, wanted.nics, vm);
    vm.primaryNic = wanted.primaryNic;
    awaitDhcp(vcd, vm);
  };
}

export function configurationView(subnet: Subnet, FenceMode: string, parent?: VAppNetwork['parent']): Xml {
  const { gateway: Gateway, netmask: Netmask, first: StartAddress, last: EndAddress } = subnet;
  const scope = element(
    'IpScope',
    {},
    fields({ IsInherited: FenceMode === 'bridged', Gateway, Netmask, IsEnabled: true }),
    !subnet.isDhcpOnly &&
      element('IpRanges', {}, element('IpRange', {}, fields({ StartAddress, EndAddress }))),
  );
  return element(
    'Configuration',
    {},
    element('IpScopes', {}, scope),
    parent && reference('ParentNetwork', parent),
    fields({ FenceMode, RetainNetInfoAcrossDeployments: false }),
  );
}

export function networksView(vapp: VApp): Xml {
  return section(
    'NetworkConfigSection',
    vapp,
    link('edit', vapp, '/networkConfigSection/', 'networkConfigSection'),
    vapp.networks.map((network) =>
      element(
        'NetworkConfig',
        { networkName: network.name },
        element('Link', { rel: 'repair', href: new Href(`/api/admin/network/${network.uuid}/action/reset`) }),
        configurationView(network.subnet, network.fenceMode, network.parent),
        fields({ IsDeployed: vapp.deployed }),
      ),
    ),
  );
}

export function nicsView(vm: Vm | TemplateVm): Xml {
  return section(
    'NetworkConnectionSection',
    vm,
    vm.nics.length > 0 && fields({ PrimaryNetworkConnectionIndex: vm.primaryNic }),
    vm.nics.map((nic) =>
      element(
        'NetworkConnection',
        { network: nic.network },
        fields({
          NetworkConnectionIndex: nic.index,
          IpAddress: nic.address,
          IsConnected: nic.connected,
          MACAddress: nic.mac,
          IpAddressAllocationMode: nic.mode,
          NetworkAdapterType: nic.adapter,
        }),
      ),
    ),
    vm.kind === 'vm' && link('edit', vm, '/networkConnectionSection/', 'networkConnectionSection'),
  );
}
