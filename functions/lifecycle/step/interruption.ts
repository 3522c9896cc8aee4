// A step has used up its retries. The tick starts the next attempt, and people are told why this one ended.
import type { StepFailure, StepResult } from '../../../model/workflow.ts';
import { aboutOperation, withEvent } from '../../rules/operations/events.ts';
import { withRun } from '../../rules/revise.ts';
import type { Services } from '../services.ts';
import { settle } from '../queue/settle.ts';
import { failure } from './result.ts';

/**
 * Only the error's name goes into the record, where the whole team can read it. Its message is in the log and the
 * execution's history, and could quote anything.
 */
export async function recordInterruption(services: Services, input: StepFailure): Promise<StepResult> {
  const { ticket, execution } = input;
  const { Error: name, Cause: cause } = input.failure;
  const lastFailure = `The execution ${execution} kept failing with ${name}.`;
  const record = await services.store.deployments.update(ticket.deployment, (record) => {
    const [{ run }, [holder]] = [record.work, record.work.queue];
    if (holder?.id !== ticket.operationId || run?.execution !== execution || run.lastFailure === lastFailure)
      return record;
    return withEvent(withRun(record, { lastFailure }), {
      type: 'operation.interrupted',
      at: services.clock.now(),
      message: lastFailure,
      ...aboutOperation(holder),
    });
  });
  await settle(services, record);
  return failure('internal', `${lastFailure} ${cause ?? ''}`.trim());
}
