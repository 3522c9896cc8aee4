import type { Operation } from '../../../model/api.ts';
import { withCommand } from '../../../model/commands.ts';
import { type Problem, type ProblemCode, Refusal } from '../../../model/problem.ts';
import type { StepResult } from '../../../model/workflow.ts';
import { TryLater } from '../ports/adapter.ts';

/** Step Functions allows 256 KiB in a payload, and 32,768 characters in a cause. */
const LARGEST_OUTPUT_BYTES = 200 * 1024;
const LONGEST_CAUSE = 8000;

/** Asking again mends none of these. */
const NEED_A_PERSON: ProblemCode[] = ['outcome-unknown', 'left-behind', 'machine-parked'];

export function failure(code: ProblemCode, detail: string): StepResult {
  const why =
    code === 'cancelled' || code === 'superseded'
      ? 'cancelled'
      : NEED_A_PERSON.includes(code)
        ? 'needs-a-person'
        : 'failed';
  return { next: 'fail', why, code, detail: detail.slice(0, LONGEST_CAUSE) };
}

/** An execution's cause is read by whoever is on call, with no client to word the remedy. */
const failureWith = ({ code, detail, remedy }: Problem) => failure(code, withCommand(detail, remedy));

/** How an execution ends when it has no more to do for its operation. */
export function resultOf(operation: Operation): StepResult {
  const { error } = operation;
  if (error) return failureWith(error);
  const fits = Buffer.byteLength(JSON.stringify(operation)) <= LARGEST_OUTPUT_BYTES;
  return {
    next: 'finish',
    why: operation.done ? 'succeeded' : 'handed-over',
    operation: fits ? operation : { ...operation, receipt: null, platformRequestIds: [] },
  };
}

/** Any other error is thrown on, for the state to retry. */
export function resultOfError(error: unknown): StepResult {
  if (!(error instanceof Refusal || error instanceof TryLater)) throw error;
  return error instanceof Refusal
    ? failureWith(error.problem)
    : failure('endpoint-unavailable', error.message);
}
