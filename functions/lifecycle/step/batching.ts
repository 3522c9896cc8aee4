// The holder's calls can also serve those next in the queue with the same action, such as machines leaving one
// vApp. Each of those then runs as usual, and reads back its own result.
import type { Observation } from '../../../model/observation.ts';
import { Refusal } from '../../../model/problem.ts';
import type { CallIntent } from '../../../model/records/call.ts';
import type { OperationHeader } from '../../../model/records/operation.ts';
import { manifestOf } from '../../platforms/manifests.ts';
import { definitionOf } from '../../actions/index.ts';
import { callsSharedWith } from '../../rules/operations/calls.ts';
import { type Change, isLocal, type Phase } from '../../rules/goals/change.ts';
import { goalOf } from '../../rules/goals/index.ts';
import { checkWithinShown } from '../../rules/plan/losses.ts';
import { refusalOf } from '../../rules/status/allowed.ts';
import { checkNoKeptDiskWaits } from '../disks/blank-disks.ts';
import { decryptPayload } from '../store/payload.ts';
import type { PlannedCall } from '../ports/adapter.ts';
import { requireOperation } from '../queries/read.ts';
import { goalContextOf } from './goal-context.ts';
import type { StepContext } from './context.ts';
import { hooksFor } from '../../rules/hooks/selection.ts';

const LARGEST_BATCH = 50;

export type BatchedOperation = NonNullable<CallIntent['batchedOperations']>[number];

/** The holder's goal, with the changes of those that can join its batch. */
export async function withBatchedOperations(
  context: StepContext,
  own: Phase[],
  latest: Observation,
): Promise<{ phases: Phase[]; batchedOperations: BatchedOperation[] }> {
  const { operation, record, ownCalls } = context;
  const last = own.findIndex(
    ([change]) => change && change.kind === definitionOf(operation.action).sharesCallsFor,
  );
  const [phases, batchedOperations]: [Phase[], BatchedOperation[]] = [[...own], []];
  // The holder goes alone once a call has failed that another in its batch may have been the cause of.
  const isSpoiled = ownCalls.some(
    ({ batchedOperations, error, fallback }) =>
      batchedOperations && error && (fallback === 'unbatched' || error.code === 'approval-rejected'),
  );
  // Each has hooks of its own to pass, and its turn at those has not come.
  const hasHooks = hooksFor(context.services.config, record).length > 0;
  if (last === -1 || hasHooks || !manifestOf(record.platform)?.sharesCalls || isSpoiled)
    return { phases, batchedOperations };

  const taken = new Set(own.flatMap((phase) => phase.map(({ key }) => key)));
  // The first that cannot join ends the search, so that nobody overtakes.
  for (const queued of record.work.queue.slice(1, LARGEST_BATCH + 1)) {
    const goal = queued.action === operation.action && (await goalOfQueued(context, queued, latest));
    const shared = goal ? goal.phases.slice(0, last + 1).map((phase) => (isLocal(phase) ? [] : phase)) : [];
    const covers = shared.flat().map(({ key }) => key);
    if (!goal || covers.some((key) => taken.has(key))) break;

    shared.forEach((changes, index) => {
      if (changes.length > 0) phases[index] = [...(phases[index] as Change[]), ...changes];
    });
    for (const key of covers) taken.add(key);
    batchedOperations.push({ operationId: queued.id, rootOperationId: goal.rootOperationId, covers });
  }
  return { phases, batchedOperations };
}

/** Answers nothing for one that has a condition to wait for, or that would be refused. */
async function goalOfQueued({ services, record }: StepContext, queued: OperationHeader, latest: Observation) {
  const operation = await requireOperation(services, queued.id);
  const { rootOperationId } = operation;
  const { request, lookups } = await decryptPayload(services, operation);
  const wasRejected = callsSharedWith(record, queued.id).some(
    ({ error }) => error?.code === 'approval-rejected',
  );
  if (('after' in request && request.after) || refusalOf(record, queued) || wasRejected) return undefined;
  try {
    const phases = goalOf('Act', request, goalContextOf(record, { rootOperationId, lookups, latest }));
    checkWithinShown(record, operation, phases);
    await checkNoKeptDiskWaits(services, record, phases.flat());
    return { rootOperationId, phases };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Names the operations that a call also works for, so that the write that saves it makes them uncancellable. */
export function carrying(call: PlannedCall, batchedOperations: BatchedOperation[]): PlannedCall {
  const served = batchedOperations.filter(({ covers }) => covers.some((key) => call.covers.includes(key)));
  if (served.length === 0) return call;
  return {
    ...call,
    batchedOperations: served,
    fallback: call.fallback === 'on-failure' ? 'on-failure' : 'unbatched',
  };
}
