// Why a deployment needs attention. It goes by the record alone, so a list, its order and the counts agree.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { Concern, FleetView } from '../../../model/search.ts';
import { hookFailureOf } from '../hooks/calls.ts';
import { statusOf, unresolvedCalls, wasNeverMade } from '../status/status.ts';
import { DAY, latestOf, secondsBetween } from '../time.ts';

const SOON_SECONDS = 3 * DAY;

/** An undo window is no lease, and nor has one that was never made. */
export function leaseEndOf(record: DeploymentRecord): string | undefined {
  return wasNeverMade(record) || record.desired.recycled ? undefined : record.desired.lease?.expiresAt;
}

/** As of its last refresh, whether or not the platform answered. */
function endsSoon(record: DeploymentRecord): boolean {
  const { createdAt, desired, observed, automation } = record;
  const end = leaseEndOf(record);
  const asOf = latestOf(createdAt, desired.lease?.setAt, observed.at, automation.refreshAskedAt);
  return end !== undefined && secondsBetween(asOf, end) < SOON_SECONDS;
}

/** The most urgent first. */
export function concernsOf(record: DeploymentRecord): Concern[] {
  if (record.gone) return [];
  const { observed, work } = record;
  const status = statusOf(record);
  const failure = work.failures?.at(-1) ?? hookFailureOf(record);
  const applies: Record<Concern, boolean> = {
    expired: status === 'expired',
    failed: status === 'failed',
    'operation-failed': failure !== null && !failure.isOversized && status !== 'failed',
    oversized: failure?.isOversized === true,
    missing: status === 'missing',
    'outcome-unknown': unresolvedCalls(record).length > 0,
    'ends-soon': status !== 'expired' && endsSoon(record),
    'awaiting-approval': work.pending.length > 0,
    drift: observed.drift.length > 0,
    unreadable: observed.stale !== undefined,
  };
  return Concern.options.filter((concern) => applies[concern]);
}

export function viewsOf(concerns: Concern[]): FleetView[] {
  const includes: Record<FleetView, boolean> = {
    attention: concerns.length > 0,
    ending: concerns.includes('expired') || concerns.includes('ends-soon'),
    drift: concerns.includes('drift'),
  };
  return FleetView.options.filter((view) => includes[view]);
}
