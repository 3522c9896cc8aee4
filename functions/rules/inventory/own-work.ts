// Which differences between two observations a call of Tenure's can account for.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { Call } from '../../../model/records/call.ts';
import { wholeKey } from '../goals/change.ts';
import { isOpen } from '../operations/calls.ts';
import { addSeconds, isBefore, MINUTE } from '../time.ts';

/** A call can show its effect this long after it ended. */
const LATE_EFFECT_SECONDS = 5 * MINUTE;

/** Whether the next observation may be the first to show what a call did. */
export function mayShowNext({ observed }: DeploymentRecord, call: Call): boolean {
  return (
    (isOpen(call) && call.state !== 'unknown') ||
    !observed.at ||
    isBefore(observed.at, addSeconds(call.changedAt, LATE_EFFECT_SECONDS))
  );
}

/**
 * The keys of the changes that Tenure's calls may have brought about since the last observation.
 * The calls of the operation `allOf` count however long ago they ended.
 */
export function recentChanges(record: DeploymentRecord, allOf?: string): string[] {
  // A call whose answer was lost is forgotten when it cannot be found, and may have had its effect all the same.
  const forgotten = [...(record.work.run?.lostChanges ?? []), ...(record.automation.unseenChanges ?? [])];
  const covered = record.work.calls
    .filter((call) => call.operationId === allOf || mayShowNext(record, call))
    .flatMap(({ covers }) => covers);
  return [...covered, ...forgotten].map(wholeKey);
}
