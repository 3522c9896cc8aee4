import type { World } from '../world.ts';
import type { Account, Disk, Entity, Made, Power, VApp, VcdTask, Vm } from './entities.ts';
import { refuse } from './refusal.ts';
import { accounts } from './seed.ts';

/** All that exists on the simulated vCD, and the changes that keep it consistent. */
export class Vcd {
  /** By uuid, in the order made. */
  readonly entities = new Map<string, Entity>();
  readonly tasks = new Map<string, VcdTask>();
  /** The tasks that have not ended. */
  readonly unfinished = new Set<VcdTask>();
  /** Tasks past the organization's limit, each with how to start it. */
  readonly queue = new Map<VcdTask, () => void>();
  /** What was deleted so lately that queries may still list it. */
  departed: Entity[] = [];
  busyAnswers = 0;
  private macs = 0;

  constructor(
    readonly world: World,
    readonly siteId: string,
  ) {}

  get switches() {
    return this.world.settings.vcd;
  }

  get vapps(): VApp[] {
    return [...this.entities.values()].filter((entity) => entity.kind === 'vapp');
  }

  get machines(): Vm[] {
    return [...this.entities.values()].filter((entity) => entity.kind === 'vm');
  }

  isAdministrator(user: Account): boolean {
    return user === accounts.provider || (user !== accounts.colleague && this.switches.orgAdministrator);
  }

  wrongState(message: string): never {
    const status = this.switches.wrongStateStatus;
    refuse(status, status === 400 ? 'BAD_REQUEST' : 'CONFLICT', message);
  }

  /** What every new entity starts with. */
  fresh<Kind extends string>(kind: Kind, name: string, description?: string): Made<Kind> {
    const { now: createdAt } = this.world;
    return { kind, uuid: this.world.uuid(), name, description, createdAt, metadata: new Map(), tasks: [] };
  }

  add<Added extends Entity>(entity: Added): Added {
    this.entities.set(entity.uuid, entity);
    if (entity.kind === 'vm') entity.vapp.machines.push(entity);
    return entity;
  }

  newMac(): string {
    return `005056${(0x10000 + ++this.macs).toString(16).padStart(6, '0')}`.replace(/..(?!$)/g, '$&:');
  }

  setPower(vm: Vm, power: Power): void {
    if (vm.power !== power) this.world.notePower(`urn:vcloud:vm:${vm.uuid}`, power);
    vm.power = power;
  }

  detach(disk: Disk): void {
    const vm = disk.attachedTo;
    if (vm) vm.disks = vm.disks.filter(({ independent }) => independent !== disk);
    disk.attachedTo = undefined;
  }

  /** With all that is in it. Independent disks are only detached. */
  remove(entity: Entity): void {
    if (!this.entities.delete(entity.uuid)) return;
    if (entity.kind === 'vapp') for (const vm of entity.machines) this.remove(vm);
    if (entity.kind === 'disk') this.detach(entity);
    if (entity.kind === 'vm') {
      this.setPower(entity, 'off');
      for (const { independent } of entity.disks) if (independent) this.detach(independent);
      entity.vapp.machines = entity.vapp.machines.filter((vm) => vm !== entity);
    }
    entity.deletedAt = this.world.now;
    this.departed.push(entity);
    this.world.after(this.switches.queryLagMs, () => {
      this.departed = this.departed.filter((other) => other !== entity);
    });
  }
}
