import pLimit from 'p-limit';
import { problem, Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records.ts';
import { isOpen, judgeMiss } from '../../rules/operations/calls.ts';
import { noteResent, rememberLost, standsAlone } from '../../rules/inventory/duplicates.ts';
import { recordLedger, recordMade } from '../../rules/inventory/inventory.ts';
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

  const open = record.calls.filter(isOpen);
  if (open.length > 0) await reading(context, () => followAll(context, adapter, open));

  await learnFrom(context, awaited, secondsBetween(before?.since ?? now, now));
  return waitFor(awaitedCalls(record, operation, now));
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

async function followCall(context: StepContext, adapter: Adapter, call: Call): Promise<void> {
  if (!isAccepted(call)) await search(context, adapter, call);
  if (!isAccepted(call)) return;

  const isOursAlone = call.operationId === context.operation.id && !call.riders;
  if (context.run.cancelledAt && isOursAlone && !call.stopAsked) {
    await adapter.stop(call).catch((error: unknown) => {
      // Too late to stop, or not allowed to: it is followed to its end like any other.
      if (!(error instanceof Refusal)) throw error;
    });
    call.stopAsked = true;
  }
  const progress = await adapter.follow(call);
  noteProgress(context, call, progress);
  recordMade(context.record, call, progress.madeId);
  noteResent(context.record, call);
  if (progress.ledger) recordLedger(context.record, call, progress.ledger);
}

function isAccepted(call: Call): call is AcceptedCall {
  return call.handle !== undefined;
}

/** Find before resending: a call with no handle may have been carried out. */
async function search(context: StepContext, adapter: Adapter, call: Call): Promise<void> {
  const { record, endpoint } = context;
  const searchedAt = context.now;
  const found = await adapter.find(call);
  if (typeof found === 'object') {
    call.handle = found.handle;
    moveTo(context, call, 'running');
    recordMade(record, call, found.madeId);
    return;
  }

  const miss = judgeMiss(call, searchedAt, endpoint);
  if (miss === 'first-miss') call.missedAt = searchedAt;
  if (miss !== 'conclusive') return;
  // Once a search has seen something that may be it, only finding it or an administrator settles the matter.
  if (!call.repeatable && (found === 'cannot-tell' || call.state === 'unknown')) {
    moveTo(context, call, 'unknown');
    return;
  }

  if (adapter.findAll && standsAlone(call)) rememberLost(record, call);
  const lostCalls = (context.run.lostCalls ??= {});
  const times = (lostCalls[call.key] = (lostCalls[call.key] ?? 0) + 1);
  if (times < MOST_TIMES_SENT) {
    // Off the list, it is planned again if it is still needed.
    record.calls = record.calls.filter((other) => other !== call);
    return;
  }
  call.error = problem(
    'platform-failed',
    `"${call.summary}" was sent ${times} times and never taken up. ${call.noAnswer ?? ''}`.trim(),
  );
  moveTo(context, call, 'failed');
}

function noteProgress(context: StepContext, call: Call, progress: Progress): void {
  const { run, endpoint } = context;
  const { requestId, platformStatus, pollAfterSeconds } = progress;
  if (requestId && !run.platformRequestIds.includes(requestId)) run.platformRequestIds.push(requestId);
  Object.assign(call, { platformStatus, pollAfterSeconds, requestId: requestId ?? call.requestId });
  call.result ??= progress.result;
  if (progress.state === 'succeeded')
    Object.assign(context.record.outputs, context.scrubValues(progress.outputs ?? {}));

  // A look now would take what it made for deleted, and a retry would make a second.
  const isNew = secondsBetween(call.changedAt, context.now) <= endpoint.settleSeconds;
  if (progress.state === 'failed' && progress.madeIsHidden && isNew) return;

  if (progress.state !== 'unseen') {
    call.missedAt = undefined;
    if (progress.state === 'failed') call.error = context.scrub(progress.error);
    moveTo(context, call, progress.state);
    return;
  }
  call.missedAt ??= context.now;
  if (secondsBetween(call.missedAt, context.now) <= endpoint.timeoutSeconds + endpoint.settleSeconds) return;
  if (!call.repeatable && !call.madeId) {
    moveTo(context, call, 'unknown');
    return;
  }
  call.error = problem(
    'platform-failed',
    `${endpoint.name} accepted "${call.summary}" and now does not know of it.`,
  );
  moveTo(context, call, 'failed');
}

function moveTo(context: StepContext, call: Call, state: Call['state']): void {
  if (call.state === state) return;
  call.state = state;
  call.changedAt = context.now;
  if (state === 'awaiting-person') {
    context.report(
      'operation.awaiting-approval',
      `"${call.summary}" is waiting for a person on ${context.endpoint.name}.`,
    );
  }
}
