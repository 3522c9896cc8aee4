// A step has used up its retries. The tick starts the next attempt, and people are told why this one ended.
import type { StepFailure, StepResult } from '../../../model/workflow.ts';
import { aboutOperation, addEvent } from '../../rules/operations/events.ts';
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
    const {
      run,
      queue: [holder],
    } = record;
    if (holder?.id !== ticket.operationId || run?.execution !== execution || run.lastFailure === lastFailure)
      return;
    run.lastFailure = lastFailure;
    const at = services.clock.now();
    addEvent(record, { type: 'operation.interrupted', at, message: lastFailure, ...aboutOperation(holder) });
  });
  await settle(services, record);
  return failure('internal', `${lastFailure} ${cause ?? ''}`.trim());
}
