// What the end of an operation leaves for a person to know about its deployment.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { OperationHeader, Outcome } from '../../../model/records/operation.ts';
import { definitionOf } from '../../actions/index.ts';
import { revised } from '../revise.ts';

export function noteEnding(
  record: DeploymentRecord,
  operation: OperationHeader,
  outcome: Outcome,
): DeploymentRecord {
  const { status } = outcome;
  const abandoned = status === 'rejected' || status === 'cancelled' ? status : undefined;
  return revised(record, {
    ...(operation.action === 'provision' && { abandoned }),
    work: { failures: record.gone ? undefined : failuresAfter(record, operation, outcome) },
  });
}

function failuresAfter(
  { work }: DeploymentRecord,
  { id, action, scheduledTask }: OperationHeader,
  { status, endedAt: at, error, warnings }: Outcome,
) {
  const others = (work.failures ?? []).filter((failure) => failure.action !== action);
  // The calls themselves say what still needs attention.
  if (action === 'run-hooks') return work.failures;
  // A policy that allows no later end for now is no fault, and the lease's warnings tell of that end.
  const isAtLimit = action === 'renew-lease' && error?.code === 'not-on-offer';
  if (status === 'failed' && error && !isAtLimit)
    return [
      ...others,
      { operationId: id, action, at, detail: error.detail.slice(0, 500), remedy: error.remedy },
    ];
  if (status !== 'succeeded') return work.failures;
  const oversize = warnings?.find(({ code }) => code === 'larger-than-declared');
  if (oversize) return [{ operationId: id, action, at, detail: oversize.detail, isOversized: true }];
  // A person who changes a deployment has seen how it stands. The evening's stop says nothing of the morning's start.
  const dealsWithAll = !scheduledTask && !definitionOf(action).isRoutine;
  return dealsWithAll || others.length === 0 ? undefined : others;
}
