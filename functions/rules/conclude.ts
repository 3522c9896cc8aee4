import type { EndStatus } from '../../model/api.ts';
import { type Problem, problem } from '../../model/problem.ts';
import type { DeploymentRecord, OperationHeader, Outcome } from '../../model/records.ts';
import { listOf } from '../../model/wording.ts';
import { isOpen } from './calls.ts';
import { aboutOperation, addEvent } from './events.ts';
import { receiptFor } from './receipt.ts';

/** Ends an operation, with `error` unless it succeeded, and takes it out of the queue. */
export function conclude(
  record: DeploymentRecord,
  operation: OperationHeader,
  at: string,
  error?: Problem,
): void {
  const run = record.queue[0]?.id === operation.id ? record.run : undefined;
  const receipt =
    operation.action === 'destroy' && run?.first && record.observed
      ? receiptFor(record, run.first, record.observed)
      : undefined;

  const left = receipt?.filter(({ outcome }) => outcome === 'left') ?? [];
  if (!error && left[0]) {
    error = problem(
      'left-behind',
      `Left behind: ${listOf(left.map(({ name }) => name))}. ${left[0].reason ?? ''}`,
    );
  }
  const outcome: Outcome = {
    status: statusFor(error),
    endedAt: at,
    stage: run?.stage,
    platformRequestIds: run?.platformRequestIds ?? [],
    error,
    receipt,
  };

  if (run) {
    applyOutcome(record, operation, outcome);
    record.run = undefined;
  }
  record.queue = record.queue.filter(({ id }) => id !== operation.id);
  record.ended.push({ id: operation.id, outcome });
  addEvent(record, {
    type: `operation.${outcome.status}`,
    at,
    message: error?.detail ?? `${operation.action} succeeded.`,
    ...aboutOperation(operation),
    code: error?.code,
    platformRequestIds: outcome.platformRequestIds,
  });
}

function statusFor(error: Problem | undefined): EndStatus {
  if (!error) return 'succeeded';
  if (error.code === 'cancelled') return 'cancelled';
  return error.code === 'approval-rejected' ? 'rejected' : 'failed';
}

function applyOutcome(
  record: DeploymentRecord,
  { action }: OperationHeader,
  { status, receipt }: Outcome,
): void {
  if (status !== 'succeeded') {
    if (receipt?.some(({ outcome }) => outcome === 'deleted')) record.whole = false;
    // A retry needs to know what was done, so that it does not reboot a machine twice.
    record.calls = record.calls.filter(({ state }) => state !== 'failed');
    return;
  }
  if (action === 'provision') record.whole = true;
  if (action === 'destroy') record.gone = 'destroyed';
  if (action === 'release') record.gone = 'released';
  if (action !== 'refresh') record.calls = record.gone ? [] : record.calls.filter(isOpen);
}
