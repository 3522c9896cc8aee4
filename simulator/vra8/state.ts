import type { World } from '../world.ts';

export type Json = Record<string, unknown>;

export interface Deployment {
  id: string;
  name: string;
  description?: string;
  projectId: string;
  catalogItemId: string;
  catalogItemVersion: string;
  inputs: Json;
  createdBy: string;
  createdAt: number;
  updatedAt: number;
  status: string;
  requests: VraRequest[];
  networks: { id: string; name: string }[];
  /** The resources as they were before the last change, which reads go on showing for a moment. */
  stale?: { resources: Json[]; until: number };
}

export interface Machine {
  id: string;
  deploymentId: string;
  /** Its name in the template, such as `Web[0]`. */
  component: string;
  name: string;
  type: 'Cloud.Machine' | 'Cloud.vSphere.Machine';
  power: 'ON' | 'OFF' | 'SUSPEND';
  cpus: number;
  memoryMb: number;
  address: string;
  tags: { key: string; value: string }[];
  createdAt: number;
  diskIds: string[];
}

export interface Disk {
  id: string;
  name: string;
  sizeGb: number;
  boot: boolean;
  machineId?: string;
  /** Set for a disk that its template declares, which is then a resource of its own. */
  resource?: { id: string; name: string };
}

export interface VraRequest {
  id: string;
  name: string;
  actionId?: string;
  deploymentId: string;
  resourceIds: string[];
  inputs: Json;
  requestedBy: string;
  status: string;
  details?: string;
  createdAt: number;
  updatedAt: number;
  completedAt?: number;
  /** Set while it waits for an approver. */
  decide?: (approved: boolean) => void;
  abort: () => void;
}

const powerWords = { ON: 'on', OFF: 'off', SUSPEND: 'suspended' };

/** All that exists on the simulated vRA, and the changes that keep it consistent. */
export class Vra {
  readonly deployments = new Map<string, Deployment>();
  readonly machines = new Map<string, Machine>();
  readonly disks = new Map<string, Disk>();
  readonly requests = new Map<string, VraRequest>();
  private serial = 0;

  constructor(readonly world: World) {}

  get switches() {
    return this.world.settings.vra8;
  }

  machinesOf({ id }: Deployment): Machine[] {
    return [...this.machines.values()].filter(({ deploymentId }) => deploymentId === id);
  }

  disksOf({ diskIds }: Machine): Disk[] {
    return diskIds.flatMap((id) => this.disks.get(id) ?? []);
  }

  addMachine(
    deployment: Deployment,
    settings: Pick<Machine, 'component' | 'type' | 'cpus' | 'memoryMb'>,
  ): Machine {
    const serial = ++this.serial;
    const machine: Machine = {
      ...settings,
      id: this.world.uuid(),
      deploymentId: deployment.id,
      name: `${deployment.name}-${String(serial).padStart(6, '0')}`,
      power: 'OFF',
      address: `10.20.${Math.floor(serial / 250) % 250}.${(serial % 250) + 1}`,
      tags: [],
      createdAt: this.world.now,
      diskIds: [],
    };
    this.machines.set(machine.id, machine);
    this.addDisk(machine, { name: `${machine.name}-boot-disk`, sizeGb: 40, boot: true });
    this.setPower(machine, 'ON');
    return machine;
  }

  addDisk(machine: Machine, settings: Omit<Disk, 'id' | 'machineId'>): Disk {
    const disk = { ...settings, id: this.world.uuid(), machineId: machine.id };
    this.disks.set(disk.id, disk);
    machine.diskIds.push(disk.id);
    return disk;
  }

  setPower(machine: Machine, power: Machine['power']): void {
    if (machine.power !== power) this.world.notePower(machine.id, powerWords[power]);
    machine.power = power;
  }

  powerOf({ power }: Machine): string {
    return powerWords[power];
  }

  removeMachine(machine: Machine): void {
    for (const id of machine.diskIds) this.disks.delete(id);
    this.machines.delete(machine.id);
  }

  empty(deployment: Deployment): void {
    for (const machine of this.machinesOf(deployment)) this.removeMachine(machine);
    deployment.networks = [];
  }

  removeDeployment(deployment: Deployment): void {
    this.empty(deployment);
    this.deployments.delete(deployment.id);
    for (const request of deployment.requests) {
      request.abort();
      if (!this.switches.requestsOutliveDeployment) this.requests.delete(request.id);
    }
  }
}
