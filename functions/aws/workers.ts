import { InvokeCommand, type LambdaClient } from '@aws-sdk/client-lambda';
import type { Event } from '../../model/api.ts';
import type { RefreshJob } from '../../model/workflow.ts';
import type { Workers } from '../lifecycle/ports/infrastructure.ts';

export class LambdaWorkers implements Workers {
  constructor(
    private readonly client: LambdaClient,
    private readonly names: Record<keyof Workers, string>,
  ) {}

  /** In the shape that EventBridge gives it. */
  notify(event: Event): Promise<void> {
    return this.hand(this.names.notify, { detail: event });
  }

  refresh(job: RefreshJob): Promise<void> {
    return this.hand(this.names.refresh, job);
  }

  private async hand(FunctionName: string, job: object): Promise<void> {
    await this.client.send(
      new InvokeCommand({ FunctionName, InvocationType: 'Event', Payload: JSON.stringify(job) }),
    );
  }
}
