import type { Event, Warning } from '../../../model/api.ts';
import type { DeploymentRecord, OperationHeader } from '../../../model/records.ts';

type Details = Omit<Event, 'id' | 'deployment' | 'deploymentId' | 'sequence' | 'team' | 'owner'>;

/** Puts an event on the record, so that it is saved with the change that it reports or not at all. */
export function addEvent(record: DeploymentRecord, details: Details): void {
  const sequence = ++record.eventCount;
  record.unsent.push({
    // A restored table counts from an earlier sequence, and a receiver drops an id that it has seen.
    id: `${record.id}-${sequence}-${Date.parse(details.at)}`,
    ...details,
    deployment: record.name,
    deploymentId: record.id,
    sequence,
    team: record.team,
    owner: record.owner,
  });
}

export function aboutOperation({ id, action, actor, trigger }: OperationHeader) {
  return { operationId: id, action, actor, trigger };
}

/** Puts a warning on the running operation and in the trail, once. */
export function addWarning(
  record: DeploymentRecord,
  operation: OperationHeader,
  warning: Warning,
  at: string,
): void {
  const warnings = record.run && (record.run.warnings ??= []);
  if (!warnings || warnings.some(({ detail }) => detail === warning.detail)) return;
  warnings.push(warning);
  addEvent(record, {
    type: 'operation.warning',
    at,
    message: warning.detail,
    warning: warning.code,
    ...aboutOperation(operation),
  });
}
