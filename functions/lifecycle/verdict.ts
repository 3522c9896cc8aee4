import type { Operation } from '../../model/api.ts';
import { Refusal } from '../../model/problem.ts';
import type { Verdict } from '../../model/workflow.ts';
import { TryLater } from './ports/adapter.ts';

/** Step Functions allows 256 KiB in a payload, and 32,768 characters in a cause. */
const LARGEST_OUTPUT_BYTES = 200 * 1024;
const LONGEST_CAUSE = 8000;

/** How an execution ends when it has no more to do for its operation. */
export function verdictOn(operation: Operation): Verdict {
  const { error } = operation;
  if (error) return { next: 'fail', code: error.code, detail: error.detail.slice(0, LONGEST_CAUSE) };
  const fits = Buffer.byteLength(JSON.stringify(operation)) <= LARGEST_OUTPUT_BYTES;
  return {
    next: 'finish',
    operation: fits ? operation : { ...operation, receipt: null, platformRequestIds: [] },
  };
}

/** Any other error is thrown on, for the state to retry. */
export function verdictOnError(error: unknown): Verdict {
  if (!(error instanceof Refusal || error instanceof TryLater)) throw error;
  const code = error instanceof Refusal ? error.problem.code : 'endpoint-unavailable';
  return { next: 'fail', code, detail: error.message.slice(0, LONGEST_CAUSE) };
}
