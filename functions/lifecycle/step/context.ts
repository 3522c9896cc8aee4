import type { Warning } from '../../../model/api.ts';
import type { Endpoint } from '../../../model/config.ts';
import type { Inputs } from '../../../model/fields.ts';
import type { Problem } from '../../../model/problem.ts';
import type { Call, DeploymentRecord, Obstacle, OperationRecord, Run } from '../../../model/records.ts';
import type { StepInput } from '../../../model/workflow.ts';
import { aboutOperation, addEvent, addWarning } from '../../rules/operations/events.ts';
import { openPayload, type OperationPayload, withoutSecrets, withoutValues } from '../store/payload.ts';
import type { Adapter } from '../ports/adapter.ts';
import { requireOperation } from '../queries/read.ts';
import { adapterFor, endpointOf, type Services } from '../services.ts';

/** Someone else wrote the deployment first, so what this round decided may not hold. */
export class VersionConflict extends Error {
  override readonly name = 'Overtaken';
}

export interface Wait {
  since: string;
  for: 'platform' | 'person';
  /** What it waits for, when that is not a call. */
  obstacle?: Obstacle;
  atLeastSeconds?: number;
}

/** What a round of a step comes to: go round again, move to the next stage, or wait. */
export type Move = 'again' | 'stage-done' | Wait;

/** One reading of a deployment by the execution that holds it, and the edits made to that reading. */
export class StepContext {
  private saved: string;

  private constructor(
    readonly services: Services,
    readonly operation: OperationRecord,
    readonly payload: OperationPayload,
    readonly record: DeploymentRecord,
    readonly run: Run,
    private version: number,
  ) {
    this.saved = JSON.stringify(record);
  }

  /** Answers nothing unless this operation, and this attempt of it, still holds the deployment. */
  static async begin(services: Services, { ticket, execution }: StepInput): Promise<StepContext | undefined> {
    const stored = await services.store.deployments.read(ticket.deployment);
    const run = stored?.value.run;
    if (stored?.value.queue[0]?.id !== ticket.operationId || run?.execution !== execution) return undefined;
    const operation = await requireOperation(services, ticket.operationId);
    return new StepContext(
      services,
      operation,
      await openPayload(services, operation),
      stored.value,
      run,
      stored.version,
    );
  }

  get now(): string {
    return this.services.clock.now();
  }

  get endpoint(): Endpoint {
    return endpointOf(this.services, this.record);
  }

  get adapter(): Adapter {
    return adapterFor(this.services, this.record);
  }

  get ownCalls(): Call[] {
    return this.record.calls.filter(({ operationId }) => operationId === this.operation.id);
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
    addEvent(this.record, { type, at: this.now, message, ...aboutOperation(this.operation) });
  }

  warn(warning: Warning): void {
    addWarning(this.record, this.operation, warning, this.now);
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

  /** Saves the edits, on condition that nobody has written since the reading. */
  async save(): Promise<void> {
    const edited = JSON.stringify(this.record);
    if (edited === this.saved) return;
    if (!(await this.services.store.deployments.write(this.record, this.version)))
      throw new VersionConflict();
    this.version++;
    this.saved = edited;
  }
}
