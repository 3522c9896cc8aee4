import { Refusal } from '../../../model/problem.ts';
import type { Call } from '../../../model/records/call.ts';
import { amountText, fieldInWords } from '../../../model/wording.ts';
import type { Need } from '../../rules/goals/change.ts';
import { withCall } from '../../rules/operations/calls.ts';
import { describe } from '../../rules/plan/lines.ts';
import { byTime, secondsBetween } from '../../rules/time.ts';
import type { Move, StepContext, Wait } from './context.ts';

/** Reads lag, so what the last call did gets a little time to show. Answers nothing once that is up. */
export function allowForLag(context: StepContext): Wait | undefined {
  const { endpoint, run, record, ownCalls, now } = context;
  const since =
    ownCalls
      .map(({ changedAt }) => changedAt)
      .sort(byTime)
      .at(-1) ??
    run.begunAt ??
    now;
  if (secondsBetween(since, record.observed.at ?? now) > endpoint.settleSeconds) return undefined;
  return context.heldUpBy('stale-read', `the result to show on ${endpoint.name}`);
}

/**
 * An operation that failed or was cancelled may not have seen the result of its last call. A look before that shows
 * would have this one act on the past, and a later look would take the result for someone else's work.
 */
export function allowForEarlierCalls(context: StepContext): Wait | undefined {
  const { endpoint, record, operation, now } = context;
  const mayNotShow = (call: Call) =>
    call.operationId !== operation.id &&
    call.state === 'succeeded' &&
    !call.batchedOperations &&
    secondsBetween(call.changedAt, now) <= endpoint.settleSeconds;
  if (!record.work.calls.some(mayNotShow)) return undefined;
  return context.heldUpBy('stale-read', `an earlier operation’s work to show on ${endpoint.name}`);
}

/** The calls have succeeded, and what they were for is not there. */
export function awaitEffect(context: StepContext, needs: Need[], spent: Call[]): Move {
  const wait = allowForLag(context) ?? allowForUnknownPower(context, needs);
  if (wait) return wait;

  const withFallback = spent.filter(
    ({ fallback, state }) => (fallback === 'on-failure' || fallback === 'unbatched') && state !== 'failed',
  );
  if (withFallback.length === 0) throw noEffect(context, needs, spent[0]);
  for (const call of withFallback)
    context.apply(withCall, call, { state: 'failed', error: noEffect(context, needs, call).problem });
  return 'again';
}

/** An answer without a machine's power does not say that the change failed, however late it comes. */
function allowForUnknownPower(context: StepContext, needs: Need[]): Wait | undefined {
  const { endpoint, now } = context;
  if (!needs.some((need) => need.kind === 'power' && need.machine.power === 'unknown')) return undefined;
  const wait = context.heldUpBy('stale-read', `the result to show on ${endpoint.name}`);
  return secondsBetween(wait.since, now) > endpoint.settleSeconds ? undefined : wait;
}

function noEffect({ endpoint }: StepContext, needs: Need[], call: Call | undefined): Refusal {
  const [line] = needs.filter(({ key }) => !call || call.covers.includes(key)).flatMap(describe);
  const [from, to] = [line?.from, line?.to].map((value) =>
    typeof value === 'number' ? amountText(line?.field ?? '', value) : JSON.stringify(value),
  );
  let found = 'the result is not there';
  if (line?.to === null) found = `${fieldInWords(line.field)} of ${line.target} is still there`;
  else if (line)
    found = `${fieldInWords(line.field)} of ${line.target} is ${line.from === null ? 'missing' : `${from}, not ${to}`}`;
  const opening = call
    ? `${endpoint.name} reported success for "${call.summary}", but`
    : `Tenure read the deployment again from ${endpoint.name}, and`;
  return new Refusal('no-effect', `${opening} ${found}.`);
}
