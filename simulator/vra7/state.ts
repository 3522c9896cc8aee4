import type { World } from '../world.ts';
import {
  type Deployment,
  deploymentIdOf,
  type Disk,
  type Ending,
  isDeployment,
  isMachine,
  type Machine,
  type Power,
  type Request,
  type Resource,
} from './records.ts';
import { accounts, type Group, groups } from './seed.ts';
import type { Switches } from './switches.ts';

/** One installation: its resources and requests, and the changes that every action is made of. */
export class Vra {
  readonly resources = new Map<string, Resource>();
  readonly requests = new Map<string, Request>();
  readonly destroyedIds = new Set<string>();
  private readonly actionIds = new Map<string, string>();
  private serials = 0;

  constructor(
    readonly world: World,
    readonly catalogServiceId: string,
  ) {}

  get switches(): Switches {
    return this.world.settings.vra7;
  }

  get visibleGroups(): Group[] {
    return groups.filter(({ name }) => !this.switches.hiddenGroups.includes(name));
  }

  get visibleResources(): Resource[] {
    return [...this.resources.values()].filter((resource) => {
      const { group, owner } = this.deploymentOf(resource);
      const isShown = this.switches.role === 'CSP_SUPPORT' || owner === accounts.tenure.username;
      return isShown && this.visibleGroups.includes(group);
    });
  }

  get machines(): Machine[] {
    return [...this.resources.values()].filter(isMachine);
  }

  nextSerial(): number {
    return ++this.serials;
  }

  /** They differ from one installation to the next. */
  actionIdOf(binding: string): string {
    const id = this.actionIds.get(binding) ?? this.world.uuid();
    this.actionIds.set(binding, id);
    return id;
  }

  deploymentOf(resource: Resource): Deployment {
    return isDeployment(resource) ? resource : (this.resources.get(resource.deploymentId) as Deployment);
  }

  childrenOf({ id }: Resource): Resource[] {
    return [...this.resources.values()].filter((child) => !isDeployment(child) && child.deploymentId === id);
  }

  machinesOf(deployment: Deployment, component?: string): Machine[] {
    return this.childrenOf(deployment)
      .filter(isMachine)
      .filter((machine) => machine.component === (component ?? machine.component));
  }

  openRequestsOn({ id }: Resource): Request[] {
    return [...this.requests.values()].filter(
      ({ about, endedAt }) => endedAt === undefined && 'resource' in about && about.resource.id === id,
    );
  }

  /** Whether any request is at work in the resource's deployment. One that parked its machine is not. */
  isBusy(resource: Resource): boolean {
    const deployment = this.resources.get(deploymentIdOf(resource));
    if (!deployment) return false;
    if (this.requests.get(deployment.requestId)?.endedAt === undefined) return true;
    return [deployment, ...this.childrenOf(deployment)].some((each) =>
      this.openRequestsOn(each).some((request) => !isMachine(each) || each.parked?.request !== request),
    );
  }

  newDisk(sizeGb: number, label: string | null, siblings: Disk[]): Disk {
    const serial = Math.max(0, ...siblings.map((disk) => disk.serial)) + 1;
    return { externalId: `6000C29${this.world.uuid().slice(7)}`, serial, label, sizeGb };
  }

  setPower(machine: Machine, power: Power): void {
    if (machine.power === power) return;
    machine.power = power;
    this.world.notePower(machine.id, power);
  }

  restart(machine: Machine): void {
    this.setPower(machine, 'off');
    this.setPower(machine, 'on');
  }

  remove(resource: Resource): void {
    for (const child of this.childrenOf(resource)) this.remove(child);
    if (isMachine(resource)) this.unpark(resource, 'PROVIDER_FAILED', 'The machine was destroyed.');
    this.resources.delete(resource.id);
    this.destroyedIds.add(resource.id);
  }

  /** A request ends once. */
  end(request: Request, state: Ending, details?: string): void {
    if (request.endedAt === undefined) Object.assign(request, { state, details, endedAt: this.world.now });
  }

  unpark(machine: Machine, state: Ending, details?: string): void {
    if (machine.parked) this.end(machine.parked.request, state, details);
    machine.parked = undefined;
  }
}
