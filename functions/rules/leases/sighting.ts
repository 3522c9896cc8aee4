// What a new observation means for a deployment's leases.
import type { PowerChange } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Observation } from '../../../model/observation.ts';
import { timeText } from '../../../model/wording.ts';
import { withEvent } from '../operations/events.ts';
import { dueAt, withExpiry } from '../revise.ts';
import { hasCome } from '../time.ts';
import { notePlatformLease } from './platform-lease.ts';
import { notePowerChanges } from '../automation/power-changes.ts';

/** For a record that has the new observation, and still the time of the one before. */
export function noteSighting(
  record: DeploymentRecord,
  before: Observation | undefined,
  at: string,
): DeploymentRecord {
  const { latest, powerChanges: earlier = {} } = record.observed;
  let next = notePowerChanges(record, before, at);
  next = notePlatformLease(next, latest?.platformExpiresAt, at);
  next = reportPlatformExpiry(next, earlier, at);

  // Whoever started it may stop it again before Tenure does. Its grace still starts afresh.
  const wasRestarted =
    record.desired.lease?.expiry?.stoppedAt && latest?.machines.some(({ power }) => power === 'on');
  return wasRestarted ? dueAt(withExpiry(next, { stoppedAt: undefined, wasRestarted }), at) : next;
}

function reportPlatformExpiry(
  record: DeploymentRecord,
  earlier: Record<string, PowerChange>,
  at: string,
): DeploymentRecord {
  const { name, endpoint, observed } = record;
  const [, stop] =
    Object.entries(observed.powerChanges ?? {}).find(
      ([id, change]) => change.cause === 'platform-lease' && change !== earlier[id],
    ) ?? [];
  if (!stop) return record;
  const message = `The lease that ${endpoint} itself has on ${name} ended at ${timeText(stop.at)}. ${endpoint} has stopped its machines, and may delete them.`;
  return withEvent(record, { type: 'lease.platform-expired', at, message, expiresAt: stop.at });
}

/** Why a deployment that was last seen as `before` has gone from its platform. */
export function whyMissing(
  { endpoint }: DeploymentRecord,
  before: Observation | undefined,
  at: string,
): string {
  const end = before?.platformExpiresAt;
  return end !== undefined && hasCome(end, at)
    ? `The deployment was deleted after its lease on ${endpoint} itself ended, at ${timeText(end)}.`
    : 'The deployment was deleted on the platform by someone else.';
}
