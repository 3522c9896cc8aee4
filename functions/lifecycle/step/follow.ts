import pLimit from 'p-limit';
import { problem, Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import { currentCall, isOpen, judgeMiss, withCall, withoutCall } from '../../rules/operations/calls.ts';
import { noteResent, rememberLost, standsAlone } from '../../rules/inventory/duplicates.ts';
import { recordLedger, recordMade } from '../../rules/inventory/inventory.ts';
import { revised, withRun } from '../../rules/revise.ts';
import { latestOf, secondsBetween } from '../../rules/time.ts';
import { awaitedCalls } from '../../rules/operations/waits.ts';
import type { AcceptedCall, Adapter, Progress } from '../ports/adapter.ts';
import { isTooSoon, learnFrom } from './pace.ts';
import { reading } from './reach.ts';
import type { StepContext, Wait } from './context.ts';

const AT_A_TIME = 10;
/** A 500 can be permanent. */
const MOST_TIMES_SENT = 3;

/** Brings every open call up to date, those left by earlier operations too, and says if one must be waited for. */
export async function followCalls(context: StepContext): Promise<Wait | undefined> {
  const { adapter, record, operation, now } = context;
  const awaited = awaitedCalls(record, operation, now);
  const before = waitFor(awaited);
  if (isTooSoon(context, awaited)) return before;

  const open = record.work.calls.filter(isOpen);
  if (open.length > 0) await reading(context, () => followAll(context, adapter, open));

  const followed = awaited.map((call) => currentCall(context.record, call));
  await learnFrom(context, followed, secondsBetween(before?.since ?? now, now));
  return waitFor(awaitedCalls(context.record, operation, now));
}

async function followAll(context: StepContext, adapter: Adapter, calls: Call[]): Promise<void> {
  const limit = pLimit(AT_A_TIME);
  const results = await Promise.allSettled(
    calls.map((call) => limit(() => followCall(context, adapter, call))),
  );
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

function waitFor(awaited: Call[]): Wait | undefined {
  const [first, ...others] = awaited.map(({ changedAt }) => changedAt);
  if (!first) return undefined;
  return {
    since: latestOf(first, ...others),
    for: awaited.every(({ state }) => state === 'awaiting-person') ? 'person' : 'platform',
    atLeastSeconds: Math.max(...awaited.map(({ pollAfterSeconds = 0 }) => pollAfterSeconds)),
  };
}

async function followCall(context: StepContext, adapter: Adapter, saved: Call): Promise<void> {
  if (!isAccepted(saved)) await search(context, adapter, saved);
  const call = currentCall(context.record, saved);
  if (!isAccepted(call)) return;

  const isOursAlone = call.operationId === context.operation.id && !call.batchedOperations;
  if (context.run.cancelledAt && isOursAlone && !call.stopAsked) {
    await adapter.stop(call).catch((error: unknown) => {
      // Too late to stop, or not allowed to: it is followed to its end like any other.
      if (!(error instanceof Refusal)) throw error;
    });
    context.apply(withCall, call, { stopAsked: true });
  }
  const progress = await adapter.follow(call);
  noteProgress(context, call, progress);
  context.apply(recordMade, call, progress.madeId);
  context.apply(noteResent, call);
  if (progress.ledger) context.apply(recordLedger, call, progress.ledger);
}

function isAccepted(call: Call): call is AcceptedCall {
  return call.handle !== undefined;
}

/** Find before resending: a call with no handle may have been carried out. */
async function search(context: StepContext, adapter: Adapter, call: Call): Promise<void> {
  const searchedAt = context.now;
  const found = await adapter.find(call);
  if (typeof found === 'object') {
    moveTo(context, call, 'running', { handle: found.handle });
    context.apply(recordMade, call, found.madeId);
    return;
  }

  const miss = judgeMiss(call, searchedAt, context.endpoint);
  if (miss === 'first-miss') context.apply(withCall, call, { missedAt: searchedAt });
  if (miss !== 'conclusive') return;
  // Once a search has seen something that may be it, only finding it or an administrator settles the matter.
  if (!call.repeatable && (found === 'cannot-tell' || call.state === 'unknown')) {
    moveTo(context, call, 'unknown');
    return;
  }

  if (adapter.findAll && standsAlone(call)) context.apply(rememberLost, call);
  const { lostCalls, lostChanges = [] } = context.run;
  const times = (lostCalls?.[call.key] ?? 0) + 1;
  context.apply(withRun, {
    lostCalls: { ...lostCalls, [call.key]: times },
    lostChanges: [...new Set([...lostChanges, ...call.covers])],
  });
  // Off the list, it is planned again if it is still needed.
  if (times < MOST_TIMES_SENT) {
    context.apply(withoutCall, call);
    return;
  }
  const detail = `"${call.summary}" was sent ${times} times and never taken up. ${call.noAnswer ?? ''}`;
  moveTo(context, call, 'failed', { error: problem('platform-failed', detail.trim()) });
}

function noteProgress(context: StepContext, call: Call, progress: Progress): void {
  const { run, record, endpoint, now } = context;
  const { requestId, platformStatus, pollAfterSeconds } = progress;
  if (requestId)
    context.apply(withRun, { platformRequestIds: [...new Set([...run.platformRequestIds, requestId])] });
  context.apply(withCall, call, {
    ...(progress.handle && { handle: progress.handle }),
    platformStatus,
    pollAfterSeconds,
    requestId: requestId ?? call.requestId,
    result: call.result ?? progress.result,
  });
  if (progress.state === 'succeeded') {
    const outputs = { ...record.observed.outputs, ...context.scrubValues(progress.outputs ?? {}) };
    context.apply(revised, { observed: { outputs } });
  }

  if (progress.state === 'unseen') {
    noteUnseen(context, call);
    return;
  }
  if (progress.state !== 'failed') {
    moveTo(context, call, progress.state, { missedAt: undefined });
    return;
  }
  // A look now would take what it made for deleted, and a retry would make a second.
  if (progress.madeIsHidden && secondsBetween(call.changedAt, now) <= endpoint.settleSeconds) return;
  moveTo(context, call, 'failed', { missedAt: undefined, error: context.scrub(progress.error) });
}

/** The platform does not know the call's handle. */
function noteUnseen(context: StepContext, call: Call): void {
  const { endpoint, now } = context;
  const { missedAt = now } = call;
  context.apply(withCall, call, { missedAt });
  if (secondsBetween(missedAt, now) <= endpoint.timeoutSeconds + endpoint.settleSeconds) return;
  if (!call.repeatable && !call.madeId) {
    moveTo(context, call, 'unknown');
    return;
  }
  const detail = `${endpoint.name} accepted "${call.summary}" and now does not know of it.`;
  moveTo(context, call, 'failed', { error: problem('platform-failed', detail) });
}

function moveTo(context: StepContext, call: Call, state: Call['state'], changes: Partial<Call> = {}): void {
  const isNews = call.state !== state;
  context.apply(withCall, call, { ...changes, ...(isNews && { state, changedAt: context.now }) });
  if (isNews && state === 'awaiting-person') {
    context.report(
      'operation.awaiting-approval',
      `"${call.summary}" is waiting for a person on ${context.endpoint.name}.`,
    );
  }
}
