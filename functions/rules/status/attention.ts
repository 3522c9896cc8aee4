// What the end of an operation leaves for a person to know about its deployment.
import type { DeploymentRecord, OperationHeader, Outcome } from '../../../model/records.ts';
import { definitionOf } from '../../actions/index.ts';

export function noteEnding(record: DeploymentRecord, operation: OperationHeader, outcome: Outcome): void {
  const { id, action } = operation;
  const { status, endedAt: at, error } = outcome;
  if (action === 'provision')
    record.abandoned = status === 'rejected' || status === 'cancelled' ? status : undefined;

  // A policy that allows no later end for now is no fault, and the lease's warnings tell of that end.
  const isAtLimit = action === 'renew-lease' && error?.code === 'not-on-offer';
  const others = (record.failures ?? []).filter((failure) => failure.action !== action);
  if (status === 'failed' && error && !isAtLimit)
    record.failures = [...others, { operationId: id, action, at, detail: error.detail.slice(0, 500) }];
  // A person who changes a deployment has seen how it stands. The evening's stop says nothing of the morning's start.
  const dealsWithAll = !operation.duty && !definitionOf(action).isRoutine;
  if (status === 'succeeded') record.failures = dealsWithAll || others.length === 0 ? undefined : others;
  if (record.gone) record.failures = undefined;
}
