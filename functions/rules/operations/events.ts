import type { Event, Warning } from '../../../model/api.ts';
import { commandFor } from '../../../model/commands.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { OperationHeader } from '../../../model/records/operation.ts';
import type { Remedy } from '../../../model/remedy.ts';
import { revised, withRun } from '../revise.ts';

type Details = Omit<Event, 'id' | 'deployment' | 'deploymentId' | 'sequence' | 'team' | 'owner' | 'tags'>;

/** Puts an event on the record, so that it is saved with the change that it reports or not at all. */
export function withEvent(record: DeploymentRecord, details: Details): DeploymentRecord {
  const { name, id, team, owner, outbox } = record;
  const sequence = outbox.eventCount + 1;
  const event = {
    // A restored table counts from an earlier sequence, and a receiver drops an id that it has seen.
    id: `${id}-${sequence}-${Date.parse(details.at)}`,
    ...details,
    deployment: name,
    deploymentId: id,
    sequence,
    team,
    owner,
    tags: record.desired.tags,
  };
  return revised(record, { outbox: { eventCount: sequence, unsent: [...outbox.unsent, event] } });
}

export function aboutOperation({ id, action, actor, trigger, rolloutId }: OperationHeader) {
  return { operationId: id, action, actor, trigger, rolloutId };
}

/** For the events whose `command` programs have come to rely on. */
export function withItsCommand(remedy: Remedy) {
  return { remedy, command: commandFor(remedy) };
}

/** Puts a warning on the running operation and in the trail, once. */
export function withWarning(
  record: DeploymentRecord,
  operation: OperationHeader,
  warning: Warning,
  at: string,
): DeploymentRecord {
  const { run } = record.work;
  if (!run || run.warnings?.some(({ detail }) => detail === warning.detail)) return record;
  return withEvent(withRun(record, { warnings: [...(run.warnings ?? []), warning] }), {
    type: 'operation.warning',
    at,
    message: warning.detail,
    remedy: warning.remedy,
    warning: warning.code,
    ...aboutOperation(operation),
  });
}
