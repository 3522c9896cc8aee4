// A reading is saved in the same write as the change that it measures, so no crash can come between the two.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { ReadingRecord } from '../../../model/records/usage.ts';
import { digest } from '../digest.ts';
import { addSeconds, DAY } from '../time.ts';
import { loadOf } from './load.ts';

/** The record with a new reading, if its load has changed. The store applies this to every write. */
export function metered(record: DeploymentRecord, at: string): DeploymentRecord {
  const { id: deploymentId, meter, gone } = record;
  const load = loadOf(record);
  const state = { deploymentId, load, isLast: gone ? true : undefined };
  const stateDigest = digest(state);
  if (meter ? meter.digest === stateDigest : !load) return record;

  const sequence = (meter?.sequence ?? 0) + 1;
  const unfiled = [...(meter?.unfiled ?? []), { ...state, sequence, at }];
  return {
    ...record,
    meter: { startedAt: meter?.startedAt ?? at, sequence, digest: stateDigest, unfiled },
  };
}

/** A name does not wait for its last holder's readings, which a doubtful clock can hold up for a day. */
export function inheritingReadings(record: DeploymentRecord, { meter }: DeploymentRecord): DeploymentRecord {
  if (!meter?.unfiled.length) return record;
  return {
    ...record,
    meter: { startedAt: record.createdAt, sequence: 0, digest: '', unfiled: meter.unfiled },
  };
}

export function withoutReadings(record: DeploymentRecord, filed: ReadingRecord[]): DeploymentRecord {
  const { meter } = record;
  const isFiled = ({ deploymentId, sequence }: ReadingRecord) =>
    filed.some((each) => each.deploymentId === deploymentId && each.sequence === sequence);
  return meter
    ? { ...record, meter: { ...meter, unfiled: meter.unfiled.filter((each) => !isFiled(each)) } }
    : record;
}

/** A last reading is kept for a time, so that a late repeat of an earlier one cannot take its place. */
export function readingExpiresAt({ at, isLast }: ReadingRecord): string | undefined {
  return isLast ? addSeconds(at, 35 * DAY) : undefined;
}
