// What the end of an operation means for a deployment's lease and schedule.
import type { DeploymentRecord, OperationHeader, Outcome, Run } from '../../../model/records.ts';
import { timeText } from '../../../model/wording.ts';
import { definitionOf } from '../../actions/index.ts';
import { aboutOperation, addEvent } from '../operations/events.ts';
import { addSeconds, backOffSeconds, HOUR, isAfter, latestOf } from '../time.ts';
import { lastsLongEnough } from '../leases/platform-lease.ts';
import { causeOf } from './power-changes.ts';

const LONGEST_BACK_OFF = 4 * HOUR;
const PAUSE_AFTER_A_NO = 24 * HOUR;

export function keepTime(
  record: DeploymentRecord,
  operation: OperationHeader,
  outcome: Outcome,
  run?: Run,
): void {
  const { action, duty } = operation;
  const { endedAt: at, error } = outcome;
  record.reviewAt = at;
  if (record.calls.some(({ operationId }) => operationId === operation.id))
    record.lastPowerCause = causeOf(record, operation);
  if (error?.code === 'superseded') return;

  const { setsPower } = definitionOf(action);
  if (action === 'renew-lease') afterRenewal(record, operation, outcome, run);
  else if (action === 'refresh') record.refreshAskedAt = at;
  else if (duty) afterDuty(record, { ...operation, duty }, outcome, run);
  else if (!error && (setsPower ?? (action === 'extend-lease' && run))) afterPersonsChange(record, operation);
}

/** What a person did to the power holds until the next boundary, or for as long as they said. */
function afterPersonsChange(
  record: DeploymentRecord,
  { action, createdAt, holdUntil }: OperationHeader,
): void {
  const { schedule, lease, stoppedByLease } = record;
  if (lease?.expiry || (action === 'extend-lease' && !stoppedByLease?.length)) return;
  record.stoppedByLease = undefined;
  if (schedule)
    Object.assign(schedule, { handledUpTo: latestOf(schedule.handledUpTo, createdAt), holdUntil });
}

function afterRenewal(
  record: DeploymentRecord,
  operation: OperationHeader,
  { endedAt: at, error }: Outcome,
  run?: Run,
): void {
  const { name, endpoint, platformLease, lease } = record;
  if (!platformLease) return;
  const { endsAt, isStuck: wasStuck } = platformLease;
  // By a clock that runs ahead each new end has passed already, and renewing again at once would never stop.
  const hasMoved = isAfter(endsAt, latestOf(at, run?.first?.platformExpiresAt ?? endsAt));
  const isStuck = !hasMoved && !lastsLongEnough(record, at);
  Object.assign(platformLease, { checkedAt: at, isStuck, renewedFor: lease?.expiresAt });

  // A policy that allows no more for now is no fault, and the warnings tell of that end in time.
  if (!isStuck || wasStuck || !error || error.code === 'not-on-offer') return;
  const message = `The lease that ${endpoint} itself has on ${name} ends at ${timeText(endsAt)}, and could not be renewed. Tenure keeps trying. ${error.detail}`;
  addEvent(record, { type: 'lease.failed', at, message, expiresAt: endsAt, ...aboutOperation(operation) });
}

function afterDuty(
  record: DeploymentRecord,
  operation: OperationHeader & { duty: string },
  { endedAt: at, error, status }: Outcome,
  run?: Run,
): void {
  const { action, trigger, duty } = operation;
  const { lease, schedule, observed } = record;
  const isExpiry = trigger === 'lease' && action === 'power-off';
  if (isExpiry) {
    // Even a try that failed may have stopped some.
    const wereOn = run?.first?.machines
      .filter(({ power }) => power === 'on')
      .map(({ platformId }) => platformId);
    record.stoppedByLease = [...new Set([...(record.stoppedByLease ?? []), ...(wereOn ?? [])])];
  }

  // A boundary takes over from a revival that fails. Otherwise each would undo the other's back-off, and the
  // revival could start the machines just after the night's stop.
  if (trigger === 'schedule' && record.setback?.duty === 'revive') record.stoppedByLease = undefined;

  const hadNothingToDo = error?.code === 'missing' && action !== 'destroy' && !observed?.machines.length;
  // A person who cancels a start or a scheduled stop has overruled it. Only an extension overrules an expiry.
  const wasOverruled = error?.code === 'cancelled' && (trigger === 'schedule' || action === 'power-on');
  if (error && !hadNothingToDo && !wasOverruled) {
    setBack(record, operation, at, error.detail, status === 'rejected' && error.code.startsWith('approval-'));
    return;
  }

  record.setback = undefined;
  if (trigger === 'schedule' && schedule) {
    schedule.handledUpTo = latestOf(schedule.handledUpTo, duty);
    schedule.holdUntil = undefined;
  }
  if (isExpiry && lease?.expiry) Object.assign(lease.expiry, { stoppedAt: at, wasRestarted: undefined });
  if (trigger === 'lease' && action === 'power-on') afterPersonsChange(record, operation);
  if (action === 'destroy') record.destroyedByLease = true;
}

function setBack(
  record: DeploymentRecord,
  operation: OperationHeader & { duty: string },
  at: string,
  detail: string,
  wasTurnedDown: boolean,
): void {
  const { action, trigger, duty } = operation;
  const failures = record.setback?.duty === duty ? record.setback.failures + 1 : 1;
  const retryAt = addSeconds(
    at,
    wasTurnedDown ? PAUSE_AFTER_A_NO : backOffSeconds(failures, LONGEST_BACK_OFF),
  );
  record.setback = { duty, failures, retryAt, detail: detail.slice(0, 500) };
  const message = `The ${trigger}’s ${action} of ${record.name} did not succeed, and is tried again at ${timeText(retryAt)}. ${detail}`;
  addEvent(record, { type: `${trigger}.failed`, at, message, ...aboutOperation(operation) });
}
