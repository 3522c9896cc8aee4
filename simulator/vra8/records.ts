// What the simulated vRA keeps about each thing.
import type { Template } from './templates.ts';

export type Json = Record<string, unknown>;

export interface Tag {
  key: string;
  value: string;
}

export interface Deployment {
  id: string;
  name: string;
  description?: string;
  projectId: string;
  /** Unset for a deployment made through the IaaS API. */
  template?: Template;
  /** What comes from the catalog also names the blueprint behind its item. */
  source?: {
    catalogItemId?: string;
    catalogItemVersion?: string;
    blueprintId?: string;
    blueprintVersion?: string;
  };
  inputs: Json;
  createdBy: string;
  ownedBy: string;
  createdAt: number;
  updatedAt: number;
  status: string;
  lease?: { endsAt: number; expired: boolean };
  requests: VraRequest[];
  networks: { id: string; name: string }[];
  /** Machines that were deleted in vCenter, as vRA last saw them. */
  missing: Json[];
  /** The resources as they were before the last change, which reads go on showing for a moment. */
  stale?: { resources: Json[]; until: number };
}

/** What machines and disks have in common. */
export interface Provisioned {
  id: string;
  name: string;
  description?: string;
  projectId: string;
  owner: string;
  externalRegionId: string;
  tags: Tag[];
  customProperties: Record<string, string>;
  /** SUSPEND means that it is being destroyed. */
  provisioningStatus: 'PROVISIONING' | 'READY' | 'SUSPEND';
  createdAt: number;
}

export interface Size {
  cpus: number;
  memoryMb: number;
}

export interface Machine extends Provisioned, Size {
  deploymentId: string;
  origin: 'template' | 'iaas';
  /** Its name in the template, such as `Web[0]`, or the name that the IaaS caller asked for. */
  component: string;
  type: 'Cloud.Machine' | 'Cloud.vSphere.Machine';
  /** An update cannot change it, and makes the machine again. */
  image?: string;
  power: 'ON' | 'OFF' | 'SUSPEND';
  /** Set while it is off because its guest shut down, which only the IaaS API tells apart. */
  guestOff?: boolean;
  cores?: number;
  nics: Nic[];
  /** When the guest reports its addresses. */
  addressKnownAt: number;
  bootConfig?: { content?: string };
  diskIds: string[];
  cdDriveId: string;
  snapshots: Snapshot[];
  currentSnapshotId?: string;
}

export interface Nic {
  id: string;
  deviceIndex: number;
  address: string;
  isStatic: boolean;
}

export interface Snapshot extends Size {
  id: string;
  name: string;
  description?: string;
  createdAt: number;
  withMemory: boolean;
  diskIds: string[];
  power: Machine['power'];
}

export interface Disk extends Provisioned {
  origin: 'boot' | 'template' | 'action' | 'iaas';
  sizeGb: number;
  persistent: boolean;
  deploymentId?: string;
  machineId?: string;
  /** Where it is attached, or was last. */
  slot?: { scsiController: string; unitNumber: string };
  /** Set for a disk that is a resource of its own in its deployment. */
  component?: string;
}

export interface VraRequest {
  id: string;
  name: string;
  actionId?: string;
  deploymentId: string;
  resourceIds: string[];
  inputs: Json;
  /** What the template declares. Every template here has one output, the names of its machines. */
  outputs?: Json;
  requestedBy: string;
  status: string;
  details?: string;
  dismissed?: boolean;
  events: { id: string; name: string; details?: string; at: number }[];
  createdAt: number;
  updatedAt: number;
  completedAt?: number;
  /** Set while it waits for an approver. */
  decide?: (approved: boolean) => void;
  abort: () => void;
}

export interface Tracker {
  id: string;
  name: string;
  status: 'INPROGRESS' | 'FINISHED' | 'FAILED';
  message?: string;
  resources?: string[];
  deploymentId?: string;
}

/** Why a change failed, or nothing if it was made. */
export type Failure = string | undefined;
