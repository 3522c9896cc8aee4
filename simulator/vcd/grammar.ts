// The order and count of children that the schemas ask of a request.
import { badRequest } from './refusal.ts';
import type { Xml } from './xml.ts';

const optional = (names: string, prefix = '') => names.replace(/\w+/g, `${prefix}$&?`);

export const customizationFields = `Enabled ChangeSid VirtualMachineId JoinDomainEnabled UseOrgSettings DomainName
  DomainUserName DomainUserPassword MachineObjectOU AdminPasswordEnabled AdminPasswordAuto AdminPassword
  AdminAutoLogonEnabled AdminAutoLogonCount ResetPasswordRequired CustomizationScript ComputerName`;

const creation = 'Description? VAppParent? InstantiationParams?';
const compose = `${creation} SourcedItem* CreateItem* AllEULAsAccepted?`;
const entity = 'Link* Description? Tasks? Files?';
const vm = `${entity} VAppParent? Section* DateCreated? VAppScopedLocalId? VmCapabilities? StorageProfile?
  VdcComputePolicy? ComputePolicy? BootOptions? Media?`;
const item = [
  optional('Address AddressOnParent AllocationUnits AutomaticAllocation AutomaticDeallocation', 'rasd:'),
  'rasd:Caption? rasd:ChangeableType? rasd:ConfigurationName? rasd:Connection* rasd:ConsumerVisibility?',
  'rasd:Description? rasd:ElementName rasd:Generation? rasd:HostResource* rasd:InstanceID',
  optional('Limit MappingBehavior OtherResourceType Parent PoolID Reservation ResourceSubType', 'rasd:'),
  optional('ResourceType VirtualQuantity VirtualQuantityUnits Weight', 'rasd:'),
  'vmw:CoresPerSocket? Link*',
].join(' ');

/** `?` is at most one, `*` any number, and `Section` any section. What is not listed is not looked into. */
const childrenOf: Record<string, string> = {
  ComposeVAppParams: compose,
  RecomposeVAppParams: `${compose} DeleteItem* ReconfigureItem*`,
  InstantiateVAppTemplateParams: `${creation} Source IsSourceDelete? SourcedItem* AllEULAsAccepted?`,
  InstantiationParams: 'Section*',
  SourcedItem: `Source VmGeneralParams? VAppScopedLocalId? InstantiationParams? NetworkAssignment* StorageProfile?
    VdcComputePolicy? ComputePolicy? LocalityParams? VmCapabilities?`,
  VmGeneralParams: optional('Name Description NeedsCustomization RegenerateBiosUuid'),
  Vm: vm,
  CreateItem: vm,
  ReconfigureItem: vm,
  ComputePolicy: `Link* ${optional('VmPlacementPolicy VmPlacementPolicyFinal VmSizingPolicy VmSizingPolicyFinal')}`,
  VmCapabilities: 'Link* MemoryHotAddEnabled? CpuHotAddEnabled?',
  VmSpecSection: `ovf:Info OsType? NumCpus? NumCoresPerSocket? CpuResourceMhz? MemoryResourceMb? MediaSection?
    DiskSection? HardwareVersion VmToolsVersion? ToolsGuestOsId? VirtualCpuType? TimeSyncWithHost?`,
  MemoryResourceMb: 'Configured Reservation? Limit? SharesLevel? Shares?',
  DiskSection: 'DiskSettings*',
  DiskSettings: `DiskId? SizeMb UnitNumber BusNumber AdapterType ThinProvisioned Disk? StorageProfile?
    overrideVmDefault? iops? VirtualQuantityUnit? VirtualQuantity?`,
  'ovf:VirtualHardwareSection': 'ovf:Info ovf:System? ovf:Item* vmw:ExtraConfig* Link*',
  'ovf:Item': item,
  Item: item,
  NetworkConfigSection: 'ovf:Info Link* NetworkConfig*',
  NetworkConfig: 'Link* Description? Configuration IsDeployed?',
  Configuration: `BackwardCompatibilityMode? IpScope? IpScopes? ParentNetwork? FenceMode
    RetainNetInfoAcrossDeployments? Features? SyslogServerSettings? RouterInfo? AdvancedNetworkingEnabled?
    SubInterface? DistributedInterface? GuestVlanAllowed? Connected?`,
  IpScopes: 'IpScope*',
  IpScope: `IsInherited Gateway? Netmask? SubnetPrefixLength? Dns1? Dns2? DnsSuffix? IsEnabled? IpRanges?
    AllocatedIpAddresses? SubAllocations?`,
  NetworkConnectionSection: 'ovf:Info PrimaryNetworkConnectionIndex? NetworkConnection* Link*',
  NetworkConnection: `NetworkConnectionIndex IpAddress? ExternalIpAddress? IsConnected MACAddress?
    IpAddressAllocationMode NetworkAdapterType?`,
  GuestCustomizationSection: `ovf:Info ${optional(customizationFields)} Link*`,
  LeaseSettingsSection: `ovf:Info Link* DeploymentLeaseInSeconds? StorageLeaseInSeconds?
    DeploymentLeaseExpiration? StorageLeaseExpiration?`,
  'ovf:StartupSection': 'ovf:Info ovf:Item* Link*',
  DeployVAppParams: '',
  UndeployVAppParams: 'UndeployPowerAction?',
  CreateSnapshotParams: 'Description?',
  DiskCreateParams: 'Disk Locality?',
  Disk: `${entity} StorageProfile? Owner?`,
  DiskAttachOrDetachParams: 'Disk BusNumber? UnitNumber?',
  Metadata: 'Link* MetadataEntry*',
  MetadataEntry: 'Link* Domain? Key TypedValue',
  MetadataValue: 'Link* Domain? TypedValue',
  TypedValue: 'Value',
  Owner: 'Link* User',
};

export function checkOrder({ name, children }: Xml): void {
  const grammar = childrenOf[name];
  if (grammar === undefined) return;
  let next = 0;
  const invalid = (expected: string) =>
    badRequest(
      `Bad request: cvc-complex-type.2.4.a: Invalid content was found in '${name}', starting with ` +
        `'${children[next]?.name ?? 'its end'}'. ${expected} is expected.`,
    );

  for (const [, wanted = '', count] of grammar.matchAll(/([\w:]+)([?*]?)/g)) {
    const fits = (found = '') =>
      wanted === 'Section' ? /^(ovf:)?\w+Section$/.test(found) : found === wanted;
    const first = next;
    while (fits(children[next]?.name) && (count === '*' || next === first)) next++;
    if (!count && next === first) invalid(`'${wanted}'`);
  }
  if (next < children.length) invalid('No such element');
  // A startup section's items share only their name with those of the hardware.
  if (name !== 'ovf:StartupSection') children.forEach(checkOrder);
}
