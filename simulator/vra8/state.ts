import type { World } from '../world.ts';
import type { Deployment, Disk, Machine, Nic, Provisioned, Tracker, VraRequest } from './records.ts';
import { externalRegionId } from './seed.ts';

const powerWords = { ON: 'on', OFF: 'off', SUSPEND: 'suspended' };

type With<Thing, Needed extends keyof Thing> = Pick<Thing, Needed> & Partial<Thing>;

/** All that exists on the simulated vRA, and the changes that keep it consistent. */
export class Vra {
  readonly deployments = new Map<string, Deployment>();
  readonly deletedDeployments = new Map<string, Deployment>();
  readonly machines = new Map<string, Machine>();
  readonly disks = new Map<string, Disk>();
  /** Disks that a forced delete took out of vRA and left in vCenter. */
  readonly forgottenDisks = new Map<string, Disk>();
  readonly requests = new Map<string, VraRequest>();
  readonly trackers = new Map<string, Tracker>();
  /** For each machine or disk that an IaaS task is working on, the tasks that wait for it. */
  readonly waitingTasks = new Map<string, (() => void)[]>();
  /** The ids of all that each deployment has ever held, so that a large fleet is not searched for them. */
  private readonly held = new Map<string, Set<string>>();
  private serial = 0;
  private addressSerial = 0;

  constructor(
    readonly world: World,
    readonly orgId: string,
  ) {}

  get switches() {
    return this.world.settings.vra8;
  }

  machinesOf({ id }: Deployment): Machine[] {
    return this.heldBy(id, this.machines);
  }

  disksOf({ diskIds }: Machine): Disk[] {
    return diskIds.flatMap((id) => this.disks.get(id) ?? []);
  }

  disksIn({ id }: Deployment): Disk[] {
    return this.heldBy(id, this.disks);
  }

  /** It comes last in its deployment from now on. */
  noteNewest({ id, deploymentId }: Machine | Disk): void {
    if (deploymentId === undefined) return;
    const ids = this.held.get(deploymentId) ?? new Set();
    ids.delete(id);
    this.held.set(deploymentId, ids.add(id));
  }

  refusesName(name: string): boolean {
    return (
      this.switches.duplicateNames === 'refused' &&
      [...this.deployments.values()].some((other) => other.name === name)
    );
  }

  addDeployment(settings: With<Deployment, 'name' | 'projectId' | 'createdBy'>): Deployment {
    const deployment: Deployment = {
      id: this.world.uuid(),
      ownedBy: settings.createdBy,
      inputs: {},
      createdAt: this.world.now,
      updatedAt: this.world.now,
      status: 'CREATE_SUCCESSFUL',
      requests: [],
      networks: [],
      missing: [],
      ...settings,
    };
    this.deployments.set(deployment.id, deployment);
    return deployment;
  }

  /** The machine is off, and has only its boot disk. */
  addMachine(
    deployment: Deployment,
    settings: With<Machine, 'origin' | 'component' | 'type' | 'cpus' | 'memoryMb'>,
  ): Machine {
    const stem = settings.origin === 'iaas' ? `${settings.component}-mcm` : `${deployment.name}-`;
    const machine: Machine = {
      ...this.newlyProvisioned(),
      projectId: deployment.projectId,
      owner: deployment.ownedBy,
      deploymentId: deployment.id,
      name: stem + String(++this.serial).padStart(6, '0'),
      power: 'OFF',
      nics: settings.nics ?? [this.newNic(0)],
      addressKnownAt: 0,
      diskIds: [],
      cdDriveId: this.world.uuid(),
      snapshots: [],
      ...settings,
    };
    this.machines.set(machine.id, machine);
    this.noteNewest(machine);
    this.addDiskTo(machine, { origin: 'boot', name: `${machine.name}-boot-disk`, sizeGb: 40 });
    return machine;
  }

  newNic(deviceIndex: number, staticAddress?: string): Nic {
    const address = staticAddress ?? this.nextAddress();
    return { id: this.world.uuid(), deviceIndex, address, isStatic: staticAddress !== undefined };
  }

  addDisk(settings: With<Disk, 'origin' | 'name' | 'sizeGb' | 'projectId' | 'owner'>): Disk {
    const disk = { ...this.newlyProvisioned(), persistent: false, ...settings };
    this.disks.set(disk.id, disk);
    this.noteNewest(disk);
    return disk;
  }

  addDiskTo(machine: Machine, settings: With<Disk, 'origin' | 'name' | 'sizeGb'>): Disk {
    const { projectId, owner, deploymentId, externalRegionId } = machine;
    const disk = this.addDisk({ projectId, owner, deploymentId, externalRegionId, ...settings });
    this.attach(machine, disk);
    return disk;
  }

  attach(machine: Machine, disk: Disk, slot = this.freeSlot(machine)): void {
    Object.assign(disk, { machineId: machine.id, slot });
    machine.diskIds.push(disk.id);
  }

  detach(disk: Disk): void {
    const machine = this.machines.get(disk.machineId ?? '');
    if (machine) machine.diskIds = machine.diskIds.filter((id) => id !== disk.id);
    disk.machineId = undefined;
    if (disk.origin === 'iaas' || this.switches.detachedDisksStayInCatalogDeployment) return;
    Object.assign(disk, { origin: 'iaas', deploymentId: undefined, component: undefined });
  }

  removeDisk(disk: Disk): void {
    this.detach(disk);
    this.disks.delete(disk.id);
  }

  setPower(machine: Machine, power: Machine['power']): void {
    if (machine.power === power) return;
    this.world.notePower(machine.id, powerWords[power]);
    Object.assign(machine, { power, guestOff: false });
    if (power !== 'ON') return;
    if (machine.origin === 'iaas') machine.addressKnownAt = this.world.now + this.switches.addressLagMs;
    if (this.switches.addressesChangeAtPowerOn)
      for (const nic of machine.nics) if (!nic.isStatic) nic.address = this.nextAddress();
  }

  powerOf({ power }: Machine): string {
    return powerWords[power];
  }

  /** The guest reports it, so a machine that is off has none. */
  addressOf(machine: Machine, nic = machine.nics[0]): string | undefined {
    return machine.power === 'ON' && this.world.now >= machine.addressKnownAt ? nic?.address : undefined;
  }

  removeMachine(machine: Machine): void {
    for (const disk of this.disksOf(machine)) {
      if (disk.persistent && !this.switches.persistentIgnored) this.detach(disk);
      else this.removeDisk(disk);
    }
    this.machines.delete(machine.id);
  }

  empty(deployment: Deployment): void {
    for (const disk of this.disksIn(deployment)) {
      if (disk.machineId) Object.assign(disk, { deploymentId: undefined, component: undefined });
      else this.removeDisk(disk);
    }
    for (const machine of this.machinesOf(deployment)) this.removeMachine(machine);
    Object.assign(deployment, { networks: [], missing: [] });
  }

  removeDeployment(deployment: Deployment): void {
    this.empty(deployment);
    this.deployments.delete(deployment.id);
    if (this.switches.remembersDeletions) this.deletedDeployments.set(deployment.id, deployment);
    for (const request of deployment.requests) {
      request.abort();
      if (!this.switches.requestsOutliveDeployment) this.requests.delete(request.id);
    }
  }

  private heldBy<Thing extends Machine | Disk>(deploymentId: string, things: Map<string, Thing>): Thing[] {
    const everHeld = [...(this.held.get(deploymentId) ?? [])].flatMap((id) => things.get(id) ?? []);
    return everHeld.filter((thing) => thing.deploymentId === deploymentId);
  }

  private newlyProvisioned(): Omit<Provisioned, 'name' | 'projectId' | 'owner'> {
    const { world } = this;
    return {
      id: world.uuid(),
      externalRegionId,
      tags: [],
      customProperties: {},
      provisioningStatus: 'READY',
      createdAt: world.now,
    };
  }

  /** From the upper half of the network, which leaves the lower half to static addresses. */
  private nextAddress(): string {
    const serial = ++this.addressSerial;
    return `10.20.${128 + (Math.floor(serial / 250) % 128)}.${(serial % 250) + 1}`;
  }

  private freeSlot(machine: Machine): Disk['slot'] {
    const scsiController = 'SCSI_Controller_0';
    const taken = this.disksOf(machine).flatMap(({ slot }) =>
      slot?.scsiController === scsiController ? slot.unitNumber : [],
    );
    let unit = 0;
    while (taken.includes(`${unit}`)) unit++;
    return { scsiController, unitNumber: `${unit}` };
  }
}
