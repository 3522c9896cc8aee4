// Where a deployment is many things that hold on to one another, a teardown deletes in passes.
import { isBlocked, withoutCall } from '../../rules/operations/calls.ts';
import { addSeconds, byTime, isBefore } from '../../rules/time.ts';
import type { Move, StepContext } from './context.ts';

/**
 * Begins another pass, unless the blocked deletions were tried after the last thing had gone and the platform
 * had had time to notice. What they were for is then left, and the receipt says why.
 */
export function nextPass(context: StepContext): Move | undefined {
  const { ownCalls, endpoint } = context;
  const lastProgress = ownCalls
    .filter(({ state }) => state === 'succeeded')
    .map(({ changedAt }) => changedAt)
    .sort(byTime)
    .at(-1);
  if (!lastProgress) return undefined;

  const settledAt = addSeconds(lastProgress, endpoint.settleSeconds);
  const tooEarly = ownCalls.filter((call) => isBlocked(call) && isBefore(call.savedAt, settledAt));
  if (!tooEarly[0]) return undefined;
  if (isBefore(context.now, settledAt))
    return context.heldUpBy('stale-read', `another try at "${tooEarly[0].summary}"`);
  for (const call of tooEarly) context.apply(withoutCall, call);
  return 'again';
}
