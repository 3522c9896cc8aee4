import type { Warning } from '../../../model/api.ts';
import type { Endpoint } from '../../../model/config.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Inputs } from '../../../model/fields.ts';
import type { OperationPayload } from '../../../model/records/payload.ts';
import type { Problem } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import type { Obstacle, OperationRecord, Run } from '../../../model/records/operation.ts';
import type { StepInput } from '../../../model/workflow.ts';
import { aboutOperation, withEvent, withWarning } from '../../rules/operations/events.ts';
import { withoutSecrets, withoutValues } from '../../rules/operations/redaction.ts';
import { Draft } from '../store/draft.ts';
import { decryptPayload } from '../store/payload.ts';
import type { Adapter } from '../ports/adapter.ts';
import { requireOperation } from '../queries/read.ts';
import { adapterOn, endpointOf, type Services } from '../services.ts';

/** Someone else wrote the deployment first, so what this round decided may not hold. */
export class VersionConflict extends Error {
  override readonly name = 'VersionConflict';
}

export interface Wait {
  since: string;
  for: 'platform' | 'person';
  /** What it waits for, when that is not a call. */
  obstacle?: Obstacle;
  atLeastSeconds?: number;
  atMostSeconds?: number;
  /** Set where the end of the wait is known. */
  endsAt?: string;
}

/** What a round of a step comes to: go round again, move to the next stage, go to its hooks, or wait. */
export type Move = 'again' | 'stage-done' | 'before-hooks' | 'after-hooks' | Wait;

/** One reading of a deployment by the execution that holds it, and what the step has made of it since. */
export class StepContext extends Draft {
  private saved: string;

  private constructor(
    readonly services: Services,
    readonly operation: OperationRecord,
    readonly payload: OperationPayload,
    record: DeploymentRecord,
    private version: number,
  ) {
    super(record);
    this.saved = JSON.stringify(record);
  }

  /** Answers nothing unless this operation, and this attempt of it, still holds the deployment. */
  static async begin(services: Services, { ticket, execution }: StepInput): Promise<StepContext | undefined> {
    const stored = await services.store.deployments.read(ticket.deployment);
    const run = stored?.value.work.run;
    if (stored?.value.work.queue[0]?.id !== ticket.operationId || run?.execution !== execution)
      return undefined;
    const operation = await requireOperation(services, ticket.operationId);
    return new StepContext(
      services,
      operation,
      await decryptPayload(services, operation),
      stored.value,
      stored.version,
    );
  }

  get run(): Readonly<Run> {
    const { run } = this.record.work;
    if (!run) throw new Error(`Operation ${this.operation.id} has ended.`);
    return run;
  }

  get now(): string {
    return this.services.clock.now();
  }

  get endpoint(): Endpoint {
    return endpointOf(this.services, this.record);
  }

  get adapter(): Adapter {
    return adapterOn(this.services, this);
  }

  get ownCalls(): Call[] {
    return this.record.work.calls.filter(({ operationId }) => operationId === this.operation.id);
  }

  /** Counts a call that was lost and forgotten, which may have had its effect all the same. */
  get hasSentCalls(): boolean {
    return this.ownCalls.length > 0 || this.run.lostCalls !== undefined;
  }

  /** A wait that counts from when this kind of obstacle was first met. */
  heldUpBy(kind: Obstacle['kind'], description: string): Wait {
    const since = this.run.obstacle?.kind === kind ? this.run.obstacle.since : this.now;
    return {
      since,
      for: 'platform',
      obstacle: { kind, description: withoutValues(description, this.payload) },
    };
  }

  report(type: string, message: string): void {
    this.apply(withEvent, { type, at: this.now, message, ...aboutOperation(this.operation) });
  }

  warn(warning: Warning): void {
    this.apply(withWarning, this.operation, warning, this.now);
  }

  /** A platform may quote our inputs back in its errors. */
  scrub(error: Problem): Problem {
    return { ...error, detail: withoutValues(error.detail, this.payload) };
  }

  scrubValues(values: Inputs): Inputs {
    const scrub = (_: string, value: unknown) =>
      typeof value === 'string' ? withoutSecrets(value, this.payload) : value;
    return JSON.parse(JSON.stringify(values), scrub) as Inputs;
  }

  /** Saves the record, on condition that nobody has written since the reading. */
  async save(): Promise<void> {
    this.record = this.services.store.deployments.derived(this.record);
    const edited = JSON.stringify(this.record);
    if (edited === this.saved) return;
    if (!(await this.services.store.deployments.write(this.record, this.version)))
      throw new VersionConflict();
    this.version++;
    this.saved = edited;
  }
}
