// What the end of an operation means for a deployment's lease and schedule.
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import type { OperationHeader, Outcome, Run } from '../../../model/records/operation.ts';
import type { Explanation } from '../../../model/remedy.ts';
import { timeText } from '../../../model/wording.ts';
import { definitionOf } from '../../actions/index.ts';
import { lastsLongEnough } from '../leases/platform-lease.ts';
import { aboutOperation, withEvent } from '../operations/events.ts';
import { revised, withExpiry, withPlatformLease, withSchedule } from '../revise.ts';
import { withPowerTimed } from '../schedules/early-starts.ts';
import { addSeconds, backOffSeconds, HOUR, isAfter, latestOf } from '../time.ts';
import { causeOf } from './power-changes.ts';
import { afterSnapshotExpiry } from './snapshot-expiry.ts';
import { revives } from '../leases/lease.ts';

const LONGEST_BACK_OFF = 4 * HOUR;
const PAUSE_AFTER_A_NO = 24 * HOUR;

type Automatic = OperationHeader & { scheduledTask: string };

export function keepTime(
  record: DeploymentRecord,
  operation: OperationHeader,
  outcome: Outcome,
  run?: Run,
): DeploymentRecord {
  const { id, action, scheduledTask } = operation;
  const { endedAt: at, error } = outcome;
  const sentCalls = record.work.calls.some(({ operationId }) => operationId === id);
  const unseenChanges = run?.seenSinceLastCall ? undefined : run?.lostChanges;
  const next = revised(withPowerTimed(record, operation, outcome, run), {
    automation: {
      reviewAt: at,
      ...((sentCalls || unseenChanges) && { lastPowerCause: causeOf(record, operation), unseenChanges }),
    },
  });

  if (error?.code === 'superseded' || action === 'run-hooks') return next;
  if (action === 'renew-lease') return afterRenewal(next, operation, outcome, run);
  if (action === 'refresh') return revised(next, { automation: { refreshAskedAt: at } });
  if (operation.trigger === 'snapshot-expiry') return afterSnapshotExpiry(next, operation, outcome);
  if (scheduledTask) return afterScheduledTask(next, { ...operation, scheduledTask }, outcome, run);
  const hasSetPower = !error && (definitionOf(action).setsPower ?? (revives(operation) && run));
  return hasSetPower ? afterPersonsChange(next, operation) : next;
}

/** What a person did to the power holds until the next boundary, or for as long as they said. */
function afterPersonsChange(
  record: DeploymentRecord,
  { action, createdAt, holdUntil }: OperationHeader,
): DeploymentRecord {
  const { desired, automation } = record;
  if (desired.lease?.expiry || (revives({ action }) && !automation.stoppedByLease?.length)) return record;
  return handledUpTo(revised(record, { automation: { stoppedByLease: undefined } }), createdAt, holdUntil);
}

function handledUpTo(record: DeploymentRecord, time: string, holdUntil?: string): DeploymentRecord {
  return withSchedule(record, {
    handledUpTo: latestOf(time, record.desired.schedule?.handledUpTo),
    holdUntil,
  });
}

function afterRenewal(
  record: DeploymentRecord,
  operation: OperationHeader,
  { endedAt: at, error }: Outcome,
  run?: Run,
): DeploymentRecord {
  const { name, endpoint, desired, observed } = record;
  if (!observed.platformLease) return record;
  const { endsAt, isStuck: wasStuck } = observed.platformLease;
  // By a clock that runs ahead each new end has passed already, and renewing again at once would never stop.
  const hasMoved = isAfter(endsAt, latestOf(at, run?.first?.platformExpiresAt ?? endsAt));
  const isStuck = !hasMoved && !lastsLongEnough(record, at);
  const checked = withPlatformLease(record, { checkedAt: at, isStuck, renewedFor: desired.lease?.expiresAt });

  // A policy that allows no more for now is no fault, and the warnings tell of that end in time.
  if (!isStuck || wasStuck || !error || error.code === 'not-on-offer') return checked;
  const message = `The lease that ${endpoint} itself has on ${name} ends at ${timeText(endsAt)}, and could not be renewed. Tenure keeps trying. ${error.detail}`;
  return withEvent(checked, {
    type: 'lease.failed',
    at,
    message,
    remedy: error.remedy,
    expiresAt: endsAt,
    ...aboutOperation(operation),
  });
}

const isExpiry = ({ trigger, action }: OperationHeader) => trigger === 'lease' && action === 'power-off';

function afterScheduledTask(
  record: DeploymentRecord,
  operation: Automatic,
  { endedAt: at, error, status }: Outcome,
  run?: Run,
): DeploymentRecord {
  const { action, trigger, scheduledTask } = operation;
  const noted = revised(record, { automation: { stoppedByLease: toReviveAfter(record, operation, run) } });

  const hadNothingToDo =
    error?.code === 'missing' && action !== 'destroy' && !record.observed.latest?.machines.length;
  // A person who cancels a start or a scheduled stop has overruled it. Only an extension overrules an expiry.
  const wasOverruled = error?.code === 'cancelled' && (trigger === 'schedule' || action === 'power-on');
  if (error && !hadNothingToDo && !wasOverruled)
    return setBack(noted, operation, at, error, status === 'rejected' && error.code.startsWith('approval-'));

  const done = revised(noted, { automation: { setback: undefined } });
  if (trigger === 'schedule')
    return isAfter(scheduledTask, at)
      ? withSchedule(handledUpTo(done, at), { startedEarlyFor: scheduledTask })
      : handledUpTo(done, scheduledTask);
  if (isExpiry(operation)) return withExpiry(done, { stoppedAt: at, wasRestarted: undefined });
  if (action === 'power-on') return afterPersonsChange(done, operation);
  return action === 'destroy' && !record.desired.recycled ? revised(done, { destroyedByLease: true }) : done;
}

function toReviveAfter(
  { automation }: DeploymentRecord,
  operation: Automatic,
  run?: Run,
): string[] | undefined {
  const { stoppedByLease, setback } = automation;
  // A boundary takes over from a revival that fails. Otherwise each would undo the other's back-off, and the
  // revival could start the machines just after the night's stop.
  if (operation.trigger === 'schedule' && setback?.scheduledTask === 'revive') return undefined;
  if (!isExpiry(operation)) return stoppedByLease;
  // Even a try that failed may have stopped some.
  const wereOn = run?.first?.machines.filter(({ power }) => power === 'on') ?? [];
  return [...new Set([...(stoppedByLease ?? []), ...wereOn.map(({ platformId }) => platformId)])];
}

function setBack(
  record: DeploymentRecord,
  operation: Automatic,
  at: string,
  { detail, remedy }: Explanation,
  wasTurnedDown: boolean,
): DeploymentRecord {
  const { action, trigger, scheduledTask } = operation;
  const earlier = record.automation.setback;
  const failures = earlier?.scheduledTask === scheduledTask ? earlier.failures + 1 : 1;
  const retryAt = addSeconds(
    at,
    wasTurnedDown ? PAUSE_AFTER_A_NO : backOffSeconds(failures, LONGEST_BACK_OFF),
  );
  const setback = { scheduledTask, failures, retryAt, detail: detail.slice(0, 500), remedy };
  const message = `The ${trigger}’s ${action} of ${record.name} did not succeed, and is tried again at ${timeText(retryAt)}. ${detail}`;
  return withEvent(revised(record, { automation: { setback } }), {
    type: `${trigger}.failed`,
    at,
    message,
    remedy,
    failures,
    ...aboutOperation(operation),
  });
}
