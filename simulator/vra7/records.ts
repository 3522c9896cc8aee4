// What the simulated installation keeps.
import type { CatalogItem, Group } from './seed.ts';

export type Json = Record<string, unknown>;
export type Power = 'on' | 'off' | 'suspended';

interface Entity {
  id: string;
  name: string;
  description: string | null;
  createdAt: number;
  /** The request that made it. */
  requestId: string;
}

export interface Deployment extends Entity {
  type: 'composition.resource.type.deployment';
  item: CatalogItem;
  group: Group;
  owner: string;
  leaseEnd?: number;
  isExpired: boolean;
  /** What was asked of each component, which a Scale Out repeats. */
  settings: Record<string, MachineSettings>;
}

export interface MachineSettings {
  cpus: number;
  memoryMb: number;
  diskSizes: number[];
  /** Its machines are called this and a number. */
  prefix: string;
  properties: Json;
}

export interface Disk {
  externalId: string;
  /** Counts the machine's disks in the order that they were made. */
  serial: number;
  label: string | null;
  sizeGb: number;
}

export interface Hardware {
  cpus: number;
  memoryMb: number;
  disks: Disk[];
}

export interface Snapshot {
  id: string;
  name: string;
  parentId?: string;
  takenAt: number;
  hasMemory: boolean;
  hardware: Hardware;
}

export interface Machine extends Entity, Hardware {
  type: 'Infrastructure.Virtual';
  deploymentId: string;
  component: string;
  /** The IaaS service's id for it, which no address takes. */
  machineId: string;
  serial: number;
  power: Power;
  /** Such as `TurningOn`, shown in place of its power. */
  transition?: string;
  addressAt: number;
  /** In place of the one that follows from its serial. */
  address?: string;
  properties: Json;
  snapshots: Snapshot[];
  currentSnapshotId?: string;
  snapshotsTaken: number;
  /** A Reconfigure that failed, and waits to be executed again or cancelled. */
  parked?: { request: Request; change: () => void };
  /** What reads show until the catalog has caught up. */
  stale?: { until: number; machine: Machine };
}

export interface Network extends Entity {
  type: 'Infrastructure.Network.Network.Existing';
  deploymentId: string;
}

export type Resource = Deployment | Machine | Network;

export type Ending =
  'SUCCESSFUL' | 'PARTIALLY_SUCCESSFUL' | 'PROVIDER_FAILED' | 'PRE_REJECTED' | 'POST_REJECTED';

export interface Request {
  id: string;
  number: number;
  user: string;
  group: Group;
  description: string | null;
  reasons: string | null;
  data: Json;
  about: { item: CatalogItem } | { resource: Resource; action: { id: string; name: string } };
  state: 'PENDING_PRE_APPROVAL' | 'IN_PROGRESS' | 'PENDING_POST_APPROVAL' | Ending;
  details?: string;
  createdAt: number;
  endedAt?: number;
  /** Set while it waits for an approver. */
  decide?: (isApproved: boolean) => void;
}

export const isMachine = (resource: Resource): resource is Machine =>
  resource.type === 'Infrastructure.Virtual';

export const isDeployment = (resource: Resource): resource is Deployment =>
  resource.type === 'composition.resource.type.deployment';

export const deploymentIdOf = (resource: Resource) =>
  isDeployment(resource) ? resource.id : resource.deploymentId;

export const storageOf = ({ disks }: Machine) => disks.reduce((total, { sizeGb }) => total + sizeGb, 0);

export const macAddressOf = ({ serial }: Machine) =>
  `00:50:56:b6:${(serial + 0x10000).toString(16).replace(/^.(..)(..)$/, '$1:$2')}`;
