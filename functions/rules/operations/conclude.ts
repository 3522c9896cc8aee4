// The end of an operation: its outcome, and what it leaves on the record.
import type { EndStatus, ReceiptLine } from '../../../model/api.ts';
import type { DeploymentRecord } from '../../../model/records/deployment.ts';
import { resourcesIn } from '../../../model/observation.ts';
import { problem, type Problem } from '../../../model/problem.ts';
import type { InventoryItem } from '../../../model/records/inventory.ts';
import type { OperationHeader, Outcome, Run } from '../../../model/records/operation.ts';
import { countOf, listOf } from '../../../model/wording.ts';
import { definitionOf } from '../../actions/index.ts';
import { keepTime } from '../automation/aftermath.ts';
import { noteDrift } from '../drift/compare.ts';
import { handOver } from '../inventory/custody.ts';
import { afterImport } from '../inventory/import.ts';
import { receiptFor, STILL_THERE } from '../inventory/receipt.ts';
import { withAdvice } from '../inventory/shell.ts';
import { forgetRemovedMachines } from '../order/entries.ts';
import { revised } from '../revise.ts';
import { noteEnding } from '../status/attention.ts';
import { lastStarts, startIsStillToShow } from '../automation/power-changes.ts';
import { isOpen, servesQueuedOperation } from './calls.ts';
import { aboutOperation, withEvent, withWarning } from './events.ts';
import { afterOperation } from '../hooks/departures.ts';
import { machineFacts } from '../inventory/last-known.ts';

const MOST_REMOVED_REMEMBERED = 100;
/** Each is an event, and all of them have to fit in the record. */
const MOST_WARNINGS = 20;

/** Ends an operation, with `error` unless it succeeded, and takes it out of the queue. */
export function conclude(
  record: DeploymentRecord,
  operation: OperationHeader,
  at: string,
  error?: Problem,
): DeploymentRecord {
  const { id, action } = operation;
  const run = record.work.queue[0]?.id === id ? record.work.run : undefined;
  let outcome = outcomeOf(record, operation, run, at, error);
  // A hook that fails afterwards undoes none of the work.
  const { isWorkDone } = run?.hooks ?? {};
  if (isWorkDone && error) outcome = { ...outcome, error, isWorkDone };
  const ofTheWork: Outcome = isWorkDone ? { ...outcome, status: 'succeeded', error: undefined } : outcome;
  const hasSucceeded = !ofTheWork.error;

  let next = record;
  if (run) {
    next = warnOfWhatWasDone(next, operation, at, hasSucceeded);
    outcome = { ...outcome, warnings: next.work.run?.warnings };
  }
  next = dequeue(next, id);
  if (run) {
    next = (hasSucceeded ? afterSuccess : afterFailure)(next, operation, run, outcome);
    next = revised(forgetRemovedMachines(next), { work: { run: undefined } });
  }
  if (action === 'import') next = afterImport(next, hasSucceeded);
  next = afterOperation(
    noteEnding(next, operation, { ...ofTheWork, warnings: outcome.warnings }),
    operation,
    outcome,
  );
  next = withEvent(withOutcome(next, id, outcome), {
    type: `operation.${outcome.status}`,
    at,
    message: outcome.error?.detail ?? `${action} succeeded.`,
    remedy: outcome.error?.remedy,
    ...aboutOperation(operation),
    code: outcome.error?.code,
    machines: machineFacts(next),
    platformRequestIds: outcome.platformRequestIds,
  });
  next = keepTime(next, operation, ofTheWork, run);
  if (run) next = noteDrift(next, at);

  const { name, gone, work } = next;
  return gone
    ? supersede(next, work.pending.slice(0, 1), at, `${name} was ${gone} before it was approved.`)
    : next;
}

/** Why the running operation has failed although it has nothing more to do, if it has. */
export function shortfallOf(
  record: DeploymentRecord,
  operation: OperationHeader,
  at: string,
): Problem | undefined {
  return outcomeOf(record, operation, record.work.run, at).error;
}

/** Ends requests that wait for an approver, and that there is no point in approving any more. */
export function supersede(
  record: DeploymentRecord,
  requests: OperationHeader[],
  at: string,
  why: string,
): DeploymentRecord {
  return requests.reduce((next, request) => conclude(next, request, at, problem('superseded', why)), record);
}

/** Settling copies it to the operation's own record. */
export function withOutcome(record: DeploymentRecord, id: string, outcome: Outcome): DeploymentRecord {
  return revised(record, { outbox: { ended: [...record.outbox.ended, { id, outcome }] } });
}

function dequeue(record: DeploymentRecord, id: string): DeploymentRecord {
  const { queue, pending } = record.work;
  const isAnother = (operation: OperationHeader) => operation.id !== id;
  return revised(record, {
    work: { queue: queue.filter(isAnother), pending: pending.filter(isAnother), inLineUntil: undefined },
  });
}

function outcomeOf(
  record: DeploymentRecord,
  { action }: OperationHeader,
  run: Run | undefined,
  at: string,
  failure?: Problem,
): Outcome {
  const { latest } = record.observed;
  const removing = run?.removing && new Set(run.removing);
  const receipt =
    (action === 'destroy' || removing) && run?.first && latest
      ? receiptFor(record, run.first, latest, removing)
      : undefined;
  const cause = failure ?? leftBehind(receipt ?? []);
  const error = cause && action === 'provision' ? withAdvice(record, cause) : cause;
  return {
    status: statusFor(error),
    endedAt: at,
    stage: run?.stage,
    platformRequestIds: run?.platformRequestIds ?? [],
    error,
    receipt,
  };
}

function leftBehind(receipt: ReceiptLine[]): Problem | undefined {
  const left = receipt.filter(({ outcome }) => outcome === 'left');
  const cause = left.find(({ reason }) => reason !== STILL_THERE) ?? left[0];
  return (
    cause &&
    problem('left-behind', `Left behind: ${listOf(left.map(({ name }) => name))}. ${cause.reason ?? ''}`)
  );
}

function warnOfWhatWasDone(
  record: DeploymentRecord,
  operation: OperationHeader,
  at: string,
  hasSucceeded: boolean,
): DeploymentRecord {
  const all = record.work.calls.flatMap(({ operationId, state, warning }) =>
    operationId === operation.id && state === 'succeeded' && warning ? [warning] : [],
  );
  const [warnings, rest] = [all.slice(0, MOST_WARNINGS), all.slice(MOST_WARNINGS)];
  if (rest[0])
    warnings.push({ code: rest[0].code, detail: `The same happened ${countOf(rest.length, 'more time')}.` });
  if (hasSucceeded && record.work.run?.cancelledAt) {
    const detail = `The cancel came too late: ${record.endpoint} had already carried out the ${operation.action}.`;
    warnings.push({ code: 'cancel-too-late', detail });
  }
  return warnings.reduce((next, warning) => withWarning(next, operation, warning, at), record);
}

function statusFor(error: Problem | undefined): EndStatus {
  if (!error) return 'succeeded';
  if (error.code === 'cancelled' || error.code === 'superseded') return 'cancelled';
  return error.code === 'approval-rejected' || error.code === 'approval-lapsed' ? 'rejected' : 'failed';
}

function afterFailure(
  record: DeploymentRecord,
  { id, action }: OperationHeader,
  run: Run,
  { receipt, endedAt }: Outcome,
): DeploymentRecord {
  const { calls, interrupted } = record.work;
  const tookPart = action === 'destroy' && receipt?.some(({ outcome }) => outcome === 'deleted');
  const done = calls.find((call) => call.operationId === id && call.state === 'succeeded');
  return revised(returnLoans(record, run, endedAt), {
    whole: record.whole && !tookPart,
    work: {
      interrupted:
        done && run.first && definitionOf(action).putBack
          ? { rootOperationId: done.rootOperationId, first: run.first }
          : interrupted,
      // The calls that succeeded stay, so that a retry does not reboot a machine twice.
      calls: calls.filter((call) => call.state !== 'failed' || servesQueuedOperation(record, call)),
    },
  });
}

/** A kept disk that could not be attached goes back, unless a call may yet attach it. */
function returnLoans(record: DeploymentRecord, run: Run, at: string): DeploymentRecord {
  const { inventory, latest } = record.observed;
  if (!run.seenSinceLastCall || record.work.calls.some(isOpen)) return record;
  const onLoan = new Set(inventory.filter((item) => item.onLoan).map(({ platformId }) => platformId));
  return (latest?.looseDisks ?? [])
    .filter(({ platformId }) => onLoan.has(platformId))
    .reduce((next, disk) => handOver(next, disk, at), record);
}

function afterSuccess(record: DeploymentRecord, { id, action }: OperationHeader, run: Run): DeploymentRecord {
  const { onlyReads, endsAs } = definitionOf(action);
  if (onlyReads) return record;
  if (endsAs)
    return revised(record, {
      gone: endsAs,
      observed: { duplicates: [] },
      work: { interrupted: undefined, calls: [], lostCreates: [] },
    });
  const calls = record.work.calls.filter(
    (call) =>
      isOpen(call) ||
      servesQueuedOperation(record, call) ||
      (call.operationId === id && startIsStillToShow(record, call)),
  );
  const hasDelays = record.desired.order?.some(({ startDelay }) => startDelay);
  return revised(forgetWhatWasTaken(record, run), {
    whole: record.whole || action === 'provision',
    observed: {
      startedAt: hasDelays ? Object.fromEntries(lastStarts(record)) : undefined,
    },
    work: { interrupted: undefined, calls },
  });
}

/** What an operation took away is accounted for, and no later receipt has to mention it. */
function forgetWhatWasTaken(record: DeploymentRecord, { first, removing }: Run): DeploymentRecord {
  const { latest, inventory, removed } = record.observed;
  if (!first || !latest) return record;
  const present = new Set(resourcesIn(latest).map(({ platformId }) => platformId));
  const wasPresent = new Set(resourcesIn(first).map(({ platformId }) => platformId));
  const wasTaken = ({ platformId, machineId = platformId, handedOver }: InventoryItem) =>
    !present.has(platformId) &&
    (removing ? removing.includes(machineId) : wasPresent.has(platformId) || !!handedOver);
  return revised(record, {
    observed: {
      removed: [...removed, ...inventory.filter(wasTaken)].slice(-MOST_REMOVED_REMEMBERED),
      inventory: inventory.filter((item) => !wasTaken(item)),
    },
  });
}
