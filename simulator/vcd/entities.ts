import type { Refusal } from './refusal.ts';

export interface Named<Kind extends string = string> {
  kind: Kind;
  uuid: string;
  name: string;
}

export interface Account extends Named<'user'> {
  org: Named<'org'>;
  password?: string;
}

export type StorageProfile = Named<'vdcstorageProfile'>;

/** A sizing policy fixes the numbers that it has. */
export interface Policy extends Named<'vdcComputePolicy'> {
  isSizing: boolean;
  fixes: Partial<Omit<Hardware, 'disks'>>;
}

export interface Policies {
  sizing?: Policy;
  placement?: Policy;
}

export interface Vdc extends Named<'vdc'> {
  policies: Policy[];
  networks: OrgNetwork[];
  profiles: StorageProfile[];
  defaultProfile: StorageProfile;
}

/** `first` and `last` bound its static pool. */
export interface Subnet {
  gateway: string;
  netmask: string;
  first: string;
  last: string;
  /** It has no static pool, and that range is its DHCP server's. */
  isDhcpOnly?: boolean;
}

export interface OrgNetwork extends Named<'network'> {
  subnet: Subnet;
}

export interface VAppNetwork extends OrgNetwork {
  fenceMode: string;
  parent?: OrgNetwork;
}

export interface Nic {
  index: number;
  /** The name of a vApp network, or `none`. */
  network: string;
  connected: boolean;
  mode: string;
  adapter: string;
  address?: string;
  mac?: string;
}

export interface Slot {
  adapter: number;
  bus: number;
  unit: number;
}

/** An entry of a machine's DiskSection: an internal disk, or with `independent` an attachment. */
export interface VmDisk extends Slot {
  sizeMb: number;
  profile?: StorageProfile;
  independent?: Disk;
}

/** Its list of disks is replaced, never changed in place, so that snapshots and templates can share it. */
export interface Hardware {
  cpus: number;
  coresPerSocket: number;
  memoryMb: number;
  disks: VmDisk[];
}

export interface Connections {
  nics: Nic[];
  primaryNic: number;
}

/** What a copy of a machine takes from its source. */
export interface Blueprint extends Hardware, Connections {
  hotAdd: { cpu: boolean; memory: boolean };
  customization: Record<string, string>;
  properties?: Property[];
}

export type TemplateVm = Named<'templateVm'> & Blueprint;

export interface Template extends Named<'vapptemplate'> {
  item: Named<'catalogitem'>;
  machines: TemplateVm[];
}

export interface MetadataValue {
  type: string;
  value: string;
  /** Set for the SYSTEM domain. */
  visibility?: string;
}

export interface Property {
  /** The class and instance of its product section, which are part of the name that the guest sees. */
  class?: string;
  instance?: string;
  key: string;
  default?: string;
  value?: string;
  isConfigurable: boolean;
  isPassword: boolean;
}

/** What the operating system has been told, by the time that it has started. */
export interface Guest {
  addresses: string[];
  hostname?: string;
  password?: string;
  domain?: string;
  script?: string;
  cloudInit?: string;
  properties: Record<string, string>;
}

export interface Snapshot extends Named<'vmSnapshot'> {
  createdAt: number;
  poweredOn: boolean;
  hardware: Hardware;
}

export interface Made<Kind extends string> extends Named<Kind> {
  description?: string;
  createdAt: number;
  deletedAt?: number;
  metadata: Map<string, MetadataValue>;
  tasks: VcdTask[];
}

export type Creation = 'unresolved' | 'failed' | 'done';
export type Power = 'on' | 'off' | 'suspended';

export interface VApp extends Made<'vapp'> {
  vdc: Vdc;
  owner: Account;
  creation: Creation;
  deployed: boolean;
  machines: Vm[];
  networks: VAppNetwork[];
  runtimeLeaseSeconds: number;
  storageLeaseSeconds: number;
  /** The runtime lease while it is deployed, and otherwise the storage lease. */
  runningLease?: { endsAt: number };
  expired?: boolean;
  properties?: Property[];
}

export interface Vm extends Made<'vm'>, Blueprint {
  vapp: VApp;
  power: Power;
  deployed: boolean;
  profile: StorageProfile;
  startup?: { order: number; delay: number };
  needsCustomization: boolean;
  customizationStatus: string;
  policies: Policies;
  extraConfig: Record<string, string>;
  guest?: Guest;
  snapshots: Snapshot[];
  /** The one of them that was last taken or reverted to, which is all that the XML API shows. */
  snapshot?: Snapshot;
}

export interface Disk extends Made<'disk'> {
  vdc: Vdc;
  owner: Account;
  creation: Creation;
  sizeMb: number;
  busType: string;
  busSubType: string;
  profile: StorageProfile;
  attachedTo?: Vm;
}

export type Entity = VApp | Vm | Disk;

export interface VcdTask extends Named<'task'> {
  operation: string;
  owner: Entity;
  holds: Named[];
  user: Account;
  status: string;
  startedAt: number;
  endedAt?: number;
  error?: Refusal;
  cancelRequested: boolean;
  cancel(): void;
  /** Set while it waits for an approver. */
  decide?: (approved: boolean) => void;
}

export function machinesOf(target: VApp | Vm): Vm[] {
  return target.kind === 'vm' ? [target] : [...target.machines];
}

export function vappOf(target: VApp | Vm): VApp {
  return target.kind === 'vm' ? target.vapp : target;
}

/** What has the owner and the VDC. */
export function holderOf(entity: Entity): VApp | Disk {
  return entity.kind === 'vm' ? entity.vapp : entity;
}
