import type { Event } from '../../model/api.ts';
import type { DeploymentRecord, OperationHeader } from '../../model/records.ts';

type Details = Omit<Event, 'id' | 'deployment' | 'deploymentId' | 'sequence' | 'team' | 'owner'>;

/** Puts an event on the record, so that it is saved with the change that it reports or not at all. */
export function addEvent(record: DeploymentRecord, details: Details): void {
  const sequence = ++record.eventCount;
  record.unsent.push({
    id: `${record.id}-${sequence}`,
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
