// What a new observation means for a deployment's leases.
import type { Observation } from '../../../model/observation.ts';
import type { DeploymentRecord } from '../../../model/records.ts';
import { timeText } from '../../../model/wording.ts';
import { hasCome } from '../time.ts';
import { notePlatformLease } from './platform-lease.ts';
import { notePowerChanges } from './power-changes.ts';

/** For a record that has the new observation, and still the time of the one before. */
export function noteSighting(record: DeploymentRecord, before: Observation | undefined, at: string): void {
  notePowerChanges(record, before, at);
  notePlatformLease(record, record.observed?.platformExpiresAt, at);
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
