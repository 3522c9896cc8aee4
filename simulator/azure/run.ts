// Runs a deployment: each resource once those that it depends on are there. A failure rolls nothing back.
import type { Task } from '../world.ts';
import { isMachine, nicsOf } from './compute.ts';
import { type Fields, fieldsAt, same, textAt } from './json.ts';
import { ArmError, invalidTemplate, refusalOf } from './refusal.ts';
import { putResource } from './resources.ts';
import { type Cloud, type Deployment, nameIn, type Step, typeIn } from './state.ts';
import {
  bodyOf,
  called,
  type Declaration,
  expandNested,
  type Expansion,
  isNested,
} from './template/expand.ts';
import { forHistory, valueOfOutput } from './template/parameters.ts';
import { NotYetKnown } from './template/scope.ts';
import { deploymentView, resourceView } from './views.ts';

/** Machines take a whole task's time, and all else this share of it. */
const SHARE_OF_OTHERS = 0.1;

type Outline = Pick<Deployment, 'id' | 'tags' | 'mode' | 'correlationId' | 'isNested'>;

export class Run {
  readonly record: Deployment;
  private waiting: Declaration[];
  private readonly steps = new Map<Declaration, Step>();
  private readonly nested: Run[] = [];

  /** A fault of the task strikes the first machine. */
  constructor(
    private readonly cloud: Cloud,
    outline: Outline,
    private readonly expansion: Expansion,
    private readonly task: Task,
    private readonly onEnd: (record: Deployment) => void,
    /** Set if the template is evaluated in the scope of the one around it. */
    private readonly outer?: Run,
  ) {
    const { template, scope, declarations } = expansion;
    const parameters = forHistory(template, 'parameters', (name) => scope.parameter(name));
    this.waiting = task.fault?.do === 'no-effect' ? [] : declarations;
    this.record = {
      ...outline,
      state: 'Accepted',
      timestamp: cloud.world.time,
      parameters,
      steps: [],
      cancel: () => this.cancel(),
    };
    cloud.deployments.set(outline.id.toLowerCase(), this.record);
    cloud.world.after(0, () => this.advance());
  }

  private cancel(): void {
    if (!this.record.cancel) return;
    this.end('Canceled');
    for (const run of this.nested) run.cancel();
  }

  private advance(): void {
    if (!this.record.cancel) return;
    this.record.state = 'Running';
    const isReady = ({ dependsOn }: Declaration) => dependsOn.every((name) => this.isDone(name));
    this.waiting = this.waiting.filter((declaration) => !(isReady(declaration) && this.start(declaration)));
    if (![...this.steps.values()].some(({ state }) => state === 'Running')) this.conclude();
  }

  private isDone(name: string): boolean {
    return called(name, this.expansion.declarations).every(
      (each) => this.steps.get(each)?.state === 'Succeeded',
    );
  }

  /** False if it refers to something that is not finished. */
  private start(declaration: Declaration): boolean {
    const { world } = this.cloud;
    const step: Step = { kind: 'Create', target: declaration.id, state: 'Running', startedAt: world.now };
    const finish = (error?: ArmError) => {
      Object.assign(step, { state: error ? 'Failed' : 'Succeeded', error, endedAt: world.now });
      // A deployment ends later than its modules do.
      world.after(isNested(declaration) ? 1 : 0, () => this.advance());
    };
    try {
      const refusal = refusalOf(() =>
        isNested(declaration)
          ? (step.nested = this.startNested(declaration, finish))
          : this.startResource(declaration, finish),
      );
      if (refusal) finish(refusal);
    } catch (error) {
      if (error instanceof NotYetKnown) return false;
      throw error;
    }
    this.steps.set(declaration, step);
    this.record.steps.push(step);
    return true;
  }

  private startNested(declaration: Declaration, finish: (error?: ArmError) => void): Deployment {
    const { id } = declaration;
    if (this.cloud.deployments.get(id.toLowerCase())?.cancel)
      throw new ArmError(409, 'DeploymentActive', `The deployment '${nameIn(id)}' is still active.`);
    const inner = expandNested(this.expansion, declaration, { reference: this.reference });
    const outline = {
      id,
      tags: {},
      mode: 'Incremental',
      correlationId: this.record.correlationId,
      isNested: true,
    };
    const onEnd = ({ state, error }: Deployment) =>
      finish(
        state === 'Succeeded'
          ? undefined
          : (error ?? new ArmError(409, 'DeploymentCanceled', 'It was canceled.')),
      );
    const run = new Run(
      this.cloud,
      outline,
      inner,
      this.task,
      onEnd,
      inner.scope === this.expansion.scope ? this : undefined,
    );
    this.nested.push(run);
    return run.record;
  }

  private startResource(declaration: Declaration, finish: (error?: ArmError) => void): void {
    const { cloud, task } = this;
    const { id } = declaration;
    const body = bodyOf(this.expansion, declaration, { reference: this.reference });
    const isVm = same(typeIn(id), 'Microsoft.Compute/virtualMachines');
    const fault = isVm && task.fault?.do === 'fail' ? task.fault : undefined;
    if (fault) task.fault = undefined;
    const isDoomed = fault !== undefined || cloud.switches.failingResources.includes(nameIn(id));

    const make = () =>
      refusalOf(() => {
        if (isDoomed) this.fail(id, body, isVm, fault?.message ?? `${nameIn(id)} could not be allocated.`);
        putResource(cloud, id, body, this.record.correlationId);
      });
    const { lateArrivals } = cloud.switches;
    const early = lateArrivals ? undefined : make();
    cloud.world.after(isVm ? task.ms : SHARE_OF_OTHERS * cloud.world.settings.taskMs, () =>
      finish(lateArrivals ? make() : early),
    );
  }

  private fail(id: string, body: Fields, isVm: boolean, message: string): never {
    const { cloud } = this;
    const vm =
      isVm && cloud.switches.failedMachineStays
        ? putResource(cloud, id, body, this.record.correlationId)
        : undefined;
    if (isMachine(vm)) vm.state = 'Failed';
    for (const entry of nicsOf({ properties: fieldsAt(body, 'properties') })) {
      const nic = cloud.find(textAt(entry, 'id'));
      if (nic) nic.reservedUntil = cloud.world.now + cloud.switches.nicReservedMs;
    }
    const wrapper = "The resource operation completed with terminal provisioning state 'Failed'.";
    throw new ArmError(409, 'ResourceDeploymentFailure', wrapper, [{ code: 'AllocationFailed', message }]);
  }

  private readonly reference = (name: string): Fields => {
    if (this.outer) return this.outer.reference(name);
    const { cloud, record } = this;
    const [declared] = called(name, this.expansion.declarations);
    if (declared && !this.isDone(name)) throw new NotYetKnown();
    const id = (declared ?? called(name, this.expansion.passedOver)[0])?.id ?? name;
    const { now } = cloud.world;
    const isNew = !record.steps.some(({ target }) => same(target, id));
    if (isNew && cloud.switches.readOperations)
      record.steps.push({ kind: 'Read', target: id, state: 'Succeeded', startedAt: now, endedAt: now });
    const deployment = cloud.deployments.get(id.toLowerCase());
    return deployment ? deploymentView(cloud, deployment) : resourceView(cloud, cloud.require(id));
  };

  private conclude(): void {
    const { record, task } = this;
    const causes = record.steps.flatMap(({ error }) => error ?? []);
    if (causes.length > 0) {
      // Azure quotes each cause as JSON inside a message.
      const details = causes.map(({ body }) => ({
        code: 'Conflict',
        message: JSON.stringify({ status: 'Failed', error: body }),
      }));
      const message =
        'At least one resource deployment operation failed. Please list deployment operations for details.';
      record.error = new ArmError(
        400,
        'DeploymentFailed',
        message,
        this.cloud.switches.causesOnRecord ? details : [],
      );
    } else if (this.waiting[0]) {
      record.error = invalidTemplate(`Circular dependency detected on resource: '${this.waiting[0].id}'.`);
    } else if (task.fault?.do === 'fail' && !record.isNested) {
      record.error = new ArmError(400, 'DeploymentFailed', task.fault.message);
    } else if (task.fault?.do !== 'no-effect') {
      record.error = refusalOf(() => (record.outputs = this.outputs()));
    }
    this.end(record.error ? 'Failed' : 'Succeeded');
  }

  private outputs(): Fields {
    const { template, scope } = this.expansion;
    const context = { loops: {}, reference: this.reference };
    return forHistory(template, 'outputs', (_, output) => valueOfOutput(scope, output, context));
  }

  private end(state: Deployment['state']): void {
    Object.assign(this.record, { state, timestamp: this.cloud.world.time, cancel: undefined });
    this.onEnd(this.record);
  }
}
