// What a new observation means for a deployment's leases.
import type { PowerChange } from '../../../model/api.ts';
import type { Observation } from '../../../model/observation.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { timeText } from '../../../model/wording.ts';
import { addEvent } from '../operations/events.ts';
import { hasCome } from '../time.ts';
import { notePlatformLease } from './platform-lease.ts';
import { notePowerChanges } from '../automation/power-changes.ts';

/** For a record that has the new observation, and still the time of the one before. */
export function noteSighting(record: DeploymentRecord, before: Observation | undefined, at: string): void {
  const { observed, lease, powerChanges: earlier = {} } = record;
  notePowerChanges(record, before, at);
  notePlatformLease(record, observed?.platformExpiresAt, at);
  reportPlatformExpiry(record, earlier, at);

  // Whoever started it may stop it again before Tenure does. Its grace still starts afresh.
  if (lease?.expiry?.stoppedAt && observed?.machines.some(({ power }) => power === 'on')) {
    Object.assign(lease.expiry, { stoppedAt: undefined, wasRestarted: true });
    record.reviewAt = at;
  }
}

function reportPlatformExpiry(
  record: DeploymentRecord,
  earlier: Record<string, PowerChange>,
  at: string,
): void {
  const { name, endpoint, powerChanges = {} } = record;
  const [, stop] =
    Object.entries(powerChanges).find(
      ([id, change]) => change.cause === 'platform-lease' && change !== earlier[id],
    ) ?? [];
  if (!stop) return;
  const message = `The lease that ${endpoint} itself has on ${name} ended at ${timeText(stop.at)}. ${endpoint} has stopped its machines, and may delete them.`;
  addEvent(record, { type: 'lease.platform-expired', at, message, expiresAt: stop.at });
}

/** Why a deployment that was last seen as `before` has gone from its platform. */
export function whyMissing(
  { endpoint }: DeploymentRecord,
  before: Observation | undefined,
  at: string,
): string {
  const end = before?.platformExpiresAt;
  return end !== undefined && hasCome(end, at)
    ? `It was deleted after the lease that ${endpoint} itself had on it ended, at ${timeText(end)}.`
    : 'It was deleted on the platform by someone else.';
}
