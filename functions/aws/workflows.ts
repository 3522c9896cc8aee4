import { DescribeExecutionCommand, type SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import type { RolloutTicket, Ticket, Workflow } from '../../model/workflow.ts';
import type { ExecutionStatus, Workflows } from '../lifecycle/ports/infrastructure.ts';

export class StepFunctionsWorkflows implements Workflows {
  constructor(
    private readonly client: SFNClient,
    private readonly arns: Record<Workflow, string>,
  ) {}

  async start(workflow: Workflow, execution: string, ticket: Ticket | RolloutTicket): Promise<void> {
    const input = JSON.stringify({ ticket });
    try {
      await this.client.send(
        new StartExecutionCommand({ stateMachineArn: this.arns[workflow], name: execution, input }),
      );
    } catch (error) {
      if ((error as Error).name !== 'ExecutionAlreadyExists') throw error;
    }
  }

  async statusOf(workflow: Workflow, execution: string): Promise<ExecutionStatus> {
    const executionArn = `${this.arns[workflow].replace(':stateMachine:', ':execution:')}:${execution}`;
    try {
      const { status } = await this.client.send(new DescribeExecutionCommand({ executionArn }));
      if (status === 'RUNNING') return 'running';
      return status === 'ABORTED' ? 'stopped' : 'ended';
    } catch (error) {
      if ((error as Error).name === 'ExecutionDoesNotExist') return 'missing';
      throw error;
    }
  }
}
