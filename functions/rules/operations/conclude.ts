import type { EndStatus } from '../../../model/api.ts';
import { resourcesIn } from '../../../model/observation.ts';
import { type Problem, problem } from '../../../model/problem.ts';
import type { DeploymentRecord, InventoryItem, OperationHeader, Outcome, Run } from '../../../model/records.ts';
import { countOf, listOf } from '../../../model/wording.ts';
import { definitionOf } from '../../actions/index.ts';
import { noteEnding } from '../status/attention.ts';
import { hasRiderWaiting, isOpen } from './calls.ts';
import { handOver } from '../inventory/custody.ts';
import { noteDrift } from '../drift/compare.ts';
import { aboutOperation, addEvent, addWarning } from './events.ts';
import { afterImport } from '../inventory/import.ts';
import { receiptFor, STILL_THERE } from '../inventory/receipt.ts';
import { withAdvice } from '../inventory/shell.ts';
import { keepTime } from '../automation/aftermath.ts';

const MOST_REMOVED_REMEMBERED = 100;
/** Each is an event, and all of them have to fit in the record. */
const MOST_WARNINGS = 20;

/** Ends an operation, with `error` unless it succeeded, and takes it out of the queue. */
export function conclude(
  record: DeploymentRecord,
  operation: OperationHeader,
  at: string,
  error?: Problem,
): void {
  const run = record.queue[0]?.id === operation.id ? record.run : undefined;
  const removing = run?.removing && new Set(run.removing);
  const receipt =
    (operation.action === 'destroy' || removing) && run?.first && record.observed
      ? receiptFor(record, run.first, record.observed, removing)
      : undefined;

  const left = receipt?.filter(({ outcome }) => outcome === 'left') ?? [];
  if (!error && left[0]) {
    const cause = left.find(({ reason }) => reason !== STILL_THERE) ?? left[0];
    error = problem(
      'left-behind',
      `Left behind: ${listOf(left.map(({ name }) => name))}. ${cause.reason ?? ''}`,
    );
  }
  if (error && operation.action === 'provision') error = withAdvice(record, error);
  if (run) warnOfWhatWasDone(record, operation, at, !error);
  const outcome: Outcome = {
    status: statusFor(error),
    endedAt: at,
    stage: run?.stage,
    platformRequestIds: run?.platformRequestIds ?? [],
    error,
    receipt,
    warnings: run?.warnings,
  };

  record.queue = record.queue.filter(({ id }) => id !== operation.id);
  record.inLineUntil = undefined;
  record.pending = record.pending.filter(({ id }) => id !== operation.id);
  if (run) {
    (error ? afterFailure : afterSuccess)(record, operation, run, outcome);
    record.run = undefined;
  }
  if (operation.action === 'import') afterImport(record, !error);
  noteEnding(record, operation, outcome);
  record.ended.push({ id: operation.id, outcome });
  addEvent(record, {
    type: `operation.${outcome.status}`,
    at,
    message: error?.detail ?? `${operation.action} succeeded.`,
    ...aboutOperation(operation),
    code: error?.code,
    platformRequestIds: outcome.platformRequestIds,
  });
  keepTime(record, operation, outcome, run);
  if (run) noteDrift(record, at);
  const [pointless] = record.gone ? record.pending : [];
  if (pointless)
    conclude(
      record,
      pointless,
      at,
      problem('superseded', `${record.name} was ${record.gone ?? ''} before it was approved.`),
    );
}

function warnOfWhatWasDone(
  record: DeploymentRecord,
  operation: OperationHeader,
  at: string,
  hasSucceeded: boolean,
): void {
  const warnings = record.calls.flatMap(({ operationId, state, warning }) =>
    operationId === operation.id && state === 'succeeded' && warning ? [warning] : [],
  );
  for (const warning of warnings.slice(0, MOST_WARNINGS)) addWarning(record, operation, warning, at);
  const rest = warnings.slice(MOST_WARNINGS);
  if (rest[0])
    addWarning(
      record,
      operation,
      { code: rest[0].code, detail: `The same happened ${countOf(rest.length, 'more time')}.` },
      at,
    );

  if (!hasSucceeded || !record.run?.cancelledAt) return;
  const detail = `The cancel came too late: ${record.endpoint} had already carried out the ${operation.action}.`;
  addWarning(record, operation, { code: 'cancel-too-late', detail }, at);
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
): void {
  if (action === 'destroy' && receipt?.some(({ outcome }) => outcome === 'deleted')) record.whole = false;

  // A kept disk that could not be attached goes back, unless a call may yet attach it.
  const onLoan = new Set(record.inventory.filter((item) => item.onLoan).map(({ platformId }) => platformId));
  const isCertain = run.seenSinceLastCall && !record.calls.some(isOpen);
  for (const disk of record.observed?.looseDisks ?? []) {
    if (isCertain && onLoan.has(disk.platformId)) handOver(record, disk, endedAt);
  }
  const done = record.calls.find((call) => call.operationId === id && call.state === 'succeeded');
  if (done && run.first && definitionOf(action).putBack)
    record.interrupted = { origin: done.origin, first: run.first };
  // The calls that succeeded stay, so that a retry does not reboot a machine twice.
  record.calls = record.calls.filter((call) => call.state !== 'failed' || hasRiderWaiting(record, call));
}

function afterSuccess(record: DeploymentRecord, { action }: OperationHeader, { first, removing }: Run): void {
  if (action === 'refresh' || action === 'accept-drift') return;
  record.interrupted = undefined;
  if (action === 'provision') record.whole = true;
  if (action === 'destroy') record.gone = 'destroyed';
  if (action === 'release') record.gone = 'released';
  if (record.gone) Object.assign(record, { lostCreates: [], duplicates: [] });
  record.calls = record.gone
    ? []
    : record.calls.filter((call) => isOpen(call) || hasRiderWaiting(record, call));
  if (record.gone || !first || !record.observed) return;

  // What this operation took away is accounted for, and no later receipt has to mention it.
  const present = new Set(resourcesIn(record.observed).map(({ platformId }) => platformId));
  const wasPresent = new Set(resourcesIn(first).map(({ platformId }) => platformId));
  const wasTaken = ({ platformId, machineId = platformId, handedOver }: InventoryItem) =>
    !present.has(platformId) &&
    (removing ? removing.includes(machineId) : wasPresent.has(platformId) || !!handedOver);
  record.removed = [...record.removed, ...record.inventory.filter(wasTaken)].slice(-MOST_REMOVED_REMEMBERED);
  record.inventory = record.inventory.filter((item) => !wasTaken(item));
}
